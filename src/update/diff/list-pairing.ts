import { append } from '../../internal/data/collections.js';
import { listAt, valueAt } from '../../internal/data/reach.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { FieldPair } from '../fields/field-pair.js';
import { itemKey } from '../fields/item-key.js';
import type { Kept } from './kept.js';

/** For each desired item, the index of the live item that it is compared with. */
export type Partners = readonly (number | undefined)[];

/** The key fields of a list: from its schema, or else from managedFields. */
export function listKeysOf(list: FieldPair): readonly string[] | undefined {
  if (list.layout?.listKeys) return list.layout.listKeys;
  const keys = list.owners.find((owner) => owner.listKeys)?.listKeys;
  if (keys === undefined || keys.length === 0) return keys;
  // Without a schema we cannot fill in a key field's default, so use only those that every item sets.
  const given = keys.filter((key) => listAt(list.desired).every((item) => valueAt(item, key) !== undefined));
  return given.length > 0 ? given : undefined;
}

/** Pairs items that have the same key. Items with a repeated key are paired in order. */
export function pairByKey(
  desired: readonly unknown[],
  live: readonly unknown[],
  keys: readonly string[],
): Partners {
  const indexesByKey = new Map<string, number[]>();
  for (let index = live.length - 1; index >= 0; index--)
    append(indexesByKey, itemKey(live[index], keys), index);
  return desired.map((item) => indexesByKey.get(itemKey(item, keys))?.pop());
}

/** Pairs items by position, skipping those that others added. `undefined` if the counts differ. */
export function pairByOrder(list: FieldPair, kept: Kept): Partners | undefined {
  const added = addedByOthers(list, kept);
  const indexes = [...listAt(list.live).keys()].filter((index) => !added.has(index));
  return indexes.length === listAt(list.desired).length ? indexes : undefined;
}

/** The indexes of the live items that a keep rule names and the desired list lacks. */
export function addedByOthers(list: FieldPair, kept: Kept): Set<number> {
  const live = listAt(list.live);
  const added = new Set([...live.keys()].filter((index) => kept.hasItem(list.item(undefined, index))));
  if (added.size === 0) return added;
  for (const partner of pairByKey(listAt(list.desired), live, NO_ITEMS)) added.delete(partner ?? -1);
  return added;
}

export function isAscending(partners: Partners): boolean {
  const indexes = partners.filter((index) => index !== undefined);
  return indexes.every((index, at) => index > (indexes[at - 1] ?? -1));
}

/** The live-only items that stay, by the index of the paired live item before them. */
export function keepUnpaired(
  field: FieldPair,
  partners: Partners,
  mergeItem: (item: FieldPair) => unknown,
): Map<number | undefined, unknown[]> {
  const paired = new Set(partners);
  const keptAfter = new Map<number | undefined, unknown[]>();
  let previous: number | undefined;
  for (const index of listAt(field.live).keys()) {
    if (paired.has(index)) previous = index;
    else {
      const value = mergeItem(field.item(undefined, index));
      if (value !== undefined) append(keptAfter, previous, value);
    }
  }
  return keptAfter;
}
