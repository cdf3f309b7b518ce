// A prefix is a head of whole octets, such as "10.1.", and one of 2,041 tails, such as "128.0/17".

import { lazy } from '../../internal/data/lazy.js';
import type { Edges } from '../ranges/edges.js';
import { countBits } from '../ranges/words.js';

interface Pieces {
  readonly octets: readonly string[];
  readonly tails: readonly string[];
}

const getPieces = /* @__PURE__ */ lazy(buildPieces);

export function printIpv4Prefix(first: number, length: number): string {
  const pieces = getPieces();
  return printHead(pieces, first, length) + printTail(pieces, first, length);
}

/** How many characters an address has, without printing it. */
export function printedLength(address: number): number {
  let length = '0.0.0.0'.length;
  for (let rest = address; rest !== 0; rest >>>= 8) {
    const octet = rest & 255;
    length += octet > 99 ? 2 : octet > 9 ? 1 : 0;
  }
  return length;
}

/** The fewest CIDRs of a set. It is `forEachPrefix` for one word, which needs no arrays. */
export function printIpv4Cidrs(edges: Edges, minLength: number): string[] {
  // Growing the list would cost more than counting first.
  const cidrs = new Array<string>(countCidrs(edges));
  let count = 0;
  const pieces = getPieces();
  let head = '';
  let headKey = 0;
  for (let at = 0; at < edges.length; at += 2) {
    const end = at + 1 < edges.length ? (edges[at + 1] as number) : 0;
    let first = edges[at] as number;
    do {
      const aligned = first === 0 ? 0 : Math.clz32(first & -first) + 1;
      const length = Math.max(aligned, end === 0 ? minLength : Math.clz32(first ^ end) + 1);
      if (length <= 8) cidrs[count++] = printTail(pieces, first, length);
      else {
        // The head's octets behind a 1 bit, which tells heads of different lengths apart.
        const headBits = (length - 1) & 24;
        const key = (1 << headBits) | (first >>> (32 - headBits));
        if (key !== headKey) head = printHead(pieces, first, length);
        headKey = key;
        cidrs[count++] = head + printTail(pieces, first, length);
      }
      first = length === 0 ? 0 : (first + (1 << (32 - length))) | 0;
    } while (first !== end);
  }
  return cidrs;
}

/**
 * CIDRs grow up to a range's roundest address and shrink after it, one for each set bit of the two
 * distances. This misses only a /0, for which the list does grow.
 */
function countCidrs(edges: Edges): number {
  let count = 0;
  for (let at = 0; at < edges.length; at += 2) {
    const first = edges[at] as number;
    const end = at + 1 < edges.length ? (edges[at + 1] as number) : 0;
    const roundest = end & (-0x80000000 >> Math.clz32(first ^ end));
    count += countBits((roundest - first) | 0) + countBits(end ^ roundest);
  }
  return count;
}

function printHead({ octets }: Pieces, first: number, length: number): string {
  let head = length > 8 ? (octets[first >>> 24] as string) : '';
  if (length > 16) head += octets[(first >>> 16) & 255] as string;
  if (length > 24) head += octets[(first >>> 8) & 255] as string;
  return head;
}

function printTail({ tails }: Pieces, first: number, length: number): string {
  const headBits = length === 0 ? 0 : (length - 1) & 24;
  return tails[tailIndex(headBits, length - headBits, (first >>> (24 - headBits)) & 255)] as string;
}

/** Where the tail is that follows a head, and fixes the first `bits` bits of the next octet. */
function tailIndex(headBits: number, bits: number, octet: number): number {
  return headBits * 64 + ((256 + octet) >> (8 - bits));
}

function buildPieces(): Pieces {
  const tails = Array.from({ length: 32 * 64 }, () => '');
  for (let headBits = 0; headBits < 32; headBits += 8) {
    for (let bits = 0; bits <= 8; bits++) {
      const rest = `${'.0'.repeat(3 - headBits / 8)}/${headBits + bits}`;
      for (let octet = 0; octet < 256; octet += 256 >> bits)
        tails[tailIndex(headBits, bits, octet)] = octet + rest;
    }
  }
  return { octets: Array.from({ length: 256 }, (_, octet) => `${octet}.`), tails };
}
