// The peers that are inside the cluster: endpoints, entities and Services.

import { quote } from '../../internal/data/describe.js';
import { type Fields, isAbsent, NO_FIELDS } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { AddressSet } from '../../ip/internal.js';
import { EVERYTHING, makeSelector, satisfies } from '../../labels/internal.js';
import { ANY_PEER, type Peer, type Service, selectionsWhere } from '../../policy/internal.js';
import { identitySelections, NAMESPACE_KEY, NAMESPACE_LABEL_PREFIX } from './identity.js';
import { type CiliumPeerContext, type EntryPeers, unresolved } from './peer-context.js';
import {
  podCondition,
  readCiliumSelector,
  readsPodLabels,
  type SourcedRequirement,
} from './read-selector.js';

const ENTITIES = [
  'all',
  'world',
  'world-ipv4',
  'world-ipv6',
  'cluster',
  'cluster-mesh',
  'host',
  'remote-node',
  'kube-apiserver',
  'ingress',
  'health',
  'init',
  'unmanaged',
  'none',
];
const NOT_A_POD: Peer = { type: 'not', peer: { type: 'pods', namespaces: EVERYTHING, pods: EVERYTHING } };

export function readEndpointsEntry(within: CiliumPeerContext, value: unknown, at: FieldPath): EntryPeers {
  const { context } = within;
  const requirements = readCiliumSelector(value, at, context);
  if (requirements === undefined) return undefined;
  const reserved = requirements.filter(({ source }) => source === 'reserved');
  const staysInNamespace = reserved.length === 0 && !requirements.some(readsNamespace);
  const condition = podCondition(requirements, at, context.clusterName);
  const pods = selectionsWhere(condition, staysInNamespace ? context.namespace : undefined).map(
    (selection): Peer => ({ type: 'pods', ...selection }),
  );
  // What is not a pod has only `reserved:` labels, and can be selected only by a selector that names one.
  const others = requirements.filter(({ source }) => source !== 'reserved');
  if (reserved.length === 0 || !others.every((requirement) => satisfies(undefined, requirement)))
    return { peers: pods };
  const tests = reserved.map((requirement) => reservedPeer(within, requirement));
  if (pods.length > 0) tests.push(NOT_A_POD);
  return { peers: [...pods, joinPeers('allOf', tests)] };
}

function readsNamespace(requirement: SourcedRequirement): boolean {
  const { key } = requirement;
  return readsPodLabels(requirement) && (key === NAMESPACE_KEY || key.startsWith(NAMESPACE_LABEL_PREFIX));
}

/** An entity has the label `reserved:NAME`, with an empty value. `all` and `cluster` are no labels. */
function reservedPeer(within: CiliumPeerContext, requirement: SourcedRequirement): Peer {
  const { key } = requirement;
  const isLabel = key !== 'all' && !key.startsWith('cluster');
  const entity = joinPeers('anyOf', isLabel ? entityPeers(within, key) : []);
  const holdsWithLabel = satisfies('', requirement);
  if (holdsWithLabel === satisfies(undefined, requirement))
    return joinPeers('anyOf', holdsWithLabel ? ANY_PEER : []);
  return holdsWithLabel ? entity : { type: 'not', peer: entity };
}

function joinPeers(type: 'allOf' | 'anyOf', peers: readonly Peer[]): Peer {
  return peers.length === 1 ? (peers[0] as Peer) : { type, peers };
}

export function readEntityEntry(within: CiliumPeerContext, value: unknown, at: FieldPath): EntryPeers {
  const name = at.oneOf(at.required(value), undefined, ENTITIES);
  return name === undefined ? undefined : { peers: entityPeers(within, name) };
}

function entityPeers(within: CiliumPeerContext, name: string): readonly Peer[] {
  switch (name) {
    case 'all':
      return ANY_PEER;
    case 'world':
    case 'host':
    case 'remote-node':
    case 'ingress':
    case 'health':
      return [{ type: 'entity', entity: name }];
    case 'world-ipv4':
    case 'world-ipv6':
      return [{ type: 'ipBlock', addresses: AddressSet.from(name === 'world-ipv4' ? '0.0.0.0/0' : '::/0') }];
    case 'kube-apiserver':
      return [{ type: 'entity', entity: name }, ...apiServerAddresses(within)];
    case 'cluster':
    case 'cluster-mesh':
      return [{ type: 'entity', entity: 'cluster' }, ...apiServerAddresses(within)];
    default:
      // `init` and `unmanaged` are pods that Cilium has not yet labelled, or never will.
      return [];
  }
}

/** The API server may be on a node, or outside the cluster. */
function apiServerAddresses({ references }: CiliumPeerContext): Peer[] {
  const addresses = references.addressesOf('default', 'kubernetes');
  return addresses ? [{ type: 'allOf', peers: [{ type: 'networks', addresses }, NOT_A_POD] }] : [];
}

/** A Service with a selector is its pods, and any other is its endpoints as CIDRs. Its ports play no part. */
export function readServiceEntry(within: CiliumPeerContext, value: unknown, at: FieldPath): EntryPeers {
  const { context, references } = within;
  const found = context.attempt(() => findServices(within, at.fields(value) ?? NO_FIELDS, at));
  if (found === undefined) return undefined;
  if (found.services.length === 0) return unresolved(within, value, found.wanted, at);
  const peers: Peer[] = [];
  const missing: string[] = [];
  for (const { namespace, name, selector } of found.services) {
    const addresses = selector ? undefined : references.addressesOf(namespace, name);
    if (selector)
      peers.push(
        ...identitySelections(
          { type: 'pods', namespaces: namespace, pods: selector } as const,
          context.clusterName,
        ),
      );
    else if (addresses) peers.push({ type: 'ipBlock', addresses });
    else missing.push(`${namespace}/${name}`);
  }
  if (missing.length === 0) return { peers };
  return { ...unresolved(within, value, `the endpoints of the Service ${missing[0]}`, at), peers };
}

/** The Services that an entry names, and words for them in a message. */
function findServices(
  { context, references }: CiliumPeerContext,
  entry: Fields,
  at: FieldPath,
): { services: readonly Service[]; wanted: string } {
  at.noteUnknownFields(entry, ['k8sService', 'k8sServiceSelector']);
  const isByName = isAbsent(entry.k8sServiceSelector);
  const field = isByName ? 'k8sService' : 'k8sServiceSelector';
  const inField = at.in(field);
  const fields = inField.fields(entry[field]) ?? NO_FIELDS;
  inField.noteUnknownFields(fields, [isByName ? 'serviceName' : 'selector', 'namespace']);
  const namespace = inField.string(fields.namespace, 'namespace') || undefined;
  const where = namespace === undefined ? '' : ` in the namespace ${quote(namespace)}`;
  if (isByName) {
    const name = inField.string(fields.serviceName, 'serviceName') ?? '';
    return {
      services: references.findServices(name, namespace),
      wanted: `a Service named ${quote(name)}${where}`,
    };
  }
  const inSelector = inField.in('selector');
  const selector = makeSelector(
    readCiliumSelector(inSelector.required(fields.selector), inSelector, context) ?? [],
  );
  return {
    services: references.findServices(selector, namespace),
    wanted: `a Service with these labels${where}`,
  };
}
