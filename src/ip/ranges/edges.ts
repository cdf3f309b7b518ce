import type { PerFamily } from './family.js';
import { addressBefore, compare, countUpTo, pushAddress, type Words, ZERO } from './words.js';

/**
 * How a set's addresses of one family are stored: each address at which a range starts or ends, ascending.
 * A range includes its start and excludes its end. Equal sets have equal edges.
 *
 *     set    ....#####....########
 *     edges      ^    ^   ^
 *
 * With an odd count, the last range runs to the family's last address. So no edge needs a 33rd or 129th bit.
 */
export type Edges = Words;

/** A set of both families. */
export type SetEdges = PerFamily<Edges>;

export const NO_EDGES: Edges = [];

/** `::ffff:0:0/96`, the IPv6 addresses that Kubernetes reads as IPv4 ones. */
export const MAPPED: Edges = [0, 0, 0xffff, 0, 0, 0, 0x1_0000, 0];

/** A truth table. Bit 1 keeps addresses that are only in the first set, bit 2 only in the second, bit 3 in both. */
export type Operation = typeof UNION | typeof INTERSECTION | typeof DIFFERENCE;
export const UNION = 0b1110;
export const INTERSECTION = 0b1000;
export const DIFFERENCE = 0b0010;

export function combineSets(a: SetEdges, b: SetEdges, operation: Operation): SetEdges {
  return { ipv4: combine(a.ipv4, b.ipv4, 1, operation), ipv6: combine(a.ipv6, b.ipv6, 4, operation) };
}

/** Walks the edges of both sets in order, and keeps those at which the operation's result changes. */
export function combine(a: Edges, b: Edges, width: number, operation: Operation): Edges {
  const edges: number[] = [];
  let aAt = 0;
  let bAt = 0;
  let within = 0;
  let kept = 0;
  while (aAt < a.length || bAt < b.length) {
    const order = aAt === a.length ? 1 : bAt === b.length ? -1 : compare(a, aAt, b, bAt, width);
    within ^= (order <= 0 ? 1 : 0) | (order >= 0 ? 2 : 0);
    if (((operation >> within) & 1) !== kept) {
      kept ^= 1;
      pushAddress(edges, order <= 0 ? a : b, order <= 0 ? aAt : bAt, width);
    }
    if (order <= 0) aAt += width;
    if (order >= 0) bAt += width;
  }
  return edges;
}

export function complement(edges: Edges, width: number): Edges {
  return combine(ZERO.slice(0, width), edges, width, DIFFERENCE);
}

export function holds(edges: Edges, address: Words): boolean {
  return (countUpTo(edges, address, 0, address.length === 1 ? edges.length : edges.length >> 2) & 1) === 1;
}

export function areEqual(a: Edges, b: Edges): boolean {
  return a.length === b.length && a.every((word, at) => word === b[at]);
}

/** Visits each maximal range, as its first and last address. */
export function forEachRange(edges: Edges, width: number, visit: (first: Words, last: Words) => void): void {
  for (let at = 0; at < edges.length; at += 2 * width) {
    const isOpen = at + width === edges.length;
    visit(edges.slice(at, at + width), addressBefore(isOpen ? ZERO : edges, isOpen ? 0 : at + width, width));
  }
}
