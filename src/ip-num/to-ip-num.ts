// An IPv6 address, prefix or range within `::ffff:0:0/96` is left out: `fromIpNum` would read it back as IPv4.

import { IPv4, IPv4CidrRange, IPv4Prefix, IPv6, IPv6CidrRange, IPv6Prefix, RangedSet } from 'ip-num';
import {
  type AddressSet,
  combine,
  DIFFERENCE,
  type Edges,
  forEachPrefix,
  forEachRange,
  isMapped,
  MAPPED,
  requireSet,
  toBigInt,
} from '../ip/internal.js';

/**
 * The fewest CIDRs of a set as ip-num's objects, ascending: the same as `toCidrs` prints.
 *
 * @example toIpNumCidrs(AddressSet.from('10.0.0.0/24')).ipv4[0]?.nextRange()?.toCidrString() // '10.0.1.0/24'
 */
export function toIpNumCidrs(set: AddressSet): {
  readonly ipv4: IPv4CidrRange[];
  readonly ipv6: IPv6CidrRange[];
} {
  const edges = requireSet(set, 'set');
  const ipv4: IPv4CidrRange[] = [];
  const ipv6: IPv6CidrRange[] = [];
  forEachPrefix(edges.ipv4, 1, 0, (first, length) => {
    ipv4.push(new IPv4CidrRange(IPv4.fromNumber(toBigInt(first)), IPv4Prefix.fromNumber(BigInt(length))));
  });
  forEachPrefix(edges.ipv6, 4, 0, (first, length) => {
    ipv6.push(new IPv6CidrRange(IPv6.fromBigInt(toBigInt(first)), IPv6Prefix.fromNumber(BigInt(length))));
  });
  return { ipv4, ipv6 };
}

/**
 * The fewest ranges of a set as ip-num's objects, ascending.
 *
 * @example toIpNumRanges(AddressSet.from(['10.0.0.1', '10.0.0.2'])).ipv4[0]?.toRangeString() // '10.0.0.1-10.0.0.2'
 */
export function toIpNumRanges(set: AddressSet): {
  readonly ipv4: RangedSet<IPv4>[];
  readonly ipv6: RangedSet<IPv6>[];
} {
  const edges = requireSet(set, 'set');
  const ipv4: RangedSet<IPv4>[] = [];
  const ipv6: RangedSet<IPv6>[] = [];
  forEachRange(edges.ipv4, 1, (first, last) => {
    ipv4.push(new RangedSet(IPv4.fromNumber(toBigInt(first)), IPv4.fromNumber(toBigInt(last))));
  });
  forEachRange(edges.ipv6, 4, (first, last) => {
    if (isMapped(first) && isMapped(last)) return;
    ipv6.push(new RangedSet(IPv6.fromBigInt(toBigInt(first)), IPv6.fromBigInt(toBigInt(last))));
  });
  return { ipv4, ipv6 };
}

/**
 * Each address of a set as ip-num's object: IPv4 first, ascending. They are made one at a time, so stop when
 * you have enough: a `/64` has too many to finish.
 *
 * @example [...toIpNumAddresses(AddressSet.from('10.0.0.0/31'))].map(String) // ['10.0.0.0', '10.0.0.1']
 */
export function toIpNumAddresses(set: AddressSet): IterableIterator<IPv4 | IPv6> {
  // Not a generator itself, so that a bad argument throws here and not at the first step.
  const { ipv4, ipv6 } = requireSet(set, 'set');
  return addressesIn(ipv4, combine(ipv6, MAPPED, 4, DIFFERENCE));
}

function* addressesIn(ipv4: Edges, ipv6: Edges): IterableIterator<IPv4 | IPv6> {
  for (const value of numbersIn(ipv4, 1)) yield IPv4.fromNumber(value);
  for (const value of numbersIn(ipv6, 4)) yield IPv6.fromBigInt(value);
}

/** Not by ip-num's own iterator, which steps past a range's end, and so throws at a family's last address. */
function* numbersIn(edges: Edges, width: number): IterableIterator<bigint> {
  const ranges: [first: bigint, last: bigint][] = [];
  forEachRange(edges, width, (first, last) => ranges.push([toBigInt(first), toBigInt(last)]));
  for (const [first, last] of ranges) for (let value = first; value <= last; value++) yield value;
}
