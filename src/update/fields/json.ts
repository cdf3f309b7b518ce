import { type Fields, getOwn, isFields } from '../../internal/data/values.js';

/** Whether two JSON values are equal. Unlike `isSame`, it tells a null field from an absent one. */
export function isIdentical(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) {
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => isIdentical(item, b[index]));
  }
  if (!isFields(a) || !isFields(b)) return false;
  const names = Object.keys(a);
  return (
    names.length === Object.keys(b).length && names.every((name) => isIdentical(a[name], getOwn(b, name)))
  );
}

/** Whether a value is `{}` or `[]`. */
export function isEmpty(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  for (const key in value) if ((value as Fields)[key] !== undefined) return false;
  return true;
}

/** Whether Go would leave the value out of a field that is not a pointer. */
export function isZero(value: unknown): boolean {
  return !value || isEmpty(value);
}

/** The field names of two values, each once. A value that is not an object has none. */
export function namesIn(a: unknown, b: unknown): Set<string> {
  return new Set([a, b].flatMap((value) => (isFields(value) ? Object.keys(value) : [])));
}
