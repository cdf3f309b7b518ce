import { listAt } from '../../internal/data/reach.js';
import {
  type Fields,
  getOwn,
  isAbsent,
  isFields,
  NO_FIELDS,
  type OwnFields,
  setOwn,
} from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { FieldPair } from '../fields/field-pair.js';
import { childOf, type FieldsV1, LEAF, NodeBuilder, nest } from '../fields/fields-v1.js';
import { isIdentical } from '../fields/json.js';
import { overlaps, type PathPattern } from '../fields/path-pattern.js';
import { interleave, matchItems } from './applied-list.js';

/** A merged value, and the fields in it that the body sets. */
interface Merged {
  readonly value: unknown;
  readonly fields: FieldsV1 | undefined;
}

/**
 * The first step of a server-side apply: merges the body into the live object, before any default is added.
 * Where nothing changes, the result is the live value itself.
 */
export class AppliedMerge {
  readonly value: Fields;
  /** The fields that we own after the apply. */
  readonly fields: FieldsV1;
  /** The fields that the merge adds or changes. Each is a conflict with any other manager that owns it. */
  readonly changed: FieldPair[] = [];
  /** The atomic values that have an ignored field inside, each as a set. */
  readonly partlyIgnored = new Map<FieldPair, FieldsV1>();
  /** The path to the current field, as keys of a field set. */
  private readonly keys: string[] = [];

  /** `old` is what we owned before. */
  constructor(
    root: FieldPair,
    old: FieldsV1 | undefined,
    private readonly ignoredPaths: readonly PathPattern[],
    private readonly at: FieldPath,
  ) {
    const { value, fields } = this.mergeObject(root, old);
    this.value = value as Fields;
    this.fields = fields ?? LEAF;
  }

  private merge(field: FieldPair, key: string, outer: FieldsV1 | undefined): Merged {
    const old = childOf(outer, key);
    const value = field.desired ?? field.live;
    this.keys.push(key);
    let merged: Merged;
    if (typeof value !== 'object' || value === null || field.isAtomic) merged = this.replace(field, old);
    else {
      merged = Array.isArray(value) ? this.mergeList(field, old) : this.mergeObject(field, old);
      if (field.live === undefined) this.changed.push(field);
    }
    this.keys.pop();
    return merged;
  }

  private replace(field: FieldPair, old: FieldsV1 | undefined): Merged {
    const { desired, live, depth } = field;
    if (this.ignoredPaths.some((pattern) => pattern.length > depth && overlaps(pattern, field))) {
      this.partlyIgnored.set(field, nest(this.keys, LEAF));
    }
    if (!isIdentical(desired, live)) {
      this.changed.push(field);
      return { value: desired, fields: LEAF };
    }
    // Without a schema, an empty list may have keys. The server then lists nothing for it.
    const mayHaveKeys = field.layout === undefined && Array.isArray(desired) && desired.length === 0;
    return { value: live, fields: mayHaveKeys && !old ? undefined : LEAF };
  }

  private mergeObject(object: FieldPair, old: FieldsV1 | undefined): Merged {
    const desired = isFields(object.desired) ? object.desired : NO_FIELDS;
    const live = isFields(object.live) ? object.live : undefined;
    const names = Object.keys(desired);
    const node = new NodeBuilder();
    let copy: OwnFields | undefined = live ? undefined : {};
    for (const name of names) {
      const key = `f:${name}`;
      const ours = desired[name];
      if (typeof ours !== 'object' && ours === live?.[name]) {
        node.add(key, LEAF);
        continue;
      }
      const theirs = live && getOwn(live, name);
      const { value, fields } = this.merge(object.field(name, ours, theirs), key, old);
      node.add(key, fields);
      if (value === theirs) continue;
      copy ??= { ...live };
      setOwn(copy, name, value);
    }
    return { value: copy ?? live, fields: node.finish(names.length === 0 || !isStructField(object, old)) };
  }

  private mergeList(list: FieldPair, old: FieldsV1 | undefined): Merged {
    const live = listAt(list.live);
    const match = matchItems(list, this.at);
    const node = new NodeBuilder();
    const items = match.items.map(({ key, liveIndex, replacesRepeated }, index) => {
      if (replacesRepeated) this.changed.push(list.item(index, liveIndex));
      const { value, fields } = this.merge(
        list.item(index, replacesRepeated ? undefined : liveIndex),
        key,
        old,
      );
      node.add(key, fields);
      return value;
    });
    const merged = interleave(items, live, match);
    const isUnchanged =
      Array.isArray(list.live) &&
      merged.length === live.length &&
      merged.every((item, index) => item === live[index]);
    return { value: isUnchanged ? live : merged, fields: node.finish(isAbsent(list.desired)) };
  }
}

/**
 * Whether an object is a struct's field, as opposed to a list item or a map's value. An apply lists such a field
 * only by what is inside it. Without a schema, `old`, our set from the last apply, shows which it is.
 */
export function isStructField({ parent, step, depth }: FieldPair, old: FieldsV1 | undefined): boolean {
  if (parent === undefined || (depth === 1 && step === 'metadata')) return true;
  if (typeof step === 'number' || parent.layout?.isMap) return false;
  return parent.layout?.declares(step) || old?.['.'] === undefined;
}
