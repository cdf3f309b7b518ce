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
import { childOf, type FieldsV1, LEAF, makeNode, nest, withChild } from '../fields/fields-v1.js';
import { isIdentical } from '../fields/json.js';
import type { Manager } from '../fields/managed-fields.js';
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

  constructor(
    root: FieldPair,
    private readonly us: Manager | undefined,
    private readonly ignoredPaths: readonly PathPattern[],
    private readonly at: FieldPath,
  ) {
    const { value, fields } = this.mergeObject(root);
    this.value = value as Fields;
    this.fields = fields ?? LEAF;
  }

  private merge(field: FieldPair, key: string): Merged {
    this.keys.push(key);
    const { desired, live } = field;
    const value = desired ?? live;
    const isLeaf = typeof value !== 'object' || value === null || field.isAtomic;
    const merged = isLeaf
      ? this.replace(field)
      : Array.isArray(value)
        ? this.mergeList(field)
        : this.mergeObject(field);
    if (!isLeaf && live === undefined) this.changed.push(field);
    this.keys.pop();
    return merged;
  }

  private replace(field: FieldPair): Merged {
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
    return { value: live, fields: mayHaveKeys ? this.oldFields(field) : LEAF };
  }

  private mergeObject(object: FieldPair): Merged {
    const desired = isFields(object.desired) ? object.desired : NO_FIELDS;
    const live = isFields(object.live) ? object.live : undefined;
    let copy: OwnFields | undefined = live ? undefined : {};
    let children: OwnFields | undefined;
    const names = Object.keys(desired);
    for (const name of names) {
      const key = `f:${name}`;
      const [ours, theirs] = [desired[name], live && getOwn(live, name)];
      if (ours === theirs && typeof ours !== 'object') {
        children = withChild(children, key, LEAF);
        continue;
      }
      const { value, fields } = this.merge(object.field(name, ours, theirs), key);
      children = withChild(children, key, fields);
      if (value === theirs) continue;
      copy ??= { ...live };
      setOwn(copy, name, value);
    }
    return { value: copy ?? live, fields: makeNode(children, names.length === 0 || this.isListed(object)) };
  }

  /** Whether the server lists an object that has fields as a member: an item or a map's value, but not a struct's field. */
  private isListed(object: FieldPair): boolean {
    const { parent, step } = object;
    if (typeof step === 'number' || parent?.layout?.isMap) return true;
    if (parent === undefined || parent.layout?.declares(step)) return false;
    // Without a schema, our last apply shows which it is.
    return childOf(this.oldFields(object), '.') !== undefined;
  }

  private mergeList(list: FieldPair): Merged {
    const live = listAt(list.live);
    const match = matchItems(list, this.at);
    let children: OwnFields | undefined;
    const items = match.items.map(({ key, liveIndex, replacesRepeated }, index) => {
      const item = list.item(index, replacesRepeated ? undefined : liveIndex);
      if (replacesRepeated) this.changed.push(list.item(index, liveIndex));
      const { value, fields } = this.merge(item, key);
      children = withChild(children, key, fields);
      return value;
    });
    const merged = interleave(items, live, match);
    const isUnchanged =
      Array.isArray(list.live) &&
      merged.length === live.length &&
      merged.every((item, index) => item === live[index]);
    return { value: isUnchanged ? live : merged, fields: makeNode(children, isAbsent(list.desired)) };
  }

  private oldFields(field: FieldPair): FieldsV1 | undefined {
    return field.owners.find((owner) => owner.manager === this.us && !owner.isInherited)?.set;
  }
}
