// The fewest nested prefixes that describe a set when the longest match decides. This is routing-table
// compression with two next hops, "in" and "out" (known as ORTC), in two passes over the prefix tree:
//
//   up:   a uniform prefix wants its own verdict; a parent wants what its halves share, or else either.
//   down: a prefix needs an entry only if the verdict that it inherits is not one that it wants.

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

/** Verdicts are bits, so that "what two share" is `&`. */
const OUT = 1;
const IN = 2;
const EITHER = OUT | IN;

export interface NestedPrefix {
  readonly first: Words;
  readonly length: number;
  /** Whether it allows its addresses, or takes them out of the entry around it. */
  readonly isIn: boolean;
  /** The nearest entry around it, which has the other verdict. */
  readonly parent: NestedPrefix | undefined;
}

/**
 * Who reads the entries. ipset takes no `/0`. The API server reads `::ffff:0:0/96` as IPv4, so for it that
 * prefix gets no entry; the set must then hold all of it or none.
 */
export type Reader = 'ipset' | 'api-server';

interface Node {
  readonly first: Words;
  readonly length: number;
  readonly wants: number;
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
  chooseEntries(reader === 'ipset' ? { ...root, wants: EITHER } : root, undefined, entries);
  return entries;
}

function chooseEntries(node: Node, around: NestedPrefix | undefined, entries: NestedPrefix[]): void {
  let nearest = around;
  if ((node.wants & (around?.isIn ? IN : OUT)) === 0) {
    nearest = { first: node.first, length: node.length, isIn: node.wants === IN, parent: around };
    entries.push(nearest);
  }
  if (node.lower) chooseEntries(node.lower, nearest, entries);
  if (node.upper) chooseEntries(node.upper, nearest, entries);
}

/**
 * Builds nodes. `from` and `to` number the edges that lie in a prefix, past its first address. So `from`
 * edges come before, and its parity is the verdict on that address.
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
    const speaksForUpper = this.reader === 'api-server' && isMapped(middle);
    const wants = speaksForUpper ? upper.wants : lower.wants & upper.wants || EITHER;
    return { first, length, wants, lower, upper };
  }

  private build(first: Words, length: number, from: number, to: number): Node {
    const verdict = from % 2 === 1 ? IN : OUT;
    if (from === to) return { first, length, wants: verdict, lower: undefined, upper: undefined };
    const { edges, width } = this;
    const at = from * width;
    const innerLength = Math.min(
      sharedBits(edges, at, edges, (to - 1) * width, width),
      alignedLength(edges, at, width) - 1,
    );
    if ((to - from) % 2 === 1 || innerLength < length + 2) return this.split(first, length, from, to);

    // The edges lie in one small prefix with the same verdict all around. Two levels above it every node
    // wants that verdict, so the levels between, up to 126 for each IPv6 host, need no nodes.
    const innerFirst = edges.slice(at, at + width);
    clearHostBits(innerFirst, innerLength);
    const inner = this.split(innerFirst, innerLength, from, to);
    return { first, length, wants: verdict, lower: inner, upper: undefined };
  }
}
