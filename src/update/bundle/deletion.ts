// What a recreate and a prune share: whether a delete is safe, and its step.
import { objectAt, valueAt } from '../../internal/data/reach.js';
import { type Fields, getOwn, isAbsent, NO_FIELDS } from '../../internal/data/values.js';
import { joinKey } from '../../internal/kube/kinds.js';
import { Input } from '../../internal/read/field-path.js';
import type { Problems } from '../../internal/read/problems.js';
import { readManagedFields } from '../fields/managed-fields.js';
import { rulesOf } from '../rules/kind-table.js';
import type { BundleSettings, ObjectOptions } from './bundle-settings.js';
import type { BundleStep } from './bundle-types.js';
import { copyRef, type Identity } from './identity.js';
import type { LiveEntry } from './read-bundle.js';

export function deletion({ identity, fields }: LiveEntry, reason: 'unwanted' | 'immutable'): BundleStep {
  const uid = valueAt(fields, 'metadata', 'uid');
  // No object has the uid "", so a server refuses the delete of an object whose uid we were not given.
  return { ref: copyRef(identity.ref), action: 'delete', reason, uid: typeof uid === 'string' ? uid : '' };
}

export function isTerminating({ fields }: LiveEntry): boolean {
  return !isAbsent(valueAt(fields, 'metadata', 'deletionTimestamp'));
}

export function isDataLossAllowed(identity: Identity, { allowDataLoss }: BundleSettings): boolean {
  const { key, groupKind, namespace, ref } = identity;
  const names = [ref.kind, groupKind, key];
  // `objectKey` does not know that a custom kind is cluster-scoped, and puts it in `default`.
  if (namespace === '') names.push(joinKey(ref.kind, 'default', ref.metadata.name));
  return names.some((name) => allowDataLoss.has(name));
}

/** Whether a Secret or ConfigMap has a key that only other managers own, and that `replacement` lacks. */
export function hasOthersKeys(
  { identity, fields }: LiveEntry,
  { fieldManager, adopt }: ObjectOptions,
  replacement: Fields,
  problems: Problems,
): boolean {
  const { dataFields } = rulesOf(identity.type);
  if (dataFields === undefined) return false;
  const at = new Input(problems, fields, identity.key).at.in('metadata');
  const owners = readManagedFields(valueAt(fields, 'metadata', 'managedFields'), at);
  const ourNames = new Set([fieldManager, ...(Array.isArray(adopt) ? adopt : [])]);
  return dataFields.some((field) =>
    Object.keys(objectAt(fields, field) ?? NO_FIELDS).some((key) => {
      if (getOwn(objectAt(replacement, field) ?? NO_FIELDS, key) !== undefined) return false;
      // An apply of `stringData` owns that field, though the server stores the key in `data`.
      const keyOwners = owners.filter(
        (set) => set.onField(field)?.onField(key) ?? set.onField('stringData')?.onField(key),
      );
      return keyOwners.length > 0 && !keyOwners.some(({ manager }) => ourNames.has(manager.name));
    }),
  );
}
