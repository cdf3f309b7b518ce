import { compare, type Words, wordAt } from './words.js';

/** Up to this many addresses, insertion beats dealing into buckets. */
const FEW = 24;
/** More buckets than 2^11 would not stay in the processor's cache. */
const MAX_BUCKET_BITS = 11;

interface Sorting {
  readonly list: Words;
  readonly width: number;
  readonly order: number[];
  /** Room to work in, as long as `order`. */
  readonly keys: Uint32Array;
  readonly offsets: Uint32Array;
}

/**
 * The offsets of the addresses that stand at every `stride` words of a list, in ascending order of address.
 * This is a radix sort, since `Array.prototype.sort` alone would take longer than all the rest of a merge.
 */
export function sortAddresses(list: Words, stride: number, width: number): number[] {
  const order: number[] = [];
  for (let at = 0; at < list.length; at += stride) order.push(at);
  if (order.length <= FEW) sortByInsertion(list, width, order, 0, order.length);
  else {
    const [keys, offsets] = [new Uint32Array(order.length), new Uint32Array(order.length)];
    sortPart({ list, width, order, keys, offsets }, 0, order.length, 0);
  }
  return order;
}

function sortByInsertion(list: Words, width: number, order: number[], from: number, to: number): void {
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
  if (to - from <= FEW) sortByInsertion(sorting.list, sorting.width, sorting.order, from, to);
  else if (word < sorting.width) {
    const ends = deal(sorting, from, to, word);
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
 * Deals a part into buckets by one word, and gives the end of each; nothing if that word is the same in
 * all. The buckets span only the values that occur, so a shared prefix costs no passes.
 */
function deal(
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
