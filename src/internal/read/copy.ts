import { describe, type Step } from '../data/describe.js';
import { findExcess } from '../data/limits.js';
import { formatDate, parseTime } from '../data/time.js';
import { type Fields, getOwn, isFields, NO_FIELDS, type OwnFields, setOwn } from '../data/values.js';
import type { FieldPath } from './field-path.js';

/**
 * A fresh copy as wire JSON that shares nothing: models become plain objects, `Date`s become text, and
 * keys set to `undefined` are dropped. Gives `undefined` for an object beyond the limits, and reports it.
 */
export function copyFields(fields: Fields, at: FieldPath): OwnFields | undefined {
  const excess = findExcess(fields);
  return excess ? at.report(excess.code, excess.message) : copyWithinLimits(fields, at);
}

/** A fresh copy of any JSON value. `at` is the path of its parent. */
export function copyJson(value: unknown, step: Step, at: FieldPath): unknown {
  if (isScalar(value)) return value;
  return getOwn(copyFields({ [step]: value }, at) ?? NO_FIELDS, String(step));
}

function copyWithinLimits(fields: Fields, at: FieldPath): OwnFields {
  const copy: OwnFields = {};
  for (const key of Object.keys(fields)) {
    const value = fields[key];
    if (value !== undefined) setOwn(copy, key, isScalar(value) ? value : copyValue(value, at.in(key)));
  }
  return copy;
}

function copyValue(value: unknown, at: FieldPath): unknown {
  if (Array.isArray(value)) {
    const copy: unknown[] = [];
    for (let index = 0; index < value.length; index++) {
      const item: unknown = value[index] ?? null;
      copy.push(isScalar(item) ? item : copyValue(item, at.in(index)));
    }
    return copy;
  }
  if (isFields(value)) return copyWithinLimits(value, at);
  const time = parseTime(value);
  if (time !== undefined) return formatDate(time);
  at.report('wrong-type', `expected JSON data; got ${at.describe(value)}`);
  // Keep the bad value, which later readers refuse. Null would read as absent, which can mean "everything".
  return value;
}

function isScalar(value: unknown): boolean {
  return typeof value === 'string' || typeof value === 'boolean' || value === null || Number.isFinite(value);
}

/** One text for values that are equal apart from key order and null fields. For a `copyFields` result. */
export function canonicalText(value: unknown): string {
  return sortedText(value, 'drop-nulls');
}

/** A `copyFields` result as text, with its keys sorted. */
export function sortedText(value: unknown, nulls: 'keep-nulls' | 'drop-nulls'): string {
  if (Array.isArray(value)) return `[${value.map((item) => sortedText(item, nulls)).join()}]`;
  if (!isFields(value)) return isScalar(value) ? JSON.stringify(value) : describe(value);
  const keys = Object.keys(value).filter((key) => nulls === 'keep-nulls' || value[key] !== null);
  return `{${keys.sort().map((key) => `${JSON.stringify(key)}:${sortedText(value[key], nulls)}`)}}`;
}
