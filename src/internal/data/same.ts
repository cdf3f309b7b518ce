import { getOwn, isAbsent, isFields } from './values.js';

/** Whether two JSON values are equal, where a null field is an absent one. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) {
    if (!Array.isArray(b) || a.length !== b.length) return false;
    for (let index = 0; index < a.length; index++) if (!isSame(a[index], b[index])) return false;
    return true;
  }
  if (!isFields(a) || !isFields(b)) return isAbsent(a) && isAbsent(b);
  let unmatched = 0;
  for (const key of Object.keys(a)) {
    const value = a[key];
    if (isAbsent(value)) continue;
    if (value !== b[key] && !isSame(value, getOwn(b, key))) return false;
    unmatched++;
  }
  for (const key of Object.keys(b)) if (!isAbsent(b[key])) unmatched--;
  return unmatched === 0;
}
