/**
 * Adds an item to a list that began as `NO_ITEMS`; store the result. Most of a route's lists have one item,
 * and `push` on an empty array makes room for 17: with many routes, that was most of our garbage.
 */
export function withItem<T>(list: readonly T[], item: T): readonly T[] {
  if (list.length === 0) return [item];
  (list as T[]).push(item);
  return list;
}
