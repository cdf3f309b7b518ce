import { shorten } from '../../internal/data/describe.js';
import { type AddressSet, coveringBlock, FAMILIES, onlyFamily } from '../../ip/internal.js';
import type { Selector } from '../../labels/internal.js';
import type { Peer } from '../model/peers.js';
import type { PodSelection } from '../model/pod-selection.js';
import { soleNamespaceOf } from '../model/pod-selection.js';

const MOST_ITEMS = 3;
const MOST_CIDRS = 6;
const LONGEST_SELECTOR = 240;

/** A peer in words, such as "pods with app=web in namespace shop". */
export function printPeer(peer: Peer): string {
  switch (peer.type) {
    case 'any':
      return 'anyone';
    case 'pods':
      return printSelection(peer);
    case 'nodes':
      return printSelected('nodes', peer.selector);
    case 'domainNames':
      return printSome(peer.names);
    case 'ipBlock':
    case 'networks':
      return printAddresses(peer.addresses);
    case 'entity':
      return `the entity ${peer.entity}`;
    case 'sameLabels':
      return `pods whose namespace has the same ${printSome(peer.keys)}`;
    case 'allOf':
      return peer.peers.map(printPeer).join(' that are also ');
    case 'anyOf':
      return `(${printSome(peer.peers.map(printPeer))})`;
    case 'not':
      return `not ${printPeer(peer.peer)}`;
    case 'ownPod':
      return `peers of ${printPeer(peer.peer)}`;
  }
}

export function printSelection(selection: PodSelection): string {
  const { namespaces, pods } = selection;
  const name = soleNamespaceOf(selection);
  const isByName =
    typeof namespaces === 'string' || (name !== undefined && namespaces.requirements.length === 1);
  return `${printSelected('pods', pods)} in ${isByName ? `namespace ${name}` : printSelected('namespaces', namespaces)}`;
}

function printSelected(things: string, { text }: Selector): string {
  return text === '' ? `all ${things}` : `${things} with ${shorten(text, LONGEST_SELECTOR)}`;
}

/** Addresses in words. Each family is a list of CIDRs, or one CIDR with exceptions if that is shorter. */
export function printAddresses(addresses: AddressSet, most: number = MOST_CIDRS): string {
  const parts = FAMILIES.flatMap((family) => {
    const cidrs = onlyFamily(addresses, family).toCidrs();
    if (cidrs.length === 0) return [];
    const { cidr, except } = coveringBlock(addresses, family);
    const isShorter = except.length > 0 && except.length + 1 < cidrs.length;
    return [isShorter ? `${cidr} except ${printSome(except, most)}` : printSome(cidrs, most)];
  });
  return parts.join(' and ');
}

/** The first few of a list, and how many more it has. */
export function printSome(items: readonly string[], most: number = MOST_ITEMS): string {
  const shown = items.slice(0, items.length > most + 1 ? most : items.length).join(', ');
  return items.length > most + 1 ? `${shown} and ${items.length - most} more` : shown;
}
