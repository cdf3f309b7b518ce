import { append } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { matchesHost } from '../model/domain-names.js';
import type { DomainNamesPeer } from '../model/peers.js';
import { pushRange, type Ranges, uniteAllRanges } from '../model/ranges.js';
import { memoizeBy } from '../print/memoize.js';

/** Finds the host names of a list that a peer matches, as ranges of positions. */
export class HostPositions {
  /** Each host is under its whole name, under each ending that starts after a dot, and under `""`. */
  private readonly byEnding = new Map<string, number[]>();

  constructor(private readonly hosts: readonly (string | undefined)[]) {
    for (const [position, host] of hosts.entries()) {
      if (host === undefined) continue;
      const labels = host.split('.');
      for (let start = 0; start <= labels.length; start++)
        append(this.byEnding, labels.slice(start).join('.'), position);
    }
  }

  matchedBy(peer: DomainNamesPeer): Ranges {
    return uniteAllRanges(peer.names.map((name) => this.matchedByOne({ ...peer, names: [name] })));
  }

  private readonly matchedByOne = memoizeBy(
    ({ wildcard, names }: DomainNamesPeer) => `${wildcard} ${names}`,
    (peer): Ranges => {
      const labels = (peer.names[0] as string).split('.');
      const ending = labels.slice(labels.map((label) => label.includes('*')).lastIndexOf(true) + 1);
      const found: number[] = [];
      for (const position of this.byEnding.get(ending.join('.')) ?? NO_ITEMS) {
        if (matchesHost(peer, this.hosts[position] as string)) pushRange(found, position, position);
      }
      return found;
    },
  );
}
