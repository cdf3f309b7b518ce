// Canonical text: dotted decimal, and RFC 5952 in hex alone. Printing is most of the cost of a translation,
// so text is put together from tables, and the start that neighbouring prefixes share is made once.

import type { Words } from '../ranges/words.js';
import { printIpv4Prefix } from './print-ipv4.js';
import { newIpv6Head, printIpv6Prefix } from './print-ipv6.js';

export function printAddress(address: Words): string {
  const prefix = printPrefix(address, address.length * 32);
  return prefix.slice(0, address.length === 1 ? -'/32'.length : -'/128'.length);
}

export function printPrefix(first: Words, length: number): string {
  if (first.length === 1) return printIpv4Prefix(first[0] as number, length);
  return printIpv6Prefix(first, length, newIpv6Head());
}
