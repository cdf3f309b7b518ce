import { NO_ITEMS } from '../../internal/data/values.js';
import {
  type Address,
  edgesOf,
  FAMILIES,
  fromBigInt,
  type IpFamily,
  printAddress,
  toBigInt,
  widthOf,
} from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import { outsideEndpoint, type ResolvedEndpoint } from '../model/endpoints.js';
import type { Direction, Peer } from '../model/policy.js';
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
  for (const family of FAMILIES) {
    const runs: { first: bigint; last: bigint; value: T }[] = [];
    const cuts = cutsOf(subjects, direction, family);
    for (let index = 0; index + 1 < cuts.length; index++) {
      const first = cuts[index] as bigint;
      const last = (cuts[index + 1] as bigint) - 1n;
      const address = firstUnowned(subjects, family, first, last);
      if (address === undefined) continue;
      const value = evaluate(outsideEndpoint(address.text, address));
      const previous = runs.at(-1);
      if (previous && areSame(previous.value, value)) previous.last = last;
      else runs.push({ first, last, value });
    }
    for (const { first, last, value } of runs) ranges.push({ name: printRange(family, first, last), value });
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
  return stack.usesAddresses ? rulesOf(stack, direction).flatMap(({ peers }) => peers) : NO_ITEMS;
}

/** The addresses at which the answer may change, ascending: from zero to one past the family's last. */
function cutsOf(subjects: readonly EndpointInCluster[], direction: Direction, family: IpFamily): bigint[] {
  const width = widthOf(family);
  const cuts = new Set([0n, 1n << BigInt(32 * width)]);
  for (const subject of subjects) {
    for (const peer of addressPeersOf(subject, direction)) {
      if (peer.type === 'any' || peer.type === 'pods' || peer.type === 'domainNames') continue;
      const edges = edgesOf(subject.cluster.addressesOf(peer))[family];
      for (let at = 0; at < edges.length; at += width) cuts.add(toBigInt(edges.slice(at, at + width)));
    }
    for (const address of subject.endpoint.node?.addresses ?? NO_ITEMS) {
      if (address.family !== family) continue;
      const value = toBigInt(address.words);
      cuts.add(value).add(value + 1n);
    }
  }
  return [...cuts].sort((a, b) => (a < b ? -1 : 1));
}

/**
 * The first address of a piece that no pod owns. A piece with none, such as a pod's `/32`, is not outside.
 */
function firstUnowned(subjects: readonly EndpointInCluster[], family: IpFamily, first: bigint, last: bigint) {
  for (let value = first; value <= last; value++) {
    const address = addressOf(family, value);
    if (subjects.some(({ cluster }) => cluster.podsAt(address.text).length === 0)) return address;
  }
  return undefined;
}

function addressOf(family: IpFamily, value: bigint): Address {
  const words = fromBigInt(value, widthOf(family));
  return { family, words, text: printAddress(words) };
}

/** A CIDR if the range is one, and `first-last` if not. `AddressSet.from` reads both. */
function printRange(family: IpFamily, first: bigint, last: bigint): string {
  const hostMask = last - first;
  const start = addressOf(family, first).text;
  if ((hostMask & (hostMask + 1n)) !== 0n || (first & hostMask) !== 0n)
    return `${start}-${addressOf(family, last).text}`;
  return `${start}/${32 * widthOf(family) - (hostMask === 0n ? 0 : hostMask.toString(2).length)}`;
}
