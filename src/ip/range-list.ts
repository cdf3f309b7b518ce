import { type Edges, NO_EDGES, type SetEdges } from './edges.js';
import type { PerFamily } from './family.js';
import type { Prefix } from './parse.js';
import { sortAddresses } from './sort-addresses.js';
import { compare, isZero, pushAddress, setAddress, stepOver, type Words, ZERO } from './words.js';

/**
 * Ranges of one family in any order, gathered so that they can be united with one sort. Each is its first
 * address and then the first after it, which is zero for a range that runs to the family's last address.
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
  pushAddress(ranges, edges, 0, edges.length);
  if (edges.length % (2 * width) !== 0) pushAddress(ranges, ZERO, 0, width);
}

export function edgesOfPrefix(prefix: Prefix): Edges {
  const width = prefix.first.length;
  const range: RangeList = [];
  addPrefix(range, prefix);
  return isZero(range, width, width) ? prefix.first : range;
}

export function uniteRangeLists(lists: PerFamily<RangeList>): SetEdges {
  return { ipv4: uniteRanges(lists.ipv4, 1), ipv6: uniteRanges(lists.ipv6, 4) };
}

/** The edges of the union of the ranges. */
export function uniteRanges(ranges: RangeList, width: number): Edges {
  if (ranges.length === 0) return NO_EDGES;
  const edges: number[] = [];
  for (const start of sortAddresses(ranges, 2 * width, width)) {
    const end = start + width;
    const lastEnd = edges.length - width;
    const isApart = lastEnd < 0 || compare(ranges, start, edges, lastEnd, width) > 0;
    if (isApart) pushAddress(edges, ranges, start, 2 * width);
    if (isZero(ranges, end, width)) {
      edges.length -= width;
      break;
    }
    if (!isApart && compare(ranges, end, edges, lastEnd, width) > 0) {
      setAddress(edges, lastEnd, ranges, end, width);
    }
  }
  return edges;
}
