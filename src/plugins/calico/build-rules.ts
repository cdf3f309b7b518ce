import { quote } from '../../internal/data/describe.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import {
  ALL_PORTS,
  ANY_PEER,
  type Direction,
  intersectPorts,
  makeRule,
  type Peer,
  type Rule,
  type RulePorts,
  type RuleScope,
  selectionsWhere,
  subtractPorts,
  type UnmodelledList,
  unitePorts,
} from '../../policy/internal.js';
import type { Backend, Backends } from './backends.js';
import { podCondition } from './endpoint-labels.js';
import type { NetworkSets } from './network-sets.js';
import { type Entity, everyAddressOf } from './read-entity.js';
import type { RuleMatch, WrittenRule } from './read-rule.js';

/** What rules refer to, and where they list what is not modelled. */
export interface RuleContext {
  readonly sets: NetworkSets;
  readonly backends: Backends;
  readonly unmodelled: UnmodelledList;
}

/** Some connections: a rule without its action. Peers are a union, so with none it matches nothing. */
interface Connections extends RulePorts {
  readonly peers: readonly Peer[];
  readonly exceptPorts: RulePorts | undefined;
}

/** What is not known is read in two ways: as matching nothing, and as matching everything. */
type Reading = 'narrow' | 'wide';

/**
 * The rules of the common form for one written rule. If it depends on something that is not known, its narrow
 * reading is certain and its wide reading is not.
 */
export function buildRules(written: WrittenRule, scope: RuleScope, context: RuleContext): Rule[] {
  const { at, action, match, findings } = written;
  if (action === 'log' || (action === 'allow' && !written.isValid)) return [];
  const { path } = at;
  if (match === undefined)
    return [makeRule(scope, { path, action: 'deny', peers: ANY_PEER, failedClosed: true })];
  const rulesFor = (
    reading: Reading,
    content: Pick<Rule, 'action'> & Partial<Pick<Rule, 'certainty' | 'failedClosed'>>,
  ): Rule[] =>
    connectionsOf(match, scope.direction, reading, context)
      .filter(({ peers, ports, portNames }) => peers.length > 0 && ports.length + portNames.length > 0)
      .map((connections) =>
        makeRule(scope, { path, portsField: 'destination.ports', ...connections, ...content }),
      );
  // A wider Pass would skip later denials, so a Pass that fails closed is a denial too.
  if (!written.isValid) return rulesFor('wide', { action: 'deny', failedClosed: true });

  const { unmodelled } = context;
  for (const { at, message, value } of findings.unread)
    unmodelled.add('unmodelled-field', at, message, { value });
  if (match.http)
    unmodelled.add(
      'unmodelled-field',
      at.in('http'),
      'is not read; the rule is taken to match every request',
      { value: match.http },
    );
  const entities = [match.source, match.destination];
  const lacksSet = entities.filter((entity) => listUnreadableSet(entity, context)).length > 0;
  const lacksService = entities.filter((entity) => listMissingService(entity, context)).length > 0;

  const isUnread = findings.unread.length > 0;
  const narrow = isUnread
    ? []
    : rulesFor('narrow', { action, certainty: match.http ? 'assumed' : 'certain' });
  if (!isUnread && !lacksSet && !lacksService) return narrow;
  return narrow.concat(
    rulesFor('wide', { action, certainty: action === 'allow' || lacksService ? 'possible' : 'assumed' }),
  );
}

function listUnreadableSet({ at, selection }: Entity, { sets, unmodelled }: RuleContext): boolean {
  const key = selection && sets.select(selection).unreadable;
  if (key)
    unmodelled.add('unresolved-reference', at, `could select ${key}, which cannot be read`, { value: key });
  return key !== undefined;
}

function listMissingService({ at, service }: Entity, { backends, unmodelled }: RuleContext): boolean {
  if (service === undefined || backends.of(service.namespace, service.name).isComplete) return false;
  const name = quote(`${service.namespace}/${service.name}`);
  const message = `needs the Service ${name} with a selector, or else its EndpointSlices or Endpoints, and they are not given`;
  unmodelled.add('unresolved-reference', at.in('services'), message, { value: service });
  return true;
}

function connectionsOf(
  match: RuleMatch,
  direction: Direction,
  reading: Reading,
  context: RuleContext,
): Connections[] {
  const { source, destination, family, ports, exceptPorts } = match;
  // The end that is not the peer is the pod that the policy selects.
  const onEnd = ({ field }: Entity, peers: readonly Peer[]): readonly Peer[] => {
    const isPeer = (field === 'source') === (direction === 'ingress');
    return isPeer || peers === ANY_PEER || peers.length === 0
      ? peers
      : [{ type: 'ownPod', peer: anyPeerOf(peers) }];
  };
  const senders = backendsOf(source, reading, context)?.map(({ peer }) => peer) ?? ANY_PEER;
  const conditions: (readonly Peer[])[] = [
    onEnd(source, intersectPeers([selectedPeers(source, reading, context), addressPeers(source), senders])),
    onEnd(
      destination,
      intersectPeers([selectedPeers(destination, reading, context), addressPeers(destination)]),
    ),
    family ? [{ type: 'networks', field: 'ipVersion', addresses: everyAddressOf(family) }] : ANY_PEER,
  ];
  const receivers = backendsOf(destination, reading, context);
  if (receivers === undefined) return [{ peers: intersectPeers(conditions), ...ports, exceptPorts }];
  return receivers.map((backend) => ({
    peers: intersectPeers([onEnd(destination, [backend.peer]), ...conditions]),
    ...restrictPorts(backend, match),
  }));
}

/** `undefined` if the entity's Service restricts nothing. */
function backendsOf(
  { service }: Entity,
  reading: Reading,
  context: RuleContext,
): readonly Backend[] | undefined {
  const found = service && context.backends.of(service.namespace, service.name);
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

function addressPeers({ field, addresses }: Entity): readonly Peer[] {
  if (addresses === undefined) return ANY_PEER;
  return addresses.isEmpty() ? NO_ITEMS : [{ type: 'networks', field, addresses }];
}

function selectedPeers(
  { field, selection }: Entity,
  reading: Reading,
  { sets }: RuleContext,
): readonly Peer[] {
  if (selection === undefined) return ANY_PEER;
  const { addresses, unreadable } = sets.select(selection);
  if (unreadable && reading === 'wide') return ANY_PEER;
  // The lint expects pods of a peer that has a field. One that selects a network set needs none.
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
