import { type Item, type ItemList, itemsOf, lengthOf, withItem, withoutItem } from './item-list.js';
import { isPositive, type Requirement, type Selector, selects } from './selector.js';

/** Up to this many items, testing each one is faster than an index. */
const SCANNED_ITEMS = 12;

interface KeyEntry<T extends Item> {
  readonly itemsByValue: Map<string, ItemList<T>>;
  items: number;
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
  select(selector: Selector, found: T[] = []): T[] {
    const rarest = this.rarestRequirement(selector);
    const allMatch = selector.requirements.length === (rarest ? 1 : 0);
    for (const items of rarest ? this.listsOf(rarest) : [this.all()]) {
      for (const item of items) if (allMatch || selects(selector, item.labels)) found.push(item);
    }
    return found;
  }

  /** How many items `select` would test. */
  estimate(selector: Selector): number {
    const rarest = this.rarestRequirement(selector);
    return rarest === undefined ? this.size : this.countOf(rarest);
  }

  /** The items that a selector of only NotIn and DoesNotExist excludes. They are usually few. */
  rejectedBy(selector: Selector, found: T[] = []): T[] {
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

  private rarestRequirement({ requirements }: Selector): Requirement | undefined {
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
    let count = values.length === 0 ? entry.items : 0;
    for (const value of values) count += lengthOf(entry.itemsByValue.get(value));
    return count;
  }

  /** The items that have the requirement's key, with one of its values if it names any. */
  private listsOf({ key, values }: Requirement): (readonly T[])[] {
    const itemsByValue = this.byKey?.get(key)?.itemsByValue;
    if (itemsByValue === undefined) return [];
    if (values.length === 0) return Array.from(itemsByValue.values(), itemsOf);
    return values.map((value) => itemsOf(itemsByValue.get(value)));
  }
}

function indexItem<T extends Item>(byKey: Map<string, KeyEntry<T>>, item: T): void {
  const { labels } = item;
  for (let index = 0; index < labels.length; index += 2) {
    const key = labels[index] as string;
    const value = labels[index + 1] as string;
    let entry = byKey.get(key);
    if (entry === undefined) {
      entry = { itemsByValue: new Map(), items: 0 };
      byKey.set(key, entry);
    }
    entry.items++;
    const list = entry.itemsByValue.get(value);
    const longer = withItem(list, item);
    if (longer !== list) entry.itemsByValue.set(value, longer);
  }
}

function unindexItem<T extends Item>(byKey: Map<string, KeyEntry<T>>, item: T): void {
  const { labels } = item;
  for (let index = 0; index < labels.length; index += 2) {
    const key = labels[index] as string;
    const value = labels[index + 1] as string;
    const entry = byKey.get(key) as KeyEntry<T>;
    if (--entry.items === 0) byKey.delete(key);
    else if (withoutItem(entry.itemsByValue.get(value), item) === undefined) entry.itemsByValue.delete(value);
  }
}
