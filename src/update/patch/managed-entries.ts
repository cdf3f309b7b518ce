import type { ObjectType } from '../../defaults/internal.js';
import { append } from '../../internal/data/collections.js';
import { listAt } from '../../internal/data/reach.js';
import type { Fields } from '../../internal/data/values.js';
import { copyJson } from '../../internal/read/copy.js';
import { difference, type FieldsV1, union } from '../fields/fields-v1.js';
import { FieldSet, type Manager } from '../fields/managed-fields.js';
import type { LiveObject } from '../read/pair.js';

// Edits of `metadata.managedFields`, as lists of each entry's field set. An edit with no effect returns its argument.

type Entries = readonly FieldSet[];

/** Whether managedFields can be sent back. If a cache has emptied an entry, that would erase its fields. */
export function canRewrite({ given, owners, at }: LiveObject): boolean {
  const entries = listAt(given, 'metadata', 'managedFields');
  if (owners.length === 0 || owners.length !== entries.length) return false;
  // Edits recurse, so check the limits on depth and size first.
  return at.attempt(() => copyJson(entries, 'managedFields', at.in('metadata'))) !== undefined;
}

/** A new entry's manager, for writes to the main resource. */
export function newManager(name: string, operation: 'Apply' | 'Update', apiVersion: string): Manager {
  const entry = { manager: name, operation, apiVersion, fieldsType: 'FieldsV1' };
  return { name, applies: operation === 'Apply', subresource: '', apiVersion, entry };
}

/** Whether an entry names a version that the definition no longer has. A write would then erase managedFields. */
export function hasLostVersion({ manager }: FieldSet, { definition }: ObjectType): boolean {
  return (
    definition !== undefined &&
    manager.apiVersion !== '' &&
    !definition.apiVersions.includes(manager.apiVersion)
  );
}

/** Gives our version to the entries whose version is lost. */
export function relabel(entries: Entries, type: ObjectType): Entries {
  if (!entries.some((entry) => hasLostVersion(entry, type))) return entries;
  const { apiVersion } = type;
  return joinEntries(
    entries.map((entry) =>
      hasLostVersion(entry, type) ? new FieldSet({ ...entry.manager, apiVersion }, entry.set) : entry,
    ),
  );
}

/** Takes fields from every entry, and gives them to one manager. */
export function moveFields(entries: Entries, fields: FieldsV1 | undefined, to: Manager): Entries {
  if (fields === undefined) return entries;
  const rest = entries.flatMap(({ manager, set }) => {
    const left = difference(set, fields);
    return left ? new FieldSet(manager, left) : [];
  });
  return joinEntries([...rest, new FieldSet(to, fields)]);
}

/** Joins the entries of one manager. The server tells an updater's entries apart by their version too. */
export function joinEntries(entries: Entries): Entries {
  const groups = new Map<string, FieldSet[]>();
  for (const entry of entries) {
    const { name, applies, subresource, apiVersion } = entry.manager;
    append(groups, JSON.stringify([name, subresource, applies || apiVersion]), entry);
  }
  return [...groups.values()].flatMap((group) => {
    const set = union(group.map((entry) => entry.set));
    return group[0] && set ? new FieldSet(group[0].manager, set) : [];
  });
}

/** A fresh value for `metadata.managedFields`. */
export function printEntries(entries: Entries, { at }: LiveObject): unknown {
  const print = ({ manager, set }: FieldSet): Fields => ({
    ...manager.entry,
    apiVersion: manager.apiVersion || undefined,
    fieldsV1: set,
  });
  return copyJson(entries.map(print), 'managedFields', at.in('metadata'));
}
