import { isFields, type OwnFields, setOwn } from '../../internal/data/values.js';
import type { FieldPair } from '../fields/field-pair.js';
import { isEmpty } from '../fields/json.js';
import type { FieldSet } from '../fields/managed-fields.js';
import { isStructField } from './applied-merge.js';

/**
 * The second step of a server-side apply: removes what our last apply set and nobody owns now.
 *
 * `field.live` is the merged value, and `field.owners` the owners after the apply. `old` is what we owned before.
 * Returns `undefined` for a value that goes, and `null` for one that is emptied, as the server does.
 */
export function prune(field: FieldPair, old: FieldSet | undefined, isInOwnedValue = true): unknown {
  const { live, owners } = field;
  if (old === undefined) return live;
  // A manager holds a struct's field by owning anything inside it. It holds an item or a map's key only as a member.
  const isStruct = isStructField(field, old.set);
  const isOwned = isInOwnedValue && owners.some((owner) => (isStruct ? !owner.isInherited : owner.isMember));
  if (!isOwned && (isStruct || old.isMember)) return undefined;
  if (old.isLeaf || isEmpty(live)) return live;

  let rest: unknown = live;
  if (Array.isArray(live)) {
    rest = live
      .map((item, index) => prune(field.item(undefined, index), old.onItem(item), isOwned))
      .filter((item) => item !== undefined);
  } else if (isFields(live)) {
    const fields: OwnFields = {};
    for (const name of Object.keys(live)) {
      const value = prune(field.field(name, undefined, live[name]), old.onField(name), isOwned);
      if (value !== undefined) setOwn<unknown>(fields, name, value);
    }
    rest = fields;
  }
  return isEmpty(rest) ? null : rest;
}
