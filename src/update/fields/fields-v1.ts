import { append } from '../../internal/data/collections.js';
import {
  type Fields,
  getOwn,
  isFields,
  NO_FIELDS,
  type OwnFields,
  setOwn,
} from '../../internal/data/values.js';
import { isEmpty } from './json.js';

/**
 * A set of field paths, in the form of `managedFields[].fieldsV1`. `undefined` is the empty set.
 *
 *     { 'f:ports': { 'k:{"port":80}': { '.': {}, 'f:port': {} } } }
 *
 * A key is a field (`f:`), a list item by its key fields (`k:`), or an item of a set by its value (`v:`). A node
 * is a member if it has no keys, or has the key `.`. Here the port and its number are members, and `ports` is not.
 */
export type FieldsV1 = Fields;

/** A member with nothing below it. */
export const LEAF: FieldsV1 = NO_FIELDS;

export function isMember(node: FieldsV1): boolean {
  return node['.'] !== undefined || isEmpty(node);
}

export function childOf(node: FieldsV1 | undefined, key: string): FieldsV1 | undefined {
  const child = node && getOwn(node, key);
  return isFields(child) ? child : undefined;
}

/** The set that has `node` at a path of keys, and nothing else. */
export function nest(keys: readonly string[], node: FieldsV1): FieldsV1 {
  return keys.reduceRight((inner, key) => ({ [key]: inner }), node);
}

export function union(sets: readonly (FieldsV1 | undefined)[]): FieldsV1 | undefined {
  const nodes = sets.filter((set) => set !== undefined);
  if (nodes.length <= 1) return nodes[0];
  const childrenByKey = new Map<string, (FieldsV1 | undefined)[]>();
  for (const node of nodes) for (const key of childKeys(node)) append(childrenByKey, key, childOf(node, key));
  const result = new NodeBuilder();
  for (const [key, children] of childrenByKey) result.add(key, union(children));
  return result.finish(nodes.some(isMember));
}

/** The members of `set` that are not members of `other`. */
export function difference(set: FieldsV1 | undefined, other: FieldsV1 | undefined): FieldsV1 | undefined {
  if (set === undefined || other === undefined) return set;
  const result = new NodeBuilder();
  for (const key of childKeys(set)) result.add(key, difference(childOf(set, key), childOf(other, key)));
  return result.finish(isMember(set) && !isMember(other));
}

/** Builds one node of a set. */
export class NodeBuilder {
  private children: OwnFields | undefined = undefined;

  /** Adds a child, unless it is the empty set. */
  add(key: string, child: FieldsV1 | undefined): void {
    if (child === undefined) return;
    this.children ??= {};
    setOwn<unknown>(this.children, key, child);
  }

  /** The node, or `undefined` if it has no children and is not a member. */
  finish(member: boolean): FieldsV1 | undefined {
    if (this.children === undefined) return member ? LEAF : undefined;
    if (member) this.add('.', LEAF);
    return this.children;
  }
}

function childKeys(node: FieldsV1): string[] {
  return Object.keys(node).filter((key) => key !== '.');
}
