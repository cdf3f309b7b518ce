import { ANY_PEER, type Direction, type Peer, type Policy, type Rule } from './policy.js';
import { ALL_PORTS, samePorts } from './port-set.js';
import type { Stack } from './stack.js';

/**
 * Peers that cover every pod that a stack allows on any port, apart from host-network ones. They may cover
 * more: this only spares the evaluation the pairs that cannot be open.
 */
export function possiblePeers({ admin, namespace, baseline }: Stack, direction: Direction): readonly Peer[] {
  const first = openingsOf(admin, direction);
  const isIsolated = namespace.length > 0;
  const later = openingsOf(isIsolated ? namespace : baseline, direction);
  if (isIsolated || later.closes) return first.allowed.concat(later.allowed, later.passed);
  return first.closes ? first.allowed.concat(first.passed) : ANY_PEER;
}

/** The peers that a tier allows or passes, and whether it then denies every pod on every port. */
function openingsOf(policies: readonly Policy[], direction: Direction) {
  const allowed: Peer[] = [];
  const passed: Peer[] = [];
  for (const policy of policies) {
    for (const rule of policy[direction]) {
      if (deniesEveryPod(rule)) return { allowed, passed, closes: true };
      if (rule.action !== 'deny')
        for (const peer of rule.peers) (rule.action === 'allow' ? allowed : passed).push(peer);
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
