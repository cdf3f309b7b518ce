import type { Layout } from '../../defaults/internal.js';
import { listAt, valueAt } from '../../internal/data/reach.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { canonicalText } from '../../internal/read/copy.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { listKeysOf, pairByKey } from '../diff/list-pairing.js';
import type { FieldPair } from '../fields/field-pair.js';

/** How the items of an applied list with keys match the live ones. */
export interface ListMatch {
  /** One for each item of the body. */
  readonly items: readonly ItemMatch[];
  /** For each live item, the index of the body's item that has its key. */
  readonly bodyIndexes: readonly (number | undefined)[];
}

interface ItemMatch {
  /** Its key in a field set, such as `k:{"name":"web"}`. */
  readonly key: string;
  liveIndex: number | undefined;
  /** The live list repeats the key. The body's item then replaces all those items, and is merged with none. */
  replacesRepeated: boolean;
}

/** Matches items by key. Reports a key that the body repeats, which the server refuses. */
export function matchItems(list: FieldPair, at: FieldPath): ListMatch {
  const [desired, live] = [listAt(list.desired), listAt(list.live)];
  const names = list.layout?.listKeys ?? list.owners.find((owner) => owner.listKeys)?.listKeys ?? NO_ITEMS;
  const layout = list.layout?.below(0);
  // Without a schema, a key field's default is known only from the live item that agrees in the other keys.
  const partners = list.layout ? NO_ITEMS : pairByKey(desired, live, listKeysOf(list) ?? names);

  const indexesByKey = new Map<string, number>();
  const items = desired.map((item, index): ItemMatch => {
    const key = keyInSet(item, names, layout, live[partners[index] ?? -1]);
    const first = indexesByKey.get(key);
    if (first === undefined) indexesByKey.set(key, index);
    else reportDuplicate(list.item(index, undefined), first, names, at);
    return { key, liveIndex: undefined, replacesRepeated: false };
  });
  const bodyIndexes = live.map((item, liveIndex) => {
    const index = indexesByKey.get(keyInSet(item, names, layout));
    const match = index === undefined ? undefined : items[index];
    if (match?.liveIndex !== undefined) match.replacesRepeated = true;
    else if (match) match.liveIndex = liveIndex;
    return index;
  });
  return { items, bodyIndexes };
}

/** An item's key in a field set. A key field that it lacks comes from the layout's default, or else from `partner`. */
export function keyInSet(
  item: unknown,
  names: readonly string[],
  layout: Layout | undefined,
  partner?: unknown,
): string {
  if (names.length === 0) return `v:${canonicalText(item)}`;
  let text = '';
  for (const name of names.length > 1 ? [...names].sort() : names) {
    const value = valueAt(item, name) ?? layout?.keyDefault(name) ?? valueAt(partner, name);
    if (value !== undefined) text += `${text && ','}${JSON.stringify(name)}:${canonicalText(value)}`;
  }
  return `k:{${text}}`;
}

function reportDuplicate(item: FieldPair, first: number, names: readonly string[], root: FieldPath): void {
  const at = item.chain.reduce((outer, { desiredStep }) => outer.in(desiredStep), root);
  const key = names.join(' and ') || 'value';
  at.report(
    'duplicate',
    `has the same ${key} as item ${first}, which a server-side apply refuses; remove one`,
  );
}

/**
 * The server's order for a merged list: the body's items in their order, with the other live items among them.
 * It reads the live list once, and before each body item advances to the next one that both lists have.
 */
export function interleave(
  merged: readonly unknown[],
  live: readonly unknown[],
  match: ListMatch,
): unknown[] {
  const shared = [...match.items.keys()].filter((index) => match.items[index]?.liveIndex !== undefined);
  const result: unknown[] = [];
  let [liveIndex, sharedIndex] = [0, 0];
  const advanceTo = (target: number | undefined): void => {
    for (; liveIndex < live.length; liveIndex++) {
      const index = match.bodyIndexes[liveIndex];
      if (index === undefined) result.push(live[liveIndex]);
      else if (index === target) return;
    }
  };
  for (const [index, item] of merged.entries()) {
    advanceTo(shared[sharedIndex]);
    result.push(item);
    if (shared[sharedIndex] === index) sharedIndex++;
  }
  advanceTo(undefined);
  return result;
}
