import { NO_ITEMS } from '../../internal/data/values.js';
import {
  type Address,
  AddressSet,
  FAMILIES,
  findAddress,
  type IpFamily,
  type NumericRange,
  printRange,
  splitAddressSpace,
} from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import type { EvaluationContext } from '../evaluate/side.js';
import {
  ENTITIES,
  entityEndpoint,
  type OutsideEndpoint,
  outsideEndpoint,
  type ResolvedEndpoint,
} from '../model/endpoints.js';
import { isAddressPeer, type SimplePeer, simplePeersOf } from '../model/peers.js';
import type { Direction } from '../model/policy.js';
import type { PortSet } from '../model/port-set.js';
import type { Stack } from '../model/stack.js';
import { portsBetween } from './pair-ports.js';
import { distinctRulesOf } from './tier-index.js';

/** An endpoint, and the model whose policies govern it. */
export interface EndpointInModel {
  readonly context: EvaluationContext;
  readonly endpoint: ResolvedEndpoint;
}

/** A result, and the name of the other end: a range of addresses, a domain name, an entity or a key. */
export interface NamedResult<T> {
  readonly name: string;
  readonly value: T;
  /** Set for a domain name or an entity. */
  readonly endpoint?: OutsideEndpoint;
}

/**
 * Evaluates everything that is not a pod against one endpoint, in one model or two: the addresses, then the
 * domain names and the entities that the endpoint's rules name.
 */
export function evaluateOutside<T>(
  subjects: readonly EndpointInModel[],
  direction: Direction,
  evaluate: (outside: OutsideEndpoint) => T,
  areSame: (a: T, b: T) => boolean,
): NamedResult<T>[] {
  if (
    subjects.every(
      (subject) => !stackOf(subject, direction).usesAddresses && !subject.endpoint.node?.addresses.length,
    )
  ) {
    const value = evaluate(outsideEndpoint(''));
    return ['0.0.0.0/0', '::/0'].map((name) => ({ name, value }));
  }
  const peers = subjects.flatMap((subject) => peersOf(subject, direction));
  const hosts = new Set(peers.flatMap((peer) => (peer.type === 'domainNames' ? peer.names : NO_ITEMS)));
  const entities = ENTITIES.filter((entity) =>
    peers.some((peer) => peer.type === 'entity' && peer.entity === entity),
  );
  const named = [
    ...[...hosts].sort().map((host) => outsideEndpoint(host, undefined, host)),
    ...entities.map(entityEndpoint),
  ];
  return [
    ...evaluateAddresses(subjects, direction, evaluate, areSame),
    ...named.map((outside) => ({ name: outside.name, value: evaluate(outside), endpoint: outside })),
  ];
}

/**
 * The address space is cut wherever a rule's block starts or ends, and one address of each piece is evaluated.
 * Adjacent pieces with the same result are joined.
 */
function evaluateAddresses<T>(
  subjects: readonly EndpointInModel[],
  direction: Direction,
  evaluate: (outside: OutsideEndpoint) => T,
  areSame: (a: T, b: T) => boolean,
): NamedResult<T>[] {
  const sets = subjects.flatMap((subject) => addressSetsOf(subject, peersOf(subject, direction)));
  return FAMILIES.flatMap((family) => {
    const runs: { range: NumericRange; value: T }[] = [];
    for (const { range, sample } of outsidePieces(subjects, family, sets)) {
      const value = evaluate(sample);
      const previous = runs.at(-1);
      if (previous && areSame(previous.value, value))
        previous.range = { ...previous.range, last: range.last };
      else runs.push({ range, value });
    }
    return runs.map(({ range, value }) => ({ name: printRange(range), value }));
  });
}

/** A family's addresses, cut at these sets and the subjects' nodes, with one outside address of each piece. */
export function outsidePieces(
  subjects: readonly EndpointInModel[],
  family: IpFamily,
  sets: readonly AddressSet[],
): { range: NumericRange; sample: OutsideEndpoint }[] {
  const ownNodes = subjects.flatMap(({ endpoint }) => endpoint.node?.addresses ?? NO_ITEMS);
  const isOutside = (address: Address) =>
    subjects.some(({ context }) => !leadsToPods(context.cluster, address));
  return splitAddressSpace(family, sets, ownNodes).flatMap((range) => {
    // A range whose addresses all lead to pods, such as a pod's /32, is not outside.
    const address = findAddress(range, isOutside);
    return address ? [{ range, sample: outsideEndpoint(address.text, address) }] : [];
  });
}

function leadsToPods(cluster: Cluster, { text }: Address): boolean {
  return cluster.podsAt(text).length > 0 || cluster.servicesAt(text).some(({ selector }) => selector);
}

function stackOf({ context, endpoint }: EndpointInModel, direction: Direction): Stack {
  return context.cluster.stackOf(endpoint, direction);
}

function peersOf(subject: EndpointInModel, direction: Direction): readonly SimplePeer[] {
  const tiers = stackOf(subject, direction).tiers.filter(({ usesAddresses }) => usesAddresses);
  const rules = tiers.flatMap((tier) => distinctRulesOf(subject.context.cluster, tier));
  return rules.flatMap(({ peers }) => peers.flatMap(simplePeersOf));
}

/** The sets of addresses that some peers tell from the rest. */
export function addressSetsOf({ context }: EndpointInModel, peers: readonly SimplePeer[]): AddressSet[] {
  const { cluster, behaviour } = context;
  const sets = peers.filter(isAddressPeer).map((peer) => cluster.addressesOf(peer));
  const tellsNodesApart = peers.some(
    ({ type }) => type === 'entity' || (type === 'ipBlock' && behaviour.ipBlocks === 'world-only'),
  );
  return tellsNodesApart ? sets.concat(cluster.index(NodeAddresses).set) : sets;
}

class NodeAddresses {
  readonly set: AddressSet;

  constructor(cluster: Cluster) {
    this.set = AddressSet.from(cluster.nodeAddresses());
  }
}

/** The open ports between an endpoint and an outside one. `direction` is the first one's. */
export function portsWithOutside(
  { context, endpoint }: EndpointInModel,
  direction: Direction,
  outside: OutsideEndpoint,
  asked: PortSet,
): PortSet {
  return direction === 'egress'
    ? portsBetween(context, endpoint, outside, asked)
    : portsBetween(context, outside, endpoint, asked);
}
