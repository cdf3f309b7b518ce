import { quote } from '../../internal/data/describe.js';
import { isFields, NO_FIELDS, NO_ITEMS } from '../../internal/data/values.js';
import { readArgument, readEach } from '../../internal/read/arguments.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { printAddress, printPrefix } from '../print/print.js';
import { edgesOfBlock, isStrictlyInside } from '../ranges/block.js';
import type { SetEdges } from '../ranges/edges.js';
import { type Prefix, parsePrefix, parseWords } from '../ranges/parse.js';
import { addSet, newRangeLists, uniteRangeLists } from '../ranges/range-list.js';
import { explainSloppiness, type Sloppiness } from './sloppy.js';

const BLOCKS = 'an ipBlock, such as { cidr: "10.0.0.0/8" }, or a list of them';
const BLOCK_FIELDS = ['cidr', 'except'];

/** The addresses of an argument that is one ipBlock or a list of them. Throws what the API server refuses. */
export function requireBlocks(blocks: unknown): SetEdges {
  // Most calls pass one valid block, so try that before setting up the reporting of problems.
  const edges = isFields(blocks) ? edgesOfBlock(blocks) : undefined;
  return edges ?? readArgument(blocks, undefined, (at) => readBlocks(blocks, at));
}

/** The union of the valid blocks. `refused` lists spellings to report even though they can be read. */
export function readBlocks(blocks: unknown, at: FieldPath, refused?: readonly Sloppiness[]): SetEdges {
  if (isFields(blocks)) return readBlock(blocks, at, refused) ?? newRangeLists();
  const lists = newRangeLists();
  if (!Array.isArray(blocks)) at.wrongType(BLOCKS, blocks);
  else {
    const list = at.list(blocks);
    for (let index = 0; index < list.length; index++) {
      const edges = readBlock(list[index], at.in(index), refused);
      if (edges) addSet(lists, edges);
    }
  }
  return uniteRangeLists(lists);
}

/** One block's `cidr` less its own `except`, or `undefined` if any part of it is invalid. */
export function readBlock(
  value: unknown,
  at: FieldPath,
  refused?: readonly Sloppiness[],
): SetEdges | undefined {
  const fields = at.fields(value ?? NO_FIELDS);
  if (fields === undefined) return undefined;
  at.noteUnknownFields(fields, BLOCK_FIELDS);
  const excepts = at.attempt(() => at.list(fields.except, 'except'));
  const edges = excepts && edgesOfBlock(fields);
  if (edges && !refused) return edges;
  return at.attempt(() => {
    reportBlock(fields.cidr, excepts ?? NO_ITEMS, at, refused);
    return edges;
  });
}

function reportBlock(
  value: unknown,
  excepts: readonly unknown[],
  at: FieldPath,
  refused?: readonly Sloppiness[],
): void {
  const cidr = readPrefix(value, at.in('cidr'), refused);
  // As on the API server, the excepts of a bad `cidr` go unchecked.
  if (cidr === undefined) return;
  readEach(excepts, at, (text, index) => {
    const item = at.in('except').in(index);
    const except = readPrefix(text, item, refused);
    if (except && !isStrictlyInside(except, cidr)) {
      item.report('invalid-value', explainOutside(String(text), except, cidr));
    }
  });
}

/** The CIDR at `at`, which is required. One with a `refused` spelling is reported and still returned. */
export function readPrefix(
  value: unknown,
  at: FieldPath,
  refused?: readonly Sloppiness[],
): Prefix | undefined {
  const text = at.string(at.required(value === '' ? undefined : value));
  if (text === undefined) return undefined;
  const prefix = parsePrefix(text);
  if (prefix === undefined) return at.report('invalid-value', explainBadCidr(text));
  const sloppiness = refused && explainSloppiness(text, prefix, refused);
  if (sloppiness) at.report('sloppy-cidr', sloppiness);
  return prefix;
}

function explainOutside(text: string, except: Prefix, cidr: Prefix): string {
  const expected = `expected a CIDR strictly inside ${printPrefix(cidr.first, cidr.length)}; got ${quote(text)}`;
  if (except.family !== cidr.family) return `${expected}, which is of the other address family`;
  return cidr.length === cidr.writtenLength ? expected : `${expected}; write cidr as IPv4, not IPv4-mapped`;
}

function explainBadCidr(text: string): string {
  const expected = `expected a CIDR, such as "10.0.0.0/8" or "2001:db8::/32"; got ${quote(text)}`;
  const address = parseWords(text);
  if (address) return `${expected}; for one address, write "${printAddress(address)}/${address.length * 32}"`;
  return parsePrefix(text.trim()) ? `${expected}; remove the white space` : expected;
}
