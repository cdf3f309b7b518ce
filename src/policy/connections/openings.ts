import { ANY_PEER, type Direction, type Peer, type Policy, type Rule } from '../model/policy.js';
import { ALL_PORTS, type PortSet, samePorts } from '../model/port-set.js';
import type { Stack } from '../model/stack.js';

/** Some peers that a side may allow, and the ports on which it may. */
export interface Opening {
  readonly peers: readonly Peer[];
  readonly ports: PortSet;
}

export const WIDE_OPEN: readonly Opening[] = [{ peers: ANY_PEER, ports: ALL_PORTS }];

/**
 * A superset of what a pod's policies allow to other pods, host-network ones aside. It only rules out pairs
 * that need no evaluation.
 */
export function openingsOf({ admin, namespace, baseline }: Stack, direction: Direction): readonly Opening[] {
  const first = scanTier(admin, direction);
  const isIsolated = namespace.length > 0;
  const later = scanTier(isIsolated ? namespace : baseline, direction);
  if (isIsolated || later.closes) return first.allowed.concat(later.allowed, later.passed);
  return first.closes ? first.allowed.concat(first.passed) : WIDE_OPEN;
}

/** What a tier allows or passes, and whether it then denies every pod on every port. */
function scanTier(policies: readonly Policy[], direction: Direction) {
  const allowed: Opening[] = [];
  const passed: Opening[] = [];
  for (const policy of policies) {
    for (const rule of policy[direction]) {
      if (deniesEveryPod(rule)) return { allowed, passed, closes: true };
      if (rule.action === 'deny') continue;
      const opening = { peers: rule.peers, ports: rule.portNames.length > 0 ? ALL_PORTS : rule.ports };
      (rule.action === 'allow' ? allowed : passed).push(opening);
    }
  }
  return { allowed, passed, closes: false };
}

function deniesEveryPod({ action, ports, peers }: Rule): boolean {
  return action === 'deny' && samePorts(ports, ALL_PORTS) && peers.some(isEveryPod);
}

function isEveryPod(peer: Peer): boolean {
  if (peer.type !== 'pods') return peer.type === 'any';
  return typeof peer.namespaces !== 'string' && peer.namespaces.text === '' && peer.pods.text === '';
}
