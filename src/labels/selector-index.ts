import { addTo, addUnder, type Bucket, removeFrom, removeUnder, sizeOf } from '../internal/data/bucket.js';
import type { Labels } from '../internal/read/label-list.js';
import { isPositive, type ParsedSelector, type Requirement, selects } from './selector.js';

/** Up to this many selectors, testing each one is faster than an index. */
const SCANNED_SELECTORS = 4;

interface Entry {
  readonly selector: ParsedSelector;
}

/** The entries that are indexed under one label key. */
interface KeyEntries<T> {
  readonly byValue: Map<string, Bucket<T>>;
  /** Those indexed by `Exists`. */
  anyValue: Bucket<T> | undefined;
}

/**
 * Finds the entries whose selector selects some labels, without trying the others.
 *
 *     label key → label value → entries
 *
 * Each entry is indexed under one of its In or Exists requirements, so a look-up reads only the buckets of
 * the given labels. The requirement with the fewest entries is chosen, so that thousands of selectors like
 * `{service: X, zone: main}` do not all share the bucket of `zone`. Results come in no promised order.
 */
export class SelectorIndex<T extends Entry> {
  size = 0;
  /** Tested on every look-up: all entries while there are few, and later those with no In or Exists. */
  private unindexed: Bucket<T> | undefined = undefined;
  private byKey: Map<string, KeyEntries<T>> | undefined = undefined;

  add(entry: T): void {
    this.size++;
    if (this.byKey === undefined && this.size > SCANNED_SELECTORS) {
      const earlier = this.unindexed ?? [];
      this.unindexed = undefined;
      this.byKey = new Map();
      for (const other of earlier) this.insert(other);
    }
    this.insert(entry);
  }

  private insert(entry: T): void {
    const requirement = this.byKey && this.leastCrowded(entry.selector);
    if (this.byKey === undefined || requirement === undefined) {
      this.unindexed = addTo(this.unindexed, entry);
      return;
    }
    let entries = this.byKey.get(requirement.key);
    if (entries === undefined) {
      entries = { byValue: new Map(), anyValue: undefined };
      this.byKey.set(requirement.key, entries);
    }
    if (requirement.operator === 'Exists') entries.anyValue = addTo(entries.anyValue, entry);
    for (const value of requirement.values) addUnder(entries.byValue, value, entry);
  }

  /** Removes an entry that was added. */
  delete(entry: T): void {
    this.size--;
    if (this.unindexed && removeFrom(this.unindexed, entry)) return;
    for (const { key, values } of entry.selector.requirements) {
      const entries = this.byKey?.get(key);
      if (entries === undefined) continue;
      if (entries.anyValue) removeFrom(entries.anyValue, entry);
      for (const value of values) removeUnder(entries.byValue, value, entry);
      if (entries.byValue.size + sizeOf(entries.anyValue) === 0) this.byKey?.delete(key);
    }
  }

  /** Appends the entries that select these labels to `found`. */
  matching(labels: Labels, found: T[] = []): T[] {
    gather(this.unindexed, labels, 0, found);
    if (this.byKey === undefined) return found;
    for (let index = 0; index < labels.length; index += 2) {
      const entries = this.byKey.get(labels[index] as string);
      if (entries === undefined) continue;
      gather(entries.byValue.get(labels[index + 1] as string), labels, 1, found);
      gather(entries.anyValue, labels, 1, found);
    }
    return found;
  }

  private leastCrowded({ requirements }: ParsedSelector): Requirement | undefined {
    let best: Requirement | undefined;
    let least = 0;
    for (const requirement of requirements) {
      if (!isPositive(requirement.operator)) continue;
      const entries = this.byKey?.get(requirement.key);
      // `Exists` matches more labels than one value does, so it starts with a higher count.
      let crowd = requirement.operator === 'Exists' ? 2 + sizeOf(entries?.anyValue) : 0;
      for (const value of requirement.values) crowd += 1 + sizeOf(entries?.byValue.get(value));
      if (best && crowd >= least) continue;
      best = requirement;
      least = crowd;
    }
    return best;
  }
}

/** Appends the bucket's matching entries. Finding the bucket already proved `met` of each one's requirements. */
function gather<T extends Entry>(
  bucket: Bucket<T> | undefined,
  labels: Labels,
  met: number,
  found: T[],
): void {
  if (bucket === undefined) return;
  for (const entry of bucket) {
    const { selector } = entry;
    if (selector.requirements.length === met || selects(selector, labels)) found.push(entry);
  }
}
