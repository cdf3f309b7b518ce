// A route's `status.parents` and a policy's `status.ancestors`: lists that several controllers share.

import { type Fields, isFields, NO_FIELDS, NO_ITEMS } from '../../internal/data/values.js';
import type { Condition, ConditionUpdate } from '../../internal/kube/next-condition.js';
import type { InputObject } from '../../internal/read/input-object.js';
import type { RouteParentStatus } from '../model/status-types.js';
import { isSameParent, type ParentRef } from '../read/read-reference.js';
import { readEntries } from '../read/stored-status.js';
import { asStored, type StatusDraft } from './status-draft.js';

/** One such list, as one controller writes it. */
export interface EntryList {
  readonly field: 'parents' | 'ancestors';
  readonly refField: 'parentRef' | 'ancestorRef';
  /** The API server refuses a longer list. */
  readonly most: number;
  readonly controllerName: string;
  /** The types of condition that we write, and remove when they no longer hold. */
  readonly owned: readonly string[];
}

/** An entry that the list should have. */
export interface WantedEntry {
  readonly ref: ParentRef;
  /** Absent if malformed input keeps us from knowing them. A stored entry then stays as it is. */
  readonly updates: readonly ConditionUpdate[] | undefined;
}

/**
 * The next list. Other controllers' entries stay, ours are updated where they stand, and new ones are appended
 * while there is room. One of ours that is not wanted is removed, unless `mayBeWanted` holds for its reference.
 */
export function writeEntries<Entry>(
  list: EntryList,
  wanted: readonly WantedEntry[],
  draft: StatusDraft,
  mayBeWanted: (ref: Fields) => boolean,
): Entry[] {
  const { field, refField, controllerName } = list;
  const entries: unknown[] = [];
  let pending = wanted;
  for (const { fields, at } of readEntries(draft.stored[field], draft.at.in(field))) {
    if (fields.controllerName !== controllerName) {
      entries.push(fields);
      continue;
    }
    const storedRef = at.fields(fields[refField], refField) ?? NO_FIELDS;
    const entry = pending.find(({ ref }) => isSameParent(ref, storedRef));
    pending = pending.filter((other) => other !== entry);
    const conditions = readEntries(fields.conditions, at.in('conditions'));
    if (entry?.updates)
      entries.push(toEntry(list, entry.ref, draft.conditions(conditions, entry.updates, list.owned)));
    else if (entry || mayBeWanted(storedRef) || draft.isBehind(conditions)) entries.push(fields);
    else draft.changed = true;
  }
  for (const { ref, updates } of pending) {
    if (updates && entries.length < list.most)
      entries.push(toEntry(list, ref, draft.conditions(NO_ITEMS, updates, list.owned)));
  }
  return asStored(entries);
}

function toEntry({ refField, controllerName }: EntryList, ref: ParentRef, conditions: Condition[]): object {
  return { [refField]: printParentRef(ref), controllerName, conditions };
}

/** Whether the object's stored list has an entry of this controller. */
export function hasOurEntry(
  { fields: { status } }: InputObject,
  { field, controllerName }: EntryList,
): boolean {
  const entries = isFields(status) ? status[field] : undefined;
  return (
    Array.isArray(entries) &&
    entries.some((entry: unknown) => isFields(entry) && entry.controllerName === controllerName)
  );
}

function printParentRef({
  group,
  kind,
  namespace,
  name,
  sectionName,
  port,
}: ParentRef): RouteParentStatus['parentRef'] {
  const printed: { name: string } & Record<string, string | number> = { group, kind, name };
  if (namespace !== undefined) printed.namespace = namespace;
  if (sectionName !== undefined) printed.sectionName = sectionName;
  if (port !== undefined) printed.port = port;
  return printed;
}
