import { NO_ITEMS } from '../../internal/data/values.js';
import {
  ALL_PORTS,
  ANY_PEER,
  type Direction,
  intersectPorts,
  type Peer,
  type RulePorts,
  selectionsWhere,
  subtractPorts,
  unitePorts,
} from '../../policy/internal.js';
import type { Backend, BackendFinder } from './backends.js';
import { podCondition } from './endpoint-labels.js';
import type { NetworkSets } from './network-sets.js';
import { type EntityRule, everyAddressOf } from './read-entity.js';
import type { RuleMatch } from './read-rule.js';

/** What rules refer to. */
export interface CalicoReferences {
  readonly sets: NetworkSets;
  readonly backends: BackendFinder;
}

/** A rule without its action. Peers are a union, so with none it matches nothing. */
export interface Connections extends RulePorts {
  readonly peers: readonly Peer[];
  readonly exceptPorts: RulePorts | undefined;
}

/** A missing Service or an unreadable network set matches nothing if `narrow`, and everything if `wide`. */
export type Reading = 'narrow' | 'wide';

/** What a rule matches, with its network sets and Services looked up. A Service can give ports for each peer. */
export function connectionsOf(
  match: RuleMatch,
  direction: Direction,
  reading: Reading,
  references: CalicoReferences,
): Connections[] {
  const { source, destination, family, ports, exceptPorts } = match;
  // The end that is not the peer is the pod that the policy selects.
  const onEnd = ({ field }: EntityRule, peers: readonly Peer[]): readonly Peer[] => {
    const isPeer = (field === 'source') === (direction === 'ingress');
    return isPeer || peers === ANY_PEER || peers.length === 0
      ? peers
      : [{ type: 'ownPod', peer: anyPeerOf(peers) }];
  };
  const senders = backendsOf(source, reading, references)?.map(({ peer }) => peer) ?? ANY_PEER;
  const conditions: (readonly Peer[])[] = [
    onEnd(
      source,
      intersectPeers([selectedPeers(source, reading, references), addressPeers(source), senders]),
    ),
    onEnd(
      destination,
      intersectPeers([selectedPeers(destination, reading, references), addressPeers(destination)]),
    ),
    family ? [{ type: 'networks', field: 'ipVersion', addresses: everyAddressOf(family) }] : ANY_PEER,
  ];
  const receivers = backendsOf(destination, reading, references);
  if (receivers === undefined) return [{ peers: intersectPeers(conditions), ...ports, exceptPorts }];
  return receivers.map((backend) => ({
    peers: intersectPeers([onEnd(destination, [backend.peer]), ...conditions]),
    ...restrictPorts(backend, match),
  }));
}

/** `undefined` if the entity's Service restricts nothing. */
function backendsOf(
  { service }: EntityRule,
  reading: Reading,
  references: CalicoReferences,
): readonly Backend[] | undefined {
  const found = service && references.backends.of(service.namespace, service.name);
  return found?.isComplete || reading === 'narrow' ? found?.backends : undefined;
}

/** Those of a backend's ports that the rule also has. Beside `services`, a rule's `ports` has no names. */
function restrictPorts(
  backend: RulePorts,
  { ports: { ports }, exceptPorts }: RuleMatch,
): Omit<Connections, 'peers'> {
  const { portNames } = backend;
  const kept = { ports: intersectPorts(backend.ports, ports), portNames };
  if (portNames.length === 0 || ports === ALL_PORTS) return { ...kept, exceptPorts };
  const others = unitePorts(subtractPorts(ALL_PORTS, ports), exceptPorts?.ports ?? NO_ITEMS);
  return { ...kept, exceptPorts: { ports: others, portNames: exceptPorts?.portNames ?? NO_ITEMS } };
}

function addressPeers({ field, addresses }: EntityRule): readonly Peer[] {
  if (addresses === undefined) return ANY_PEER;
  return addresses.isEmpty() ? NO_ITEMS : [{ type: 'networks', field, addresses }];
}

function selectedPeers(
  { field, selection }: EntityRule,
  reading: Reading,
  { sets }: CalicoReferences,
): readonly Peer[] {
  if (selection === undefined) return ANY_PEER;
  const { addresses, unreadable } = sets.select(selection);
  if (unreadable && reading === 'wide') return ANY_PEER;
  // The lint reports a peer that has a `field` and selects no pod. That is no mistake if it selects a network set.
  const podsField = addresses || unreadable ? undefined : field;
  const peers = selectionsWhere(podCondition(selection.expression), selection.namespace).map(
    ({ namespaces, pods, where }): Peer => ({ type: 'pods', field: podsField, namespaces, pods, where }),
  );
  if (addresses && !addresses.isEmpty()) peers.push({ type: 'networks', field, addresses });
  if (!selection.isNegated) return peers;
  if (unreadable) return NO_ITEMS;
  return peers.length === 0 ? ANY_PEER : [{ type: 'not', field, peer: anyPeerOf(peers) }];
}

/** The peers that match an end if each of the unions does. */
function intersectPeers(unions: readonly (readonly Peer[])[]): readonly Peer[] {
  const restricting = unions.filter((peers) => peers !== ANY_PEER);
  if (restricting.some((peers) => peers.length === 0)) return NO_ITEMS;
  return restricting.length > 1
    ? [{ type: 'allOf', peers: restricting.map(anyPeerOf) }]
    : (restricting[0] ?? ANY_PEER);
}

function anyPeerOf(peers: readonly Peer[]): Peer {
  return peers.length === 1 && peers[0] ? peers[0] : { type: 'anyOf', peers };
}
