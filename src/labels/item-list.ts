import type { Labels } from '../internal/read/label-list.js';

/** What an ItemIndex holds. Its labels never change, and once deleted it is never added again. */
export interface Item {
  readonly labels: Labels;
  /** Set by the index. Give it as `false` in items that will be deleted, so that all have one shape. */
  deleted?: boolean;
}

/**
 * Items in no promised order, in the lightest form for their number: one item as itself, since many labels
 * are unique; a few in an array; many in a LongList. A Set would cost a hash and a cache miss for each label.
 */
export type ItemList<T extends Item> = T | T[] | LongList<T>;

const LONGEST_ARRAY = 32;

/** Too long to search, so deleted items stay until they make up a third, and are then swept out together. */
class LongList<T extends Item> {
  stale = 0;

  constructor(public items: T[]) {}

  sweep(): T[] {
    if (this.stale > 0) this.items = this.items.filter((item) => !item.deleted);
    this.stale = 0;
    return this.items;
  }
}

/** The list with one more item. It may be another list. */
export function withItem<T extends Item>(list: ItemList<T> | undefined, item: T): ItemList<T> {
  if (list === undefined) return item;
  if (Array.isArray(list)) return list.push(item) > LONGEST_ARRAY ? new LongList(list) : list;
  if (!(list instanceof LongList)) return [list, item];
  list.items.push(item);
  return list;
}

/** The list without one of its items, which is marked as deleted; `undefined` if that was the last. */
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

/** The items, to be read before the next change. */
export function itemsOf<T extends Item>(list: ItemList<T> | undefined): readonly T[] {
  if (list === undefined) return [];
  if (Array.isArray(list)) return list;
  return list instanceof LongList ? list.sweep() : [list];
}
