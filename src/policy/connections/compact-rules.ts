import { getOrCreate } from '../../internal/data/collections.js';
import { type AddressSet, uniteSets } from '../../ip/internal.js';
import { AddressClasses } from '../cluster/address-classes.js';
import type { Cluster } from '../cluster/cluster.js';
import { type AddressPeer, type Peer, peerKey } from '../model/peers.js';
import { makeRule, type Rule } from '../model/policy.js';
import { uniteAllPorts } from '../model/port-set.js';
import type { Tier } from '../model/stack.js';
import { portSetNumbers } from './numbering.js';
import { isWholeFamily } from './peer-index.js';

/**
 * A tier's rules, rewritten so that their number does not depend on how the peers were spread over rules and
 * policies. They give the same open ports, but cannot say which written rule decided.
 */
export interface CompactRule {
  /** It has one peer. */
  readonly rule: Rule;
  /** Consecutive rules with one action are a run. Only the order of the runs matters. */
  readonly run: number;
  /** Set if it holds only for an endpoint whose address is known, or only for one whose address is not. */
  readonly address?: 'known' | 'unknown';
}

/** One rule for each distinct peer of a run. Blocks that have the same ports are then united. */
export function compactRules(cluster: Cluster, { rules }: Tier): CompactRule[] {
  const runs: Rule[][] = [];
  for (const [index, rule] of rules.entries()) {
    if (rule.action === rules[index - 1]?.action) runs.at(-1)?.push(rule);
    else runs.push([rule]);
  }
  return runs.flatMap((inRun, run) => uniteBlocks(oneForEachPeer(cluster, inRun), run));
}

function oneForEachPeer(cluster: Cluster, rules: readonly Rule[]): Rule[] {
  const byPeer = new Map<string, { peer: Peer; rules: Rule[] }>();
  for (const [index, rule] of rules.entries()) {
    for (const peer of rule.peers.flatMap(alternativesOf)) {
      // Ports with exceptions cannot be united with others.
      const key = `${rule.exceptPorts ? index : ''} ${peerKey(peer, (one) => cluster.index(AddressClasses).numberOf(one))}`;
      getOrCreate(byPeer, key, () => ({ peer, rules: [] as Rule[] })).rules.push(rule);
    }
  }
  return [...byPeer.values()].map(({ peer, rules: sharing }) => {
    const first = sharing[0] as Rule;
    const ports = uniteAllPorts(sharing.map((rule) => rule.ports));
    const portNames = sharing.length === 1 ? first.portNames : sharing.flatMap((rule) => rule.portNames);
    return makeRule(first, { ...first, peers: [peer], ports, portNames });
  });
}

function alternativesOf(peer: Peer): readonly Peer[] {
  if (peer.type === 'anyOf') return peer.peers.flatMap(alternativesOf);
  return peer.type === 'domainNames' ? peer.names.map((name) => ({ ...peer, names: [name] })) : [peer];
}

function uniteBlocks(rules: readonly Rule[], run: number): CompactRule[] {
  const compact: CompactRule[] = [];
  const byPorts = new Map<string, { rule: Rule; type: AddressPeer['type']; sets: AddressSet[] }>();
  const portsNumber = portSetNumbers();
  for (const rule of rules) {
    const peer = rule.peers[0] as Peer;
    if ((peer.type !== 'ipBlock' && peer.type !== 'networks') || rule.exceptPorts) {
      compact.push({ rule, run });
      continue;
    }
    const { type, addresses } = peer;
    // An unknown address is only in a block that is written as a whole family, and not in two halves.
    if (isWholeFamily(addresses)) compact.push({ rule, run, address: 'unknown' });
    const key = `${type} ${portsNumber(rule.ports)} ${rule.portNames.map(({ name, protocol }) => `${name}/${protocol}`)}`;
    getOrCreate(byPorts, key, () => ({ rule, type, sets: [] as AddressSet[] })).sets.push(addresses);
  }
  for (const { rule, type, sets } of byPorts.values()) {
    const peers = [{ type, addresses: uniteSets(sets) }];
    compact.push({ rule: makeRule(rule, { ...rule, peers }), run, address: 'known' });
  }
  return compact;
}
