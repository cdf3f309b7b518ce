import { firstIndexWhere } from '../../internal/data/collections.js';
import {
  type Address,
  type AddressSet,
  addressValue,
  FAMILIES,
  type IpFamily,
  rangesOf,
} from '../../ip/internal.js';
import {
  countInRanges,
  positionsWhere,
  pushRange,
  type Ranges,
  rangeBelow,
  subtractRanges,
} from '../model/ranges.js';
import { memoize } from '../print/memoize.js';

/** Finds the addresses of a list that a set holds, as ranges of positions. */
export class AddressPositions {
  /** The positions that have an address. */
  readonly all: Ranges;
  /** Ascending. An address's index here is its rank. */
  private readonly sorted: readonly { readonly value: bigint; readonly position: number }[];
  /** For each rank, the last rank up to which the positions are consecutive too. */
  private readonly runEnds: number[];

  constructor(addresses: readonly (Address | undefined)[]) {
    this.all = positionsWhere(addresses, (address) => address);
    const sorted = addresses
      .flatMap((address, position) => (address ? [{ value: sortValueOf(address), position }] : []))
      .sort((a, b) => compareValues(a.value, b.value));
    this.sorted = sorted;
    this.runEnds = sorted.map((_, rank) => rank);
    for (let rank = sorted.length - 2; rank >= 0; rank--) {
      if (sorted[rank]?.position === (sorted[rank + 1]?.position as number) - 1)
        this.runEnds[rank] = this.runEnds[rank + 1] as number;
    }
  }

  /** For a set that holds most addresses, it finds the others. */
  readonly heldBy = memoize((set: AddressSet): Ranges => {
    const ranks = this.ranksIn(set);
    const { length } = this.sorted;
    if (2 * countInRanges(ranks) <= length) return this.positionsOf(ranks);
    return subtractRanges(this.all, this.positionsOf(subtractRanges(rangeBelow(length), ranks)));
  });

  countIn(set: AddressSet): number {
    return countInRanges(this.ranksIn(set));
  }

  private ranksIn(set: AddressSet): Ranges {
    const ranks: number[] = [];
    const rankOf = (least: bigint): number => firstIndexWhere(this.sorted, ({ value }) => value >= least);
    for (const family of this.sorted.length > 0 ? FAMILIES : []) {
      for (const { first, last } of rangesOf(set, family)) {
        const start = rankOf(OFFSETS[family] + first);
        const end = rankOf(OFFSETS[family] + last + 1n);
        if (start < end) pushRange(ranks, start, end - 1);
      }
    }
    return ranks;
  }

  private positionsOf(ranks: Ranges): Ranges {
    const runs: { first: number; count: number }[] = [];
    for (let index = 0; index < ranks.length; index += 2) {
      const last = ranks[index + 1] as number;
      for (let rank = ranks[index] as number; rank <= last; ) {
        const count = Math.min(last, this.runEnds[rank] as number) - rank + 1;
        runs.push({ first: this.sorted[rank]?.position as number, count });
        rank += count;
      }
    }
    const positions: number[] = [];
    for (const { first, count } of runs.sort((a, b) => a.first - b.first))
      pushRange(positions, first, first + count - 1);
    return positions;
  }
}

const OFFSETS: Readonly<Record<IpFamily, bigint>> = { ipv4: 0n, ipv6: 0x1_0000_0000n };

/** A number that orders the addresses of both families, with IPv4 first. */
export function sortValueOf(address: Address): bigint {
  return OFFSETS[address.family] + addressValue(address);
}

export function compareValues<T extends bigint | number | string>(a: T, b: T): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
