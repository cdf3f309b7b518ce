import { combineByHalves } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';

/**
 * A set of whole numbers that are not negative, such as ports or positions in a list. It is
 * `[first, last, first, last, …]`, ascending, and no two ranges overlap or touch.
 */
export type Ranges = readonly number[];

/** The numbers below `count`. */
export function rangeBelow(count: number): Ranges {
  return count > 0 ? [0, count - 1] : NO_ITEMS;
}

/** Adds a range to a set that is being built. It must not start before the last one does. */
export function pushRange(ranges: number[], first: number, last: number): void {
  const end = ranges.length > 0 ? (ranges[ranges.length - 1] as number) : -2;
  if (first > end + 1) ranges.push(first, last);
  else if (last > end) ranges[ranges.length - 1] = last;
}

export function uniteRanges(a: Ranges, b: Ranges): Ranges {
  if (a.length === 0 || a === b) return b;
  if (b.length === 0) return a;
  const united: number[] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    const takeA = j === b.length || (i < a.length && (a[i] as number) <= (b[j] as number));
    const first = (takeA ? a[i++] : b[j++]) as number;
    pushRange(united, first, (takeA ? a[i++] : b[j++]) as number);
  }
  return united;
}

export function uniteAllRanges(sets: readonly Ranges[]): Ranges {
  return combineByHalves(sets, (set) => set, uniteRanges) ?? NO_ITEMS;
}

/** It skips the ranges of a long set that a short one does not reach. */
export function intersectRanges(a: Ranges, b: Ranges): Ranges {
  if (a === b) return a;
  let common: number[] | undefined;
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const lastOfA = a[i + 1] as number;
    const lastOfB = b[j + 1] as number;
    const first = Math.max(a[i] as number, b[j] as number);
    const last = Math.min(lastOfA, lastOfB);
    if (first <= last) {
      if (common) common.push(first, last);
      else common = [first, last];
    }
    if (lastOfA < lastOfB) i = firstRangeReaching(a, b[j] as number, i + 2);
    else j = firstRangeReaching(b, a[i] as number, j + 2);
  }
  return common ?? NO_ITEMS;
}

export function overlap(a: Ranges, b: Ranges): boolean {
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if ((a[i + 1] as number) < (b[j] as number)) i = firstRangeReaching(a, b[j] as number, i);
    else if ((b[j + 1] as number) < (a[i] as number)) j = firstRangeReaching(b, a[i] as number, j);
    else return true;
  }
  return false;
}

/** The numbers of `a` that are not in `b`. */
export function subtractRanges(a: Ranges, b: Ranges): Ranges {
  if (a === b) return NO_ITEMS;
  if (b.length === 0) return a;
  const rest: number[] = [];
  let j = 0;
  for (let i = 0; i < a.length; i += 2) {
    let first = a[i] as number;
    const last = a[i + 1] as number;
    j = firstRangeReaching(b, first, j);
    for (let k = j; k < b.length && (b[k] as number) <= last; k += 2) {
      if ((b[k] as number) > first) rest.push(first, (b[k] as number) - 1);
      first = (b[k + 1] as number) + 1;
    }
    if (first <= last) rest.push(first, last);
  }
  return rest;
}

/** The index of the first range from `start` on that ends at `number` or later, by binary search. */
export function firstRangeReaching(ranges: Ranges, number: number, start: number): number {
  if (start === ranges.length || (ranges[start + 1] as number) >= number) return start;
  let low = start / 2;
  let high = ranges.length / 2;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ranges[2 * middle + 1] as number) < number) low = middle + 1;
    else high = middle;
  }
  return 2 * low;
}

export function countInRanges(ranges: Ranges): number {
  return ranges.reduce((count, bound, index) => (index % 2 === 0 ? count - bound : count + bound + 1), 0);
}

export function sameRanges(a: Ranges, b: Ranges): boolean {
  return a === b || (a.length === b.length && a.every((bound, index) => bound === b[index]));
}

/** Each number of a set, ascending. */
export function numbersIn(ranges: Ranges): number[] {
  const numbers: number[] = [];
  for (let index = 0; index < ranges.length; index += 2) {
    for (let next = ranges[index] as number; next <= (ranges[index + 1] as number); next++)
      numbers.push(next);
  }
  return numbers;
}

/** Sorts ascending numbers into one set for each key. A number whose key is `undefined` is in none. */
export function groupIntoRanges<K>(
  numbers: Iterable<number>,
  keyOf: (number: number) => K | undefined,
): Map<K, Ranges> {
  const sets = new Map<K, number[]>();
  for (const number of numbers) {
    const key = keyOf(number);
    if (key !== undefined) addToRanges(sets, key, number);
  }
  return sets;
}

/** Adds a number to the set under a key. It must not be below one that was added before. */
export function addToRanges<K>(sets: Map<K, number[]>, key: K, number: number): void {
  const ranges = sets.get(key);
  if (ranges) pushRange(ranges, number, number);
  else sets.set(key, [number, number]);
}

/** The positions of the items that pass a test. */
export function positionsWhere<T>(items: readonly T[], test: (item: T) => unknown): Ranges {
  const positions: number[] = [];
  for (const [position, item] of items.entries()) if (test(item)) pushRange(positions, position, position);
  return positions;
}
