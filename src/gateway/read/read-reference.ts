import { type Fields, NO_FIELDS } from '../../internal/data/values.js';
import { DNS_LABEL, DNS_SUBDOMAIN, type Format } from '../../internal/kube/formats.js';
import { findKind, joinKey } from '../../internal/kube/kinds.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import { foreignKeyKind } from '../../internal/kube/vendor-kinds.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { GATEWAY_GROUP } from '../model/protocols.js';
import type { BackendReference } from '../model/rule-types.js';
import { GROUP, KIND, OBJECT_NAME } from './schema.js';

export interface GroupKind {
  readonly group: string;
  readonly kind: string;
}

/** A reference to an object, with the defaults of its CRD filled in. */
export interface Reference extends GroupKind {
  /** Absent for the referrer's own namespace. */
  readonly namespace: string | undefined;
  readonly name: string;
}

/** A route's reference to a parent, or to some of its listeners. */
export interface ParentRef extends Reference {
  readonly sectionName: string | undefined;
  readonly port: number | undefined;
}

export const GATEWAY: GroupKind = { group: GATEWAY_GROUP, kind: 'Gateway' };
export const SECRET: GroupKind = { group: '', kind: 'Secret' };
export const CONFIG_MAP: GroupKind = { group: '', kind: 'ConfigMap' };
export const SERVICE: GroupKind = { group: '', kind: 'Service' };

export function isKind(a: GroupKind, b: GroupKind): boolean {
  return a.kind === b.kind && a.group === b.group;
}

/** The key of the object that a reference names, for a referrer in `ownNamespace`. */
export function keyOfReference(
  { group, kind, namespace, name }: BackendReference,
  ownNamespace: string,
): string {
  const keyKind = findKind(group, kind)?.keyKind ?? foreignKeyKind(group, kind);
  return joinKey(keyKind, namespace ?? ownNamespace, name);
}

/**
 * Reads a reference. Gives `undefined` if any field is invalid, since its default could name another object.
 */
export function readReference(
  value: unknown,
  defaults: Partial<GroupKind>,
  at: FieldPath,
): Reference | undefined {
  return at.attempt(() => {
    const fields = at.fields(value ?? NO_FIELDS);
    if (fields === undefined) return undefined;
    const group = readPart(fields.group, defaults.group, 'group', GROUP, at);
    const kind = readPart(fields.kind, defaults.kind, 'kind', KIND, at);
    const namespace = at.string(fields.namespace, 'namespace', DNS_LABEL);
    const name = at.string(at.required(fields.name, 'name'), 'name', OBJECT_NAME);
    if (group === undefined || kind === undefined || name === undefined) return undefined;
    return { group, kind, namespace, name };
  });
}

/** Reads `group` and `kind`. Each is required unless it has a default. */
export function readGroupKind(
  fields: Fields,
  defaults: Partial<GroupKind>,
  at: FieldPath,
): GroupKind | undefined {
  const group = readPart(fields.group, defaults.group, 'group', GROUP, at);
  const kind = readPart(fields.kind, defaults.kind, 'kind', KIND, at);
  return group === undefined || kind === undefined ? undefined : { group, kind };
}

function readPart(
  value: unknown,
  usual: string | undefined,
  field: string,
  format: Format,
  at: FieldPath,
): string | undefined {
  // Most references have the usual values, which need no pattern.
  if (usual !== undefined && (value ?? usual) === usual) return usual;
  return at.string(at.required(value, field), field, format);
}

export function readParentRef(fields: Fields, at: FieldPath): ParentRef | undefined {
  return at.attempt(() => {
    const reference = readReference(fields, GATEWAY, at);
    const sectionName = at.string(fields.sectionName, 'sectionName', DNS_SUBDOMAIN);
    const port = at.integer(fields.port, 'port', 1, LAST_PORT);
    if (reference === undefined) return undefined;
    const { group, kind, namespace, name } = reference;
    return { group, kind, namespace, name, sectionName, port };
  });
}

/** A reference to a backend, a mirror or an authorization server. */
export interface BackendRef extends Reference {
  readonly port: number | undefined;
}

export function readBackendRef(value: unknown, at: FieldPath): BackendRef | undefined {
  return at.attempt(() => {
    const fields = at.fields(value ?? NO_FIELDS);
    const reference = fields && readReference(fields, SERVICE, at);
    const port = at.integer(fields?.port, 'port', 1, LAST_PORT);
    if (reference === undefined) return undefined;
    if (isKind(reference, SERVICE)) at.required(fields?.port, 'port');
    const { group, kind, namespace, name } = reference;
    return { group, kind, namespace, name, port };
  });
}

/** Whether `written`, a parentRef that may lack its defaults, equals `ref`. */
export function isSameParent(ref: ParentRef, written: Partial<Record<keyof ParentRef, unknown>>): boolean {
  return (
    ref.name === written.name &&
    ref.sectionName === (written.sectionName ?? undefined) &&
    ref.namespace === (written.namespace ?? undefined) &&
    ref.port === (written.port ?? undefined) &&
    ref.kind === (written.kind ?? GATEWAY.kind) &&
    ref.group === (written.group ?? GATEWAY.group)
  );
}
