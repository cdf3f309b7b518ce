import { append, getOrCreate } from '../../internal/data/collections.js';
import type { ListenerProtocol } from '../model/protocols.js';
import type { ListenerConflict } from '../model/types.js';

/** A listener's request for its port and hostname. */
export interface PortRequest<T> {
  readonly listener: T;
  readonly port: number;
  readonly protocol: ListenerProtocol;
  /** `""` for none. */
  readonly hostname: string;
  /** The lower rank wins. Conflicting requests of equal rank all lose. */
  readonly rank: number;
  readonly isOfGateway: boolean;
  /** False for a listener that is refused even if it wins. It then never becomes an incumbent. */
  readonly canServe: boolean;
  incumbent: boolean;
  conflict: Conflict<T> | undefined;
}

export interface Conflict<T> {
  readonly reason: ListenerConflict['reason'];
  readonly rivals: readonly T[];
}

/** The most rivals that a conflict names. Naming all would be quadratic when a thousand Gateways tie. */
const NAMED_RIVALS = 64;

/** Sets `conflict` on each request of one data plane that loses. `requests` must be sorted by rank. */
export function findConflicts<T>(
  requests: readonly PortRequest<T>[],
  options: { readonly keepServing: boolean },
): void {
  const bySocket = new Map<number, PortRequest<T>[]>();
  for (const request of requests) append(bySocket, socketOf(request.protocol.family, request.port), request);
  for (const competing of bySocket.values()) {
    if (competing.length === 1) continue;
    // Repeat until stable, so that passing the result as `previous` changes nothing. One round is not
    // enough: a winner that beats one side of a tie frees the other side.
    do resolveRound(competing);
    while (options.keepServing && promoteWinners(competing));
  }
}

/** A number for a port that tells UDP's ports from TCP's, which every other protocol uses. */
export function socketOf(protocol: string, port: number): number {
  return protocol === 'UDP' ? -port : port;
}

function resolveRound<T>(competing: readonly PortRequest<T>[]): void {
  const winners: RequestIndex<T> = new Map();
  // Gateway listeners that tie still block ListenerSets, so that an admin's mistake does not give a tenant
  // the port.
  const tiedInGateways: RequestIndex<T> = new Map();
  for (const group of groupsInTurn(competing)) {
    // First drop the requests that lose to an earlier group, so that they cause no tie within this one.
    const unbeaten = group.filter((request) => {
      request.conflict = findConflict(request, request.isOfGateway ? [winners] : [winners, tiedInGateways]);
      return request.conflict === undefined;
    });
    if (unbeaten.length > 1) {
      const peers: RequestIndex<T> = new Map();
      for (const request of unbeaten) addRequest(peers, request);
      for (const request of unbeaten) request.conflict = findConflict(request, [peers]);
    }
    for (const request of unbeaten) {
      if (request.conflict === undefined) addRequest(winners, request);
      else if (request.isOfGateway) addRequest(tiedInGateways, request);
    }
  }
}

/**
 * The requests in the order of their turn: the incumbents grouped by rank, then the others grouped by rank.
 */
function groupsInTurn<T>(competing: readonly PortRequest<T>[]): PortRequest<T>[][] {
  const incumbents = new Map<number, PortRequest<T>[]>();
  const others = new Map<number, PortRequest<T>[]>();
  for (const request of competing) append(request.incumbent ? incumbents : others, request.rank, request);
  return [...incumbents.values(), ...others.values()];
}

/** Makes the winners the incumbents. Returns true if another round could give a different result. */
function promoteWinners<T>(competing: readonly PortRequest<T>[]): boolean {
  let changed = false;
  for (const request of competing) {
    const serves = request.canServe && request.conflict === undefined;
    changed ||= serves !== request.incumbent;
    request.incumbent = serves;
  }
  return changed && competing.some((request) => request.conflict !== undefined);
}

/** Two requests for a port conflict unless they are of one protocol family and have different hostnames. */
function findConflict<T>(
  request: PortRequest<T>,
  indexes: readonly RequestIndex<T>[],
): Conflict<T> | undefined {
  const rivals: T[] = [];
  for (const byFamily of indexes) {
    for (const [family, { all }] of byFamily)
      if (family !== request.protocol.family) addRivals(request, all, rivals);
  }
  const reason =
    rivals.length === 0 && request.protocol.hasHostnames ? 'HostnameConflict' : 'ProtocolConflict';
  for (const byFamily of indexes) {
    addRivals(request, byFamily.get(request.protocol.family)?.byHostname.get(request.hostname) ?? [], rivals);
  }
  return rivals.length === 0 ? undefined : { reason, rivals };
}

function addRivals<T>(request: PortRequest<T>, others: readonly PortRequest<T>[], rivals: T[]): void {
  for (const other of others) {
    if (rivals.length === NAMED_RIVALS) return;
    if (other !== request) rivals.push(other.listener);
  }
}

/** Requests for one port, indexed by protocol family and hostname. */
type RequestIndex<T> = Map<
  ListenerProtocol['family'],
  { all: PortRequest<T>[]; byHostname: Map<string, PortRequest<T>[]> }
>;

function addRequest<T>(indexes: RequestIndex<T>, request: PortRequest<T>): void {
  const family = getOrCreate(indexes, request.protocol.family, () => ({ all: [], byHostname: new Map() }));
  family.all.push(request);
  append(family.byHostname, request.hostname, request);
}
