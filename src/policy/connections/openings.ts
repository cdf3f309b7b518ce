import { type Peer, type SimplePeer, upperBoundOf } from '../model/peers.js';
import type { Rule } from '../model/policy.js';
import { ALL_PORTS, type PortSet, samePorts } from '../model/port-set.js';
import type { Stack } from '../model/stack.js';

/** Some peers that a side may allow, and the ports on which it may. */
export interface Opening {
  readonly peers: readonly SimplePeer[];
  readonly ports: PortSet;
}

export const WIDE_OPEN: readonly Opening[] = [{ peers: [{ type: 'any' }], ports: ALL_PORTS }];

/**
 * A superset of what a pod's policies allow to other pods, host-network ones aside. It only rules out pairs
 * that need no evaluation.
 */
export function openingsOf({ tiers }: Stack): readonly Opening[] {
  const allowed: Opening[] = [];
  for (const { rules, isolators } of tiers) {
    const closing = rules.findIndex(deniesEveryPod);
    const reached = closing < 0 ? rules : rules.slice(0, closing);
    // Past a tier that denies all the rest, only what it passes can still be allowed.
    const closes = closing >= 0 || isolators.length > 0;
    for (const { action, peers, ports, portNames } of reached) {
      if (action === 'deny' || (action === 'pass' && !closes)) continue;
      allowed.push({ peers: peers.flatMap(upperBoundOf), ports: portNames.length > 0 ? ALL_PORTS : ports });
    }
    if (closes) return allowed;
  }
  return WIDE_OPEN;
}

function deniesEveryPod({ action, ports, exceptPorts, peers }: Rule): boolean {
  return (
    action === 'deny' && exceptPorts === undefined && samePorts(ports, ALL_PORTS) && peers.some(isEveryPod)
  );
}

function isEveryPod(peer: Peer): boolean {
  if (peer.type !== 'pods') return peer.type === 'any';
  return (
    typeof peer.namespaces !== 'string' && peer.namespaces.text === '' && peer.pods.text === '' && !peer.where
  );
}
