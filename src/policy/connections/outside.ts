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
import { makeEnd, type ResolvedEndpoint } from '../model/endpoints.js';
import type { Direction, Peer } from '../model/policy.js';
import { rulesOf } from '../model/stack.js';

/** An end, and the cluster whose policies govern it. */
export interface Viewpoint {
  readonly cluster: Cluster;
  readonly end: ResolvedEndpoint;
}

/** What holds for some outside addresses, or for a domain name. */
export interface Stretch<T> {
  readonly name: string;
  readonly value: T;
}

/**
 * Judges all that is outside the cluster, for one end's side as one model sees it, or two. The address
 * space is cut wherever a rule's block starts or ends, and one address of each piece is judged. Neighbours
 * with the same answer are joined. The names of `domainNames` peers follow.
 */
export function surveyOutside<T>(
  viewpoints: readonly Viewpoint[],
  direction: Direction,
  judge: (outside: ResolvedEndpoint) => T,
  areSame: (a: T, b: T) => boolean,
): Stretch<T>[] {
  if (viewpoints.every((viewpoint) => isBlindToAddresses(viewpoint, direction))) {
    const value = judge(makeEnd('', undefined, undefined));
    return [
      { name: '0.0.0.0/0', value },
      { name: '::/0', value },
    ];
  }
  const stretches: Stretch<T>[] = [];
  for (const family of FAMILIES) {
    const runs: { first: bigint; last: bigint; value: T }[] = [];
    const cuts = cutsOf(viewpoints, direction, family);
    for (let index = 0; index + 1 < cuts.length; index++) {
      const first = cuts[index] as bigint;
      const last = (cuts[index + 1] as bigint) - 1n;
      const address = firstUnowned(viewpoints, family, first, last);
      if (address === undefined) continue;
      const value = judge(makeEnd(address.text, undefined, address));
      const previous = runs.at(-1);
      if (previous && areSame(previous.value, value)) previous.last = last;
      else runs.push({ first, last, value });
    }
    for (const { first, last, value } of runs)
      stretches.push({ name: printRange(family, first, last), value });
  }
  const peers = viewpoints.flatMap((viewpoint) => addressPeersOf(viewpoint, direction));
  const hosts = new Set(peers.flatMap((peer) => (peer.type === 'domainNames' ? peer.names : NO_ITEMS)));
  for (const name of [...hosts].sort())
    stretches.push({ name, value: judge(makeEnd(name, undefined, undefined, name)) });
  return stretches;
}

function isBlindToAddresses({ cluster, end }: Viewpoint, direction: Direction): boolean {
  return !cluster.stackOf(end, direction).usesAddresses && !end.node?.addresses.length;
}

function addressPeersOf({ cluster, end }: Viewpoint, direction: Direction): readonly Peer[] {
  const stack = cluster.stackOf(end, direction);
  return stack.usesAddresses ? rulesOf(stack, direction).flatMap(({ peers }) => peers) : NO_ITEMS;
}

/** The addresses at which the answer may change, ascending: from zero to the first past the family's end. */
function cutsOf(viewpoints: readonly Viewpoint[], direction: Direction, family: IpFamily): bigint[] {
  const width = widthOf(family);
  const cuts = new Set([0n, 1n << BigInt(32 * width)]);
  for (const viewpoint of viewpoints) {
    for (const peer of addressPeersOf(viewpoint, direction)) {
      if (peer.type === 'any' || peer.type === 'pods' || peer.type === 'domainNames') continue;
      const edges = edgesOf(viewpoint.cluster.addressesOf(peer))[family];
      for (let at = 0; at < edges.length; at += width) cuts.add(toBigInt(edges.slice(at, at + width)));
    }
    for (const address of viewpoint.end.node?.addresses ?? NO_ITEMS) {
      if (address.family !== family) continue;
      const value = toBigInt(address.words);
      cuts.add(value).add(value + 1n);
    }
  }
  return [...cuts].sort((a, b) => (a < b ? -1 : 1));
}

/** An address of a piece that is no pod's. A piece with none, such as a pod's `/32`, is not outside. */
function firstUnowned(viewpoints: readonly Viewpoint[], family: IpFamily, first: bigint, last: bigint) {
  for (let value = first; value <= last; value++) {
    const address = addressOf(family, value);
    if (viewpoints.some(({ cluster }) => cluster.podsAt(address.text).length === 0)) return address;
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
