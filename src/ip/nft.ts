import { NO_FIELDS } from '../internal/data/values.js';
import { readArgument } from '../internal/read/arguments.js';
import { type AddressSet, type IpBlocks, requireBlocksOrSet } from './address-set.js';
import { NFT_NAME } from './nft-name.js';
import { printAddress, printPrefix } from './print/print.js';
import { type Edges, forEachRange } from './ranges/edges.js';
import { type PerFamily, perFamily, widthOf } from './ranges/family.js';
import { prefixLengthOf, type Words } from './ranges/words.js';
import { readSetNames, type SetNames } from './set-names.js';

/**
 * Which sets `nftScript` writes. A name is a letter or `_`, then letters, digits, `_`, `.`, `/` and `-`, and
 * is none of nft's keywords, such as `policy`.
 */
export interface NftScriptOptions {
  /** The name of their table. */
  readonly table: string;
  /** The family of that table; `inet` by default. */
  readonly tableFamily?: 'inet' | 'ip' | 'ip6' | 'bridge' | 'netdev' | 'arp' | undefined;
  /** Their names. */
  readonly sets: SetNames;
}

const TABLE_FAMILIES = ['inet', 'ip', 'ip6', 'bridge', 'netdev', 'arp'];

/**
 * The fewest elements of an nftables interval set for what a rule's ipBlocks allow, ascending. They never
 * overlap or touch, so the set needs no `auto-merge`. As in `nft list`, each is an address if it can be,
 * else a prefix, else a range.
 *
 * @example nftElements({ cidr: '10.0.0.0/8', except: ['10.1.0.0/16'] }).ipv4
 * // ['10.0.0.0/16', '10.2.0.0-10.255.255.255']
 */
export function nftElements(blocks: IpBlocks | AddressSet): PerFamily<string[]> {
  const set = requireBlocksOrSet(blocks);
  return perFamily((family) => elementsOf(set[family], widthOf(family)));
}

/**
 * Text for `nft -f` that makes the named sets hold what a rule's ipBlocks allow, in one transaction. It adds
 * the table and the sets if they are missing, and leaves all else in the table alone.
 *
 * @example nftScript([], { table: 'kube', sets: { ipv4: 'web' } }).endsWith('flush set inet kube web\n') // true
 */
export function nftScript(blocks: IpBlocks | AddressSet, options: NftScriptOptions): string {
  const { table, sets } = readArgument(options, 'options', (at) => {
    const fields = at.fields(options) ?? NO_FIELDS;
    const name = at.string(at.required(fields.table, 'table'), 'table', NFT_NAME);
    const family = at.oneOf(fields.tableFamily, 'tableFamily', TABLE_FAMILIES) ?? 'inet';
    return { table: `${family} ${name}`, sets: readSetNames(fields.sets, at.in('sets'), NFT_NAME) };
  });
  const set = requireBlocksOrSet(blocks);
  const lines = [`add table ${table}`];
  for (const { family, name } of sets) {
    const elements = elementsOf(set[family], widthOf(family));
    lines.push(
      `add set ${table} ${name} { type ${family}_addr; flags interval; }`,
      `flush set ${table} ${name}`,
    );
    // nft refuses an empty `{ }`.
    if (elements.length > 0) lines.push(`add element ${table} ${name} {\n  ${elements.join(',\n  ')}\n}`);
  }
  return `${lines.join('\n')}\n`;
}

function elementsOf(edges: Edges, width: number): string[] {
  const elements: string[] = [];
  forEachRange(edges, width, (first, last) => elements.push(printElement(first, last, width)));
  return elements;
}

function printElement(first: Words, last: Words, width: number): string {
  const length = prefixLengthOf(first, last);
  if (length === undefined) return `${printAddress(first)}-${printAddress(last)}`;
  return length === width * 32 ? printAddress(first) : printPrefix(first, length);
}
