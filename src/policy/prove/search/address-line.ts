import {
  AddressSet,
  FAMILIES,
  findAddress,
  holdsFamily,
  type IpFamily,
  isMappedRange,
  type NumericRange,
  rangesOf,
  splitAddressSpace,
  withoutMapped,
} from '../../../ip/internal.js';
import { uniteValues, type Values, valuesOf } from './values.js';

export const WHOLE_FAMILY: Readonly<Record<IpFamily, string>> = { ipv4: '0.0.0.0/0', ipv6: '::/0' };

/** The numbers for an end whose address is not known, apart from its family. */
const UNKNOWN: Readonly<Record<IpFamily, number>> = { ipv4: 1, ipv6: 2 };
export const UNKNOWN_ADDRESSES: Values = [1, 2];

/** Numbers the ranges into which the mentioned sets cut the addresses. Within one, all behave alike. */
export class AddressLine {
  private readonly sets: AddressSet[] = [];
  private readonly ranges: NumericRange[] = [];
  private readonly numbersByStart = { ipv4: new Map<bigint, number>(), ipv6: new Map<bigint, number>() };
  private readonly lastNumber = { ipv4: 0, ipv6: 0 };

  mention(set: AddressSet): AddressSet {
    this.sets.push(set);
    return set;
  }

  /** Ends the mentions, and gives the numbers that an address can have. */
  close(): Values {
    // Kubernetes reads an IPv4-mapped address as an IPv4 one, so those are cut off and left out.
    const unmapped = withoutMapped(AddressSet.from(WHOLE_FAMILY.ipv6));
    const valid = Object.values(UNKNOWN);
    for (const family of FAMILIES) {
      for (const range of splitAddressSpace(family, [...this.sets, unmapped], [])) {
        const number = this.ranges.push(range) + UNKNOWN.ipv6;
        this.numbersByStart[family].set(range.first, number);
        this.lastNumber[family] = number;
        if (!isMappedRange(range)) valid.push(number);
      }
    }
    return valuesOf(valid);
  }

  /** The numbers of a mentioned set. As in `check`, it has an unknown address if it has its whole family. */
  valuesIn(set: AddressSet): Values {
    return uniteValues(
      FAMILIES.flatMap((family) => {
        const numbers = this.numbersByStart[family];
        const known = rangesOf(set, family).flatMap(({ first, last }) => [
          numbers.get(first) as number,
          (numbers.get(last + 1n) ?? this.lastNumber[family] + 1) - 1,
        ]);
        return holdsFamily(set, family) ? [known, [UNKNOWN[family], UNKNOWN[family]]] : [known];
      }),
    );
  }

  /** An address of a range: its second if it has one, since the first is often that of the network. */
  addressOf(number: number): string {
    const range = this.ranges[number - UNKNOWN.ipv6 - 1] as NumericRange;
    const first = range.first < range.last ? range.first + 1n : range.first;
    return findAddress({ ...range, first }, () => true)?.text as string;
  }
}
