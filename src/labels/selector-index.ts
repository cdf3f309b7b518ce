import { addTo, type Bucket, file, removeFrom, sizeOf, unfile } from '../internal/data/bucket.js';
import type { Labels } from '../internal/read/label-list.js';
import { isPositive, type Requirement, type Selector, selects } from './selector.js';

/** Up to this many selectors, trying each is quicker than any table. */
const UNFILED_SELECTORS = 4;

interface Entry {
  readonly selector: Selector;
}

/** The entries that are filed under one label key. */
interface KeyEntries<T> {
  readonly byValue: Map<string, Bucket<T>>;
  /** Those filed by `Exists`. */
  anyValue: Bucket<T> | undefined;
}

/**
 * Finds the entries whose selector selects some labels, without trying the others.
 *
 *     label key → label value → entries
 *
 * An entry is filed under one requirement that it cannot do without, so labels need only look up
 * themselves. Of its positive requirements it takes the least crowded: thousands of
 * `{service: X, zone: main}` must not all land under `zone`. Results come in no promised order.
 */
export class SelectorIndex<T extends Entry> {
  size = 0;
  /** All, while there are few. Then those with no positive requirement, which select most of what they meet. */
  private unfiled: Bucket<T> | undefined = undefined;
  private byKey: Map<string, KeyEntries<T>> | undefined = undefined;

  add(entry: T): void {
    this.size++;
    if (this.byKey === undefined && this.size > UNFILED_SELECTORS) {
      const earlier = this.unfiled ?? [];
      this.unfiled = undefined;
      this.byKey = new Map();
      for (const other of earlier) this.place(other);
    }
    this.place(entry);
  }

  private place(entry: T): void {
    const requirement = this.byKey && this.leastCrowded(entry.selector);
    if (this.byKey === undefined || requirement === undefined) {
      this.unfiled = addTo(this.unfiled, entry);
      return;
    }
    let filed = this.byKey.get(requirement.key);
    if (filed === undefined) {
      filed = { byValue: new Map(), anyValue: undefined };
      this.byKey.set(requirement.key, filed);
    }
    if (requirement.operator === 'Exists') filed.anyValue = addTo(filed.anyValue, entry);
    for (const value of requirement.values) file(filed.byValue, value, entry);
  }

  /** Removes an entry that was added. */
  delete(entry: T): void {
    this.size--;
    if (this.unfiled && removeFrom(this.unfiled, entry)) return;
    for (const { key, values } of entry.selector.requirements) {
      const filed = this.byKey?.get(key);
      if (filed === undefined) continue;
      if (filed.anyValue) removeFrom(filed.anyValue, entry);
      for (const value of values) unfile(filed.byValue, value, entry);
      if (filed.byValue.size + sizeOf(filed.anyValue) === 0) this.byKey?.delete(key);
    }
  }

  /** Appends the entries that select these labels to `found`. */
  matching(labels: Labels, found: T[] = []): T[] {
    gather(this.unfiled, labels, 0, found);
    if (this.byKey === undefined) return found;
    for (let index = 0; index < labels.length; index += 2) {
      const filed = this.byKey.get(labels[index] as string);
      if (filed === undefined) continue;
      gather(filed.byValue.get(labels[index + 1] as string), labels, 1, found);
      gather(filed.anyValue, labels, 1, found);
    }
    return found;
  }

  private leastCrowded({ requirements }: Selector): Requirement | undefined {
    let best: Requirement | undefined;
    let least = 0;
    for (const requirement of requirements) {
      if (!isPositive(requirement.operator)) continue;
      const filed = this.byKey?.get(requirement.key);
      // `Exists` meets more labels than a value does, so it starts as the more crowded.
      let crowd = requirement.operator === 'Exists' ? 2 + sizeOf(filed?.anyValue) : 0;
      for (const value of requirement.values) crowd += 1 + sizeOf(filed?.byValue.get(value));
      if (best && crowd >= least) continue;
      best = requirement;
      least = crowd;
    }
    return best;
  }
}

/** `met` is how many of each entry's requirements the way to this bucket has already shown to hold. */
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
