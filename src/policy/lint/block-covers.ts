import { lazy } from '../../internal/data/lazy.js';
import { AddressSet, printRange } from '../../ip/internal.js';
import { AddressIndex, allRangesOf } from '../cluster/range-index.js';

/** A look-up that finds fewer blocks than this is narrow enough. */
const FEW_BLOCKS = 8;

type Entry<T> = readonly [AddressSet, T];

/**
 * Finds the blocks that could contain a given one, without trying the others. Such a block contains each of its
 * ranges. If many do, their gaps tell them apart: it has no gap where the given one has an address.
 */
export class BlockCovers<T> {
  private readonly byRange: AddressIndex<T>;
  private readonly byGap = lazy(() => indexGaps(this.entries));

  constructor(private readonly entries: readonly Entry<T>[]) {
    this.byRange = new AddressIndex(entries);
  }

  /** The value of every block that contains this one, and of some that do not. A value may come twice. */
  candidatesFor(block: AddressSet): T[] {
    const ranges = allRangesOf(block);
    for (const range of ranges) {
      const found = this.byRange.containing(range, FEW_BLOCKS);
      if (found.length < FEW_BLOCKS) return found;
    }
    const [first] = ranges;
    if (first === undefined) return [];
    const { gapped, solid } = this.byGap();
    const withOtherGaps = gapped.overlapping(block.complement(), FEW_BLOCKS);
    return withOtherGaps.length < FEW_BLOCKS
      ? withOtherGaps.concat(solid.containing(first))
      : this.byRange.containing(first);
  }
}

/** The blocks of several ranges, each by the first address of its first gap, and the other blocks. */
function indexGaps<T>(entries: readonly Entry<T>[]): Record<'gapped' | 'solid', AddressIndex<T>> {
  const gapped: Entry<T>[] = [];
  const solid: Entry<T>[] = [];
  for (const [block, value] of entries) {
    const [first, second] = allRangesOf(block);
    if (first === undefined || second?.family !== first.family) solid.push([block, value]);
    else {
      const start = first.last + 1n;
      gapped.push([AddressSet.from(printRange({ ...first, first: start, last: start })), value]);
    }
  }
  return { gapped: new AddressIndex(gapped), solid: new AddressIndex(solid) };
}
