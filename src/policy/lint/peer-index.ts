import { append } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { AddressSet } from '../../ip/internal.js';
import type { Peer } from '../model/peers.js';
import { BlockCovers } from './block-covers.js';
import { SelectionCovers } from './selection-covers.js';

/** Finds the peers that could cover a given one, by their selectors, addresses or domain names. */
export class PeerIndex<T> {
  private readonly always: T[] = [];
  private readonly bySelection = new SelectionCovers<T>();
  private readonly byAddress: BlockCovers<readonly T[]>;
  /** By the text after the last `*` of a name. Every name that it covers ends in that. */
  private readonly byHostSuffix = new Map<string, T[]>();

  constructor(entries: readonly (readonly [Peer, T])[]) {
    const blocks: [AddressSet, T[]][] = [];
    for (const [peer, value] of entries) {
      if (peer.type === 'pods') this.bySelection.add(peer, value);
      else if (peer.type === 'domainNames') {
        for (const name of peer.names)
          append(this.byHostSuffix, name.slice(name.lastIndexOf('*') + 1), value);
      } else if (
        peer.type === 'ipBlock' ||
        (peer.type === 'networks' && !peer.addresses.complement().isEmpty())
      )
        blocks.push([peer.addresses, [value]]);
      else this.always.push(value);
    }
    this.byAddress = new BlockCovers(blocks);
  }

  /** The value of every peer that covers this one, and of some that do not. A value may come more than once. */
  candidatesFor(peer: Peer): T[] {
    return this.listsFor(peer).flat();
  }

  /** The same candidates, in lists that other look-ups share. */
  listsFor(peer: Peer): (readonly T[])[] {
    if (peer.type === 'pods') return [this.always, ...this.bySelection.listsFor(peer)];
    if (peer.type === 'ipBlock' || peer.type === 'networks')
      return [this.always, ...this.byAddress.candidatesFor(peer.addresses)];
    const [host] = peer.type === 'domainNames' ? peer.names : NO_ITEMS;
    const lists: (readonly T[])[] = [this.always];
    for (let start = 0; host !== undefined && start <= host.length; start++) {
      lists.push(this.byHostSuffix.get(host.slice(start)) ?? NO_ITEMS);
    }
    return lists;
  }
}
