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
import { isEmpty } from '../fields/json.js';
import {
  addedByOthers,
  isAscending,
  keepUnpaired,
  listKeysOf,
  pairByKey,
  pairByOrder,
} from './list-pairing.js';
import type { MergeRules } from './merge-rules.js';

/**
 * One pass over both objects. It finds the differences that need a write, and builds the desired object
 * with all that is kept from the live one. It changes neither: the result shares their parts.
 */
export class Merge {
  readonly differences: FieldPair[] = [];
  readonly result: Fields;

  constructor(
    private readonly rules: MergeRules,
    /** True for a difference that is to stay as it is, such as one in a token. */
    private readonly isAccepted: (field: FieldPair) => boolean,
  ) {
    this.result = this.mergeObject(rules.root) ?? NO_FIELDS;
  }

  /** The value that the body has for a field. */
  private valueAt(field: FieldPair): unknown {
    const { desired, live } = field;
    if (this.rules.ignored.has(field)) return live;
    if (isAbsent(live)) {
      // A definition may require a null, so it stays whichever side has it.
      if (isAbsent(desired)) return desired === null ? desired : live;
      return addsByParts(field) ? this.addParts(field) : this.add(field);
    }
    if (isAbsent(desired)) {
      const action = this.rules.onLiveOnly(field);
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
    return this.rules.keepsLiveValue(field) ? field.live : this.write(field);
  }

  /** Records a difference, unless it is accepted. */
  private write(field: FieldPair): unknown {
    if (this.isAccepted(field)) return field.live;
    this.differences.push(field);
    return field.desired;
  }

  /** Adds a map key by key. It stays absent if every key is ignored. */
  private addParts(field: FieldPair): unknown {
    const parts = this.mergeParts(field);
    return isEmpty(parts) ? field.live : parts;
  }

  /** The field with live values in place of the ignored ones inside it, for a value that is written whole. */
  private withIgnored(field: FieldPair): FieldPair {
    const { ignored } = this.rules;
    return ignored.hasInside(field) ? field.withDesired(ignored.overlay(field, ({ live }) => live)) : field;
  }

  private add(given: FieldPair): unknown {
    const field = given.isItem ? given : this.withIgnored(given);
    if (field.desired === undefined) return field.live;
    if (!this.rules.wasDropped(field)) return this.replace(field);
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
  private mergeList(given: FieldPair): unknown {
    if (isSame(given.desired, given.live)) return given.desired;
    const keys = listKeysOf(given);
    const list = keys ? given : this.withIgnored(given);
    const [desired, live] = [listAt(list.desired), listAt(list.live)];
    const partners = keys ? pairByKey(desired, live, keys) : pairByOrder(list, this.rules.kept);
    // If items have moved, to compare them by position would give one item another's ignored values.
    const mixesIgnored = (partner: number | undefined, index: number): boolean =>
      !isSame(this.withIgnored(list.item(index, partner)).desired, desired[index]);
    if (partners === undefined || (list !== given && partners.some(mixesIgnored)))
      return this.replaceList(list);

    // Order matters in most lists: init containers run in order, and a variable can use an earlier one.
    const isReordered = !isAscending(partners) && !(list.isMetadata && this.rules.ignoresMetadataOrder);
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
    const added = [...addedByOthers(list, this.rules.kept)].map((index) => listAt(list.live)[index]);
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
