import { shorten } from '../internal/data/describe.js';
import type { IpBlock } from '../internal/kube/policy-types.js';
import { badArgument } from '../internal/read/arguments.js';
import { InvalidInputError } from '../internal/read/errors.js';
import { Input } from '../internal/read/field-path.js';
import { Problems } from '../internal/read/problems.js';
import { printCidrs } from './print/cidrs.js';
import { type CanonicalIpBlock, printIpBlocks } from './print/ip-blocks.js';
import { printAddress } from './print/print.js';
import {
  areEqual,
  combineSets,
  complement,
  DIFFERENCE,
  forEachRange,
  holds,
  INTERSECTION,
  type SetEdges,
  UNION,
} from './ranges/edges.js';
import { FAMILIES, type IpFamily, type PerFamily, perFamily, widthOf } from './ranges/family.js';
import { parseWords } from './ranges/parse.js';
import { toBigInt } from './ranges/words.js';
import { requireBlocks } from './read/read-blocks.js';
import { requireEntries } from './read/read-entries.js';

/** One ipBlock, or several. Several are a union, as they are in one rule. */
export type IpBlocks = IpBlock | readonly IpBlock[];

/** A run of addresses, with both ends included. */
export interface AddressRange {
  /** The family of both ends. */
  readonly family: IpFamily;
  /** The lowest address. */
  readonly first: string;
  /** The highest address. */
  readonly last: string;
}

export const AN_ADDRESS = 'an address, such as "10.0.0.1" or "2001:db8::1"';

/**
 * An immutable set of IPv4 and IPv6 addresses. It reads text as the API server does, and prints it in
 * canonical form. Sets with the same addresses are deeply equal, however they were made.
 *
 * @example AddressSet.from('10.0.0.0/8').subtract(AddressSet.from('10.0.0.0/9')).toCidrs() // ['10.128.0.0/9']
 */
export class AddressSet {
  private constructor(edges: SetEdges) {
    if (!isSetEdges(edges)) throw badArgument('', 'a call of AddressSet.from, not "new AddressSet"', edges);
    (this as SetWithEdges).edges = edges;
  }

  /**
   * The union of addresses, CIDRs and inclusive `first-last` ranges. Leading zeros are decimal, host bits
   * are dropped, and an IPv4-mapped address is IPv4.
   *
   * @example AddressSet.from(['10.0.0.1-10.0.0.3', '010.0.0.0']).toCidrs() // ['10.0.0.0/30']
   */
  static from(entries: string | Iterable<string>): AddressSet {
    return new AddressSet(requireEntries(entries));
  }

  /**
   * What a rule's ipBlocks allow. An `except` takes away from its own block only, so another block may
   * allow the address again. Throws only for what the API server refuses.
   *
   * @example AddressSet.fromIpBlocks({ cidr: '10.0.0.0/8', except: ['10.1.0.0/16'] }).has('10.1.2.3') // false
   */
  static fromIpBlocks(blocks: IpBlocks): AddressSet {
    return new AddressSet(requireBlocksOrSet(blocks));
  }

  /** The addresses that are in either set. */
  union(other: AddressSet): AddressSet {
    return new AddressSet(combineSets(edgesOf(this), edgesOf(requireSet(other, 'other')), UNION));
  }

  /** The addresses that are in both sets. */
  intersect(other: AddressSet): AddressSet {
    return new AddressSet(combineSets(edgesOf(this), edgesOf(requireSet(other, 'other')), INTERSECTION));
  }

  /** The addresses of this set that are not in the other. */
  subtract(other: AddressSet): AddressSet {
    return new AddressSet(combineSets(edgesOf(this), edgesOf(requireSet(other, 'other')), DIFFERENCE));
  }

  /**
   * Every other address, of both families: the complement of an IPv4 set holds all of IPv6.
   *
   * @example AddressSet.from('0.0.0.0/1').complement().toCidrs() // ['128.0.0.0/1', '::/0']
   */
  complement(): AddressSet {
    return new AddressSet(perFamily((family) => complement(edgesOf(this)[family], widthOf(family))));
  }

  /**
   * Whether the set holds an address. An IPv4-mapped address asks about the IPv4 one. Throws for text
   * that is not an address. For a CIDR, use `contains`.
   *
   * @example AddressSet.from('10.0.0.0/8').has('::ffff:10.0.0.1') // true
   */
  has(address: string): boolean {
    const words = typeof address === 'string' ? parseWords(address) : undefined;
    if (words === undefined) throw badAddress(address);
    const edges = edgesOf(this);
    return holds(words.length === 1 ? edges.ipv4 : edges.ipv6, words);
  }

  /** Whether every address of the other set is in this one. */
  contains(other: AddressSet): boolean {
    return hasNoEdges(combineSets(edgesOf(requireSet(other, 'other')), edgesOf(this), DIFFERENCE));
  }

  /** Whether the sets share an address. */
  overlaps(other: AddressSet): boolean {
    return !this.intersect(other).isEmpty();
  }

  /** Whether the sets have the same addresses. */
  equals(other: AddressSet): boolean {
    const theirs = edgesOf(requireSet(other, 'other'));
    return FAMILIES.every((family) => areEqual(edgesOf(this)[family], theirs[family]));
  }

  /** Whether the set has no address. */
  isEmpty(): boolean {
    return hasNoEdges(edgesOf(this));
  }

  /**
   * How many addresses the set has in each family.
   *
   * @example AddressSet.from(['10.0.0.0/24', '::1']).size() // { ipv4: 256n, ipv6: 1n }
   */
  size(): PerFamily<bigint> {
    return perFamily((family) => {
      let size = 0n;
      forEachRange(edgesOf(this)[family], widthOf(family), (first, last) => {
        size += toBigInt(last) - toBigInt(first) + 1n;
      });
      return size;
    });
  }

  /**
   * The fewest CIDRs that make up the set: IPv4 first, ascending, in the form of RFC 5952. An IPv6 prefix
   * within `::ffff:0:0/96` is left out, because Kubernetes would read it back as IPv4 addresses.
   *
   * @example AddressSet.from('10.0.0.1-10.0.0.3').toCidrs() // ['10.0.0.1/32', '10.0.0.2/31']
   */
  toCidrs(): string[] {
    return printCidrs(edgesOf(this), 0);
  }

  /**
   * The fewest ranges that make up the set: IPv4 first, ascending.
   *
   * @example AddressSet.from('10.0.0.0/30').toRanges() // [{ family: 'ipv4', first: '10.0.0.0', last: '10.0.0.3' }]
   */
  toRanges(): AddressRange[] {
    const ranges: AddressRange[] = [];
    for (const family of FAMILIES) {
      forEachRange(edgesOf(this)[family], widthOf(family), (first, last) => {
        ranges.push({ family, first: printAddress(first), last: printAddress(last) });
      });
    }
    return ranges;
  }

  /**
   * Few ipBlocks that allow exactly this set, as the peers of one rule. The list is never empty, since a rule
   * with no peers allows everyone: an empty set gives one block whose excepts leave nothing.
   *
   * @example AddressSet.from(['10.0.0.0/8', '::/0']).complement().toIpBlocks()
   * // [{ cidr: '0.0.0.0/0', except: ['10.0.0.0/8'] }]
   */
  toIpBlocks(): CanonicalIpBlock[] {
    return printIpBlocks(edgesOf(this));
  }

  /** The CIDRs, so that `JSON.stringify` writes what `AddressSet.from` reads. */
  toJSON(): string[] {
    return this.toCidrs();
  }

  /** The CIDRs, joined by commas. */
  toString(): string {
    return this.toCidrs().join(',');
  }

  /** What `console.log` shows in Node. */
  [/* @__PURE__ */ Symbol.for('nodejs.util.inspect.custom')](): string {
    return `AddressSet { ${shorten(this.toCidrs().join(', '), 1000)} }`;
  }

  /** The name of the class, which stays the same if a bundler renames it. */
  get [Symbol.toStringTag](): string {
    return 'AddressSet';
  }
}

/**
 * A set with its `edges`, which the public type hides. The property is not `#private`, for two reasons: deep
 * equality must tell sets apart, and a second copy of the package must be able to read our sets, since a program
 * may both import and require it. If the format of the edges changes, rename the property.
 */
type SetWithEdges = AddressSet & { edges?: SetEdges };

export function edgesOf(set: AddressSet): SetEdges {
  return (set as Required<SetWithEdges>).edges;
}

export function setOfEdges(edges: SetEdges): AddressSet {
  return new (AddressSet as unknown as new (edges: SetEdges) => AddressSet)(edges);
}

/** An argument that must be a set. */
export function requireSet(value: unknown, path: string): AddressSet {
  if (isAddressSet(value)) return value;
  throw badArgument(path, 'an AddressSet, as AddressSet.from makes', value);
}

/** The edges of an argument that is a set, an ipBlock or a list of ipBlocks. */
export function requireBlocksOrSet(value: unknown): SetEdges {
  return isAddressSet(value) ? edgesOf(value) : requireBlocks(value);
}

function isAddressSet(value: unknown): value is AddressSet {
  const candidate = value as SetWithEdges | null | undefined;
  return isSetEdges(candidate?.edges) && candidate[Symbol.toStringTag] === 'AddressSet';
}

function isSetEdges(value: SetEdges | undefined): value is SetEdges {
  return Array.isArray(value?.ipv4) && Array.isArray(value.ipv6);
}

function hasNoEdges({ ipv4, ipv6 }: SetEdges): boolean {
  return ipv4.length === 0 && ipv6.length === 0;
}

function badAddress(value: unknown): InvalidInputError {
  if (typeof value !== 'string') return badArgument('address', AN_ADDRESS, value);
  const problems = new Problems();
  new Input(problems, value).at.in('address').invalid(AN_ADDRESS, value);
  return new InvalidInputError(problems.found);
}
