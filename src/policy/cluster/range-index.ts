import {
  type AddressSet,
  FAMILIES,
  type IpFamily,
  type NumericRange,
  type PerFamily,
  rangesOf,
} from '../../ip/internal.js';
import type { Ranges } from '../model/ranges.js';

/** A range with both ends included, and what it belongs to. */
export interface IndexedRange<N extends number | bigint, T> {
  readonly first: N;
  readonly last: N;
  readonly value: T;
}

/**
 * Finds the ranges of ports or addresses that overlap a given one, without trying the others.
 *
 * The ranges are sorted by their start, and read as a binary tree: the middle one of each slice is its root.
 * Each root knows the highest end in its slice, so a search skips slices that end too early.
 */
export class RangeIndex<N extends number | bigint, T> {
  private readonly highestEnds: N[];

  /** Sorts `ranges` in place, and keeps it. */
  constructor(private readonly ranges: IndexedRange<N, T>[]) {
    ranges.sort((a, b) => (a.first < b.first ? -1 : a.first > b.first ? 1 : 0));
    this.highestEnds = ranges.map(({ last }) => last);
    this.findHighestEnd(0, ranges.length);
  }

  /** Appends the value of each range that overlaps `first` to `last`, until `found` has `most`. */
  overlapping(first: N, last: N, found: T[] = [], most = Number.POSITIVE_INFINITY): T[] {
    const search = (low: number, high: number): void => {
      const root = (low + high) >>> 1;
      if (low >= high || (this.highestEnds[root] as N) < first) return;
      search(low, root);
      const range = this.ranges[root] as IndexedRange<N, T>;
      if (range.first > last || found.length >= most) return;
      if (range.last >= first) found.push(range.value);
      search(root + 1, high);
    };
    search(0, this.ranges.length);
    return found;
  }

  private findHighestEnd(low: number, high: number): N | undefined {
    if (low >= high) return undefined;
    const root = (low + high) >>> 1;
    for (const end of [this.findHighestEnd(low, root), this.findHighestEnd(root + 1, high)]) {
      if (end !== undefined && end > (this.highestEnds[root] as N)) this.highestEnds[root] = end;
    }
    return this.highestEnds[root];
  }
}

/** Finds the sets of ports or positions that overlap a given one, without trying the others. */
export class RangeSetIndex<T> {
  private readonly ranges: RangeIndex<number, T>;

  constructor(entries: readonly (readonly [Ranges, T])[]) {
    this.ranges = new RangeIndex(
      entries.flatMap(([set, value]) => eachRangeOf(set).map((range) => ({ ...range, value }))),
    );
  }

  /** Appends the value of each such set, once for each range that overlaps, until `found` has `most`. */
  overlapping(set: Ranges, found: T[] = [], most?: number): T[] {
    for (const { first, last } of eachRangeOf(set)) this.ranges.overlapping(first, last, found, most);
    return found;
  }
}

function eachRangeOf(set: Ranges): { first: number; last: number }[] {
  return set.flatMap((first, index) => (index % 2 === 0 ? [{ first, last: set[index + 1] as number }] : []));
}

/** The ranges of both families, with IPv4 first. */
export function allRangesOf(set: AddressSet): NumericRange[] {
  return FAMILIES.flatMap((family) => rangesOf(set, family));
}

/** Finds the address sets that overlap or contain a given one, without trying the others. */
export class AddressIndex<T> {
  private readonly byFamily: PerFamily<RangeIndex<bigint, T>>;

  constructor(entries: readonly (readonly [AddressSet, T])[]) {
    const indexOf = (family: IpFamily) =>
      new RangeIndex(
        entries.flatMap(([set, value]) =>
          rangesOf(set, family).map(({ first, last }) => ({ first, last, value })),
        ),
      );
    this.byFamily = { ipv4: indexOf('ipv4'), ipv6: indexOf('ipv6') };
  }

  /** The values of at most `most` sets that share an address with this one. */
  overlapping(set: AddressSet, most: number): T[] {
    const found: T[] = [];
    for (const { family, first, last } of allRangesOf(set)) {
      this.byFamily[family].overlapping(first, last, found, most);
    }
    return found;
  }

  /** The values of at most `most` sets that contain a range. */
  containing({ family, first, last }: NumericRange, most?: number): T[] {
    // A range contains another if it starts by that one's first address, and ends no sooner than its last.
    return this.byFamily[family].overlapping(last, first, [], most);
  }
}
