import { type Fields, isAbsent, isFields } from '../../../internal/data/values.js';
import type { FieldPath } from '../../../internal/read/field-path.js';
import { readCidr, uniteSets } from '../../../ip/internal.js';
import { EVERYTHING, readSelector } from '../../../labels/internal.js';
import { DOMAIN_PATTERN, normalizeHost } from '../../model/domain-names.js';
import type { Peer } from '../../model/peers.js';
import { type Direction, peersField } from '../../model/policy.js';
import type { AdminSchema, PeerField } from './admin-schemas.js';
import { readBoundedItems, readChoice } from './read-shapes.js';
import { readAdminSelection } from './read-subject.js';

/** The `from` or `to` of an admin rule. */
export interface AdminPeers {
  readonly valid: Peer[];
  /**
   * For each peer that is invalid or has no meaning, everything that it could have meant. Only for denials.
   */
  readonly widened: Peer[];
  /** Whether the list is missing or empty, or has an entry with no known field. */
  readonly hasUnknown: boolean;
}

const MAX_NETWORKS_OR_NAMES = 25;
const INGRESS_PEERS: readonly PeerField[] = ['namespaces', 'pods'];

/** Reads the list of peers at `at`. */
export function readAdminPeers(
  schema: AdminSchema,
  direction: Direction,
  value: unknown,
  at: FieldPath,
): AdminPeers {
  const choices = direction === 'ingress' ? INGRESS_PEERS : schema.egressPeers;
  const entries = readBoundedItems(value, schema.maxItems, at, (item, inItem, index) => {
    const entry = readChoice(item, choices, inItem);
    return (
      entry && readPeer(schema, entry.fields, entry.choice, `${peersField(direction)}[${index}]`, inItem)
    );
  });
  return {
    valid: entries.filter(({ valid }) => valid).map(({ peer }) => peer),
    widened: entries.filter(({ valid }) => !valid).map(({ peer }) => peer),
    hasUnknown: !Array.isArray(value) || value.length === 0 || entries.length < value.length,
  };
}

function readPeer(
  schema: AdminSchema,
  fields: Fields,
  type: PeerField,
  field: string,
  at: FieldPath,
): { peer: Peer; valid: boolean } {
  if (type === 'namespaces' || type === 'pods') {
    const { namespaces, pods, valid } = readAdminSelection(schema, fields, at);
    return { peer: { type: 'pods', field, namespaces, pods }, valid: !hasRetiredShape(fields, at) && valid };
  }
  const inField = at.in(type);
  if (type === 'nodes') {
    const selector = readSelector(fields.nodes, inField, 'custom');
    return { peer: { type, field, selector: selector ?? EVERYTHING }, valid: selector !== undefined };
  }
  const peer = at.attempt((): Peer => {
    if (type === 'domainNames')
      return { type, field, names: readSet(fields[type], inField, readDomainName), wildcard: 'any-text' };
    const cidrs = readSet(fields[type], inField, (cidr, inItem) =>
      readCidr(cidr, inItem, schema.cidrSpelling),
    );
    return { type, field, addresses: uniteSets(cidrs) };
  });
  return { peer: peer ?? { type: 'any' }, valid: peer !== undefined };
}

/** Reads a list that its CRD declares to be a set. */
function readSet<T>(
  value: unknown,
  at: FieldPath,
  read: (item: unknown, at: FieldPath) => T | undefined,
): T[] {
  const seen = new Set<unknown>();
  return readBoundedItems(value, MAX_NETWORKS_OR_NAMES, at, (item, inItem) => {
    if (typeof item === 'string' && seen.has(item)) inItem.report('duplicate', 'repeats an earlier entry');
    seen.add(item);
    return read(item, inItem);
  });
}

function readDomainName(value: unknown, at: FieldPath): string | undefined {
  const name = at.string(at.required(value), undefined, DOMAIN_PATTERN);
  return name && normalizeHost(name);
}

const RETIRED_FIELDS = ['namespaceSelector', 'sameLabels', 'notSameLabels', 'related'];

/**
 * Whether a subject or peer has `namespaces` in the shape that network-policy-api used up to v0.1.2.
 * Read as a plain label selector, that shape would select every namespace.
 */
export function hasRetiredShape(holder: unknown, at: FieldPath): boolean {
  const namespaces = isFields(holder) ? holder.namespaces : undefined;
  if (!isFields(namespaces) || RETIRED_FIELDS.every((field) => isAbsent(namespaces[field]))) return false;
  at.in('namespaces').note(
    'meaningless-selector',
    'has a retired form; write a label selector directly here',
  );
  return true;
}
