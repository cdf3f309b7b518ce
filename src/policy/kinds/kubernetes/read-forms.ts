import { type Fields, isAbsent } from '../../../internal/data/values.js';
import type { FieldPath } from '../../../internal/read/field-path.js';

/** In a built-in kind, an empty list is an absent one. */
export function isOmitted(list: unknown): boolean {
  return isAbsent(list) || (Array.isArray(list) && list.length === 0);
}

/** Reads each item of the list at `at`, which its CRD wants to hold from one to `most` items. */
export function readBoundedItems<T>(
  value: unknown,
  most: number,
  at: FieldPath,
  read: (item: unknown, at: FieldPath, index: number) => T | undefined,
): T[] {
  if (Array.isArray(value) && (value.length === 0 || value.length > most)) {
    at.report('invalid-value', `expected from 1 to ${most} entries; got ${value.length}`);
  }
  let index = 0;
  // Shared parts could make a list that is already refused endless to read. Callers see that some are
  // missing.
  const bounded = Array.isArray(value) && value.length > most ? value.slice(0, most) : value;
  return at.items(at.required(bounded), undefined, (item, place) => read(item, place, index++));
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
