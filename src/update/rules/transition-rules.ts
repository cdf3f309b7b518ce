import type { Schema } from '../../defaults/internal.js';
import { getOrCreate } from '../../internal/data/collections.js';
import { joinPath } from '../../internal/data/describe.js';
import { valueAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import { isAbsent, isFields } from '../../internal/data/values.js';
import { itemKey } from '../fields/item-key.js';

/** A clause of a CEL rule that we understand, about the value at `fields` below the rule's own field. */
interface Clause {
  readonly fields: readonly string[];
  readonly holds: (before: unknown, after: unknown, schema: Schema | undefined) => boolean;
}

const FIELDS = String.raw`((?:\.[A-Za-z_]\w*)*)`;

/** Written without spaces. `S` is `self` and `O` is `oldSelf`, each with the same fields after it. */
const FORMS: readonly (readonly [forms: readonly string[], holds: Clause['holds']])[] = [
  [['S==O', 'O==S'], isEqual],
  [['has(S)==has(O)', 'has(O)==has(S)'], (before, after) => isAbsent(before) === isAbsent(after)],
  [['!has(O)||has(S)', 'has(S)||!has(O)'], (before, after) => isAbsent(before) || !isAbsent(after)],
  [
    ['!has(O)||S==O', '!has(O)||O==S'],
    (before, after, schema) => isAbsent(before) || isEqual(before, after, schema),
  ],
  [
    [`O==''||S==O`, `O==""||S==O`],
    (before, after, schema) => before === '' || isEqual(before, after, schema),
  ],
];

/** The paths at which a change breaks a rule of the schema such as `self == oldSelf`. */
export function findBrokenTransitions(root: Schema, live: unknown, body: unknown): string[] {
  const found: string[] = [];
  const clausesBySchema = new Map<Schema, Clause[]>();

  // The server runs such a rule only where it can pair an old value with a new one.
  const visit = (schema: Schema | undefined, before: unknown, after: unknown, path: string): void => {
    if (schema === undefined || isAbsent(before) || isAbsent(after) || before === after) return;
    for (const { fields, holds } of getOrCreate(clausesBySchema, schema, readClauses)) {
      const inner = fields.reduce<Schema | undefined>((outer, name) => outer?.below(name), schema);
      if (!holds(valueAt(before, ...fields), valueAt(after, ...fields), inner))
        found.push(fields.reduce(joinPath, path));
    }
    if (isFields(before)) {
      for (const name of Object.keys(before))
        visit(schema.below(name), before[name], valueAt(after, name), joinPath(path, name));
    }
    const keys = Array.isArray(before) ? schema.listKeys : undefined;
    if (!Array.isArray(before) || !Array.isArray(after) || !keys?.length) return;
    const afterByKey = new Map(after.map((item) => [itemKey(item, keys), item]));
    for (const [index, item] of before.entries()) {
      visit(schema.below(0), item, afterByKey.get(itemKey(item, keys)), joinPath(path, index));
    }
  };
  visit(root, live, body, '');
  return found;
}

const LONGEST_RULE = 2000;

function readClauses(schema: Schema): Clause[] {
  return schema.rules.flatMap((rule) => {
    if (rule.length > LONGEST_RULE || !rule.includes('oldSelf')) return [];
    const text = rule.replace(/\s+/g, '');
    // Each part of a conjunction must hold, unless something weaker joins or encloses it.
    const joined = text.split('&&');
    const parts = /[|?'"]/.test(text) || !joined.every(isBalanced) ? [text] : joined;
    return parts.flatMap((part) => readClause(part.replace(/^\((.*)\)$/, '$1')) ?? []);
  });
}

function isBalanced(text: string): boolean {
  return text.split(/[([]/).length === text.split(/[)\]]/).length;
}

function readClause(text: string): Clause | undefined {
  const suffix = new RegExp(`oldSelf${FIELDS}`).exec(text)?.[1] ?? '';
  const form = text.replaceAll(`oldSelf${suffix}`, 'O').replaceAll(`self${suffix}`, 'S');
  const holds = FORMS.find(([forms]) => forms.includes(form))?.[1];
  return holds && { fields: suffix.split('.').slice(1), holds };
}

/** CEL's equality, for which the order of a set or of a keyed list does not count. */
function isEqual(a: unknown, b: unknown, schema: Schema | undefined): boolean {
  if (schema === undefined) return isSame(a, b);
  if (isFields(a) && isFields(b)) {
    const names = new Set(Object.keys(a).concat(Object.keys(b)));
    return [...names].every((name) => isEqual(valueAt(a, name), valueAt(b, name), schema.below(name)));
  }
  if (!Array.isArray(a) || !Array.isArray(b) || a.length !== b.length) return isSame(a, b);
  const keys = schema.listKeys;
  const byKey = keys && new Map(b.map((item) => [itemKey(item, keys), item]));
  return a.every((item, index) =>
    isEqual(item, keys ? byKey?.get(itemKey(item, keys)) : b[index], schema.below(0)),
  );
}
