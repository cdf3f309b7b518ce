// Canonical text: dotted decimal for IPv4, and RFC 5952 with no dotted tail for IPv6. Text is joined from tables
// of ready pieces, and neighbouring prefixes reuse the start that they share. That makes a translation to CIDRs
// 1.8 to 5 times as fast.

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
