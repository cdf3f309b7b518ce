import type { LabelSelector, Maybe, StringMap } from '../internal/kube/object-types.js';
import { requireString } from '../internal/read/arguments.js';
import type { Labels } from '../internal/read/label-list.js';
import { ItemIndex } from './item-index.js';
import { requireLabels, requireSelector } from './match.js';
import type { ParsedSelector } from './selector.js';
import { SelectorIndex } from './selector-index.js';

/** Labelled items and selectors, each under an id that you choose. Both look-ups use an index, not a scan. */
export interface LabelIndex {
  /** Adds an item, or replaces its labels. */
  setItem(id: string, labels: Maybe<StringMap>): void;
  /** Removes an item, and says whether it was there. */
  deleteItem(id: string): boolean;
  /** Adds or replaces a selector, given as an object or in kubectl's string form. */
  setSelector(id: string, selector: LabelSelector | string): void;
  /** Removes a selector, and says whether it was there. */
  deleteSelector(id: string): boolean;
  /** The sorted ids of the items that a selector selects. The selector need not be in the index. */
  itemsSelectedBy(selector: LabelSelector | string): string[];
  /** The sorted ids of the selectors that select these labels, which need not be an item's. */
  selectorsMatching(labels: Maybe<StringMap>): string[];
}

/**
 * Makes an empty index. It ignores namespaces, so keep one index for each namespace if they matter.
 *
 * @example createLabelIndex().itemsSelectedBy('app=web') // []
 */
export function createLabelIndex(): LabelIndex {
  const items = new ItemIndex<{ id: string; labels: Labels }>();
  const selectors = new SelectorIndex<{ id: string; selector: ParsedSelector }>();
  const itemsById = byId(items);
  const selectorsById = byId(selectors);
  return {
    setItem: (id, labels) => itemsById.set({ id, labels: requireLabels(labels) }),
    deleteItem: itemsById.delete,
    setSelector: (id, selector) => selectorsById.set({ id, selector: requireSelector(selector) }),
    deleteSelector: selectorsById.delete,
    itemsSelectedBy: (selector) => sortedIds(items.select(requireSelector(selector))),
    selectorsMatching: (labels) => sortedIds(selectors.matching(requireLabels(labels))),
  };
}

function byId<T extends { readonly id: string }>(index: { add(entry: T): void; delete(entry: T): void }) {
  const entries = new Map<string, T>();
  const remove = (id: string): boolean => {
    const entry = entries.get(requireString(id, 'id'));
    if (entry) index.delete(entry);
    return entries.delete(id);
  };
  const set = (entry: T): void => {
    remove(entry.id);
    entries.set(entry.id, entry);
    index.add(entry);
  };
  return { set, delete: remove };
}

function sortedIds(entries: readonly { readonly id: string }[]): string[] {
  return entries.map(({ id }) => id).sort();
}
