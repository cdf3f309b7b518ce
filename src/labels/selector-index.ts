import type { Labels } from '../internal/label-list.js';
import { addTo, type Bucket, file, removeFrom, sizeOf, unfile } from './bucket.js';
import { isPositive, type Requirement, type Selector, selects } from './selector.js';

/** Up to this many selectors, trying each is quicker than any table. */
const UNFILED_SELECTORS = 4;

/** Where `Exists` is filed. No label has this value. */
const ANY_VALUE = '*';
const ANY_VALUES: readonly string[] = [ANY_VALUE];

/**
 * Finds the entries whose selector selects some labels, without trying the others.
 *
 *     label key → label value → entries
 *
 * An entry is filed under one requirement that it cannot do without, so labels need only look up
 * themselves. Of its positive requirements it takes the least crowded: thousands of
 * `{service: X, zone: main}` must not all land under `zone`. Results come in no promised order.
 */
export class SelectorIndex<T extends { readonly selector: Selector }> {
  size = 0;
  /** The first few, and those with no positive requirement, which select most of what they meet. */
  private unfiled: Bucket<T> = [];
  private byKey: Map<string, Map<string, Bucket<T>>> | undefined = undefined;

  add(entry: T): void {
    this.size++;
    const requirement = this.size > UNFILED_SELECTORS ? this.leastCrowded(entry.selector) : undefined;
    if (requirement === undefined) {
      this.unfiled = addTo(this.unfiled, entry);
      return;
    }
    this.byKey ??= new Map();
    let byValue = this.byKey.get(requirement.key);
    if (byValue === undefined) {
      byValue = new Map();
      this.byKey.set(requirement.key, byValue);
    }
    for (const value of valuesToFile(requirement)) file(byValue, value, entry);
  }

  /** Removes an entry that was added. */
  delete(entry: T): void {
    this.size--;
    if (removeFrom(this.unfiled, entry)) return;
    for (const requirement of entry.selector.requirements) {
      const byValue = this.byKey?.get(requirement.key);
      if (byValue === undefined) continue;
      for (const value of valuesToFile(requirement)) unfile(byValue, value, entry);
      if (byValue.size === 0) this.byKey?.delete(requirement.key);
    }
  }

  /** Appends the entries that select these labels to `found`. */
  matching(labels: Labels, found: T[] = []): T[] {
    gather(this.unfiled, labels, found);
    if (this.byKey === undefined) return found;
    for (let index = 0; index < labels.length; index += 2) {
      const byValue = this.byKey.get(labels[index] as string);
      if (byValue === undefined) continue;
      const value = labels[index + 1] as string;
      if (value !== ANY_VALUE) gather(byValue.get(value), labels, found);
      gather(byValue.get(ANY_VALUE), labels, found);
    }
    return found;
  }

  private leastCrowded(selector: Selector): Requirement | undefined {
    let best: Requirement | undefined;
    let least = Number.POSITIVE_INFINITY;
    for (const requirement of selector.requirements) {
      if (!isPositive(requirement.operator)) continue;
      const byValue = this.byKey?.get(requirement.key);
      // `Exists` meets more labels than a value does, so it loses a tie.
      let crowd = requirement.operator === 'Exists' ? 0.5 : 0;
      for (const value of valuesToFile(requirement)) crowd += 1 + sizeOf(byValue?.get(value));
      if (crowd >= least) continue;
      best = requirement;
      least = crowd;
    }
    return best;
  }
}

function valuesToFile({ values }: Requirement): readonly string[] {
  return values.length === 0 ? ANY_VALUES : values;
}

function gather<T extends { readonly selector: Selector }>(
  bucket: Bucket<T> | undefined,
  labels: Labels,
  found: T[],
): void {
  if (bucket === undefined) return;
  for (const entry of bucket) if (selects(entry.selector, labels)) found.push(entry);
}
