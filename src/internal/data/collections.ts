/** Orders by code unit, as `Array.prototype.sort` does, and the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a === b ? 0 : 1;
}

/** Sorts in place, by the code units of each item's text. */
export function sortBy<T>(items: T[], textOf: (item: T) => string): T[] {
  return items.sort((a, b) => compareText(textOf(a), textOf(b)));
}

/** Adds an item to the list under a key. */
export function append<K, V>(lists: Map<K, V[]>, key: K, item: V): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** The value under a key, made and stored on first use. */
export function getOrCreate<K, V>(map: Map<K, V>, key: K, create: (key: K) => V): V {
  let value = map.get(key);
  if (value === undefined) {
    value = create(key);
    map.set(key, value);
  }
  return value;
}

/** By binary search, for a test that fails up to some item and passes from there on. The length if none passes. */
export function firstIndexWhere<T>(items: readonly T[], test: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The items that have equal keys, each group in their order. No group is empty. */
export function groupsOf<T>(items: readonly T[], keyOf: (item: T) => unknown): T[][] {
  const groups = new Map<unknown, T[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return [...groups.values()];
}

/**
 * Combines the values of some items, in order, or gives `undefined` if there is none. It combines each half
 * first. Where `combine` copies its arguments, that takes O(n log n), and one by one takes O(n²).
 */
export function combineByHalves<T, V>(
  items: readonly T[],
  valueFor: (item: T) => V,
  combine: (earlier: V, later: V) => V,
): V | undefined {
  const ofSlice = (start: number, end: number): V => {
    if (end - start === 1) return valueFor(items[start] as T);
    const middle = (start + end) >>> 1;
    return combine(ofSlice(start, middle), ofSlice(middle, end));
  };
  return items.length === 0 ? undefined : ofSlice(0, items.length);
}
