import { type Fields, isFields, NO_FIELDS } from '../../internal/data/values.js';
import type { Resources } from '../../internal/kube/resources.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import type { Problems } from '../../internal/read/problems.js';
import { readResourceList } from '../../internal/read/read-resources.js';
import { mayBeSame, readUid } from '../../internal/read/uid.js';
import { type Aged, readCreated, readGeneration } from './metadata.js';
import { type NamespaceRule, readNamespaceRule, UNREADABLE_RULE } from './namespaces.js';
import { type GatewayTls, NO_GATEWAY_TLS, readGatewayTls } from './read-gateway-tls.js';
import { type ListenerSpec, readListeners } from './read-listener.js';
import { GATEWAY, type Reference, readReference } from './read-reference.js';
import { OBJECT_NAME, readFilledList } from './schema.js';

/** An object that declares listeners. */
export type ListenerOwner = GatewaySpec | ListenerSetSpec;

interface OwnerFields extends Aged {
  readonly key: string;
  readonly uid: string | undefined;
  readonly generation: number | undefined;
  /** False if its metadata, or its list of listeners as a whole, is malformed. It then gets no status. */
  readonly isValid: boolean;
  readonly listeners: readonly ListenerSpec[];
}

export interface GatewaySpec extends OwnerFields {
  readonly kind: 'Gateway';
  /** Absent if it is malformed. */
  readonly className: string | undefined;
  readonly allowedListeners: NamespaceRule;
  readonly tls: GatewayTls;
}

export interface ListenerSetSpec extends OwnerFields {
  readonly kind: 'ListenerSet';
  /** Absent if it is malformed. */
  readonly parentRef: Reference | undefined;
}

/** The Gateways and ListenerSets of `Resources`. */
export interface OwnerList {
  /** In no promised order. */
  readonly owners: readonly ListenerOwner[];
  /** For each kind, whether an object was too malformed to have a key. A parent that seems missing may be it. */
  readonly mayHaveLost: Readonly<Record<ListenerOwner['kind'], boolean>>;
}

export function readOwners(resources: Resources, problems: Problems): OwnerList {
  const gateways = readResourceList(resources, 'gateways', problems);
  const sets = readResourceList(resources, 'listenerSets', problems);
  return {
    owners: gateways.objects.concat(sets.objects).map(readOwner),
    mayHaveLost: { Gateway: gateways.mayHaveLost, ListenerSet: sets.mayHaveLost },
  };
}

export function readOwner(object: InputObject): ListenerOwner {
  const { at, key } = object;
  const uid = readUid(object);
  const generation = readGeneration(object);
  const created = readCreated(object);
  const spec = at.fields(at.required(object.fields.spec, 'spec'), 'spec');
  const inSpec = at.in('spec');
  // The CRD's limit of 64 listeners is left to `validateListeners`: nothing else depends on it.
  const items = spec ? readFilledList(spec.listeners, 'listeners', Number.POSITIVE_INFINITY, inSpec) : [];
  // A listener that is not an object has no name, so we could not match it with its stored status.
  const isValid = object.isValid && items.every(isFields);
  const listeners = readListeners(items, object.namespace, inSpec.in('listeners'));

  if (object.kind === 'ListenerSet') {
    const parentRef = spec && readParent(spec.parentRef, inSpec.in('parentRef'));
    return { kind: 'ListenerSet', object, key, uid, generation, created, isValid, listeners, parentRef };
  }
  const className = spec && readClassName(spec.gatewayClassName, inSpec.in('gatewayClassName'));
  const allowedListeners = spec ? readAllowedListeners(spec, object.namespace, inSpec) : UNREADABLE_RULE;
  const tls = spec ? readGatewayTls(spec.tls, inSpec.in('tls')) : NO_GATEWAY_TLS;
  const kind = 'Gateway';
  return {
    kind,
    object,
    key,
    uid,
    generation,
    created,
    isValid,
    listeners,
    className,
    allowedListeners,
    tls,
  };
}

function readParent(value: unknown, at: FieldPath): Reference | undefined {
  return at.required(value) === undefined ? undefined : readReference(value, GATEWAY, at);
}

function readClassName(value: unknown, at: FieldPath): string | undefined {
  return at.string(at.required(value), undefined, OBJECT_NAME);
}

function readAllowedListeners(spec: Fields, namespace: string, inSpec: FieldPath): NamespaceRule {
  const at = inSpec.in('allowedListeners');
  const fields = at.fields(spec.allowedListeners ?? NO_FIELDS);
  if (fields === undefined) return UNREADABLE_RULE;
  const choices = ['None', 'Same', 'All', 'Selector'] as const;
  return readNamespaceRule(fields.namespaces, choices, namespace, at.in('namespaces'));
}

/**
 * Gives an edited manifest the stored object's age. With no `creationTimestamp` it would rank as the newest.
 */
export function asEditOf(stored: ListenerOwner | undefined, edited: ListenerOwner): ListenerOwner {
  if (stored === undefined || edited.created !== undefined) return edited;
  return mayBeSame(stored.uid, edited.uid) ? { ...edited, created: stored.created } : edited;
}
