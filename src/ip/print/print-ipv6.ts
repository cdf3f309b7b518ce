// A prefix is printed as a head, such as "2001:db8:", its last group that is not zero, and a tail, such as "::/48".

import { lazy } from '../../internal/data/lazy.js';
import { alignedLength, groupAt, setAddress, sharedBits, type Words } from '../ranges/words.js';

/** The head that was printed last. In an ascending list, the next prefix usually has the same one. */
export interface Ipv6Head {
  readonly pieces: Pieces;
  readonly address: number[];
  groups: number;
  text: string;
  /** The tails that go with it, by prefix length. */
  tails: readonly string[];
}

interface Pieces {
  readonly hex: readonly string[];
  readonly paddedHex: readonly string[];
  readonly paddedHexAndColon: readonly string[];
  /** "::/48", by prefix length. */
  readonly gapTails: readonly string[];
  /** ":0:0/96", by the number of zero groups and then by prefix length. */
  readonly zeroTails: readonly (readonly string[])[];
}

const getPieces = /* @__PURE__ */ lazy(buildPieces);

export function newIpv6Head(): Ipv6Head {
  const pieces = getPieces();
  return { pieces, address: [0, 0, 0, 0], groups: -1, text: '', tails: pieces.gapTails };
}

export function printIpv6Prefix(first: Words, length: number, head: Ipv6Head): string {
  const { hex, paddedHex, gapTails } = head.pieces;
  const groups = (alignedLength(first, 0, 4) - 1) >> 4;
  if (groups < 0) return gapTails[length] as string;
  if (groups !== head.groups || sharedBits(first, 0, head.address, 0, 4) < 16 * groups) {
    printHead(first, groups, head);
  }
  const group = groupAt(first, groups);
  const digits = group < 256 ? (hex[group] as string) : (hex[group >> 8] as string) + paddedHex[group & 255];
  return head.text + (digits + head.tails[length]);
}

function printHead(address: Words, groups: number, head: Ipv6Head): void {
  // "::" stands for the longest run of two zero groups or more, and for the first on a tie.
  let gapLength = 1;
  let gapStart = -1;
  for (let index = 0, run = 0; index < groups; index++) {
    run = groupAt(address, index) === 0 ? run + 1 : 0;
    if (run > gapLength) {
      gapLength = run;
      gapStart = index + 1 - run;
    }
  }
  const endsInGap = 7 - groups > gapLength;
  const { hex, paddedHexAndColon, gapTails, zeroTails } = head.pieces;
  let text = '';
  for (let index = 0; index < groups; index++) {
    const group = groupAt(address, index);
    if (index === gapStart && !endsInGap) {
      text += index === 0 ? '::' : ':';
      index += gapLength - 1;
    } else
      text += group < 256 ? `${hex[group]}:` : (hex[group >> 8] as string) + paddedHexAndColon[group & 255];
  }
  setAddress(head.address, 0, address, 0, 4);
  head.groups = groups;
  head.text = text;
  head.tails = endsInGap ? gapTails : (zeroTails[7 - groups] as readonly string[]);
}

function buildPieces(): Pieces {
  const tailsAfter = (zeros: string) => Array.from({ length: 129 }, (_, length) => `${zeros}/${length}`);
  const hex = Array.from({ length: 256 }, (_, byte) => byte.toString(16));
  const paddedHex = hex.map((digits) => digits.padStart(2, '0'));
  return {
    hex,
    paddedHex,
    paddedHexAndColon: paddedHex.map((digits) => `${digits}:`),
    gapTails: tailsAfter('::'),
    // Four zero groups at the end are always the longest run.
    zeroTails: ['', ':0', ':0:0', ':0:0:0'].map(tailsAfter),
  };
}
