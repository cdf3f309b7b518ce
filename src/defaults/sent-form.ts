import { type Fields, isAbsent, isFields, type OwnFields, setOwn } from '../internal/data/values.js';
import { copyJson } from '../internal/read/copy.js';
import type { FieldPath } from '../internal/read/field-path.js';
import { encodeStringData } from './adjustments.js';
import type { Layout } from './layout.js';
import type { ObjectType } from './object-type.js';
import type { Schema } from './schema.js';
import { metadataShape, type Shape } from './shapes.js';
import { wireForm } from './stored-form.js';

/**
 * A fresh copy of a valid object for a server-side apply: as it was written, with no defaults. In built-in
 * structs it leaves out each `null`, empty `protocol` and empty map that is not atomic. These set nothing, and
 * the server refuses some of them.
 */
export function sentForm(fields: Fields, type: ObjectType, at: FieldPath): OwnFields {
  const { metadata, ...content } = wireForm(fields, type, at);
  const { apiVersion, kind } = type;
  const sent: OwnFields = { apiVersion, kind, metadata: copyValue(metadata ?? {}, metadataShape(), at) };
  copyFieldsInto(sent, content, type.shape, at);
  if (type.definition) dropRefusedNulls(sent, type.definition.schema);
  // The server never stores `stringData`, so it could not remove a key that a later apply leaves out.
  if (type.isSecret) encodeStringData(sent);
  return sent;
}

function copyValue(value: unknown, shape: Shape | undefined, at: FieldPath): unknown {
  if (typeof value !== 'object' || value === null) return value;
  // A `Date`, or bytes as a list of numbers.
  if (shape?.scalar) return shape.scalar.decode(value, '', at);
  if (shape === undefined || shape.form === 'json') return copyJson(value, '', at);
  if (Array.isArray(value)) return Array.from(value, (item) => copyValue(item ?? null, shape.below(0), at));
  return copyFieldsInto({}, value as Fields, shape, at);
}

function copyFieldsInto(copy: OwnFields, fields: Fields, shape: Shape | undefined, at: FieldPath): OwnFields {
  const isStruct = shape !== undefined && !shape.isMap;
  for (const name of Object.keys(fields)) {
    const inner = shape?.below(name);
    const value = copyValue(fields[name], inner, at);
    if (value !== undefined && !(isStruct && setsNothing(name, value, inner)))
      setOwn<unknown>(copy, name, value);
  }
  return copy;
}

/** Whether `sentForm` leaves this field out of a built-in struct. */
export function setsNothing(name: string, value: unknown, shape: Layout | undefined): boolean {
  if (!isFields(value)) return isAbsent(value) || (name === 'protocol' && value === '');
  return shape?.isMap === true && !shape.isAtomic && Object.keys(value).length === 0;
}

/** A PUT drops a null that the schema neither allows nor has a default for. An apply is refused for it. */
function dropRefusedNulls(value: unknown, schema: Schema | undefined): void {
  if (schema === undefined) return;
  if (Array.isArray(value)) for (const item of value) dropRefusedNulls(item, schema.below(0));
  if (!isFields(value)) return;
  for (const name of Object.keys(value)) {
    const inner = schema.below(name);
    if (value[name] === null && inner && !inner.isNullable && !inner.hasDefault)
      delete (value as OwnFields)[name];
    else dropRefusedNulls(value[name], inner);
  }
}
