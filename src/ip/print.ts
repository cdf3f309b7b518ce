import { type Words, wordAt } from './words.js';

/** Dotted decimal, or RFC 5952 in hex alone. */
export function printAddress(address: Words): string {
  if (address.length === 1) {
    const word = wordAt(address, 0);
    return `${word >>> 24}.${(word >>> 16) & 255}.${(word >>> 8) & 255}.${word & 255}`;
  }
  const groups = address.flatMap((word) => [word >>> 16, word & 0xffff]);
  let best = 0;
  let bestEnd = 0;
  for (let index = 0, run = 0; index < 8; index++) {
    run = groups[index] === 0 ? run + 1 : 0;
    if (run > best) [best, bestEnd] = [run, index + 1];
  }
  const hex = groups.map((group) => group.toString(16));
  return best < 2
    ? hex.join(':')
    : `${hex.slice(0, bestEnd - best).join(':')}::${hex.slice(bestEnd).join(':')}`;
}

export function printPrefix(first: Words, length: number): string {
  return `${printAddress(first)}/${length}`;
}
