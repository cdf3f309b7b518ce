import { append } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { type AddressSet, FAMILIES, holdsFamily } from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import { AddressIndex } from '../cluster/range-index.js';
import type { ResolvedEndpoint } from '../model/endpoints.js';
import { isAddressPeer, type Peer, upperBoundOf } from '../model/peers.js';
import { SelectionIndex } from '../model/selection-index.js';

export interface PeerEntry<T> {
  readonly peers: readonly Peer[];
  /** Set if its blocks are only for an endpoint whose address is known, or only for one whose address is not. */
  readonly address?: 'known' | 'unknown' | undefined;
  readonly value: T;
}

/** Finds the peers that could match an endpoint, by its labels, its address or its host name. */
export class PeerIndex<T> {
  private readonly always: T[] = [];
  private readonly forUnknownAddress: T[] = [];
  private readonly bySelection = new SelectionIndex<T>();
  private readonly byAddress: AddressIndex<T>;
  /** By the text after the last `*` of a name. Every host that matches ends in it. */
  private readonly byHostSuffix = new Map<string, T[]>();

  constructor(cluster: Cluster, entries: readonly PeerEntry<T>[]) {
    const blocks: [AddressSet, T][] = [];
    for (const { peers, address, value } of entries) {
      for (const peer of peers.flatMap(upperBoundOf)) {
        if (peer.type === 'pods')
          this.bySelection.add({ namespaces: peer.namespaces, pods: peer.pods }, value);
        else if (peer.type === 'domainNames') {
          for (const name of peer.names)
            append(this.byHostSuffix, name.slice(name.lastIndexOf('*') + 1), value);
        } else if (isAddressPeer(peer) && !(peer.type === 'nodes' && peer.selector.text === '')) {
          const addresses = cluster.addressesOf(peer);
          if (address !== 'unknown') blocks.push([addresses, value]);
          if (address !== 'known' && isWholeFamily(addresses)) this.forUnknownAddress.push(value);
        } else this.always.push(value);
      }
    }
    this.byAddress = new AddressIndex(blocks);
  }

  /** The value of every entry that matches, and of some that do not. A value may come more than once. */
  candidatesFor(endpoint: ResolvedEndpoint): T[] {
    const found = this.always.concat(
      endpoint.template ? this.bySelection.matching(endpoint.template) : NO_ITEMS,
      endpoint.addresses.length === 0 ? this.forUnknownAddress : NO_ITEMS,
    );
    for (const address of endpoint.addresses) this.byAddress.holding(address, found);
    if (endpoint.type === 'outside' && endpoint.host !== undefined) {
      for (let start = 0; start <= endpoint.host.length; start++) {
        for (const value of this.byHostSuffix.get(endpoint.host.slice(start)) ?? NO_ITEMS) found.push(value);
      }
    }
    return found;
  }
}

export function isWholeFamily(addresses: AddressSet): boolean {
  return FAMILIES.some((family) => holdsFamily(addresses, family));
}
