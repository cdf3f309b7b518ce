import { isSameQuantity } from '../../defaults/internal.js';
import { lazy } from '../../internal/data/lazy.js';
import { listAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import {
  type Fields,
  getOwn,
  isAbsent,
  isFields,
  NO_FIELDS,
  NO_ITEMS,
  type OwnFields,
  setOwn,
} from '../../internal/data/values.js';
import type { FieldPair } from '../fields/field-pair.js';
import { itemKey } from '../fields/item-key.js';
import type { FieldOwnership } from './field-ownership.js';
import {
  addedByOthers,
  isAscending,
  keepUnpaired,
  listKeysOf,
  pairByKey,
  pairByOrder,
} from './list-pairing.js';

/**
 * One pass over both objects. It finds the differences that need a write, and builds the desired object
 * with all that is kept from the live one. It changes neither: the result shares their parts.
 */
export class Merge {
  readonly differences: FieldPair[] = [];
  readonly result: Fields;

  constructor(
    private readonly ownership: FieldOwnership,
    /** True for a difference that is to stay as it is, such as one in a token. */
    private readonly isAccepted: (field: FieldPair) => boolean,
  ) {
    this.result = this.mergeObject(ownership.root) ?? NO_FIELDS;
  }

  /** The value that the body has for a field. */
  private valueAt(field: FieldPair): unknown {
    const { desired, live } = field;
    if (isAbsent(live)) {
      // A definition may require a null, so it stays whichever side has it.
      if (isAbsent(desired)) return desired === null ? desired : live;
      return addsByParts(field) ? this.mergeParts(field) : this.add(field);
    }
    if (isAbsent(desired)) {
      const action = this.ownership.onLiveOnly(field);
      if (action === 'keep') return live;
      return action === 'by-parts' ? this.keepParts(field) : this.write(field);
    }
    if (Array.isArray(desired) ? Array.isArray(live) : isFields(desired) && isFields(live)) {
      return this.mergeParts(field);
    }
    if (desired === live || (field.layout?.isQuantity && isSameQuantity(desired, live))) return live;
    return this.replace(field);
  }

  /** Chooses between two different values. */
  private replace(field: FieldPair): unknown {
    return this.ownership.keepsLiveValue(field) ? field.live : this.write(field);
  }

  /** Records a difference, unless it is accepted. */
  private write(field: FieldPair): unknown {
    if (this.isAccepted(field)) return field.live;
    this.differences.push(field);
    return field.desired;
  }

  private add(field: FieldPair): unknown {
    if (!this.ownership.wasDropped(field)) return this.replace(field);
    // The server dropped this field. Do not write for it, but send it with any write: the gate may be open now.
    return this.isAccepted(field) ? field.live : field.desired;
  }

  /** The kept parts of a value that only the live object has. If only nulls are left, it is removed. */
  private keepParts(field: FieldPair): unknown {
    const before = this.differences.length;
    const rest = this.mergeParts(field);
    if (this.differences.length === before) return field.live;
    return isFields(rest) && Object.values(rest).every(isAbsent) ? field.desired : rest;
  }

  private mergeParts(field: FieldPair): unknown {
    return Array.isArray(field.desired ?? field.live) ? this.mergeList(field) : this.mergeObject(field);
  }

  /** The desired items in their order, with the kept live items where they were. */
  private mergeList(list: FieldPair): unknown {
    if (isSame(list.desired, list.live)) return list.desired;
    const [desired, live] = [listAt(list.desired), listAt(list.live)];
    const keys = listKeysOf(list);
    const partners = keys ? pairByKey(desired, live, keys) : pairByOrder(list, this.ownership.kept);
    if (partners === undefined) return this.replaceList(list);

    // Order matters in most lists: init containers run in order, and a variable can use an earlier one.
    const isReordered = !isAscending(partners) && !list.isMetadata;
    if (isReordered && this.replace(list) === list.live) return list.live;

    const keptAfter = keepUnpaired(list, partners, (item) => (keys ? this.valueAt(item) : item.live));
    const liveKeys = lazy(() => new Set(live.map((item) => itemKey(item, keys ?? NO_ITEMS))));
    const result = keptAfter.get(undefined) ?? [];
    for (const [index, partner] of partners.entries()) {
      const isRepeat = partner === undefined && keys && liveKeys().has(itemKey(desired[index], keys));
      const value = this.valueAt(isRepeat ? list.repeatedItem(index) : list.item(index, partner));
      if (value !== undefined) result.push(value);
      if (partner !== undefined) for (const kept of keptAfter.get(partner) ?? NO_ITEMS) result.push(kept);
    }
    return result.length > 0 || desired.length > 0 ? result : list.desired;
  }

  /** Replaces a list that has no keys, and appends the items that others added. */
  private replaceList(list: FieldPair): unknown {
    if (this.replace(list) === list.live) return list.live;
    const added = [...addedByOthers(list, this.ownership.kept)].map((index) => listAt(list.live)[index]);
    return added.length > 0 ? listAt(list.desired).concat(added) : list.desired;
  }

  private mergeObject(field: FieldPair): Fields | undefined {
    const desired = isFields(field.desired) ? field.desired : NO_FIELDS;
    const live = isFields(field.live) ? field.live : NO_FIELDS;
    let copy: OwnFields | undefined;
    const mergeField = (name: string, ours: unknown, theirs: unknown): void => {
      const value = this.valueAt(field.field(name, ours, theirs));
      if (value === ours) return;
      copy ??= { ...desired };
      if (value === undefined) delete copy[name];
      else setOwn<unknown>(copy, name, value);
    };

    let shared = 0;
    for (const name of Object.keys(desired)) {
      const ours = desired[name];
      const theirs = ours === live[name] ? ours : getOwn(live, name);
      if (theirs !== undefined) shared++;
      if (ours !== theirs) mergeField(name, ours, theirs);
    }
    const liveNames = Object.keys(live);
    if (liveNames.length > shared) {
      for (const name of liveNames)
        if (!Object.hasOwn(desired, name)) mergeField(name, undefined, live[name]);
    }
    return copy ?? (field.desired as Fields | undefined);
  }
}

/** Whether each key or item of a value that only the desired object has is a change of its own. */
function addsByParts({ layout, desired, isMetadata, depth }: FieldPair): boolean {
  if (isMetadata) return depth === 2 && typeof desired === 'object';
  return layout?.isMap === true && !layout.isAtomic && isFields(desired) && Object.keys(desired).length > 0;
}
