import { compare, setAddress, type Words, wordAt } from './words.js';

/** Up to this many ranges, an insertion sort is faster than a radix sort. */
const FEW = 24;
/** More buckets than 2^11 would not stay in the processor's cache. */
const MAX_BUCKET_BITS = 11;

interface Sorting {
  readonly list: Words;
  readonly width: number;
  /** The offset in `list` of each range. These are sorted, and the ranges are moved once at the end. */
  readonly order: Uint32Array;
  /** Scratch space, as long as `order`. */
  readonly keys: Uint32Array;
  readonly offsets: Uint32Array;
}

/** Sorts a list of ranges, each two addresses, by the first. */
export function sortRanges(ranges: number[], width: number): void {
  if (ranges.length <= FEW * 2 * width) sortInPlace(ranges, width);
  else sortByRadix(ranges, width);
}

/** Makes a large merge 2.2 times as fast as `Array.prototype.sort` does. */
function sortByRadix(ranges: number[], width: number): void {
  const stride = 2 * width;
  const count = ranges.length / stride;
  const list = ranges.slice();
  const order = new Uint32Array(count);
  for (let index = 0; index < count; index++) order[index] = index * stride;
  const sorting = { list, width, order, keys: new Uint32Array(count), offsets: new Uint32Array(count) };
  sortPart(sorting, 0, count, 0);
  for (let index = 0; index < count; index++) {
    setAddress(ranges, index * stride, list, order[index] as number, stride);
  }
}

/** An insertion sort that allocates nothing. It makes an ipBlock with a few excepts 1.2 times as fast. */
function sortInPlace(ranges: number[], width: number): void {
  const stride = 2 * width;
  for (let next = stride; next < ranges.length; next += stride) {
    for (let at = next; at > 0 && compare(ranges, at - stride, ranges, at, width) > 0; at -= stride) {
      for (let word = at; word < at + stride; word++) {
        const held = ranges[word] as number;
        ranges[word] = ranges[word - stride] as number;
        ranges[word - stride] = held;
      }
    }
  }
}

function sortByInsertion({ list, width, order }: Sorting, from: number, to: number): void {
  for (let next = from + 1; next < to; next++) {
    const at = order[next] as number;
    let slot = next;
    for (; slot > from && compare(list, order[slot - 1] as number, list, at, width) > 0; slot--) {
      order[slot] = order[slot - 1] as number;
    }
    order[slot] = at;
  }
}

/** Sorts a part of `order` whose addresses agree in the words before `word`. */
function sortPart(sorting: Sorting, from: number, to: number, word: number): void {
  if (to - from <= FEW) sortByInsertion(sorting, from, to);
  else if (word < sorting.width) {
    const ends = distribute(sorting, from, to, word);
    if (ends === undefined) sortPart(sorting, from, to, word + 1);
    else {
      let start = from;
      for (const end of ends) {
        if (end - start > 1) sortPart(sorting, start, end, word);
        start = end;
      }
    }
  }
}

/**
 * Distributes a part of `order` into buckets by one word of its addresses. Returns where each bucket ends, or
 * `undefined` if that word is the same in all. The buckets span only the values from the least to the greatest,
 * so leading bits that all share cost no pass.
 */
function distribute(
  { list, order, keys, offsets }: Sorting,
  from: number,
  to: number,
  word: number,
): number[] | undefined {
  let least = 0xffffffff;
  let most = 0;
  for (let index = from; index < to; index++) {
    const at = order[index] as number;
    const key = wordAt(list, at + word);
    offsets[index] = at;
    keys[index] = key;
    if (key < least) least = key;
    if (key > most) most = key;
  }
  if (least === most) return undefined;

  const bucketBits = Math.min(32 - Math.clz32(to - from), MAX_BUCKET_BITS);
  const shift = Math.max(32 - Math.clz32(most - least) - bucketBits, 0);
  const slots = new Array<number>(((most - least) >>> shift) + 1).fill(0);
  for (let index = from; index < to; index++) {
    const bucket = ((keys[index] as number) - least) >>> shift;
    keys[index] = bucket;
    (slots[bucket] as number)++;
  }
  for (let bucket = 0, start = from; bucket < slots.length; bucket++) {
    const count = slots[bucket] as number;
    slots[bucket] = start;
    start += count;
  }
  for (let index = from; index < to; index++) {
    order[(slots[keys[index] as number] as number)++] = offsets[index] as number;
  }
  return slots;
}
