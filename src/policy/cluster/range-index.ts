import {
  type Address,
  type AddressSet,
  addressValue,
  FAMILIES,
  type IpFamily,
  type PerFamily,
  rangesOf,
} from '../../ip/internal.js';
import type { PortSet } from '../model/port-set.js';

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

/** Finds the sets of ports that share a port with a given one, without trying the others. */
export class PortIndex<T> {
  private readonly ranges: RangeIndex<number, T>;

  constructor(entries: readonly (readonly [PortSet, T])[]) {
    this.ranges = new RangeIndex(
      entries.flatMap(([ports, value]) => rangesOfPorts(ports).map((range) => ({ ...range, value }))),
    );
  }

  /** Appends the value of each such set, once for each range that overlaps. */
  overlapping(ports: PortSet, found: T[] = []): T[] {
    for (const { first, last } of rangesOfPorts(ports)) this.ranges.overlapping(first, last, found);
    return found;
  }
}

function rangesOfPorts(ports: PortSet): { first: number; last: number }[] {
  return ports.flatMap((first, index) =>
    index % 2 === 0 ? [{ first, last: ports[index + 1] as number }] : [],
  );
}

/** Finds the address sets that hold an address, without trying the others. */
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
    for (const { family, first, last } of FAMILIES.flatMap((one) => rangesOf(set, one))) {
      this.byFamily[family].overlapping(first, last, found, most);
    }
    return found;
  }

  /** Appends the value of each set that holds the address. */
  holding(address: Address, found: T[] = []): T[] {
    const value = addressValue(address);
    return this.byFamily[address.family].overlapping(value, value, found);
  }
}
