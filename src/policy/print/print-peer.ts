import { shorten } from '../../internal/data/describe.js';
import {
  AddressSet,
  addressBefore,
  clearHostBits,
  type Edges,
  edgesOf,
  FAMILIES,
  printPrefix,
  sharedBits,
  widthOf,
  ZERO,
} from '../../ip/internal.js';
import type { Selector } from '../../labels/internal.js';
import type { Peer, PodSelection } from '../model/policy.js';
import { soleNamespaceOf } from '../model/selection-index.js';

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
    default:
      return printAddresses(peer.addresses);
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
    const own = addresses.intersect(AddressSet.from(family === 'ipv4' ? '0.0.0.0/0' : '::/0'));
    const cidrs = own.toCidrs();
    if (cidrs.length === 0) return [];
    const cover = coverOf(edgesOf(own)[family], widthOf(family));
    const holes = AddressSet.from(cover).subtract(own).toCidrs();
    const hasFewerHoles = holes.length > 0 && holes.length + 1 < cidrs.length;
    return [hasFewerHoles ? `${cover} except ${printSome(holes, most)}` : printSome(cidrs, most)];
  });
  return parts.join(' and ');
}

/** The narrowest CIDR that holds the edges of a set that is not empty. */
function coverOf(edges: Edges, width: number): string {
  const isOpen = edges.length % (2 * width) !== 0;
  const last = addressBefore(isOpen ? ZERO : edges, isOpen ? 0 : edges.length - width, width);
  const length = sharedBits(edges, 0, last, 0, width);
  clearHostBits(last, length);
  return printPrefix(last, length);
}

/** The first few of a list, and how many more it has. */
export function printSome(items: readonly string[], most: number = MOST_ITEMS): string {
  const shown = items.slice(0, items.length > most + 1 ? most : items.length).join(', ');
  return items.length > most + 1 ? `${shown} and ${items.length - most} more` : shown;
}
