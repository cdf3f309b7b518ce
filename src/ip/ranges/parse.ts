// The API server's grammar (`ParseCIDRSloppy`): leading zeros are decimal however many there are, host
// bits are dropped, and an IPv4-mapped address is an IPv4 one.

import type { IpFamily } from './family.js';
import { clearHostBits, isMapped, leadingBits, type Words } from './words.js';

const DOT = 0x2e;
const SLASH = 0x2f;
const DIGIT_0 = 0x30;
const COLON = 0x3a;
const LETTER_A = 0x61;

/** A CIDR, as Kubernetes reads it. */
export interface Prefix {
  readonly family: IpFamily;
  readonly first: Words;
  readonly length: number;
  /** The number after the slash, which for an IPv4-mapped prefix is 96 more than `length`. */
  readonly writtenLength: number;
}

export function parsePrefix(text: string): Prefix | undefined {
  return parseIpv4Prefix(text) ?? parseIpv6Prefix(text);
}

/** Reads four octets and a length in one pass. */
function parseIpv4Prefix(text: string): Prefix | undefined {
  let word = 0;
  let octets = 0;
  let number = 0;
  let numberStart = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (isDigit(code)) {
      number = number * 10 + code - DIGIT_0;
      if (number > 255) return undefined;
    } else {
      if (code !== (++octets < 4 ? DOT : SLASH) || at === numberStart) return undefined;
      word = (word << 8) | number;
      number = 0;
      numberStart = at + 1;
    }
  }
  if (octets !== 4 || numberStart === text.length || number > 32) return undefined;
  return { family: 'ipv4', first: [leadingBits(word, number)], length: number, writtenLength: number };
}

function parseIpv6Prefix(text: string): Prefix | undefined {
  let slash = text.length - 1;
  while (slash > 0 && isDigit(text.charCodeAt(slash))) slash--;
  if (slash <= 0 || slash === text.length - 1 || text.charCodeAt(slash) !== SLASH) return undefined;
  let length = 0;
  for (let at = slash + 1; at < text.length && length <= 128; at++) {
    length = length * 10 + text.charCodeAt(at) - DIGIT_0;
  }
  const address = scanIpv6(text, 0, slash);
  if (address === undefined || length > 128) return undefined;
  // Host bits are cleared first, so a mapped address with a length under 96 is read as IPv6.
  clearHostBits(address, length);
  if (!isMapped(address)) return { family: 'ipv6', first: address, length, writtenLength: length };
  return { family: 'ipv4', first: unmap(address), length: length - 96, writtenLength: length };
}

/** An address as Kubernetes reads it. */
export function parseWords(text: string): Words | undefined {
  const address = scanAddress(text, 0, text.length);
  return address === undefined ? undefined : unmap(address);
}

export function unmap(address: Words): Words {
  return isMapped(address) ? address.slice(3) : address;
}

export function familyOf(address: Words): IpFamily {
  return address.length === 1 ? 'ipv4' : 'ipv6';
}

/** The address from `start` to `end` as it is written: an IPv4-mapped one has four words. */
export function scanAddress(text: string, start: number, end: number): number[] | undefined {
  return scanIpv4(text, start, end) ?? scanIpv6(text, start, end);
}

function scanIpv4(text: string, start: number, end: number): number[] | undefined {
  let word = 0;
  let dots = 0;
  let octet = 0;
  let octetStart = start;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (isDigit(code)) {
      octet = octet * 10 + code - DIGIT_0;
      if (octet > 255) return undefined;
    } else {
      if (code !== DOT || at === octetStart || ++dots > 3) return undefined;
      word = (word << 8) | octet;
      octet = 0;
      octetStart = at + 1;
    }
  }
  return dots === 3 && octetStart < end ? [(word << 8) | octet] : undefined;
}

function scanIpv6(text: string, start: number, end: number): number[] | undefined {
  const groups = [0, 0, 0, 0, 0, 0, 0, 0];
  let count = 0;
  let gap = -1;
  let at = start;
  if (end - start >= 2 && text.charCodeAt(at) === COLON && text.charCodeAt(at + 1) === COLON) {
    gap = 0;
    at += 2;
  }
  while (at < end) {
    const groupStart = at;
    let group = 0;
    let code = 0;
    for (; at < end; at++) {
      code = text.charCodeAt(at);
      const digit = hexValue(code);
      if (digit < 0) break;
      group = (group << 4) | digit;
      if (group > 0xffff) return undefined;
    }
    if (at === groupStart || count === 8) return undefined;
    if (code === DOT) {
      const tail = scanIpv4(text, groupStart, end)?.[0];
      if (tail === undefined || count > 6) return undefined;
      groups[count++] = tail >>> 16;
      groups[count++] = tail & 0xffff;
      break;
    }
    groups[count++] = group;
    if (at === end) break;
    if (code !== COLON || ++at === end) return undefined;
    if (gap < 0 && text.charCodeAt(at) === COLON) {
      gap = count;
      at++;
    }
  }
  // "::" stands for one group or more.
  const isWhole = gap < 0 ? count === 8 : count < 8;
  return isWhole ? packGroups(groups, count, gap) : undefined;
}

/** The words of `count` groups, with zeros filled in at `gap`. */
function packGroups(groups: readonly number[], count: number, gap: number): number[] {
  const address = [0, 0, 0, 0];
  for (let index = 0; index < count; index++) {
    const position = index < gap ? index : index + 8 - count;
    (address[position >> 1] as number) |= (groups[index] as number) << (position & 1 ? 0 : 16);
  }
  return address;
}

function isDigit(code: number): boolean {
  return (code - DIGIT_0) >>> 0 < 10;
}

/** The value of a hex digit, or -1 for any other character. */
function hexValue(code: number): number {
  if (isDigit(code)) return code - DIGIT_0;
  const letter = (code | 0x20) - LETTER_A;
  return letter >>> 0 < 6 ? letter + 10 : -1;
}
