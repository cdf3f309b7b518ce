// The Gateway API's rules, written to be obviously right: every pair is compared, and nothing is indexed.

/** A listener with its owner. `rank` orders the groups, and is equal where the rules allow no winner. */
export interface Bid {
  id: string;
  rank: number;
  inGateway: boolean;
  port: number;
  protocol: string;
  hostname?: string;
}

export function clash(a: Omit<Bid, 'id' | 'rank' | 'inGateway'>, b: typeof a): string | undefined {
  const pair = [a.protocol, b.protocol].sort().join('+');
  if (a.port !== b.port || (pair.includes('UDP') && pair !== 'UDP+UDP')) return undefined;
  if (!['HTTP+HTTP', 'HTTPS+HTTPS', 'HTTPS+TLS', 'TLS+TLS'].includes(pair)) return 'ProtocolConflict';
  return a.hostname === b.hostname ? 'HostnameConflict' : undefined;
}

/** The rivals of each loser of one data plane. `incumbents` is absent under `reject-all`. */
export function naiveLosers(bids: Bid[], incumbents?: string[]): Map<Bid, Bid[]> {
  const losers = new Map<Bid, Bid[]>();
  const accepted: Bid[] = [];
  const tiedInGateways: Bid[] = [];
  const ranks = [...new Set(bids.map(({ rank }) => rank))].sort((a, b) => a - b);
  for (const isIncumbent of [true, false]) {
    for (const rank of ranks) {
      const group = bids.filter(
        (bid) => bid.rank === rank && (incumbents ?? []).includes(bid.id) === isIncumbent,
      );
      const dropAgainst = (bid: Bid, others: Bid[]) => {
        const rivals = others.filter((other) => other !== bid && clash(bid, other));
        if (rivals.length > 0) losers.set(bid, rivals);
        return rivals.length > 0;
      };
      const left = group.filter(
        (bid) => !dropAgainst(bid, bid.inGateway ? accepted : [...accepted, ...tiedInGateways]),
      );
      const tied = left.filter((bid) => dropAgainst(bid, left));
      accepted.push(...left.filter((bid) => !tied.includes(bid)));
      tiedInGateways.push(...tied.filter((bid) => bid.inGateway));
    }
  }
  const winners = accepted.map(({ id }) => id).sort();
  const before = bids
    .map(({ id }) => id)
    .filter((id) => incumbents?.includes(id))
    .sort();
  return incumbents === undefined || winners.join() === before.join() ? losers : naiveLosers(bids, winners);
}

/** Whether a request for `host` matches a hostname, which may be absent or a wildcard. */
export function takesHost(hostname: string | undefined, host: string): boolean {
  if (hostname === undefined) return true;
  return new RegExp(`^${hostname.replaceAll('.', '\\.').replace('*', '.+')}$`).test(host);
}
