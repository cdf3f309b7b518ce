// Addresses as BigInts, for other modules. It is slower than `ranges/`, and needs no knowledge of its layout.

import { type AddressSet, edgesOf, setOfEdges } from './address-set.js';
import { forEachPrefix } from './print/cidrs.js';
import { printAddress, printPrefix } from './print/print.js';
import { forEachRange } from './ranges/edges.js';
import { type IpFamily, widthOf } from './ranges/family.js';
import { newRangeLists, uniteRangeLists } from './ranges/range-list.js';
import { fromBigInt, isMapped, prefixLengthOf, toBigInt, type Words } from './ranges/words.js';
import { addWrittenRange } from './read/read-entries.js';
import type { Address } from './read-ip.js';

/** One address. An IPv4-mapped one is of the family in which it was written. */
export interface NumericAddress {
  readonly family: IpFamily;
  readonly value: bigint;
}

/** Consecutive addresses, with both ends included. */
export interface NumericRange {
  readonly family: IpFamily;
  readonly first: bigint;
  readonly last: bigint;
}

/** An address as a number, to compare with the ends of a `NumericRange`. */
export function addressValue(address: Address): bigint {
  return toBigInt(address.words);
}

/** The fewest ranges that make up a set's addresses of one family, ascending. */
export function rangesOf(set: AddressSet, family: IpFamily): NumericRange[] {
  const ranges: NumericRange[] = [];
  forEachRange(edgesOf(set)[family], widthOf(family), (first, last) => {
    ranges.push({ family, first: toBigInt(first), last: toBigInt(last) });
  });
  return ranges;
}

/** The CIDRs of one family that `toCidrs` prints, each as `make` builds it. */
export function mapPrefixes<T>(
  set: AddressSet,
  family: IpFamily,
  make: (first: bigint, length: number) => T,
): T[] {
  const prefixes: T[] = [];
  forEachPrefix(edgesOf(set)[family], widthOf(family), 0, (first, length) => {
    prefixes.push(make(toBigInt(first), length));
  });
  return prefixes;
}

/**
 * All of a family's addresses as ascending ranges. Each set holds all of a range or none of it, and each of
 * `addresses` is a range of its own.
 */
export function splitAddressSpace(
  family: IpFamily,
  sets: Iterable<AddressSet>,
  addresses: Iterable<Address>,
): NumericRange[] {
  const width = widthOf(family);
  const starts = new Set([0n]);
  for (const set of sets) {
    const edges = edgesOf(set)[family];
    for (let at = 0; at < edges.length; at += width) starts.add(toBigInt(edges.slice(at, at + width)));
  }
  for (const address of addresses) {
    if (address.family === family) starts.add(toBigInt(address.words)).add(toBigInt(address.words) + 1n);
  }
  const end = 1n << BigInt(32 * width);
  starts.delete(end);
  return [...starts]
    .sort((a, b) => (a < b ? -1 : 1))
    .map((first, index, sorted) => ({ family, first, last: (sorted[index + 1] ?? end) - 1n }));
}

/** The lowest address of a range that passes the test. */
export function findAddress(
  { family, first, last }: NumericRange,
  test: (address: Address) => boolean,
): Address | undefined {
  for (let value = first; value <= last; value++) {
    const words = wordsOf({ family, value });
    const address = { family, words, text: printAddress(words) };
    if (test(address)) return address;
  }
  return undefined;
}

/** A CIDR if the range is one, and otherwise `first-last`. `AddressSet.from` reads both. */
export function printRange({ family, first, last }: NumericRange): string {
  const low = wordsOf({ family, value: first });
  const high = wordsOf({ family, value: last });
  const length = prefixLengthOf(low, high);
  return length === undefined ? `${printAddress(low)}-${printAddress(high)}` : printPrefix(low, length);
}

/** Whether a range lies within `::ffff:0:0/96`, where Kubernetes reads an IPv6 address as an IPv4 one. */
export function isMappedRange({ family, first, last }: NumericRange): boolean {
  return [first, last].every((value) => isMapped(wordsOf({ family, value })));
}

/** Gathers ranges in any order into one set. It reads IPv4-mapped addresses as `AddressSet.from` does. */
export class AddressSetBuilder {
  private readonly lists = newRangeLists();

  /** Adds a range. If the two addresses make none, adds nothing and returns what was expected of them. */
  addRange(first: NumericAddress, last: NumericAddress): string | undefined {
    return addWrittenRange(this.lists, wordsOf(first), wordsOf(last));
  }

  /** The set. The builder cannot be used afterwards. */
  build(): AddressSet {
    return setOfEdges(uniteRangeLists(this.lists));
  }
}

function wordsOf({ family, value }: NumericAddress): Words {
  return fromBigInt(value, widthOf(family));
}
