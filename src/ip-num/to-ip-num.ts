// An IPv6 address, prefix or range within `::ffff:0:0/96` is left out: `fromIpNum` would read it back as IPv4.

import { IPv4, IPv4CidrRange, IPv4Prefix, IPv6, IPv6CidrRange, IPv6Prefix, RangedSet } from 'ip-num';
import {
  type AddressSet,
  isMappedRange,
  mapPrefixes,
  type NumericRange,
  rangesOf,
  requireSet,
  withoutMapped,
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
  requireSet(set, 'set');
  return {
    ipv4: mapPrefixes(
      set,
      'ipv4',
      (first, length) => new IPv4CidrRange(IPv4.fromNumber(first), IPv4Prefix.fromNumber(BigInt(length))),
    ),
    ipv6: mapPrefixes(
      set,
      'ipv6',
      (first, length) => new IPv6CidrRange(IPv6.fromBigInt(first), IPv6Prefix.fromNumber(BigInt(length))),
    ),
  };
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
  requireSet(set, 'set');
  return {
    ipv4: rangesOf(set, 'ipv4').map(
      ({ first, last }) => new RangedSet(IPv4.fromNumber(first), IPv4.fromNumber(last)),
    ),
    ipv6: rangesOf(set, 'ipv6')
      .filter((range) => !isMappedRange(range))
      .map(({ first, last }) => new RangedSet(IPv6.fromBigInt(first), IPv6.fromBigInt(last))),
  };
}

/**
 * Each address of a set as ip-num's object: IPv4 first, ascending. They are made one at a time, so stop when
 * you have enough: a `/64` has too many to finish.
 *
 * @example [...toIpNumAddresses(AddressSet.from('10.0.0.0/31'))].map(String) // ['10.0.0.0', '10.0.0.1']
 */
export function toIpNumAddresses(set: AddressSet): IterableIterator<IPv4 | IPv6> {
  // Not a generator itself, so that a bad argument throws here and not at the first step.
  return addressesIn(withoutMapped(requireSet(set, 'set')));
}

function* addressesIn(set: AddressSet): IterableIterator<IPv4 | IPv6> {
  for (const value of numbersIn(rangesOf(set, 'ipv4'))) yield IPv4.fromNumber(value);
  for (const value of numbersIn(rangesOf(set, 'ipv6'))) yield IPv6.fromBigInt(value);
}

/** Replaces ip-num's own iterator, which steps past the end of a range and so throws at a family's last address. */
function* numbersIn(ranges: readonly NumericRange[]): IterableIterator<bigint> {
  for (const { first, last } of ranges) for (let value = first; value <= last; value++) yield value;
}
