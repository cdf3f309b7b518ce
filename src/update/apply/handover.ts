import type { ObjectType } from '../../defaults/internal.js';
import { valueAt } from '../../internal/data/reach.js';
import type { Fields } from '../../internal/data/values.js';
import type { PlanContext } from '../diff/plan-context.js';
import { LEAF, nest } from '../fields/fields-v1.js';
import { FieldSet, type Manager } from '../fields/managed-fields.js';
import {
  canRewrite,
  hasLostVersion,
  joinEntries,
  newManager,
  printEntries,
  relabel,
} from '../patch/managed-entries.js';
import { MANAGED_FIELDS, requireVersion } from '../patch/update-patch.js';
import type { JsonPatch } from '../read/plan-types.js';
import type { Settings } from '../read/settings.js';

/** managedFields as the apply will find them. */
export interface Handover {
  readonly entries: readonly FieldSet[];
  /** The patch that makes them so, if they differ from the live ones. */
  readonly patch?: JsonPatch;
}

/** Whether an entry is from our applies. Our name with the operation `Update` is another manager. */
export function isOurApply(
  { name, applies, subresource }: Manager,
  fieldManager: string | undefined,
): boolean {
  return applies && name === fieldManager && subresource === '';
}

function isAdopted({ manager }: FieldSet, { adopted, fieldManager }: Settings): boolean {
  return manager.subresource === '' && adopted.includes(manager.name) && !isOurApply(manager, fieldManager);
}

/** Whether an entry needs a handover whatever the body is. */
export function needsHandover(entries: readonly FieldSet[], type: ObjectType, settings: Settings): boolean {
  return entries.some((entry) => isAdopted(entry, settings) || hasLostVersion(entry, type));
}

/** Gives us the fields of adopted managers and a `rollingUpdate` that must go, and repairs lost versions. */
export function planHandover(context: PlanContext, body: Fields): Handover {
  const { pair, live, settings } = context;
  const obsolete = obsoleteRollingUpdate(context, body);
  const isNeeded = obsolete || needsHandover(live.owners, pair.type, settings);
  if (!isNeeded || !canRewrite(live)) return { entries: live.owners };

  const us = newManager(settings.fieldManager ?? '', 'Apply', pair.type.apiVersion);
  const gained = live.owners
    .filter((entry) => isAdopted(entry, settings))
    .map(({ set }) => set)
    .concat(obsolete ?? []);
  const others = relabel(
    live.owners.filter((entry) => !isAdopted(entry, settings)),
    pair.type,
  );
  const entries = joinEntries(others.concat(gained.map((set) => new FieldSet(us, set))));
  const precondition = requireVersion(valueAt(live.given, 'metadata', 'resourceVersion'));
  return {
    entries,
    patch: [...precondition, { op: 'replace', path: MANAGED_FIELDS, value: printEntries(entries, live) }],
  };
}

/**
 * The set that holds a defaulted `rollingUpdate`, if the body changes to a strategy that forbids one. Nobody owns
 * a default, so the apply would leave it there, and the server would refuse the result.
 */
function obsoleteRollingUpdate({ pair, live }: PlanContext, body: Fields): Fields | undefined {
  const name = pair.rules.apply?.strategyField;
  if (name === undefined) return undefined;
  const path = ['spec', name, 'rollingUpdate'];
  const type = valueAt(body, 'spec', name, 'type');
  const isObsolete =
    type && type !== 'RollingUpdate' && valueAt(live.content, ...path) && !valueAt(body, ...path);
  if (!isObsolete) return undefined;
  const keys = path.map((step) => `f:${step}`);
  return live.owners.some(({ set }) => valueAt(set, ...keys)) ? undefined : nest(keys, LEAF);
}
