import { type Fields, isFields } from '../data/values.js';
import type { KindInfo } from '../kube/kinds.js';
import { findIntendedKind } from '../kube/typos.js';
import { findVendorKind } from '../kube/vendor-kinds.js';

/** The type that a list such as `PodList` implies for its items. */
export interface ItemType extends Fields {
  readonly apiVersion: unknown;
  readonly kind: string;
}

/** Whether a document is a `List`, a typed list, or a bare `{ items }`. */
export function isList(fields: Fields): boolean {
  const { kind, items, metadata, spec } = fields;
  if (typeof kind !== 'string') return Array.isArray(items) && metadata === undefined && spec === undefined;
  if (kind === 'List') return true;
  // kubectl takes whatever has items for a list, however its kind is spelt.
  if (!Array.isArray(items) && !kind.endsWith('List')) return false;
  if (!isFields(metadata) || !metadata.name) return true;
  // A custom resource may have a kind ending in `List`, or a field `items`. People name lists too, though.
  const type = itemTypeOf(fields);
  return kind.toLowerCase() === 'list' || (type !== undefined && findCollectedKind(type) !== undefined);
}

export function itemTypeOf({ apiVersion, kind }: Fields): ItemType | undefined {
  return typeof kind === 'string' && /.List$/.test(kind.slice(-5))
    ? { apiVersion, kind: kind.slice(0, -4) }
    : undefined;
}

/** The kind of an object, if `Resources` has a field for it. Nothing is reported. */
export function findCollectedKind(fields: Fields): KindInfo | undefined {
  const { apiVersion, kind } = fields;
  if (typeof kind !== 'string') return undefined;
  const info = findIntendedKind(typeof apiVersion === 'string' ? apiVersion : undefined, kind);
  return info ?? findVendorKind(fields);
}
