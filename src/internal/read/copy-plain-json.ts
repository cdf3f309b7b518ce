import type { Fields, OwnFields } from '../data/values.js';

/** Far below the limits of `limits.ts`, so that little work is wasted before giving up. */
const MAX_PLAIN_DEPTH = 64;
const MAX_PLAIN_VALUES = 100_000;

/**
 * A fast `copyFields` for parsed JSON of ordinary size: it makes one pass, and allocates lists at their final
 * size. Returns `undefined` for anything else: a model, a `Date`, a cycle, a value that JSON lacks.
 * Without it, `planUpdate` takes 1.2 times as long.
 */
export function copyPlainJson(fields: Fields): OwnFields | undefined {
  return copyObject(fields, 1, { left: MAX_PLAIN_VALUES });
}

interface Budget {
  left: number;
}

function copyObject(fields: object, depth: number, budget: Budget): OwnFields | undefined {
  if (fields.constructor !== Object) return undefined;
  const copy: OwnFields = {};
  for (const key in fields) {
    const value = (fields as Fields)[key];
    const item = typeof value === 'string' ? value : copyValue(value, depth, budget);
    if (item === undefined || key === '__proto__' || --budget.left < 0) return undefined;
    // biome-ignore lint/suspicious/noPrototypeBuiltins: V8 makes this form free inside for-in, and not `hasOwn`.
    if (Object.prototype.hasOwnProperty.call(fields, key)) copy[key] = item;
  }
  return copy;
}

function copyValue(value: unknown, depth: number, budget: Budget): unknown {
  if (typeof value !== 'object') {
    return typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)
      ? value
      : undefined;
  }
  if (value === null) return null;
  if (depth === MAX_PLAIN_DEPTH) return undefined;
  if (!Array.isArray(value)) return copyObject(value, depth + 1, budget);
  budget.left -= value.length;
  if (budget.left < 0) return undefined;
  const copy = new Array<unknown>(value.length);
  for (let index = 0; index < value.length; index++) {
    const item = copyValue(value[index], depth + 1, budget);
    if (item === undefined) return undefined;
    copy[index] = item;
  }
  return copy;
}
