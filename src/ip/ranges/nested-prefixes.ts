// Finds the fewest nested prefixes that describe a set, when the longest matching prefix decides. This is
// optimal routing-table compression (ORTC) with two next hops, IN and OUT, in two passes over the prefix tree:
//
//   up:   find the hops that cost each prefix the fewest entries. A prefix that is all in the set or all out of
//         it has one. Any other has those that its halves share, or both if they share none.
//   down: give a prefix an entry only if the hop that it inherits is not among them.

import type { Edges } from './edges.js';
import {
  alignedLength,
  clearHostBits,
  compare,
  countUpTo,
  isMapped,
  sharedBits,
  stepOver,
  type Words,
  ZERO,
} from './words.js';

/** Hops are bits, so `&` gives those that two prefixes share. */
const OUT = 1;
const IN = 2;
const EITHER = OUT | IN;

export interface NestedPrefix {
  readonly first: Words;
  readonly length: number;
  /** Whether it allows its addresses, or takes them out of the entry around it. */
  readonly isIn: boolean;
  /** The nearest entry around it, whose `isIn` is the opposite. */
  readonly parent: NestedPrefix | undefined;
}

/**
 * The program that will read the entries. ipset refuses a `/0`. The API server reads `::ffff:0:0/96` as IPv4,
 * so that prefix gets no entry, and the set must hold all of it or none.
 */
export type Reader = 'ipset' | 'api-server';

interface Node {
  readonly first: Words;
  readonly length: number;
  readonly bestHops: number;
  readonly lower: Node | undefined;
  readonly upper: Node | undefined;
}

/** The entries, ascending, each before those that it contains. */
export function nestedPrefixes(edges: Edges, width: number, reader: Reader): NestedPrefix[] {
  const entries: NestedPrefix[] = [];
  if (edges.length === 0) return entries;
  const tree = new PrefixTree(edges, width, reader);
  const zero = ZERO.slice(0, width);
  const root = tree.split(zero, 0, countUpTo(edges, zero, 0, 1), edges.length / width);
  chooseEntries(reader === 'ipset' ? { ...root, bestHops: EITHER } : root, undefined, entries);
  return entries;
}

function chooseEntries(node: Node, around: NestedPrefix | undefined, entries: NestedPrefix[]): void {
  let nearest = around;
  if ((node.bestHops & (around?.isIn ? IN : OUT)) === 0) {
    nearest = { first: node.first, length: node.length, isIn: node.bestHops === IN, parent: around };
    entries.push(nearest);
  }
  if (node.lower) chooseEntries(node.lower, nearest, entries);
  if (node.upper) chooseEntries(node.upper, nearest, entries);
}

/**
 * Builds the tree. The edges with indexes from `from` up to `to` lie within a prefix, after its first address.
 * So the set holds that first address if `from` is odd.
 */
class PrefixTree {
  constructor(
    private readonly edges: Edges,
    private readonly width: number,
    private readonly reader: Reader,
  ) {}

  split(first: Words, length: number, from: number, to: number): Node {
    const middle = first.slice();
    stepOver(middle, 0, length + 1);
    const upperFrom = countUpTo(this.edges, middle, from, to);
    const isEdge =
      upperFrom > from && compare(this.edges, (upperFrom - 1) * this.width, middle, 0, this.width) === 0;
    const lower = this.build(first, length + 1, from, isEdge ? upperFrom - 1 : upperFrom);
    const upper = this.build(middle, length + 1, upperFrom, to);
    const isUpperMapped = this.reader === 'api-server' && isMapped(middle);
    const bestHops = isUpperMapped ? upper.bestHops : lower.bestHops & upper.bestHops || EITHER;
    return { first, length, bestHops, lower, upper };
  }

  private build(first: Words, length: number, from: number, to: number): Node {
    const hop = from % 2 === 1 ? IN : OUT;
    if (from === to) return { first, length, bestHops: hop, lower: undefined, upper: undefined };
    const { edges, width } = this;
    const at = from * width;
    const innerLength = Math.min(
      sharedBits(edges, at, edges, (to - 1) * width, width),
      alignedLength(edges, at, width) - 1,
    );
    if ((to - from) % 2 === 1 || innerLength < length + 2) return this.split(first, length, from, to);

    // All the edges lie in one small prefix, and the addresses on both sides of it have the same hop. That is
    // the best hop of every prefix two levels above it or more, so skip those levels: up to 126 for an IPv6 host.
    const innerFirst = edges.slice(at, at + width);
    clearHostBits(innerFirst, innerLength);
    const inner = this.split(innerFirst, innerLength, from, to);
    return { first, length, bestHops: hop, lower: inner, upper: undefined };
  }
}
