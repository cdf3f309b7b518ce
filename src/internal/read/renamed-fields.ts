import { type Fields, getOwn, isAbsent, isFields, type OwnFields } from '../data/values.js';
import { groupOf } from '../kube/kinds.js';
import { canonicalText, copyFields } from './copy.js';
import type { FieldPath } from './field-path.js';

/**
 * Where @kubernetes/client-node's models call a field by another name. Renaming goes by position, never
 * by key alone: `_from` is a legal ConfigMap key, and a CRD may have a property called `schema`.
 */
interface Position {
  /** The client's name for each wire name, on the object at this position. */
  readonly names?: Readonly<Record<string, string>>;
  /** The positions below, by field. `*` is every value of a map. A list's items share its position. */
  readonly below?: () => Readonly<Record<string, Position>>;
}

function under(path: string, position: Position): Position {
  return path.split('.').reduceRight((inner, field) => ({ below: () => ({ [field]: inner }) }), position);
}

const SCHEMA: Position = {
  names: {
    $ref: 'ref',
    $schema: 'schema',
    default: '_default',
    enum: '_enum',
    'x-kubernetes-embedded-resource': 'x_kubernetes_embedded_resource',
    'x-kubernetes-int-or-string': 'x_kubernetes_int_or_string',
    'x-kubernetes-list-map-keys': 'x_kubernetes_list_map_keys',
    'x-kubernetes-list-type': 'x_kubernetes_list_type',
    'x-kubernetes-map-type': 'x_kubernetes_map_type',
    'x-kubernetes-preserve-unknown-fields': 'x_kubernetes_preserve_unknown_fields',
    'x-kubernetes-validations': 'x_kubernetes_validations',
  },
  below: () => BELOW_SCHEMA,
};
const SCHEMA_MAP: Position = { below: () => ({ '*': SCHEMA }) };
const BELOW_SCHEMA: Readonly<Record<string, Position>> = {
  additionalItems: SCHEMA,
  additionalProperties: SCHEMA,
  allOf: SCHEMA,
  anyOf: SCHEMA,
  definitions: SCHEMA_MAP,
  dependencies: SCHEMA_MAP,
  items: SCHEMA,
  not: SCHEMA,
  oneOf: SCHEMA,
  patternProperties: SCHEMA_MAP,
  properties: SCHEMA_MAP,
};

const DEVICE: Position = {
  below: () => ({
    attributes: under('*', { names: { int: '_int' } }),
    capacity: under('*.requestPolicy', { names: { default: '_default' } }),
    basic: DEVICE,
  }),
};

/** By API group and kind. */
const POSITIONS: Readonly<Record<string, () => Position>> = {
  'networking.k8s.io/NetworkPolicy': () => under('spec.ingress', { names: { from: '_from' } }),
  '/LimitRange': () => under('spec.limits', { names: { default: '_default' } }),
  'apiextensions.k8s.io/CustomResourceDefinition': () =>
    under('spec.versions.schema.openAPIV3Schema', SCHEMA),
  'resource.k8s.io/ResourceSlice': () => under('spec.devices', DEVICE),
};

/** The value of a renamed field under either name. Two names with different values are a problem. */
export function readRenamed(fields: Fields, wireName: string, clientName: string, at: FieldPath): unknown {
  const wire = fields[wireName];
  const client = fields[clientName];
  if (isAbsent(client) || client === wire) return wire;
  if (isAbsent(wire)) return client;
  const both = copyFields({ [wireName]: wire, [clientName]: client }, at);
  if (both && canonicalText(both[wireName]) !== canonicalText(both[clientName])) {
    at.in(wireName).report(
      'conflicting-fields',
      `differs from ${clientName}, its other name; keep one of them`,
    );
  }
  return wire;
}

/** A keyword of a CRD's schema, under either of its names. */
export function readSchemaKeyword(schema: Fields, wireName: string, at: FieldPath): unknown {
  const clientName = SCHEMA.names?.[wireName];
  return clientName === undefined ? schema[wireName] : readRenamed(schema, wireName, clientName, at);
}

/** What client-node would call a field, if it is one that it renames. */
export function clientNameOf(wireName: string): string {
  return String(getOwn(SCHEMA.names ?? {}, wireName) ?? `_${wireName}`);
}

/** Whether an object is of a kind that has renamed fields. */
export function hasRenamedFields(object: Fields): boolean {
  return positionOf(object) !== undefined;
}

/** Renames client-node's fields to their wire names, in our own copy. The copy must have `apiVersion` and `kind`. */
export function useWireNames(copy: OwnFields, at: FieldPath): void {
  visitRenamed(copy, positionOf(copy), at, (fields, wireName, clientName, fieldsAt) => {
    if (!Object.hasOwn(fields, clientName)) return;
    const value = readRenamed(fields, wireName, clientName, fieldsAt);
    delete fields[clientName];
    if (value !== undefined) fields[wireName] = value;
  });
}

/**
 * Makes our own copy safe to send through client-node, which drops the wire names. Each alias is not
 * enumerable, so other clients never see it, and is an accessor, so it reflects later edits.
 */
export function addClientAliases(copy: OwnFields, at: FieldPath): void {
  visitRenamed(copy, positionOf(copy), at, (fields, wireName, clientName) => {
    if (!Object.hasOwn(fields, wireName) || Object.hasOwn(fields, clientName)) return;
    Object.defineProperty(fields, clientName, {
      configurable: true,
      get: () => fields[wireName],
      set: (value: unknown) => {
        fields[wireName] = value;
      },
    });
  });
}

function positionOf({ apiVersion, kind }: Fields): Position | undefined {
  if (typeof apiVersion !== 'string' || typeof kind !== 'string') return undefined;
  return POSITIONS[`${groupOf(apiVersion)}/${kind}`]?.();
}

type Visit = (fields: OwnFields, wireName: string, clientName: string, at: FieldPath) => void;

function visitRenamed(value: unknown, position: Position | undefined, at: FieldPath, visit: Visit): void {
  if (position === undefined) return;
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) visitRenamed(item, position, at.in(index), visit);
  } else if (isFields(value)) {
    const { names } = position;
    for (const wireName in names) visit(value, wireName, names[wireName] as string, at);
    const below = position.below?.();
    if (below === undefined) return;
    for (const key of Object.keys(value)) {
      const inner = Object.hasOwn(below, key) ? below[key] : below['*'];
      if (inner) visitRenamed(value[key], inner, at.in(key), visit);
    }
  }
}
