// All arithmetic on addresses. An address is `width` 32-bit words, the most significant first, and a list
// of addresses is one flat array of them: no BigInt, and no object for each address. So an address is
// passed as an array and the offset of its first word.
//
// Words are stored signed, as the bitwise operators give them, because JavaScript engines store signed
// 32-bit integers without allocating.

/** One address, or many end to end. */
export type Words = readonly number[];

/** The lowest address, at any width. */
export const ZERO: Words = [0, 0, 0, 0];

/** One word, unsigned. */
export function wordAt(words: Words, at: number): number {
  return (words[at] as number) >>> 0;
}

/** One of the eight 16-bit groups of an IPv6 address. */
export function groupAt(address: Words, index: number): number {
  return ((address[index >> 1] as number) >> (index & 1 ? 0 : 16)) & 0xffff;
}

/** Negative, zero or positive, as the first address is below, at or above the second. */
export function compare(a: Words, aAt: number, b: Words, bAt: number, width: number): number {
  for (let word = 0; word < width; word++) {
    const x = a[aAt + word] as number;
    const y = b[bAt + word] as number;
    if (x !== y) return x >>> 0 < y >>> 0 ? -1 : 1;
  }
  return 0;
}

export function isZero(words: Words, at: number, width: number): boolean {
  for (let word = 0; word < width; word++) if (words[at + word] !== 0) return false;
  return true;
}

export function pushAddress(list: number[], words: Words, at: number, width: number): void {
  if (width === 1) list.push(words[at] as number);
  else
    list.push(words[at] as number, words[at + 1] as number, words[at + 2] as number, words[at + 3] as number);
}

export function setAddress(list: number[], to: number, words: Words, at: number, width: number): void {
  for (let word = 0; word < width; word++) list[to + word] = words[at + word] as number;
}

/**
 * How many addresses of an ascending list are at or below this one. The count must be known to lie between
 * `from` and `to`. The binary search steps by arithmetic, since a branch would be mispredicted half the time.
 */
export function countUpTo(list: Words, address: Words, from: number, to: number): number {
  if (address.length === 1) return countWordsUpTo(list, wordAt(address, 0), from, to);
  let low = from;
  for (let count = to - from; count > 0; count >>= 1) {
    const middle = (low + (count >> 1)) * 4;
    let word = 0;
    while (word < 3 && list[middle + word] === address[word]) word++;
    low += ((count + 1) >> 1) & -+(wordAt(list, middle + word) <= wordAt(address, word));
  }
  return low;
}

/** `countUpTo` for IPv4. */
function countWordsUpTo(list: Words, word: number, from: number, to: number): number {
  let low = from;
  for (let count = to - from; count > 0; count >>= 1) {
    low += ((count + 1) >> 1) & -+(wordAt(list, low + (count >> 1)) <= word);
  }
  return low;
}

/** How many bits of a word are set, summed in pairs, then in fours, then in bytes. */
export function countBits(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** How many leading bits two addresses share. */
export function sharedBits(a: Words, aAt: number, b: Words, bAt: number, width: number): number {
  for (let word = 0; word < width; word++) {
    const difference = (a[aAt + word] as number) ^ (b[bAt + word] as number);
    if (difference !== 0) return word * 32 + Math.clz32(difference);
  }
  return width * 32;
}

/** The length of the widest prefix that starts at this address: its bits, less its trailing zeros. */
export function alignedLength(words: Words, at: number, width: number): number {
  for (let word = width - 1; word >= 0; word--) {
    const value = words[at + word] as number;
    if (value !== 0) return word * 32 + Math.clz32(value & -value) + 1;
  }
  return 0;
}

/** The length of the prefix that a range is, if it is one. */
export function prefixLengthOf(first: Words, last: Words): number | undefined {
  const width = first.length;
  const length = sharedBits(first, 0, last, 0, width);
  const endsInOnes =
    alignedLength(
      last.map((word) => ~word),
      0,
      width,
    ) <= length;
  return endsInOnes && alignedLength(first, 0, width) <= length ? length : undefined;
}

/** Turns an address into the first of its prefix of this length. */
export function clearHostBits(address: number[], length: number): void {
  for (let word = length >> 5; word < address.length; word++) {
    address[word] = leadingBits(address[word] as number, length - word * 32);
  }
}

/** A word with all but its first `count` bits, at most 32, cleared. */
export function leadingBits(word: number, count: number): number {
  return count > 0 ? word & (-1 << (32 - count)) : 0;
}

/** Replaces the first address of a prefix by the address after its last. After the family's last comes zero. */
export function stepOver(words: number[], at: number, length: number): void {
  let step = 1 << (-length & 31);
  for (let word = (length - 1) >> 5; word >= 0; word--) {
    const sum = ((words[at + word] as number) + step) | 0;
    words[at + word] = sum;
    if (sum !== 0) return;
    step = 1;
  }
}

/** The address before this one. Before zero comes the family's last. */
export function addressBefore(words: Words, at: number, width: number): number[] {
  const address = words.slice(at, at + width);
  for (let word = width - 1; word >= 0; word--) {
    address[word] = ((address[word] as number) - 1) | 0;
    if (address[word] !== -1) break;
  }
  return address;
}

/** Whether an IPv6 address is in `::ffff:0:0/96`, where Kubernetes reads it as an IPv4 one. */
export function isMapped(address: Words): boolean {
  return address.length === 4 && address[2] === 0xffff && address[1] === 0 && address[0] === 0;
}

export function toBigInt(address: Words): bigint {
  return address.reduce((value, word) => (value << 32n) | BigInt(word >>> 0), 0n);
}

export function fromBigInt(value: bigint, width: number): number[] {
  const address: number[] = [];
  for (let word = width - 1; word >= 0; word--) {
    address.push(Number(BigInt.asIntN(32, value >> BigInt(word * 32))));
  }
  return address;
}
