import { append, getOrCreate } from '../../internal/data/collections.js';
import type { Protocol } from '../model/protocols.js';
import type { ListenerConflict } from '../model/types.js';

/** A listener's bid for its port and hostname. */
export interface PortRequest<T> {
  readonly listener: T;
  readonly port: number;
  readonly protocol: Protocol;
  /** `""` for none. */
  readonly hostname: string;
  /** Claims of one rank have no winner among them. */
  readonly rank: number;
  readonly isGateways: boolean;
  /** False for a listener that is refused even if it wins. It then never becomes an incumbent. */
  readonly canServe: boolean;
  incumbent: boolean;
  conflict: Conflict<T> | undefined;
}

export interface Conflict<T> {
  readonly reason: ListenerConflict['reason'];
  readonly rivals: readonly T[];
}

/** As many as one object can have. To name all would take every pair, where a thousand Gateways tie. */
const NAMED_RIVALS = 64;

/** Sets `conflict` on each claim of one data plane that loses. The claims come in the order of their rank. */
export function settleClaims<T>(
  claims: readonly PortRequest<T>[],
  options: { readonly keepServing: boolean },
): void {
  const bySocket = new Map<number, PortRequest<T>[]>();
  for (const claim of claims)
    append(bySocket, claim.protocol.family === 'UDP' ? -claim.port : claim.port, claim);
  for (const contest of bySocket.values()) {
    if (contest.length === 1) continue;
    // A winner can end a tie among others, by beating one side of it. Going on until the winners are the
    // incumbents makes the result the one that it gives when it is fed back.
    do playRound(contest);
    while (options.keepServing && promoteWinners(contest));
  }
}

function playRound<T>(contest: readonly PortRequest<T>[]): void {
  const winners: Holders<T> = new Map();
  // An admin's slip must not hand the port to a tenant, so these still block ListenerSets.
  const tiedInGateways: Holders<T> = new Map();
  for (const group of groupsInTurn(contest)) {
    // Those that are beaten go first, so that they take no sibling with them.
    const unbeaten = group.filter((claim) => {
      claim.conflict = findConflict(claim, claim.isGateways ? [winners] : [winners, tiedInGateways]);
      return claim.conflict === undefined;
    });
    if (unbeaten.length > 1) {
      const peers: Holders<T> = new Map();
      for (const claim of unbeaten) hold(peers, claim);
      for (const claim of unbeaten) claim.conflict = findConflict(claim, [peers]);
    }
    for (const claim of unbeaten) {
      if (claim.conflict === undefined) hold(winners, claim);
      else if (claim.isGateways) hold(tiedInGateways, claim);
    }
  }
}

/** The incumbents of each rank, then the others of each rank. */
function groupsInTurn<T>(contest: readonly PortRequest<T>[]): PortRequest<T>[][] {
  const incumbents = new Map<number, PortRequest<T>[]>();
  const others = new Map<number, PortRequest<T>[]>();
  for (const claim of contest) append(claim.incumbent ? incumbents : others, claim.rank, claim);
  return [...incumbents.values(), ...others.values()];
}

/** Makes the winners the incumbents, and says whether another round could end otherwise. */
function promoteWinners<T>(contest: readonly PortRequest<T>[]): boolean {
  let changed = false;
  for (const claim of contest) {
    const serves = claim.canServe && claim.conflict === undefined;
    changed ||= serves !== claim.incumbent;
    claim.incumbent = serves;
  }
  return changed && contest.some((claim) => claim.conflict !== undefined);
}

/** Two claims on a port clash unless they are of one family and have different hostnames. */
function findConflict<T>(claim: PortRequest<T>, holders: readonly Holders<T>[]): Conflict<T> | undefined {
  const rivals: T[] = [];
  for (const byFamily of holders) {
    for (const [family, { all }] of byFamily)
      if (family !== claim.protocol.family) addRivals(claim, all, rivals);
  }
  const reason = rivals.length === 0 && claim.protocol.hasHostnames ? 'HostnameConflict' : 'ProtocolConflict';
  for (const byFamily of holders) {
    addRivals(claim, byFamily.get(claim.protocol.family)?.byHostname.get(claim.hostname) ?? [], rivals);
  }
  return rivals.length === 0 ? undefined : { reason, rivals };
}

function addRivals<T>(claim: PortRequest<T>, others: readonly PortRequest<T>[], rivals: T[]): void {
  for (const other of others) {
    if (rivals.length === NAMED_RIVALS) return;
    if (other !== claim) rivals.push(other.listener);
  }
}

/** Some claims on one port, filed so that a claim's rivals are found without a look at the rest. */
type Holders<T> = Map<
  Protocol['family'],
  { all: PortRequest<T>[]; byHostname: Map<string, PortRequest<T>[]> }
>;

function hold<T>(holders: Holders<T>, claim: PortRequest<T>): void {
  const family = getOrCreate(holders, claim.protocol.family, () => ({ all: [], byHostname: new Map() }));
  family.all.push(claim);
  append(family.byHostname, claim.hostname, claim);
}
