import { getOrCreate } from '../../internal/data/collections.js';
import { HostTable } from '../model/host-table.js';
import type { ListenerProtocol } from '../model/protocols.js';
import { socketOf } from './conflicts.js';
import type { ListenerState, OwnerState } from './health.js';

/** The accepted listeners on one port of a data plane. A request goes to the most specific, and to no other. */
export interface ListenerPort {
  /** Listeners of different families conflict, so the accepted ones have the same. */
  readonly family: ListenerProtocol['family'];
  readonly listeners: ListenerState[];
  readonly byHostname: HostTable<ListenerState>;
}

/** The ports of one data plane, by `socketOf`. */
export function findPorts(plane: readonly OwnerState[]): Map<number, ListenerPort> {
  const ports = new Map<number, ListenerPort>();
  for (const { listeners } of plane) {
    for (const listener of listeners) {
      const { protocol, refusal, spec } = listener.resolved;
      if (protocol === undefined || refusal !== undefined) continue;
      const { family } = protocol;
      const port = getOrCreate(ports, socketOf(family, spec.port), () => ({
        family,
        listeners: [],
        byHostname: new HostTable<ListenerState>(),
      }));
      port.listeners.push(listener);
      port.byHostname.set(protocol.hasHostnames ? spec.hostname : undefined, listener);
    }
  }
  return ports;
}

/** The more specific listener that takes all of a hostname, which may be a wildcard, away from `listener`. */
export function findTaker(
  port: ListenerPort,
  listener: ListenerState,
  hostname: string | undefined,
): ListenerState | undefined {
  const taker = port.byHostname.find(hostname);
  return taker === listener ? undefined : taker;
}
