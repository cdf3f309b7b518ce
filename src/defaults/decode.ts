import type { Step } from '../internal/data/describe.js';
import {
  type Fields,
  isAbsent,
  isFields,
  NO_FIELDS,
  type OwnFields,
  setOwn,
} from '../internal/data/values.js';
import { copyJson } from '../internal/read/copy.js';
import type { FieldPath } from '../internal/read/field-path.js';
import type { Field, Shape } from './shapes.js';

/**
 * Does what the server does: decodes JSON into a Go struct, adds defaults, and encodes it again. The result is
 * fresh. The value must be within the size limits. What cannot be decoded is reported, and then reads as absent.
 */
export function decodeStruct(fields: Fields, struct: Shape, at: FieldPath): OwnFields {
  const result: OwnFields = {};
  for (const name of Object.keys(fields)) {
    const value = fields[name];
    if (isAbsent(value)) continue;
    const field = struct.fields.get(name);
    if (field === undefined) {
      // It may be a field of a newer server.
      setOwn(result, name, copyJson(value, name, at));
      continue;
    }
    const decoded = decodeValue(value, field.shape, name, at);
    if (!isAbsent(decoded) && (field.isPointer || !isZero(decoded, field.shape))) result[name] = decoded;
  }
  for (const { field, value } of struct.defaults) {
    if (result[field.name] !== undefined) continue;
    const chosen: unknown = typeof value === 'function' ? value(result) : value;
    if (chosen === undefined) continue;
    result[field.name] =
      typeof chosen === 'object' ? decodeValue(chosen, field.shape, field.name, at) : chosen;
  }
  for (const field of struct.alwaysWritten) {
    if (result[field.name] === undefined) result[field.name] = valueWhenUnset(field, at);
  }
  struct.adjust?.(result);
  return result;
}

/** As `decodeStruct`, for a value of any shape. It keeps a zero value, which only the struct around it drops. */
export function decodeValue(value: unknown, shape: Shape, step: Step, at: FieldPath): unknown {
  if (shape.scalar) return shape.scalar.decode(value, step, at);
  if (shape.form === 'struct') return decodeStruct(at.fields(value, step) ?? NO_FIELDS, shape, at.in(step));
  if (shape.item === undefined) return copyJson(value, step, at);
  if (shape.form === 'list') return decodeList(at.list(value, step), shape.item, at.in(step));
  if (shape.form === 'map') return decodeMap(at.fields(value, step) ?? NO_FIELDS, shape.item, at.in(step));
  // This field holds a schema, a boolean, or a list of schemas or of names.
  if (Array.isArray(value)) return decodeList(value, shape, at.in(step));
  return isFields(value) ? decodeStruct(value, shape.item, at.in(step)) : copyJson(value, step, at);
}

function decodeList(items: readonly unknown[], shape: Shape, at: FieldPath): unknown[] {
  const result: unknown[] = [];
  for (let index = 0; index < items.length; index++) result.push(decodeItem(items[index], shape, index, at));
  return result;
}

function decodeMap(entries: Fields, shape: Shape, at: FieldPath): OwnFields | undefined {
  let result: OwnFields | undefined;
  for (const key of Object.keys(entries)) {
    const value = entries[key];
    if (value === undefined) continue;
    result ??= {};
    setOwn(result, key, decodeItem(value, shape, key, at));
  }
  return result;
}

/** Lists and maps keep their zero values, and `null` becomes one. */
function decodeItem(value: unknown, shape: Shape, step: Step, at: FieldPath): unknown {
  const decoded = isAbsent(value) ? undefined : decodeValue(value, shape, step, at);
  return decoded === undefined ? zeroValue(shape, at) : decoded;
}

function isZero(decoded: unknown, shape: Shape): boolean {
  if (shape.scalar) return decoded === shape.scalar.zero;
  return shape.form === 'list' && (decoded as unknown[]).length === 0;
}

function valueWhenUnset(field: Field, at: FieldPath): unknown {
  return field.isPointer ? null : zeroValue(field.shape, at);
}

function zeroValue(shape: Shape, at: FieldPath): unknown {
  if (shape.scalar) return shape.scalar.zero;
  return shape.form === 'struct' ? decodeStruct(NO_FIELDS, shape, at) : null;
}
