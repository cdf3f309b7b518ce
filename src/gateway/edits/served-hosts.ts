// Which hosts each route is served for, on the two sides of an edit.

import { append, getOrCreate } from '../../internal/data/collections.js';
import { coversHost } from '../../internal/kube/network.js';
import type { ListenerState } from '../listeners/health.js';
import { findPorts, findTaker, type ListenerPort } from '../listeners/ports.js';
import type { ResolvedListener } from '../listeners/resolution.js';
import { subtractHostnames } from '../model/hostnames.js';
import { listAttachments } from '../routes/attach-routes.js';
import type { GatewayDecision } from '../routes/decision.js';

/** The cluster before or after an edit. */
export interface EditSide {
  /** The listeners that serve, in the order of `resolveListeners`. */
  readonly serving: ReadonlyMap<ListenerState, ServedRoutes>;
  /** Every listener, by `idOf`. */
  readonly byId: ReadonlyMap<string, ListenerState>;
  /** The port of each accepted listener. */
  readonly ports: ReadonlyMap<ListenerState, ListenerPort>;
  /** The keys of the routes that get some host. */
  readonly servedRoutes: ReadonlySet<string>;
}

/** The effective hostnames of each route on a listener, by the route's key. An empty list means every host. */
type ServedRoutes = ReadonlyMap<string, readonly string[]>;

/** Hosts for which a listener serves a route on one side of an edit only. */
export interface LostHosts {
  readonly listener: ListenerState;
  readonly route: string;
  /** Sorted. An empty list means every host. */
  readonly hostnames: readonly string[];
  /** The listeners of the other side that take some of them by being more specific. */
  readonly takers: readonly ListenerState[];
}

export function readSide(decision: GatewayDecision): EditSide {
  const ports = new Map<ListenerState, ListenerPort>();
  for (const port of decision.states.flatMap((plane) => [...findPorts(plane).values()])) {
    for (const listener of port.listeners) ports.set(listener, port);
  }
  const serving = new Map<ListenerState, ServedRoutes>();
  const servedRoutes = new Set<string>();
  for (const [listener, routes] of listAttachments(decision)) {
    if (listener.outage) continue;
    serving.set(listener, new Map(routes.map(({ route, hostnames }) => [route, hostnames])));
    for (const { route, hostnames } of routes)
      if (withoutTaken(hostnames, listener, ports)) servedRoutes.add(route);
  }
  const all = decision.states.flat().flatMap(({ listeners }) => listeners);
  // If a name is repeated, the listener that serves is added last and so is kept.
  const byId = new Map([...all, ...serving.keys()].map((listener) => [idOf(listener.resolved), listener]));
  return { serving, byId, ports, servedRoutes };
}

export function idOf({ member, spec }: ResolvedListener): string {
  return `${member.owner.key}/${spec.name}`;
}

export function isSameSocket(a: ResolvedListener, b: ResolvedListener): boolean {
  return (
    a.spec.port === b.spec.port &&
    a.spec.protocol === b.spec.protocol &&
    a.member.gateway.key === b.member.gateway.key
  );
}

/** What `side` serves and `other` does not, by listener and route. */
export function findLostHosts(side: EditSide, other: EditSide): LostHosts[] {
  const movedByPort = new Map<ListenerPort, Map<ListenerState, string[]>>();
  return [...side.serving].flatMap(([listener, routes]) => {
    // After a change of hostname the listener may still serve some of the same hosts. After a change of port,
    // protocol or Gateway it serves none.
    const same = other.byId.get(idOf(listener.resolved));
    const counterpart = same && isSameSocket(listener.resolved, same.resolved) ? same : undefined;
    const [port, otherPort] = [side.ports.get(listener), counterpart && other.ports.get(counterpart)];
    const moved =
      (port &&
        otherPort &&
        getOrCreate(movedByPort, otherPort, () => findMoved(port, otherPort)).get(listener)) ??
      [];
    return [...routes].flatMap(([route, attached]) => {
      const hostnames = withoutTaken(attached, listener, side.ports);
      if (hostnames === undefined) return [];
      const kept = counterpart && other.serving.get(counterpart)?.get(route);
      const lost = subtractHostnames(hostnames, kept);
      const taken =
        counterpart && kept
          ? findTaken(route, candidatesOf(hostnames, moved), counterpart, other)
          : new Map<string, ListenerState>();
      const all = joinHostnames(lost, [...taken.keys()]);
      return all ? { listener, route, hostnames: all, takers: [...taken.values()] } : [];
    });
  });
}

/** The hostnames that no more specific listener takes wholly; `undefined` if none is left. */
function withoutTaken(
  hostnames: readonly string[],
  listener: ListenerState,
  ports: EditSide['ports'],
): readonly string[] | undefined {
  const port = ports.get(listener);
  if (port === undefined || hostnames.length === 0) return hostnames;
  const left = hostnames.filter((hostname) => !findTaker(port, listener, hostname));
  return left.length > 0 ? left : undefined;
}

/** For each listener on `port`, the hostnames of other listeners on `otherPort` that it serves on its own side. */
function findMoved(port: ListenerPort, otherPort: ListenerPort): Map<ListenerState, string[]> {
  const moved = new Map<ListenerState, string[]>();
  for (const { hostname, resolved } of otherPort.listeners) {
    const listener = port.byHostname.find(hostname);
    if (hostname && listener && idOf(listener.resolved) !== idOf(resolved)) append(moved, listener, hostname);
  }
  return moved;
}

/** A route's hostnames, and those of the `moved` ones that it covers. */
function candidatesOf(hostnames: readonly string[], moved: readonly string[]): string[] {
  const isCovered = (host: string): boolean =>
    hostnames.length === 0 || hostnames.some((hostname) => coversHost(hostname, host));
  return [...hostnames, ...moved.filter(isCovered)];
}

/** The hostnames that go to another listener than `listener`, which does not serve the route for them. */
function findTaken(
  route: string,
  hostnames: readonly string[],
  listener: ListenerState,
  { ports, serving }: EditSide,
): Map<string, ListenerState> {
  const port = ports.get(listener);
  const takers = new Map<string, ListenerState>();
  for (const hostname of hostnames) {
    const taker = port && findTaker(port, listener, hostname);
    if (taker && subtractHostnames([hostname], serving.get(taker)?.get(route))) takers.set(hostname, taker);
  }
  return takers;
}

/** `lost`, with those of `taken` that it does not cover. */
function joinHostnames(
  lost: readonly string[] | undefined,
  taken: readonly string[],
): readonly string[] | undefined {
  const more = taken.length > 0 ? subtractHostnames(taken, lost) : undefined;
  return more ? [...(lost ?? []), ...more].sort() : lost;
}
