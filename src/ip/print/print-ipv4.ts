// A prefix is printed as a head of whole octets, such as "10.1.", and one of 2,041 tails, such as "128.0/17".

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

/** The fewest CIDRs of a set. It walks as `forEachPrefix` does, with one number for each address. */
export function printIpv4Cidrs(edges: Edges, minLength: number): string[] {
  // Counting the CIDRs first is faster than growing the array.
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
        // The key is a 1 bit and then the head's octets, so heads of different lengths have different keys.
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
 * How many CIDRs a set needs. Split a range at its address with the most trailing zero bits: each part needs
 * one CIDR for each set bit of its size. A /0 is not counted, so the caller's array grows for it.
 */
function countCidrs(edges: Edges): number {
  let count = 0;
  for (let at = 0; at < edges.length; at += 2) {
    const first = edges[at] as number;
    const end = at + 1 < edges.length ? (edges[at + 1] as number) : 0;
    const split = end & (-0x80000000 >> Math.clz32(first ^ end));
    count += countBits((split - first) | 0) + countBits(end ^ split);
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

/** The index in `tails` for a head of `headBits` bits, followed by the first `bits` bits of `octet`. */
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
