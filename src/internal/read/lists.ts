import { type Fields, isFields } from '../data/values.js';
import type { KindInfo } from '../kube/kinds.js';
import { findIntendedKind } from '../kube/typos.js';
import { findVendorKind } from '../kube/vendor-kinds.js';
import { hasMetadataOrSpec } from './read-kind.js';

/** The type that a list such as `PodList` implies for its items. */
export interface ItemType extends Fields {
  readonly apiVersion: unknown;
  readonly kind: string;
}

/** Whether a document is a `List`, a typed list, or a bare `{ items }`. */
export function isList(fields: Fields): boolean {
  const { kind, items, metadata } = fields;
  if (typeof kind !== 'string') return Array.isArray(items) && !hasMetadataOrSpec(fields);
  if (kind === 'List') return true;
  // kubectl takes whatever has items for a list, however its kind is spelt.
  if (!Array.isArray(items) && !kind.endsWith('List')) return false;
  if (!isFields(metadata) || !metadata.name) return true;
  // With a name it may be a custom resource whose kind ends in `List`, or that has a field `items`.
  const type = itemTypeOf(fields);
  if (type === undefined) return kind.toLowerCase() === 'list';
  return findCollectedKind(type) !== undefined || startsWithObject(items);
}

/** Whether a value is an array whose first item has `metadata`. */
export function startsWithObject(value: unknown): boolean {
  return Array.isArray(value) && isFields(value[0]) && value[0].metadata !== undefined;
}

export function itemTypeOf({ apiVersion, kind }: Fields): ItemType | undefined {
  if (typeof kind !== 'string' || kind === 'List' || !kind.endsWith('List')) return undefined;
  return { apiVersion, kind: kind.slice(0, -'List'.length) };
}

/** The kind of an object, if `Resources` has a field for it. Nothing is reported. */
export function findCollectedKind(fields: Fields): KindInfo | undefined {
  const { apiVersion, kind } = fields;
  if (typeof kind !== 'string') return undefined;
  const info = findIntendedKind(typeof apiVersion === 'string' ? apiVersion : undefined, kind);
  return info ?? findVendorKind(fields);
}
