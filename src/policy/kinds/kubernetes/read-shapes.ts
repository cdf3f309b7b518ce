import { type Fields, isAbsent } from '../../../internal/data/values.js';
import type { FieldPath } from '../../../internal/read/field-path.js';

/** In a built-in kind, an empty list is an absent one. */
export function isOmitted(list: unknown): boolean {
  return isAbsent(list) || (Array.isArray(list) && list.length === 0);
}

/** Reads each item of the list at `at`, which must hold from one to `maxItems` items. */
export function readBoundedItems<T>(
  value: unknown,
  maxItems: number,
  at: FieldPath,
  read: (item: unknown, at: FieldPath, index: number) => T | undefined,
): T[] {
  if (Array.isArray(value) && (value.length === 0 || value.length > maxItems)) {
    at.report('invalid-value', `expected from 1 to ${maxItems} entries; got ${value.length}`);
  }
  let index = 0;
  // Items past the limit are not read: YAML aliases can make such a list very slow to read.
  const bounded = Array.isArray(value) && value.length > maxItems ? value.slice(0, maxItems) : value;
  return at.items(at.required(bounded), undefined, (item, inItem) => read(item, inItem, index++));
}

/** For an object that must set exactly one of some fields: the object, and which of them it sets. */
export function readChoice<T extends string>(
  value: unknown,
  choices: readonly T[],
  at: FieldPath,
): { readonly fields: Fields; readonly choice: T } | undefined {
  const fields = at.fields(at.required(value));
  if (fields === undefined) return undefined;
  at.noteUnknownFields(fields, choices);
  const [choice, another] = choices.filter((name) => !isAbsent(fields[name]));
  if (choice !== undefined && another === undefined) return { fields, choice };
  return at.report('invalid-value', `expected exactly one of ${choices.join(', ')}`);
}
