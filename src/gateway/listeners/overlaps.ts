import { append } from '../../internal/data/collections.js';
import { HostnameIndex } from '../model/hostnames.js';
import type { ListenerState, OwnerState } from './health.js';
import { takesPart } from './resolution.js';

/** The HTTPS and TLS listeners whose hostname intersects another's on the same port of their data plane. */
export function findOverlaps(planes: readonly (readonly OwnerState[])[]): Set<ListenerState> {
  const overlapping = new Set<ListenerState>();
  for (const plane of planes) {
    for (const listeners of tlsListenersByPort(plane).values()) {
      if (listeners.length === 1) continue;
      const index = new HostnameIndex(listeners);
      for (const listener of listeners) {
        const lists = index.intersecting(listener.hostname);
        if (lists.some((list) => list.some((other) => other !== listener))) overlapping.add(listener);
      }
    }
  }
  return overlapping;
}

function tlsListenersByPort(plane: readonly OwnerState[]): Map<number, ListenerState[]> {
  const byPort = new Map<number, ListenerState[]>();
  for (const { listeners } of plane) {
    for (const listener of listeners) {
      const { resolved } = listener;
      const bearsTls = resolved.protocol?.family === 'TLS' && resolved.spec.malformed !== 'identity';
      if (bearsTls && takesPart(resolved)) append(byPort, resolved.spec.port, listener);
    }
  }
  return byPort;
}
