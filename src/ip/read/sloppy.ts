import { quote } from '../../internal/data/describe.js';
import { printPrefix } from '../print/print.js';
import { type Prefix, scanAddress } from '../ranges/parse.js';
import { alignedLength, isMapped, type Words } from '../ranges/words.js';

/** A way to write a CIDR that programs read differently from one another. */
export interface Sloppiness {
  readonly cause: string;
  readonly applies: (text: string, address: Words, prefix: Prefix) => boolean;
}

/** A zero before a decimal number's first digit, or a hex group of over four digits. */
const PADDING = /(?:^|:)0\d+\.|[./]0\d|[\da-f]{5}/i;

const LEADING_ZEROS: Sloppiness = {
  cause: 'has leading zeros, which some programs read as octal',
  applies: (text) => PADDING.test(text),
};

const MAPPED: Sloppiness = {
  cause: 'is an IPv4-mapped IPv6 address',
  applies: (_, address) => isMapped(address),
};

const HOST_BITS: Sloppiness = {
  cause: 'has bits set beyond its prefix length',
  applies: (_, address, prefix) => alignedLength(address, 0, address.length) > prefix.writtenLength,
};

/** What the API server refuses under `StrictIPCIDRValidation`. */
export const REFUSED_BY_STRICT_GATE: readonly Sloppiness[] = [LEADING_ZEROS, MAPPED, HOST_BITS];

/** What CEL's `isCIDR` refuses, and so a CRD that validates with it. */
export const REFUSED_BY_CEL: readonly Sloppiness[] = [LEADING_ZEROS, MAPPED];

/** The cause and the fix, if the text of this prefix is sloppy in one of these ways. */
export function explainSloppiness(
  text: string,
  prefix: Prefix,
  refused: readonly Sloppiness[],
): string | undefined {
  const address = scanAddress(text, 0, text.indexOf('/')) ?? prefix.first;
  const causes = refused.filter(({ applies }) => applies(text, address, prefix)).map(({ cause }) => cause);
  if (causes.length === 0) return undefined;
  return `${quote(text)} ${causes.join(', and ')}; write "${printPrefix(prefix.first, prefix.length)}"`;
}
