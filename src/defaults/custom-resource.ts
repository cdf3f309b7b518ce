import { type Excess, MAX_DEPTH, MAX_VALUES, TOO_DEEP, TOO_LARGE } from '../internal/data/limits.js';
import { type Fields, getOwn, isFields, NO_FIELDS, type OwnFields, setOwn } from '../internal/data/values.js';
import { copyFields } from '../internal/read/copy.js';
import { InvalidInputError } from '../internal/read/errors.js';
import type { FieldPath } from '../internal/read/field-path.js';
import { decodeStruct } from './decode.js';
import type { Role } from './object-input.js';
import type { ObjectType } from './object-type.js';
import { defaultConstraints, SECURITY_CONTEXT_CONSTRAINTS } from './openshift.js';
import type { Schema } from './schema.js';
import { metadataShape } from './shapes.js';

/** A fresh copy of an object that is not built in, pruned and defaulted where we have its definition. */
export function decodeCustomResource(fields: Fields, type: ObjectType, at: FieldPath, role: Role): OwnFields {
  const { apiVersion, kind, metadata, ...content } = fields;
  const object = { apiVersion, kind, metadata: decodeMetadata(metadata, at), ...copyFields(content, at) };
  const { definition } = type;
  if (definition) {
    if (definition.ignoresStatus) delete (object as OwnFields).status;
    const { schema, storageSchema, prunes } = definition;
    const walk = (root: Schema, steps: WalkSteps): void =>
      new SchemaWalk(at, steps).visitObject(object, root, false, at, 1);
    walk(schema, { defaults: true, prunes: prunes && role !== 'live' });
    if (storageSchema && role !== 'live') {
      walk(storageSchema, { defaults: true, prunes: prunes && role === 'stored' });
      // The reply is converted back, which prunes and adds no defaults.
      walk(schema, { defaults: false, prunes });
    }
  }
  if (type.id === SECURITY_CONTEXT_CONSTRAINTS) defaultConstraints(object, definition !== undefined);
  return object;
}

function decodeMetadata(metadata: unknown, at: FieldPath): OwnFields {
  return decodeStruct(at.fields(metadata, 'metadata') ?? NO_FIELDS, metadataShape(), at.in('metadata'));
}

interface WalkSteps {
  readonly prunes: boolean;
  readonly defaults: boolean;
}

/** Prunes and defaults in place, from the top down. */
class SchemaWalk {
  private values = 0;

  constructor(
    private readonly root: FieldPath,
    private readonly steps: WalkSteps,
  ) {}

  /** `isPreserved` says that a list around the object keeps unknown fields. */
  visitObject(
    object: OwnFields,
    schema: Schema | undefined,
    isPreserved: boolean,
    at: FieldPath,
    depth: number,
  ): void {
    const isResource = depth === 1 || schema?.isResource;
    const keepsUnknown = !this.steps.prunes || isPreserved || schema?.keepsUnknownFields;
    for (const name of (this.steps.defaults && schema?.defaulted) || []) {
      if (getOwn(object, name) === undefined) setOwn(object, name, schema?.below(name)?.makeDefault());
    }
    for (const name of Object.keys(object)) {
      if (isResource && (name === 'apiVersion' || name === 'kind' || name === 'metadata')) {
        if (name === 'metadata' && depth > 1) object.metadata = decodeMetadata(object.metadata, at);
        continue;
      }
      const inner = schema?.below(name);
      if (inner === undefined && !schema?.isMap) {
        if (!keepsUnknown) delete object[name];
      } else if (object[name] === null && inner && !inner.isNullable && !inner.hasDefault)
        delete object[name];
      else setOwn(object, name, this.visit(object[name], inner, false, at.in(name), depth + 1));
    }
  }

  private visit(
    given: unknown,
    schema: Schema | undefined,
    isPreserved: boolean,
    at: FieldPath,
    depth: number,
  ): unknown {
    const value = given === null && schema?.hasDefault && !schema.isNullable ? schema.makeDefault() : given;
    // Defaults can make a small object huge, and a schema that contains itself can make it infinite.
    if (++this.values > MAX_VALUES) this.refuse(TOO_LARGE);
    if (typeof value !== 'object' || value === null) return value;
    if (depth > MAX_DEPTH) this.refuse(TOO_DEEP);
    if (Array.isArray(value)) {
      const inner = schema?.below(0);
      const keepsUnknown = isPreserved || schema?.keepsUnknownFields === true;
      return value.map((item, index) => this.visit(item, inner, keepsUnknown, at.in(index), depth + 1));
    }
    if (isFields(value)) this.visitObject(value, schema, isPreserved, at, depth);
    return value;
  }

  private refuse({ code, message }: Excess): never {
    throw new InvalidInputError([this.root.input.problem(code, '', `with its defaults, ${message}`)]);
  }
}
