import { findExcess } from '../internal/data/limits.js';
import type { Fields, OwnFields } from '../internal/data/values.js';
import { copyFields } from '../internal/read/copy.js';
import { InvalidInputError } from '../internal/read/errors.js';
import type { FieldPath } from '../internal/read/field-path.js';
import { hasRenamedFields, useWireNames } from '../internal/read/renamed-fields.js';
import { KIND_ADJUSTMENTS } from './adjustments.js';
import { decodeCustomResource } from './custom-resource.js';
import { decodeStruct } from './decode.js';
import type { Role } from './object-input.js';
import type { ObjectType } from './object-type.js';

/** A fresh copy of an object as the API server would store it. It is valid only if no problem was reported. */
export function storedForm(fields: Fields, type: ObjectType, at: FieldPath, role: Role): OwnFields {
  const excess = findExcess(fields);
  if (excess) throw new InvalidInputError([at.input.problem(excess.code, '', excess.message)]);
  const wire = wireForm(fields, type, at);
  const stored = type.shape ? decodeStruct(wire, type.shape, at) : decodeCustomResource(wire, type, at, role);
  if (type.shape) KIND_ADJUSTMENTS[type.kind]?.(stored);
  // The server drops the namespace of a cluster-scoped object.
  const metadata = stored.metadata as OwnFields;
  if (type.clusterScoped && metadata.namespace !== undefined) delete metadata.namespace;
  return stored;
}

/** The object with its `apiVersion`, its `kind` and the API's field names. It may share parts with `fields`. */
export function wireForm(fields: Fields, { apiVersion, kind }: ObjectType, at: FieldPath): Fields {
  const typed = Object.assign({ apiVersion, kind, ...fields }, { apiVersion, kind });
  if (!hasRenamedFields(typed)) return typed;
  const copy = at.attempt(() => copyFields(typed, at));
  if (copy === undefined) {
    // Throw now, since decoding would report the same values again.
    at.input.problems.settle();
    return typed;
  }
  useWireNames(copy, at);
  return copy;
}
