import { type AddressSet, edgesOf, setOfEdges } from './address-set.js';
import { printCidrs } from './print/cidrs.js';
import { printPrefix } from './print/print.js';
import { combineSets, DIFFERENCE, MAPPED, NO_EDGES } from './ranges/edges.js';
import { type IpFamily, perFamily, widthOf } from './ranges/family.js';
import { edgesOfPrefix } from './ranges/range-list.js';
import { addressBefore, clearHostBits, sharedBits, ZERO } from './ranges/words.js';

/** The addresses of a set that are of one family. */
export function onlyFamily(set: AddressSet, family: IpFamily): AddressSet {
  return setOfEdges(perFamily((each) => (each === family ? edgesOf(set)[each] : NO_EDGES)));
}

/** A set without its IPv6 addresses in `::ffff:0:0/96`. */
export function withoutMapped(set: AddressSet): AddressSet {
  return setOfEdges(combineSets(edgesOf(set), { ipv4: NO_EDGES, ipv6: MAPPED }, DIFFERENCE));
}

/**
 * A set's addresses of one family as a single block: the narrowest CIDR that holds them all, and the CIDRs
 * within it that the set lacks. The set must have an address of that family.
 */
export function coveringBlock(set: AddressSet, family: IpFamily): { cidr: string; except: string[] } {
  const edges = edgesOf(set)[family];
  const width = widthOf(family);
  const isOpen = edges.length % (2 * width) !== 0;
  const last = addressBefore(isOpen ? ZERO : edges, isOpen ? 0 : edges.length - width, width);
  const first = edges.slice(0, width);
  const length = sharedBits(first, 0, last, 0, width);
  clearHostBits(first, length);
  const cover = perFamily((each) => (each === family ? edgesOfPrefix({ first, length }) : NO_EDGES));
  return {
    cidr: printPrefix(first, length),
    except: printCidrs(combineSets(cover, edgesOf(set), DIFFERENCE), 0),
  };
}
