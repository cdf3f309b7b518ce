// The usual ipBlock is IPv4 with a few excepts, and its time goes into making lists. This makes one.

import type { Edges } from './ranges/edges.js';
import type { Prefix } from './ranges/parse.js';
import { wordAt } from './ranges/words.js';

const END_OF_IPV4 = 2 ** 32;

/** Room for the edges of a prefix with this many holes. Until `subtractHoles`, it holds the holes. */
export function newHoles(count: number): number[] {
  return new Array<number>(2 * count + 2);
}

/** Adds a hole to the `count` that are there, as its first address and its length, ascending. */
export function insertHole(holes: number[], count: number, { first, length }: Prefix): void {
  let at = 2 * count + 2;
  for (; at > 2 && wordAt(holes, at - 2) > wordAt(first, 0); at -= 2) {
    holes[at] = holes[at - 2] as number;
    holes[at + 1] = holes[at - 1] as number;
  }
  holes[at] = first[0] as number;
  holes[at + 1] = length;
}

/** The edges of a prefix less its holes. They are written over the list, behind the hole being read. */
export function subtractHoles({ first, length }: Prefix, holes: number[]): Edges {
  let from = wordAt(first, 0);
  const end = endOf(from, length);
  let count = 0;
  for (let at = 2; at < holes.length; at += 2) {
    const start = wordAt(holes, at);
    if (start > from) {
      holes[count++] = from | 0;
      holes[count++] = start | 0;
    }
    from = Math.max(from, endOf(start, holes[at + 1] as number));
  }
  if (from < end) {
    holes[count++] = from | 0;
    if (end < END_OF_IPV4) holes[count++] = end | 0;
  }
  return count === holes.length ? holes : holes.slice(0, count);
}

function endOf(first: number, length: number): number {
  return first + (length === 32 ? 0 : -1 >>> length) + 1;
}
