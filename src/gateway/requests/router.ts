import { append, compareText, getOrCreate } from '../../internal/data/collections.js';
import { quote } from '../../internal/data/describe.js';
import { InvalidInputError } from '../../internal/read/errors.js';
import { socketOf } from '../listeners/conflicts.js';
import type { ListenerState, OwnerState } from '../listeners/health.js';
import { findPorts, type ListenerPort } from '../listeners/ports.js';
import { listSome } from '../model/condition-failure.js';
import type { ResolvedRoute, Routing } from '../policies/routing.js';
import { type CompiledListener, type CompiledMatch, compileListener } from './compile-listener.js';
import type { IncomingRequest } from './read-request.js';

/** A Gateway with its ListenerSets, or under `mergeGateways` all those of one class. */
export interface DataPlane {
  readonly members: readonly OwnerState[];
  /** By `socketOf`. */
  readonly ports: ReadonlyMap<number, ListenerPort>;
}

/** How far a request gets. */
export type Selection =
  | {
      readonly miss: undefined;
      readonly listener: ListenerState;
      readonly match: CompiledMatch;
      readonly fellThrough: boolean;
    }
  | {
      readonly miss: Miss;
      readonly listener: ListenerState | undefined;
      readonly action: 'respond' | 'reject';
    };

/** Why no match takes a request. These are the `reason` of its outcome. */
export type Miss =
  | 'NoListener'
  | 'ProtocolMismatch'
  | 'NoMatchingHostname'
  | 'ListenerNotServing'
  | 'MisdirectedRequest'
  | 'NoRoute';

/** Chooses the listener and the match for a request. Each listener is compiled when it is first needed. */
export class Router {
  readonly planes: readonly DataPlane[];
  /** By a Gateway's key, and by its `namespace/name`. */
  private readonly planesByGateway = new Map<string, DataPlane>();
  private readonly routesByListener = new Map<ListenerState, ResolvedRoute[]>();
  private readonly compiled = new Map<ListenerState, CompiledListener>();

  constructor(readonly routing: Routing) {
    this.planes = routing.decision.states.map((members) => ({ members, ports: findPorts(members) }));
    for (const plane of this.planes) {
      for (const {
        owner: { kind, key, object },
      } of plane.members) {
        if (kind === 'Gateway')
          this.planesByGateway.set(key, plane).set(`${object.namespace}/${object.name}`, plane);
      }
    }
    for (const route of routing.routes) {
      for (const listener of route.listeners) append(this.routesByListener, listener, route);
    }
  }

  /** Throws if the Gateway is unknown, or if none is named and there are several data planes. */
  planeOf({ gateway }: IncomingRequest): DataPlane {
    const only = this.planes.length === 1 ? this.planes[0] : undefined;
    const plane = gateway === undefined ? only : this.planesByGateway.get(gateway);
    if (plane) return plane;
    const keys = this.planes.flatMap(({ members }) =>
      members.flatMap(({ owner }) => (owner.kind === 'Gateway' ? owner.key : [])),
    );
    const known =
      keys.length === 0
        ? 'the model has no Gateway'
        : `expected one of ${listSome(keys.sort(compareText), ', ')}`;
    const cause =
      gateway === undefined ? 'is required' : `${quote(gateway)} is not a Gateway of this controller`;
    const code = gateway === undefined ? 'required' : 'unknown-gateway';
    throw new InvalidInputError([{ code, path: 'request.gateway', message: `${cause}; ${known}` }]);
  }

  select(request: IncomingRequest): Selection {
    const port = this.planeOf(request).ports.get(socketOf(request.protocol, request.port));
    if (port === undefined) return { miss: 'NoListener', listener: undefined, action: 'reject' };
    if (!takesProtocol(port, request))
      return { miss: 'ProtocolMismatch', listener: undefined, action: 'reject' };
    const listener = port.byHostname.find(port.family === 'TLS' ? request.serverName : request.hostname);
    if (listener === undefined) {
      return { miss: 'NoMatchingHostname', listener, action: port.family === 'HTTP' ? 'respond' : 'reject' };
    }
    if (listener.outage) return { miss: 'ListenerNotServing', listener, action: 'reject' };
    const isHttp = speaksHttp(listener);
    if (isHttp && port.family === 'TLS') {
      // A client may reuse a connection for another host, which this listener must not serve.
      const byHost = port.byHostname.find(request.hostname);
      if (byHost !== listener)
        return { miss: byHost ? 'MisdirectedRequest' : 'NoMatchingHostname', listener, action: 'respond' };
    }
    const { byHostname } = this.compile(listener, port);
    const first = byHostname.find(hostFor(listener, request));
    for (let host = first; host; host = byHostname.findWider(host.hostname)) {
      const match = host.index.find(request);
      if (match) return { miss: undefined, listener, match, fellThrough: host !== first };
    }
    return { miss: 'NoRoute', listener, action: isHttp ? 'respond' : 'reject' };
  }

  compile(listener: ListenerState, port: ListenerPort): CompiledListener {
    return getOrCreate(this.compiled, listener, () =>
      compileListener(listener, this.routesOn(listener), port, this.routing.settings),
    );
  }

  /** The routes that are attached to a listener, in no promised order. */
  routesOn(listener: ListenerState): readonly ResolvedRoute[] {
    return this.routesByListener.get(listener) ?? [];
  }

  /** Every accepted listener with its port, sorted by its owner's key and then as in `spec.listeners`. */
  listAccepted(): { listener: ListenerState; port: ListenerPort }[] {
    const ports = this.planes.flatMap((plane) => [...plane.ports.values()]);
    return ports
      .flatMap((port) => port.listeners.map((listener) => ({ listener, port })))
      .sort(
        ({ listener: { resolved: a } }, { listener: { resolved: b } }) =>
          compareText(a.member.owner.key, b.member.owner.key) || a.spec.index - b.spec.index,
      );
  }
}

/** A TCP listener passes on any bytes. Others need what they can parse, and HTTPS is a kind of TLS. */
function takesProtocol({ family }: ListenerPort, { protocol }: IncomingRequest): boolean {
  return family === 'TCP' || family === (protocol === 'HTTPS' ? 'TLS' : protocol);
}

export function speaksHttp({ resolved }: ListenerState): boolean {
  return resolved.protocol?.routeKinds.includes('HTTPRoute') ?? false;
}

/** The name that routes' hostnames are compared with on this listener. */
export function hostFor(listener: ListenerState, request: IncomingRequest): string {
  return speaksHttp(listener) ? request.hostname : request.serverName;
}
