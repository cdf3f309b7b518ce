// For other modules: reads addresses inside objects, and looks them up in sets.

import type { Step } from '../internal/data/describe.js';
import type { FieldPath } from '../internal/read/field-path.js';
import { type AddressSet, AN_ADDRESS, edgesOf, setOfEdges } from './address-set.js';
import { printAddress } from './print/print.js';
import { printedLength } from './print/print-ipv4.js';
import { holds } from './ranges/edges.js';
import { type IpFamily, ofFamily, widthOf } from './ranges/family.js';
import { familyOf, type Prefix, parsePrefix, parseWords } from './ranges/parse.js';
import { addPrefix, addSet, newRangeLists, uniteRangeLists } from './ranges/range-list.js';
import { compare, isZero, type Words, wordAt } from './ranges/words.js';
import { readBlock, readPrefix } from './read/read-blocks.js';
import { explainSloppiness, REFUSED_BY_CEL } from './read/sloppy.js';

/** One parsed address. */
export interface Address {
  readonly family: IpFamily;
  /** Canonical, so equal addresses have equal text. */
  readonly text: string;
  readonly words: Words;
}

/** The addresses of the ipBlock at `at`, or `undefined` if the API server would refuse it. */
export function readIpBlock(value: unknown, at: FieldPath): AddressSet | undefined {
  const edges = readBlock(value, at);
  return edges && setOfEdges(edges);
}

/**
 * The addresses of the required CIDR at `at`, or `undefined` if it is invalid. `sloppy` accepts what an ipBlock
 * does. `strict` accepts what CEL's `isCIDR` does: host bits, but no leading zeros or IPv4-mapped address.
 */
export function readCidr(
  value: unknown,
  at: FieldPath,
  spelling: 'sloppy' | 'strict',
): AddressSet | undefined {
  const prefix = at.attempt(() => readPrefix(value, at, spelling === 'strict' ? REFUSED_BY_CEL : undefined));
  return prefix && setOfPrefix(prefix);
}

/**
 * The addresses of a CIDR or of one bare address, as Go's `net` package reads them: with host bits, but no
 * leading zeros. An IPv4-mapped one is refused too.
 */
export function parseStrictNet(text: string): AddressSet | undefined {
  const cidr = text.includes('/') ? text : `${text}/${text.includes(':') ? 128 : 32}`;
  const prefix = parsePrefix(cidr);
  return prefix && !explainSloppiness(cidr, prefix, REFUSED_BY_CEL) ? setOfPrefix(prefix) : undefined;
}

function setOfPrefix(prefix: Prefix): AddressSet {
  const lists = newRangeLists();
  addPrefix(ofFamily(lists, prefix.family), prefix);
  return setOfEdges(uniteRangeLists(lists));
}

/** An optional address, such as `podIP`. As in Go, empty text is absent. */
export function readAddress(value: unknown, at: FieldPath, step?: Step): Address | undefined {
  const text = at.string(value, step);
  if (text === undefined || text === '') return undefined;
  return parseAddress(text) ?? at.in(step).invalid(AN_ADDRESS, text);
}

/** An address as Kubernetes reads it: leading zeros are decimal, and an IPv4-mapped one is IPv4. */
export function parseAddress(text: string): Address | undefined {
  const words = parseWords(text);
  if (words === undefined) return undefined;
  // Any other spelling of an IPv4 address is longer than the canonical one.
  const isCanonical = words.length === 1 && text.length === printedLength(wordAt(words, 0));
  return { family: familyOf(words), text: isCanonical ? text : printAddress(words), words };
}

/** Whether a text is a CIDR, as Kubernetes reads one. */
export function isCidr(text: string): boolean {
  return parsePrefix(text) !== undefined;
}

/** Whether a text is a CIDR, or is an address or an ascending `first-last` range in canonical form. */
export function isAddressText(text: string): boolean {
  if (isCidr(text)) return true;
  const [first = '', last = first, extra] = text.split('-', 3);
  const low = parseAddress(first);
  const high = parseAddress(last);
  if (extra !== undefined || low?.text !== first || high?.text !== last) return false;
  return low.family === high.family && compare(low.words, 0, high.words, 0, low.words.length) <= 0;
}

export function holdsAddress(set: AddressSet, address: Address): boolean {
  return holds(ofFamily(edgesOf(set), address.family), address.words);
}

/** Whether a set holds every address of a family. */
export function holdsFamily(set: AddressSet, family: IpFamily): boolean {
  const edges = ofFamily(edgesOf(set), family);
  return edges.length === widthOf(family) && isZero(edges, 0, edges.length);
}

/** The union of any number of sets, with one sort. */
export function uniteSets(sets: Iterable<AddressSet>): AddressSet {
  const lists = newRangeLists();
  for (const set of sets) addSet(lists, edgesOf(set));
  return setOfEdges(uniteRangeLists(lists));
}
