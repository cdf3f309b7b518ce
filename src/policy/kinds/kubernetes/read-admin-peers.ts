import { type Fields, isAbsent, isFields } from '../../../internal/data/values.js';
import type { FieldPath } from '../../../internal/read/field-path.js';
import type { InputObject } from '../../../internal/read/input-object.js';
import { readCidr, uniteSets } from '../../../ip/internal.js';
import { EVERYTHING, readSelector } from '../../../labels/internal.js';
import { DOMAIN_PATTERN, normalizeHost } from '../../model/domain-names.js';
import type { Peer } from '../../model/policy.js';
import { readBoundedItems, readChoice } from './read-forms.js';
import { readAdminSelection } from './read-subject.js';

export type PeerField = 'namespaces' | 'pods' | 'nodes' | 'networks' | 'domainNames';

/** The `from` or `to` of an admin rule. */
export interface AdminPeers {
  readonly sound: Peer[];
  /**
   * For each peer that is refused or has no meaning, all that it may have meant. Only a denial uses these.
   */
  readonly widened: Peer[];
  /** Whether the list, or an entry of it, is of no form that we know. */
  readonly hasUnknown: boolean;
}

const MOST_NETWORKS_OR_NAMES = 25;

/** Reads the list of peers at `at`. `choices` are the fields that a peer may have there. */
export function readAdminPeers(
  object: InputObject,
  value: unknown,
  { choices, most }: { readonly choices: readonly PeerField[]; readonly most: number },
  at: FieldPath,
): AdminPeers {
  const entries = readBoundedItems(value, most, at, (item, place, index) => {
    const entry = readChoice(item, choices, place);
    return entry && readPeer(object, entry.fields, entry.choice, index, place);
  });
  return {
    sound: entries.filter(({ exact }) => exact).map(({ peer }) => peer),
    widened: entries.filter(({ exact }) => !exact).map(({ peer }) => peer),
    hasUnknown: !Array.isArray(value) || value.length === 0 || entries.length < value.length,
  };
}

function readPeer(
  object: InputObject,
  fields: Fields,
  type: PeerField,
  index: number,
  at: FieldPath,
): { peer: Peer; exact: boolean } {
  if (type === 'namespaces' || type === 'pods') {
    const { namespaces, pods, exact } = readAdminSelection(object, fields, at);
    return { peer: { type: 'pods', index, namespaces, pods }, exact: !hasRetiredShape(fields, at) && exact };
  }
  const place = at.in(type);
  if (type === 'nodes') {
    const selector = readSelector(fields.nodes, place, 'custom');
    return { peer: { type, index, selector: selector ?? EVERYTHING }, exact: selector !== undefined };
  }
  const faults = object.faults;
  // Early releases of the v1alpha1 CRDs take any spelling of a CIDR.
  const spelling = object.kind === 'ClusterNetworkPolicy' ? 'strict' : 'sloppy';
  const peer: Peer =
    type === 'networks'
      ? {
          type,
          index,
          addresses: uniteSets(readSet(fields[type], place, (v, p) => readCidr(v, p, spelling))),
        }
      : { type, index, names: readSet(fields[type], place, readDomainName) };
  return object.faults === faults ? { peer, exact: true } : { peer: { type: 'any' }, exact: false };
}

/** Reads a list that its CRD declares to be a set. */
function readSet<T>(
  value: unknown,
  at: FieldPath,
  read: (item: unknown, at: FieldPath) => T | undefined,
): T[] {
  const seen = new Set<unknown>();
  return readBoundedItems(value, MOST_NETWORKS_OR_NAMES, at, (item, place) => {
    if (typeof item === 'string' && seen.has(item)) place.report('duplicate', 'repeats an earlier entry');
    seen.add(item);
    return read(item, place);
  });
}

function readDomainName(value: unknown, at: FieldPath): string | undefined {
  const name = at.string(at.required(value), undefined, DOMAIN_PATTERN);
  return name && normalizeHost(name);
}

const RETIRED_FIELDS = ['namespaceSelector', 'sameLabels', 'notSameLabels', 'related'];

/**
 * Whether a subject or peer has `namespaces` as network-policy-api wrote it up to v0.1.2. Read as the
 * selector that it is today, that would select everything.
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
