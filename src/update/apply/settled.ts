import {
  decodeValue,
  type Layout,
  metadataShape,
  readObjectType,
  Shape,
  setsNothing,
} from '../../defaults/internal.js';
import { findExcess } from '../../internal/data/limits.js';
import { listAt, objectAt, valueAt } from '../../internal/data/reach.js';
import { type Fields, isFields, NO_FIELDS } from '../../internal/data/values.js';
import { type FieldPath, Input } from '../../internal/read/field-path.js';
import { Problems } from '../../internal/read/problems.js';
import { childOf, type FieldsV1 } from '../fields/fields-v1.js';
import { isEmpty, isIdentical } from '../fields/json.js';
import { type FieldSet, readManagedFields } from '../fields/managed-fields.js';
import type { Settings } from '../read/settings.js';
import { keyInSet } from './applied-list.js';
import { isOurApply, needsHandover } from './handover.js';

/**
 * True if our entry in managedFields lists exactly the desired fields, and each has its desired value. Most
 * passes find that, and an apply would then change nothing. False means only that the full simulation must run.
 *
 * It reads the objects as they were given, and copies and defaults neither. That makes a `none` plan about
 * three times as fast.
 */
export function isSettled(desired: unknown, live: unknown, settings: Settings): boolean {
  if (!isFields(desired) || !isFields(live) || findExcess(desired)) return false;
  // The full simulation reports any problem again.
  const problems = new Problems();
  const { at } = new Input(problems, undefined);
  const type = readObjectType(
    { apiVersion: desired.apiVersion || live.apiVersion, kind: desired.kind || live.kind },
    settings.crds,
    at,
  );
  const layout = type?.shape ?? type?.definition?.schema;
  const entries = readManagedFields(valueAt(live, 'metadata', 'managedFields'), at);
  const ours = entries.find(({ manager }) => isOurApply(manager, settings.fieldManager));
  if (
    !type ||
    !layout ||
    ours?.manager.apiVersion !== type.apiVersion ||
    needsHandover(entries, type, settings)
  )
    return false;

  const { apiVersion, kind, metadata, ...content } = desired;
  if (!isFields(metadata)) return false;
  const { name, namespace, ...listedMetadata } = metadata;
  const liveMetadata = objectAt(live, 'metadata') ?? NO_FIELDS;
  const isSameObject =
    (live.apiVersion ?? type.apiVersion) === type.apiVersion &&
    (live.kind ?? type.kind) === type.kind &&
    name === liveMetadata.name &&
    (namespace === undefined || namespace === liveMetadata.namespace);

  const check = new SettledCheck(
    entries.filter((entry) => entry !== ours),
    at,
  );
  const { 'f:metadata': _, ...contentSet } = ours.set;
  return (
    isSameObject &&
    check.fields(content, live, layout, contentSet, false) &&
    check.metadata(listedMetadata, liveMetadata, childOf(ours.set, 'f:metadata') ?? NO_FIELDS) &&
    problems.found.length === 0
  );
}

/** Walks the desired object, the live one and our field set together. Each method is true if the three agree. */
class SettledCheck {
  /** The path to the current field, as keys of a field set. */
  private readonly keys: string[] = [];

  constructor(
    private readonly others: readonly FieldSet[],
    private readonly at: FieldPath,
  ) {}

  metadata(desired: Fields, live: Fields, set: FieldsV1): boolean {
    this.keys.push('f:metadata');
    return this.fields(desired, live, metadataShape(), set, false);
  }

  /** `hasDot` is true if the set must also have the key `.`. */
  fields(desired: Fields, live: Fields, layout: Layout, set: FieldsV1, hasDot: boolean): boolean {
    const isGoStruct = layout instanceof Shape && !layout.isMap;
    let listed = hasDot ? 1 : 0;
    for (const name of Object.keys(desired)) {
      const value = desired[name];
      const inner = layout.below(name);
      if (value === undefined || (isGoStruct && setsNothing(name, value, inner))) continue;
      const key = `f:${name}`;
      const child = childOf(set, key);
      if (child) listed++;
      this.keys.push(key);
      const isDroppedZero = isGoStruct && isOmittedZero(layout, name, value, live[name]);
      const agrees = isDroppedZero
        ? isEmpty(child) && this.isOnlyOurs()
        : this.value(value, live[name], inner, child, layout.isMap);
      this.keys.pop();
      if (!agrees) return false;
    }
    return listed === Object.keys(set).length;
  }

  /** `isListed` is true for a list item or a map's value, which is a member of the set even if it has fields. */
  private value(
    desired: unknown,
    live: unknown,
    layout: Layout | undefined,
    set: FieldsV1 | undefined,
    isListed: boolean,
  ): boolean {
    if (layout === undefined || desired === null) return false;
    if (typeof desired !== 'object' || layout.isAtomic)
      return isEmpty(set) && this.leaf(desired, live, layout);
    if (Array.isArray(desired)) return this.items(desired, live, layout, set);
    if (!isFields(desired) || !isFields(live) || set === undefined) return false;
    return this.fields(desired, live, layout, set, isListed && !isEmpty(set));
  }

  /** A value that differs only by its defaults or its spelling changes nothing, unless it is a conflict. */
  private leaf(desired: unknown, live: unknown, layout: Layout): boolean {
    if (isIdentical(desired, live)) return true;
    if (!(layout instanceof Shape) || !this.isOnlyOurs()) return false;
    const decoded = decodeValue(desired, layout, '', this.at);
    return (
      isIdentical(decoded, live) || (live === undefined && Array.isArray(decoded) && decoded.length === 0)
    );
  }

  /** The desired items must be in the live list in their order. Others' items may be among them. */
  private items(
    desired: readonly unknown[],
    live: unknown,
    layout: Layout,
    set: FieldsV1 | undefined,
  ): boolean {
    const [names, itemLayout, liveItems] = [layout.listKeys, layout.below(0), listAt(live)];
    if (names === undefined) return false;
    if (desired.length === 0) return set === undefined && this.isOnlyOurs();
    const seen = new Set<string>();
    let next = 0;
    for (const item of desired) {
      const key = keyInSet(item, names, itemLayout);
      if (seen.has(key)) return false;
      seen.add(key);
      const hasKey = (other: unknown): boolean =>
        names.length === 0
          ? other === item
          : names.every(
              (name) => valueAt(other, name) === (valueAt(item, name) ?? itemLayout?.keyDefault(name)),
            );
      while (next < liveItems.length && !hasKey(liveItems[next])) next++;
      this.keys.push(key);
      const agrees =
        next < liveItems.length && this.value(item, liveItems[next++], itemLayout, childOf(set, key), true);
      this.keys.pop();
      if (!agrees) return false;
    }
    return desired.length === Object.keys(set ?? NO_FIELDS).length;
  }

  private isOnlyOurs(): boolean {
    return this.others.every(({ set }) => this.keys.reduce<FieldsV1 | undefined>(childOf, set) === undefined);
  }
}

/** Whether Go drops this zero value, and the live object has what is then stored: nothing, or the field's default. */
function isOmittedZero(struct: Shape, name: string, value: unknown, live: unknown): boolean {
  if (value || value === live) return false;
  const field = struct.fields.get(name);
  const isOmitted = field !== undefined && !field.isPointer && field.shape.scalar?.zero === value;
  return isOmitted && (live === undefined || live === struct.keyDefault(name));
}
