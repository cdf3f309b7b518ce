import { NO_ITEMS } from '../../internal/data/values.js';
import { holdsFamily } from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import type { Peer } from '../model/peers.js';
import type { PodSelection } from '../model/pod-selection.js';
import type { RulePorts } from '../model/policy.js';
import { ALL_PORTS, samePorts } from '../model/port-set.js';
import type { Stack, Tier } from '../model/stack.js';
import { memoize } from '../print/memoize.js';
import { complementOf } from './pod-classes.js';

/** Some peers that a side may allow, and the ports on which it may. */
export interface Opening extends RulePorts {
  readonly peers: readonly Peer[];
}

/** Openings come in lists, one or two for each tier. Pods that share a tier share its lists. */
export type OpeningLists = readonly (readonly Opening[])[];

export const WIDE_OPEN: OpeningLists = [
  [{ peers: [{ type: 'any' }], ports: ALL_PORTS, portNames: NO_ITEMS }],
];

interface TierOpenings {
  readonly allowed: readonly Opening[];
  readonly passed: readonly Opening[];
  /** Whether it denies every pod that it does not allow or pass. */
  readonly closes: boolean;
}

/**
 * Returns a function that gives a superset of what a stack allows to pods, host-network ones aside. It only
 * rules out pairs that need no evaluation.
 */
export function openingsFinder(cluster: Cluster): (stack: Stack) => OpeningLists {
  const ofTier = memoize((tier: Tier) => openingsOfTier(cluster, tier));
  return ({ tiers }) => {
    const allowed: (readonly Opening[])[] = [];
    let narrowest = WIDE_OPEN;
    for (const tier of tiers.map(ofTier)) {
      allowed.push(tier.allowed);
      if (!tier.closes) continue;
      // Only what the tier passes can still be allowed, and a later tier may narrow that.
      narrowest = [...allowed, tier.passed];
      if (tier.passed.length === 0) break;
    }
    return narrowest;
  };
}

function openingsOfTier(cluster: Cluster, { rules, isolators }: Tier): TierOpenings {
  const allowed: Opening[] = [];
  const passed: Opening[] = [];
  for (const rule of rules) {
    if (rule.action !== 'deny') (rule.action === 'allow' ? allowed : passed).push(rule);
    else if (rule.exceptPorts === undefined && samePorts(rule.ports, ALL_PORTS)) {
      const [spared] = rule.peers
        .map((peer) => podsSparedBy(cluster, peer))
        .filter((one) => one !== undefined);
      if (spared === undefined) continue;
      const peers = spared.map((selection): Peer => ({ type: 'pods', ...selection }));
      return {
        allowed: allowed.concat({ peers, ports: ALL_PORTS, portNames: NO_ITEMS }),
        passed,
        closes: true,
      };
    }
  }
  return { allowed, passed, closes: isolators.length > 0 };
}

/** For a peer that matches nearly every pod: those that it does not. */
function podsSparedBy(cluster: Cluster, peer: Peer): readonly PodSelection[] | undefined {
  if (peer.type === 'any' || (peer.type === 'entity' && peer.entity === 'cluster')) return NO_ITEMS;
  if (peer.type === 'networks') {
    const families = cluster.podFamilies().length > 0 ? cluster.podFamilies() : (['ipv4'] as const);
    return families.every((family) => holdsFamily(peer.addresses, family)) ? NO_ITEMS : undefined;
  }
  if (peer.type !== 'pods') return undefined;
  const { namespaces, pods, where } = peer;
  const isEveryPod = typeof namespaces !== 'string' && namespaces.text === '' && pods.text === '' && !where;
  return isEveryPod ? NO_ITEMS : complementOf(peer);
}
