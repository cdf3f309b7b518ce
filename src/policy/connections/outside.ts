import { NO_ITEMS } from '../../internal/data/values.js';
import {
  type Address,
  type AddressSet,
  FAMILIES,
  findAddress,
  type NumericRange,
  printRange,
  splitAddressSpace,
} from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import { outsideEndpoint, type ResolvedEndpoint } from '../model/endpoints.js';
import { isAddressPeer, type Peer, simplePeersOf } from '../model/peers.js';
import type { Direction } from '../model/policy.js';
import { rulesOf } from '../model/stack.js';

/** An endpoint, and the cluster whose policies govern it. */
export interface EndpointInCluster {
  readonly cluster: Cluster;
  readonly endpoint: ResolvedEndpoint;
}

/** The result for a range of outside addresses, or for a domain name. */
export interface OutsideRange<T> {
  readonly name: string;
  readonly value: T;
}

/**
 * Evaluates everything outside the cluster against one endpoint, in one model or two. The address space is
 * cut wherever a rule's block starts or ends, and one address of each piece is evaluated. Adjacent pieces
 * with the same result are joined. The names of `domainNames` peers come last.
 */
export function evaluateOutside<T>(
  subjects: readonly EndpointInCluster[],
  direction: Direction,
  evaluate: (outside: ResolvedEndpoint) => T,
  areSame: (a: T, b: T) => boolean,
): OutsideRange<T>[] {
  if (subjects.every((subject) => ignoresAddresses(subject, direction))) {
    const value = evaluate(outsideEndpoint(''));
    return [
      { name: '0.0.0.0/0', value },
      { name: '::/0', value },
    ];
  }
  const ranges: OutsideRange<T>[] = [];
  const sets = subjects.flatMap((subject) => addressSetsOf(subject, direction));
  const nodeAddresses = subjects.flatMap(({ endpoint }) => endpoint.node?.addresses ?? NO_ITEMS);
  const isOutside = ({ text }: Address) => subjects.some(({ cluster }) => cluster.podsAt(text).length === 0);
  for (const family of FAMILIES) {
    const runs: { range: NumericRange; value: T }[] = [];
    for (const range of splitAddressSpace(family, sets, nodeAddresses)) {
      // A range whose addresses all belong to pods, such as a pod's /32, is not outside.
      const address = findAddress(range, isOutside);
      if (address === undefined) continue;
      const value = evaluate(outsideEndpoint(address.text, address));
      const previous = runs.at(-1);
      if (previous && areSame(previous.value, value))
        previous.range = { ...previous.range, last: range.last };
      else runs.push({ range, value });
    }
    for (const { range, value } of runs) ranges.push({ name: printRange(range), value });
  }
  const peers = subjects.flatMap((subject) => addressPeersOf(subject, direction));
  const hosts = new Set(peers.flatMap((peer) => (peer.type === 'domainNames' ? peer.names : NO_ITEMS)));
  for (const name of [...hosts].sort())
    ranges.push({ name, value: evaluate(outsideEndpoint(name, undefined, name)) });
  return ranges;
}

function ignoresAddresses({ cluster, endpoint }: EndpointInCluster, direction: Direction): boolean {
  return !cluster.stackOf(endpoint, direction).usesAddresses && !endpoint.node?.addresses.length;
}

function addressPeersOf({ cluster, endpoint }: EndpointInCluster, direction: Direction): readonly Peer[] {
  const stack = cluster.stackOf(endpoint, direction);
  return stack.usesAddresses ? rulesOf(stack).flatMap(({ peers }) => peers.flatMap(simplePeersOf)) : NO_ITEMS;
}

function addressSetsOf(subject: EndpointInCluster, direction: Direction): AddressSet[] {
  return addressPeersOf(subject, direction).flatMap((peer) =>
    !isAddressPeer(peer) ? [] : [subject.cluster.addressesOf(peer)],
  );
}
