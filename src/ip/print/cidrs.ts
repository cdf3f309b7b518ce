import type { Edges, SetEdges } from '../ranges/edges.js';
import {
  alignedLength,
  compare,
  isMapped,
  setAddress,
  sharedBits,
  stepOver,
  type Words,
  ZERO,
} from '../ranges/words.js';
import { printIpv4Cidrs } from './print-ipv4.js';
import { newIpv6Head, printIpv6Prefix } from './print-ipv6.js';

/** The fewest CIDRs of a set, none shorter than `minLength`. */
export function printCidrs(set: SetEdges, minLength: number): string[] {
  const cidrs = printIpv4Cidrs(set.ipv4, minLength);
  if (set.ipv6.length > 0) pushIpv6Cidrs(cidrs, set.ipv6, minLength);
  return cidrs;
}

function pushIpv6Cidrs(cidrs: string[], edges: Edges, minLength: number): void {
  const head = newIpv6Head();
  forEachPrefix(edges, 4, minLength, (first, length) => cidrs.push(printIpv6Prefix(first, length, head)));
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
      // Skip an IPv4-mapped prefix: Kubernetes would read it back as IPv4 addresses.
      if (length < 96 || !isMapped(first)) visit(first, length);
      stepOver(first, 0, length);
    } while (compare(first, 0, ends, end, width) !== 0);
  }
}
