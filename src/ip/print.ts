// Canonical text: dotted decimal, and RFC 5952 in hex alone. Printing is most of the cost of a translation,
// so text is put together from tables, and a printer keeps the start that neighbouring prefixes share.

import { alignedLength, groupAt, setAddress, sharedBits, type Words, wordAt } from './words.js';

export function printAddress(address: Words): string {
  const prefix = printPrefix(address, address.length * 32);
  return prefix.slice(0, address.length === 1 ? -'/32'.length : -'/128'.length);
}

export function printPrefix(first: Words, length: number): string {
  return newPrinter(first.length).print(first, length);
}

/** Prints prefixes of one family, fastest if they ascend. */
export interface Printer {
  print(first: Words, length: number): string;
}

export function newPrinter(width: number): Printer {
  return width === 1 ? new Ipv4Printer() : new Ipv6Printer();
}

/** A prefix is a head of whole octets, such as "10.1.", and one of 2,041 tails, such as "128.0/17". */
class Ipv4Printer implements Printer {
  private readonly pieces = ipv4Pieces();
  private head = '';
  /** The head's octets behind a 1 bit, which tells heads of different lengths apart. */
  private headKey = 1;

  print(first: Words, length: number): string {
    const word = wordAt(first, 0);
    const { octets, tails } = this.pieces;
    if (length <= 8) return tails[tailIndex(0, length, word >>> 24)] as string;
    const count = (length - 1) >> 3;
    const headKey = (1 << (8 * count)) | (word >>> (32 - 8 * count));
    if (headKey !== this.headKey) {
      let head = octets[word >>> 24] as string;
      if (count > 1) head += octets[(word >>> 16) & 255];
      if (count > 2) head += octets[(word >>> 8) & 255];
      this.head = head;
      this.headKey = headKey;
    }
    return this.head + tails[tailIndex(count, length - 8 * count, (word >>> (24 - 8 * count)) & 255)];
  }
}

/** Where the tail is that follows `count` octets, and fixes the first `bits` bits of the next. */
function tailIndex(count: number, bits: number, octet: number): number {
  return count * 512 + ((256 + octet) >> (8 - bits));
}

/** A prefix is a head, such as "2001:db8:", its last group that is not zero, and a tail, such as "::/48". */
class Ipv6Printer implements Printer {
  private readonly pieces = ipv6Pieces();
  private readonly headAddress = [0, 0, 0, 0];
  private headCount = -1;
  private head = '';
  private zeros = '';

  print(first: Words, length: number): string {
    const { hex, paddedHex, lengths, gapAndLengths } = this.pieces;
    const count = (alignedLength(first, 0, 4) - 1) >> 4;
    if (count < 0) return gapAndLengths[length] as string;
    if (count !== this.headCount || sharedBits(first, 0, this.headAddress, 0, 4) < 16 * count) {
      this.startHead(first, count);
    }
    const group = groupAt(first, count);
    const digits = group < 256 ? hex[group] : (hex[group >> 8] as string) + paddedHex[group & 255];
    return this.head + digits + (this.zeros === '::' ? gapAndLengths[length] : this.zeros + lengths[length]);
  }

  /** Prints the first `count` groups, and the zeros that end the address. */
  private startHead(address: Words, count: number): void {
    // "::" stands for the longest run of two zero groups or more, and for the first on a tie.
    let gapLength = 1;
    let gapStart = -1;
    for (let index = 0, run = 0; index < count; index++) {
      run = groupAt(address, index) === 0 ? run + 1 : 0;
      if (run > gapLength) {
        gapLength = run;
        gapStart = index + 1 - run;
      }
    }
    const endsInGap = 7 - count > gapLength;
    const { hex, hexAndColon, paddedHexAndColon } = this.pieces;
    let head = '';
    for (let index = 0; index < count; index++) {
      const group = groupAt(address, index);
      if (index === gapStart && !endsInGap) {
        head += index === 0 ? '::' : ':';
        index += gapLength - 1;
      } else if (group < 256) head += hexAndColon[group];
      else head += (hex[group >> 8] as string) + paddedHexAndColon[group & 255];
    }
    this.head = head;
    this.zeros = endsInGap ? '::' : count === 7 ? '' : ':0'.repeat(7 - count);
    this.headCount = count;
    setAddress(this.headAddress, 0, address, 0, 4);
  }
}

// The tables are constant, and built on first use so that importing costs nothing.
let ipv4Tables: ReturnType<typeof buildIpv4Pieces> | undefined;
let ipv6Tables: ReturnType<typeof buildIpv6Pieces> | undefined;

function ipv4Pieces() {
  ipv4Tables ??= buildIpv4Pieces();
  return ipv4Tables;
}

function ipv6Pieces() {
  ipv6Tables ??= buildIpv6Pieces();
  return ipv6Tables;
}

function buildIpv4Pieces() {
  const tails = table(4 * 512, () => '');
  for (let count = 0; count < 4; count++) {
    for (let bits = 0; bits <= 8; bits++) {
      const rest = `${'.0'.repeat(3 - count)}/${8 * count + bits}`;
      for (let octet = 0; octet < 256; octet += 256 >> bits)
        tails[tailIndex(count, bits, octet)] = octet + rest;
    }
  }
  return { octets: table(256, (octet) => `${octet}.`), tails };
}

function buildIpv6Pieces() {
  const hex = table(256, (byte) => byte.toString(16));
  const paddedHex = hex.map((digits) => digits.padStart(2, '0'));
  return {
    hex,
    paddedHex,
    hexAndColon: hex.map((digits) => `${digits}:`),
    paddedHexAndColon: paddedHex.map((digits) => `${digits}:`),
    lengths: table(129, (length) => `/${length}`),
    gapAndLengths: table(129, (length) => `::/${length}`),
  };
}

function table(length: number, make: (index: number) => string): string[] {
  return Array.from({ length }, (_, index) => make(index));
}
