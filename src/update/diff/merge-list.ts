import { append } from '../../internal/data/collections.js';
import { lazy } from '../../internal/data/lazy.js';
import { valueAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { FieldPair } from '../fields/field-pair.js';
import { itemKey } from '../fields/item-key.js';
import type { Merge } from './merge.js';

/** For each desired item, the index of the live item that it is compared with. */
type Partners = readonly (number | undefined)[];

/** What the body has for a list: the desired items in their order, and the kept ones where they were. */
export function mergeList(position: FieldPair, merge: Merge): unknown {
  if (isSame(position.desired, position.live)) return position.desired;
  const desired: readonly unknown[] = Array.isArray(position.desired) ? position.desired : NO_ITEMS;
  const live: readonly unknown[] = Array.isArray(position.live) ? position.live : NO_ITEMS;
  const keys = position.layout?.listKeys ?? keysInManagedFields(position, desired);
  const partners = keys ? pairByKey(desired, live, keys) : pairByOrder(position, desired, live, merge);
  if (partners === undefined) return replaceWhole(position, desired, live, merge);

  // Order matters in most lists: init containers run in it, and a variable can use an earlier one.
  const isReordered = !isAscending(partners) && !position.isMetadata;
  if (isReordered && merge.replace(position) === position.live) return position.live;

  const keptAfter = keepUnpaired(position, live, partners, (item) =>
    keys ? merge.valueAt(item) : item.live,
  );
  const liveKeys = lazy(() => new Set(live.map((item) => itemKey(item, keys ?? NO_ITEMS))));
  const result = keptAfter.get(undefined) ?? [];
  for (const [index, partner] of partners.entries()) {
    const isRepeat = partner === undefined && keys && liveKeys().has(itemKey(desired[index], keys));
    const value = merge.valueAt(isRepeat ? position.repeatedItem(index) : position.item(index, partner));
    if (value !== undefined) result.push(value);
    if (partner !== undefined) for (const kept of keptAfter.get(partner) ?? NO_ITEMS) result.push(kept);
  }
  return result.length > 0 || desired.length > 0 ? result : position.desired;
}

/** Without a schema, the server's own record tells a list's keys. One that is a default is of no use. */
function keysInManagedFields(
  position: FieldPair,
  desired: readonly unknown[],
): readonly string[] | undefined {
  const keys = position.claims.find((claim) => claim.listKeys)?.listKeys;
  if (keys === undefined || keys.length === 0) return keys;
  const given = keys.filter((key) => desired.every((item) => valueAt(item, key) !== undefined));
  return given.length > 0 ? given : undefined;
}

/** Repeated keys pair off in order. */
function pairByKey(desired: readonly unknown[], live: readonly unknown[], keys: readonly string[]): Partners {
  const indexesByKey = new Map<string, number[]>();
  for (let index = live.length - 1; index >= 0; index--)
    append(indexesByKey, itemKey(live[index], keys), index);
  return desired.map((item) => indexesByKey.get(itemKey(item, keys))?.pop());
}

/** Items with no keys pair off in order, once those that others added are set aside, if the counts agree. */
function pairByOrder(
  position: FieldPair,
  desired: readonly unknown[],
  live: readonly unknown[],
  merge: Merge,
): Partners | undefined {
  const added = addedByOthers(position, desired, live, merge);
  return live.length - added.size === desired.length
    ? [...live.keys()].filter((index) => !added.has(index))
    : undefined;
}

function addedByOthers(
  position: FieldPair,
  desired: readonly unknown[],
  live: readonly unknown[],
  merge: Merge,
): Set<number> {
  const theirs = new Set(
    [...live.keys()].filter((index) => merge.judge.kept.hasItem(position.item(undefined, index))),
  );
  if (theirs.size > 0) for (const partner of pairByKey(desired, live, NO_ITEMS)) theirs.delete(partner ?? -1);
  return theirs;
}

function replaceWhole(
  position: FieldPair,
  desired: readonly unknown[],
  live: readonly unknown[],
  merge: Merge,
): unknown {
  if (merge.replace(position) === position.live) return position.live;
  const added = [...addedByOthers(position, desired, live, merge)];
  return added.length > 0 ? desired.concat(added.map((index) => live[index])) : position.desired;
}

function isAscending(partners: Partners): boolean {
  const indexes = partners.filter((index) => index !== undefined);
  return indexes.every((index, at) => index > (indexes[at - 1] ?? -1));
}

/** The live-only items that stay, by the index of the paired live item before them. */
function keepUnpaired(
  position: FieldPair,
  live: readonly unknown[],
  partners: Partners,
  settle: (item: FieldPair) => unknown,
): Map<number | undefined, unknown[]> {
  const paired = new Set(partners);
  const keptAfter = new Map<number | undefined, unknown[]>();
  let previous: number | undefined;
  for (const index of live.keys()) {
    if (paired.has(index)) previous = index;
    else {
      const value = settle(position.item(undefined, index));
      if (value !== undefined) append(keptAfter, previous, value);
    }
  }
  return keptAfter;
}
