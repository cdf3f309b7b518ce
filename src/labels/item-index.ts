import type { Labels } from '../internal/label-list.js';
import { addTo, type Bucket, file, removeFrom, sizeOf, unfile } from './bucket.js';
import { isPositive, type Requirement, type Selector, selects } from './selector.js';

/** Up to this many items, a look at each is quicker than any table. */
const SCANNED_ITEMS = 12;

interface KeyEntry<T> {
  readonly itemsByValue: Map<string, Bucket<T>>;
  items: number;
}

/**
 * Finds the items that a selector selects, without a look at the others.
 *
 *     label key → label value → items
 *
 * A selector reads only the buckets of its rarest positive requirement. An item's labels must not change
 * while it is in the index. Results come in no promised order.
 */
export class ItemIndex<T extends { readonly labels: Labels }> {
  size = 0;
  /** Until there are tables, every item. After that, the items without labels, which no table holds. */
  private unfiled: Bucket<T> = [];
  private byKey: Map<string, KeyEntry<T>> | undefined = undefined;

  add(item: T): void {
    this.size++;
    if (this.byKey === undefined && this.size > SCANNED_ITEMS) {
      const earlier = this.unfiled;
      this.unfiled = [];
      this.byKey = new Map();
      for (const other of earlier) this.place(other);
    }
    this.place(item);
  }

  private place(item: T): void {
    const { labels } = item;
    if (this.byKey === undefined || labels.length === 0) {
      this.unfiled = addTo(this.unfiled, item);
      return;
    }
    for (let index = 0; index < labels.length; index += 2) {
      const key = labels[index] as string;
      let entry = this.byKey.get(key);
      if (entry === undefined) {
        entry = { itemsByValue: new Map(), items: 0 };
        this.byKey.set(key, entry);
      }
      entry.items++;
      file(entry.itemsByValue, labels[index + 1] as string, item);
    }
  }

  /** Removes an item that was added. */
  delete(item: T): void {
    this.size--;
    const { labels } = item;
    if (this.byKey === undefined || labels.length === 0) {
      removeFrom(this.unfiled, item);
      return;
    }
    for (let index = 0; index < labels.length; index += 2) {
      const key = labels[index] as string;
      const entry = this.byKey.get(key) as KeyEntry<T>;
      if (--entry.items === 0) this.byKey.delete(key);
      else unfile(entry.itemsByValue, labels[index + 1] as string, item);
    }
  }

  /** Appends the items that the selector selects to `found`. */
  select(selector: Selector, found: T[] = []): T[] {
    const rarest = this.rarestRequirement(selector);
    if (rarest === undefined) {
      for (const item of this.all()) if (selects(selector, item.labels)) found.push(item);
      return found;
    }
    const settled = selector.requirements.length === 1;
    for (const bucket of this.bucketsOf(rarest)) {
      for (const item of bucket) if (settled || selects(selector, item.labels)) found.push(item);
    }
    return found;
  }

  /** How many items `select` would look at. */
  estimate(selector: Selector): number {
    const rarest = this.rarestRequirement(selector);
    return rarest === undefined ? this.size : this.countOf(rarest);
  }

  /** The items that a selector with no positive requirement leaves out. Often that is the shorter list. */
  rejectedBy(selector: Selector): Iterable<T> {
    if (this.byKey === undefined) return this.all().filter((item) => !selects(selector, item.labels));
    const rejected = new Set<T>();
    for (const requirement of selector.requirements) {
      for (const bucket of this.bucketsOf(requirement)) for (const item of bucket) rejected.add(item);
    }
    return rejected;
  }

  all(): T[] {
    const items = [...this.unfiled];
    for (const [key, { itemsByValue }] of this.byKey ?? []) {
      for (const bucket of itemsByValue.values()) {
        // An item is in one bucket for each label: take it from that of its first.
        for (const item of bucket) if (item.labels[0] === key) items.push(item);
      }
    }
    return items;
  }

  private rarestRequirement(selector: Selector): Requirement | undefined {
    if (this.byKey === undefined) return undefined;
    let rarest: Requirement | undefined;
    let fewest = Number.POSITIVE_INFINITY;
    for (const requirement of selector.requirements) {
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
    for (const value of values) count += sizeOf(entry.itemsByValue.get(value));
    return count;
  }

  /** The buckets of the items that have the requirement's key, with one of its values if it names any. */
  private bucketsOf({ key, values }: Requirement): Bucket<T>[] {
    const itemsByValue = this.byKey?.get(key)?.itemsByValue;
    if (itemsByValue === undefined) return [];
    if (values.length === 0) return [...itemsByValue.values()];
    const buckets: Bucket<T>[] = [];
    for (const value of values) {
      const bucket = itemsByValue.get(value);
      if (bucket) buckets.push(bucket);
    }
    return buckets;
  }
}
