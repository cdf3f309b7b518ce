import { NO_FIELDS } from '../internal/data/values.js';
import type { Format } from '../internal/kube/formats.js';
import { readArgument } from '../internal/read/arguments.js';
import { type AddressSet, type IpBlocks, requireBlocksOrSet } from './address-set.js';
import { printPrefix } from './print/print.js';
import type { Edges } from './ranges/edges.js';
import { type PerFamily, perFamily, widthOf } from './ranges/family.js';
import { nestedPrefixes } from './ranges/nested-prefixes.js';
import { readSetNames, type SetNames } from './set-names.js';

/** One entry of a `hash:net` set, where the longest matching prefix decides. */
export interface IpsetEntry {
  /** Canonical, and never a `/0`. */
  readonly cidr: string;
  /** If true, an address whose longest match is this entry is not in the set. */
  readonly nomatch: boolean;
}

/** Which sets `ipsetRestoreScript` writes. */
export interface IpsetScriptOptions {
  /** Their names: at most 31 letters, digits, `_`, `.`, `:` and `-`, not starting with one of the last three. */
  readonly sets: SetNames;
  /**
   * Whether to create a set that is missing; on by default. Turn it off for a set that something else
   * created, since ipset refuses to "create" an existing set with other parameters.
   */
  readonly create?: boolean | undefined;
}

const MAX_NAME_LENGTH = 31;

const SET_NAME: Format = {
  expected:
    'a set name: at most 31 letters, digits, "_", ".", ":" and "-", starting with a letter, digit or "_"',
  accepts: (text) => text.length <= MAX_NAME_LENGTH && /^\w[\w.:-]*$/.test(text),
};

/**
 * The largest `maxelem` that ipset accepts. It is only a cap, and costs no memory. It must not depend on the
 * number of entries, because `create -exist` fails on a set whose `maxelem` is different.
 */
const MAX_ELEMENTS = 4_294_967_295;

const IPSET_FAMILIES: PerFamily<string> = { ipv4: 'inet', ipv6: 'inet6' };

/**
 * The fewest `hash:net` entries for what a rule's ipBlocks allow, ascending, each before those inside it.
 * They are computed from the allowed addresses, so a `nomatch` never hides what another block allows. There
 * may be a `nomatch` where no block has an `except`.
 *
 * @example ipsetEntries({ cidr: '10.0.0.0/8', except: ['10.1.0.0/16'] }).ipv4
 * // [{ cidr: '10.0.0.0/8', nomatch: false }, { cidr: '10.1.0.0/16', nomatch: true }]
 */
export function ipsetEntries(blocks: IpBlocks | AddressSet): PerFamily<IpsetEntry[]> {
  const set = requireBlocksOrSet(blocks);
  return perFamily((family) => entriesOf(set[family], widthOf(family)));
}

/**
 * Text for `ipset restore` that makes the named sets hold what a rule's ipBlocks allow. It fills a spare set
 * and swaps it in, so no packet is matched against a half-filled set. It can be run again, also after it was cut short.
 *
 * @example ipsetRestoreScript({ cidr: '10.0.0.0/8' }, { sets: { ipv4: 'web' } }).includes('swap web~ web') // true
 */
export function ipsetRestoreScript(blocks: IpBlocks | AddressSet, options: IpsetScriptOptions): string {
  const { sets, create } = readArgument(options, 'options', (at) => {
    const fields = at.fields(options) ?? NO_FIELDS;
    return {
      sets: readSetNames(fields.sets, at.in('sets'), SET_NAME),
      create: at.boolean(fields.create, 'create') ?? true,
    };
  });
  const set = requireBlocksOrSet(blocks);
  const lines: string[] = [];
  for (const { family, name } of sets) {
    const spare = spareName(name);
    const parameters = `hash:net family ${IPSET_FAMILIES[family]} maxelem ${MAX_ELEMENTS} -exist`;
    if (create) lines.push(`create ${name} ${parameters}`);
    lines.push(`create ${spare} ${parameters}`, `flush ${spare}`);
    for (const { cidr, nomatch } of entriesOf(set[family], widthOf(family))) {
      lines.push(`add ${spare} ${cidr}${nomatch ? ' nomatch' : ''}`);
    }
  }
  // `restore` stops at a line that fails, so nothing is swapped until both families are filled.
  for (const { name } of sets) lines.push(`swap ${spareName(name)} ${name}`, `destroy ${spareName(name)}`);
  return `${lines.join('\n')}\n`;
}

function entriesOf(edges: Edges, width: number): IpsetEntry[] {
  return nestedPrefixes(edges, width, 'ipset').map(({ first, length, isIn }) => ({
    cidr: printPrefix(first, length),
    nomatch: !isIn,
  }));
}

/**
 * The name of the set to fill before the swap. It has a "~", which users' names cannot have. If the name is too
 * long to add one, its end is replaced by a hash (FNV-1a).
 */
function spareName(name: string): string {
  if (name.length < MAX_NAME_LENGTH) return `${name}~`;
  let hash = 0x811c9dc5;
  for (const letter of name) hash = Math.imul(hash ^ letter.charCodeAt(0), 0x01000193);
  return `${name.slice(0, MAX_NAME_LENGTH - 9)}~${(hash >>> 0).toString(16)}`;
}
