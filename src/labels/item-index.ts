import { labelValue } from '../internal/read/label-list.js';
import { type Item, type ItemList, itemsOf, lengthOf, withItem, withoutItem } from './item-list.js';
import { isPositive, type ParsedSelector, type Requirement, selects } from './selector.js';

/** Up to this many items, testing each one is faster than an index. */
const SCANNED_ITEMS = 12;

/**
 * The items that have one label key. They are split by value, in one pass, when a selector first names a
 * value of that key. So a label that differs on every pod needs no table unless some selector uses it.
 */
class KeyEntry<T extends Item> {
  size = 0;
  /** Every item, until `itemsByValue` is built. */
  private unsplit: ItemList<T> | undefined = undefined;
  private itemsByValue: Map<string, ItemList<T>> | undefined = undefined;

  constructor(private readonly key: string) {}

  add(item: T, value: string): void {
    this.size++;
    if (this.itemsByValue) addUnderValue(this.itemsByValue, value, item);
    else this.unsplit = withItem(this.unsplit, item);
  }

  delete(item: T, value: string): void {
    this.size--;
    if (this.itemsByValue === undefined) this.unsplit = withoutItem(this.unsplit, item);
    else if (withoutItem(this.itemsByValue.get(value), item) === undefined) this.itemsByValue.delete(value);
  }

  /** Lists that together have every item once. */
  lists(): (readonly T[])[] {
    return this.itemsByValue ? Array.from(this.itemsByValue.values(), itemsOf) : [itemsOf(this.unsplit)];
  }

  withValue(value: string): ItemList<T> | undefined {
    if (this.itemsByValue === undefined) {
      this.itemsByValue = new Map();
      for (const item of itemsOf(this.unsplit))
        addUnderValue(this.itemsByValue, labelValue(item.labels, this.key) as string, item);
      this.unsplit = undefined;
    }
    return this.itemsByValue.get(value);
  }
}

function addUnderValue<T extends Item>(lists: Map<string, ItemList<T>>, value: string, item: T): void {
  const list = lists.get(value);
  const longer = withItem(list, item);
  if (longer !== list) lists.set(value, longer);
}

/**
 * Finds the items that a selector selects, without testing the others.
 *
 *     label key → label value → items
 *
 * A selector reads only the lists of its rarest positive requirement. Results come in no promised order.
 */
export class ItemIndex<T extends Item> {
  size = 0;
  private items: ItemList<T> | undefined = undefined;
  private byKey: Map<string, KeyEntry<T>> | undefined = undefined;

  add(item: T): void {
    this.size++;
    this.items = withItem(this.items, item);
    if (this.byKey) indexItem(this.byKey, item);
    else if (this.size > SCANNED_ITEMS) {
      this.byKey = new Map();
      for (const each of this.all()) indexItem(this.byKey, each);
    }
  }

  /** Removes an item that was added. */
  delete(item: T): void {
    this.size--;
    item.deleted = true;
    this.items = withoutItem(this.items, item);
    if (this.byKey) unindexItem(this.byKey, item);
  }

  /** Every item. The list is valid only until the next change. */
  all(): readonly T[] {
    return itemsOf(this.items);
  }

  /** Appends the items that the selector selects to `found`. */
  select(selector: ParsedSelector, found: T[] = []): T[] {
    const rarest = this.rarestRequirement(selector);
    const allMatch = selector.requirements.length === (rarest ? 1 : 0);
    for (const items of rarest ? this.listsOf(rarest) : [this.all()]) {
      for (const item of items) if (allMatch || selects(selector, item.labels)) found.push(item);
    }
    return found;
  }

  /** How many items `select` would test. */
  estimate(selector: ParsedSelector): number {
    const rarest = this.rarestRequirement(selector);
    return rarest === undefined ? this.size : this.countOf(rarest);
  }

  /** The items that a selector of only NotIn and DoesNotExist excludes. They are usually few. */
  rejectedBy(selector: ParsedSelector, found: T[] = []): T[] {
    if (this.byKey === undefined) {
      for (const item of this.all()) if (!selects(selector, item.labels)) found.push(item);
      return found;
    }
    const rejected = new Set<T>();
    for (const requirement of selector.requirements) {
      for (const items of this.listsOf(requirement)) for (const item of items) rejected.add(item);
    }
    for (const item of rejected) found.push(item);
    return found;
  }

  private rarestRequirement({ requirements }: ParsedSelector): Requirement | undefined {
    if (this.byKey === undefined) return undefined;
    let rarest: Requirement | undefined;
    let fewest = this.size + 1;
    for (const requirement of requirements) {
      const count = isPositive(requirement.operator) ? this.countOf(requirement) : fewest;
      if (count >= fewest) continue;
      rarest = requirement;
      fewest = count;
    }
    return rarest;
  }

  private countOf({ key, values }: Requirement): number {
    const entry = this.byKey?.get(key);
    if (entry === undefined) return 0;
    let count = values.length === 0 ? entry.size : 0;
    for (const value of values) count += lengthOf(entry.withValue(value));
    return count;
  }

  /** The items that have the requirement's key, with one of its values if it names any. */
  private listsOf({ key, values }: Requirement): (readonly T[])[] {
    const entry = this.byKey?.get(key);
    if (entry === undefined) return [];
    return values.length === 0 ? entry.lists() : values.map((value) => itemsOf(entry.withValue(value)));
  }
}

function indexItem<T extends Item>(byKey: Map<string, KeyEntry<T>>, item: T): void {
  const { labels } = item;
  for (let index = 0; index < labels.length; index += 2) {
    const key = labels[index] as string;
    let entry = byKey.get(key);
    if (entry === undefined) {
      entry = new KeyEntry(key);
      byKey.set(key, entry);
    }
    entry.add(item, labels[index + 1] as string);
  }
}

function unindexItem<T extends Item>(byKey: Map<string, KeyEntry<T>>, item: T): void {
  const { labels } = item;
  for (let index = 0; index < labels.length; index += 2) {
    const key = labels[index] as string;
    const entry = byKey.get(key) as KeyEntry<T>;
    if (entry.size === 1) byKey.delete(key);
    else entry.delete(item, labels[index + 1] as string);
  }
}
