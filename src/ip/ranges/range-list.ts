import type { Edges, SetEdges } from './edges.js';
import type { PerFamily } from './family.js';
import type { Prefix } from './parse.js';
import { sortRanges } from './sort-ranges.js';
import { compare, isZero, pushAddress, setAddress, stepOver, type Words, ZERO } from './words.js';

/**
 * Ranges of one family in any order, gathered so that they can be united with one sort. Each is two addresses:
 * its first, and the one after its last. After the family's last address comes zero.
 */
export type RangeList = number[];

export function newRangeLists(): PerFamily<RangeList> {
  return { ipv4: [], ipv6: [] };
}

export function addPrefix(ranges: RangeList, { first, length }: Prefix): void {
  pushAddress(ranges, first, 0, first.length);
  pushAddress(ranges, first, 0, first.length);
  stepOver(ranges, ranges.length - first.length, length);
}

export function addRange(ranges: RangeList, first: Words, last: Words): void {
  pushAddress(ranges, first, 0, first.length);
  pushAddress(ranges, last, 0, last.length);
  stepOver(ranges, ranges.length - last.length, last.length * 32);
}

export function addSet(lists: PerFamily<RangeList>, set: SetEdges): void {
  addEdges(lists.ipv4, set.ipv4, 1);
  addEdges(lists.ipv6, set.ipv6, 4);
}

function addEdges(ranges: RangeList, edges: Edges, width: number): void {
  for (const word of edges) ranges.push(word);
  if (edges.length % (2 * width) !== 0) pushAddress(ranges, ZERO, 0, width);
}

export function edgesOfPrefix({ first, length }: Pick<Prefix, 'first' | 'length'>): Edges {
  const width = first.length;
  // An array literal takes less memory than an array grown by `push`.
  const range = width === 1 ? [0, 0] : [0, 0, 0, 0, 0, 0, 0, 0];
  setAddress(range, 0, first, 0, width);
  setAddress(range, width, first, 0, width);
  stepOver(range, width, length);
  return isZero(range, width, width) ? first : range;
}

export function uniteRangeLists(lists: PerFamily<RangeList>): SetEdges {
  return { ipv4: uniteRanges(lists.ipv4, 1), ipv6: uniteRanges(lists.ipv6, 4) };
}

/** The edges of the union of the ranges. It overwrites `ranges`. */
export function uniteRanges(ranges: RangeList, width: number): Edges {
  sortRanges(ranges, width);
  let lastEnd = -width;
  for (let start = 0; start < ranges.length; start += 2 * width) {
    const end = start + width;
    const isApart = lastEnd < 0 || compare(ranges, start, ranges, lastEnd, width) > 0;
    if (isApart) {
      setAddress(ranges, lastEnd + width, ranges, start, width);
      lastEnd += 2 * width;
    }
    if (isZero(ranges, end, width)) return ranges.slice(0, lastEnd);
    if (isApart || compare(ranges, end, ranges, lastEnd, width) > 0)
      setAddress(ranges, lastEnd, ranges, end, width);
  }
  return lastEnd + width === ranges.length ? ranges : ranges.slice(0, lastEnd + width);
}
