import type { IpFamily, PerFamily } from '../ip/internal.js';
import type { ElementSet } from './element-set.js';
import type { NftTable } from './table.js';

/** The expressions for a packet's addresses. Each also makes a rule match only packets of its family. */
export const SOURCE: PerFamily<string> = { ipv4: 'ip saddr', ipv6: 'ip6 saddr' };
export const DESTINATION: PerFamily<string> = { ipv4: 'ip daddr', ipv6: 'ip6 daddr' };

/** The family of a member's address, which is in canonical form. */
export function familyOfAddress(address: string): IpFamily {
  return address.includes(':') ? 'ipv6' : 'ipv4';
}

/** A set holds addresses of one family, so each comes as a pair: `NAME_ipv4` and `NAME_ipv6`. */
export type SetPair = PerFamily<ElementSet>;

/** `declare` gives a set's declaration from nft's type for an address of its family. */
export function addSetPair(
  table: NftTable,
  kind: ElementSet['kind'],
  name: string,
  declare: (address: string) => string,
): SetPair {
  const add = (family: IpFamily): ElementSet =>
    table.addSet(kind, `${name}_${family}`, declare(`${family}_addr`));
  return { ipv4: add('ipv4'), ipv6: add('ipv6') };
}

export function deleteSetPair(table: NftTable, { ipv4, ipv6 }: SetPair): void {
  table.deleteSet(ipv4);
  table.deleteSet(ipv6);
}
