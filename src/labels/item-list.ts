import type { Labels } from '../internal/read/label-list.js';

/** What an ItemIndex holds. Its labels never change, and once deleted it is never added again. */
export interface Item {
  readonly labels: Labels;
  /** Set by the index. Initialise it to `false` if items get deleted, so that V8 gives them all one layout. */
  deleted?: boolean;
}

/**
 * Items in no promised order, stored by their number: one as itself, since many labels are unique; a few in
 * an array; many in a LongList. With a Set instead, loading a cluster takes 1.4 times as long.
 */
export type ItemList<T extends Item> = T | T[] | LongList<T>;

const LONGEST_ARRAY = 32;

/** A list too long to search on each delete. Deleted items are removed together once they are a third of it. */
class LongList<T extends Item> {
  stale = 0;

  constructor(public items: T[]) {}

  sweep(): T[] {
    if (this.stale > 0) this.items = this.items.filter((item) => !item.deleted);
    this.stale = 0;
    return this.items;
  }
}

/** Adds an item. Store the result, which may be a new list. */
export function withItem<T extends Item>(list: ItemList<T> | undefined, item: T): ItemList<T> {
  if (list === undefined) return item;
  if (Array.isArray(list)) return list.push(item) > LONGEST_ARRAY ? new LongList(list) : list;
  if (!(list instanceof LongList)) return [list, item];
  list.items.push(item);
  return list;
}

/** Removes an item that is already marked as deleted. Gives `undefined` if it was the last. */
export function withoutItem<T extends Item>(list: ItemList<T> | undefined, item: T): ItemList<T> | undefined {
  if (lengthOf(list) <= 1) return undefined;
  if (Array.isArray(list)) {
    list[list.lastIndexOf(item)] = list[list.length - 1] as T;
    list.pop();
  } else if (list instanceof LongList && ++list.stale * 3 > list.items.length) list.sweep();
  return list;
}

export function lengthOf<T extends Item>(list: ItemList<T> | undefined): number {
  if (list === undefined) return 0;
  if (Array.isArray(list)) return list.length;
  return list instanceof LongList ? list.items.length - list.stale : 1;
}

/** The items. The array is valid only until the next change. */
export function itemsOf<T extends Item>(list: ItemList<T> | undefined): readonly T[] {
  if (list === undefined) return [];
  if (Array.isArray(list)) return list;
  return list instanceof LongList ? list.sweep() : [list];
}
