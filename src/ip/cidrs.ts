import type { Edges, SetEdges } from './edges.js';
import { newPrinter } from './print.js';
import {
  alignedLength,
  compare,
  isMapped,
  setAddress,
  sharedBits,
  stepOver,
  type Words,
  ZERO,
} from './words.js';

/** The fewest CIDRs of a set, none shorter than `minLength`. */
export function printCidrs(set: SetEdges, minLength: number): string[] {
  const cidrs: string[] = [];
  if (set.ipv4.length > 0) printFamily(set.ipv4, 1, minLength, cidrs);
  if (set.ipv6.length > 0) printFamily(set.ipv6, 4, minLength, cidrs);
  return cidrs;
}

function printFamily(edges: Edges, width: number, minLength: number, cidrs: string[]): void {
  const printer = newPrinter(width);
  forEachPrefix(edges, width, minLength, (first, length) => cidrs.push(printer.print(first, length)));
}

/** Visits the fewest prefixes that make up a set, ascending. `first` is reused from one visit to the next. */
export function forEachPrefix(
  edges: Edges,
  width: number,
  minLength: number,
  visit: (first: Words, length: number) => void,
): void {
  const first = ZERO.slice(0, width);
  for (let at = 0; at < edges.length; at += 2 * width) {
    const isOpen = at + width === edges.length;
    const ends = isOpen ? ZERO : edges;
    const end = isOpen ? 0 : at + width;
    setAddress(first, 0, edges, at, width);
    do {
      // The widest prefix that starts here and stops short of the range's end.
      const fitting = isOpen ? minLength : sharedBits(first, 0, ends, end, width) + 1;
      const length = Math.max(alignedLength(first, 0, width), fitting);
      // Whoever read a mapped prefix back would take it for IPv4 addresses.
      if (length < 96 || !isMapped(first)) visit(first, length);
      stepOver(first, 0, length);
    } while (compare(first, 0, ends, end, width) !== 0);
  }
}
