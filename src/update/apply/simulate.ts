import { storedForm } from '../../defaults/internal.js';
import { compareText } from '../../internal/data/collections.js';
import { objectAt } from '../../internal/data/reach.js';
import { type Fields, NO_FIELDS } from '../../internal/data/values.js';
import { copyFields, copyJson } from '../../internal/read/copy.js';
import type { PlanContext } from '../diff/plan-context.js';
import type { FieldPair } from '../fields/field-pair.js';
import { childOf, difference, type FieldsV1, LEAF, union } from '../fields/fields-v1.js';
import { isZero } from '../fields/json.js';
import { FieldSet, respell } from '../fields/managed-fields.js';
import { type LiveObject, rootPair } from '../read/pair.js';
import type { ApplyPlan } from '../read/plan-types.js';
import { AppliedMerge } from './applied-merge.js';
import { prune } from './prune.js';

/** What a forced apply would do. */
export interface Simulation {
  /** The live object, with its status if the apply can change that. */
  readonly before: Fields;
  /** The object that the server would store. It is `before` itself if the apply touches nothing. */
  readonly after: Fields;
  readonly conflicts: ApplyPlan<unknown>['conflicts'];
  /** Whether managedFields would change. */
  readonly movesOwnership: boolean;
}

/** What the server never lists in managedFields. */
const IDENTITY: FieldsV1 = {
  'f:apiVersion': LEAF,
  'f:kind': LEAF,
  'f:metadata': { '.': LEAF, 'f:name': LEAF, 'f:namespace': LEAF },
};

/** The manager that the server makes up for an object with no managedFields. It owns every field. */
const FIRST_OWNER = 'before-first-apply';

/** Follows the server: merge, prune, find conflicts, add defaults. `ours` is our entry among `entries`. */
export function simulateApply(
  context: PlanContext,
  body: Fields,
  entries: readonly FieldSet[],
  ours: FieldSet | undefined,
): Simulation {
  const { pair, live, settings } = context;
  const ownsStatus =
    pair.type.definition?.ignoresStatus === false && childOf(ours?.set, 'f:status') !== undefined;
  const hasStatus = pair.comparesStatus || ownsStatus;
  const before = ownsStatus
    ? { ...live.content, status: copyJson(live.given.status, 'status', live.at) }
    : live.content;
  const { status, ...withoutStatus } = body;
  const root = rootPair(pair, hasStatus ? body : withoutStatus, before, entries);
  const merge = new AppliedMerge(root, ours?.set, settings.ignoredPaths, pair.at);
  pair.at.input.problems.settle();

  const untracked = [hasStatus ? undefined : 'status', pair.rules.apply?.untrackedField];
  const fields = difference(without(merge.fields, untracked), IDENTITY);
  const { gained, lost } = compareSets(ours && without(ours.set, untracked), fields, context);
  let merged = merge.value;
  if (lost && ours) {
    const owners = entries.map((entry) =>
      entry === ours ? new FieldSet(ours.manager, merge.fields) : entry,
    );
    merged = objectAt(prune(rootPair(pair, undefined, merged, owners), ours)) ?? NO_FIELDS;
  }

  const conflicting = merge.changed
    .filter((field) => !untracked.includes(String(field.steps[0])) && !holdsOnlyStamp(field, live))
    .flatMap((field) => otherOwners(field, entries, ours).map((manager) => ({ field, manager })));
  // An atomic value with an ignored field inside is not worth a write only to own it.
  const movesOwnership =
    lost !== undefined ||
    difference(gained, union([...merge.partlyIgnored.values()])) !== undefined ||
    conflicting.some(({ field }) => !merge.partlyIgnored.has(field)) ||
    (ours !== undefined && ![pair.type.apiVersion, ''].includes(ours.manager.apiVersion));
  const conflicts = conflicting
    .map(({ field, manager }) => ({ path: field.path, manager }))
    .sort((a, b) => compareText(a.path, b.path) || compareText(a.manager, b.manager));
  return {
    before,
    after: merged === before ? before : store(merged, before, hasStatus, context),
    conflicts,
    movesOwnership,
  };
}

/** Plans take the stamp out of the live object. If it was the only annotation, the map only seems to be added. */
function holdsOnlyStamp({ step, depth, isMetadata }: FieldPair, live: LiveObject): boolean {
  return (
    isMetadata &&
    depth === 2 &&
    step === 'annotations' &&
    objectAt(live.given, 'metadata', step) !== undefined
  );
}

/** The names of the other managers that own exactly this field. */
function otherOwners(field: FieldPair, entries: readonly FieldSet[], ours: FieldSet | undefined): string[] {
  if (entries.length === 0) return isInEmptyObject(field) ? [] : [FIRST_OWNER];
  const isOther = (owner: FieldSet): boolean => owner.manager !== ours?.manager;
  return [
    ...new Set(
      field.owners.filter((owner) => owner.isMember && isOther(owner)).map(({ manager }) => manager.name),
    ),
  ];
}

/** Whether an object with nothing set has the live value too. The first owner does not own such a field. */
function isInEmptyObject({ live, chain }: FieldPair): boolean {
  const isAlwaysThere = ({ structField }: FieldPair): boolean =>
    structField !== undefined && (!structField.isPointer || live === null);
  return live === undefined || (isZero(live) && chain.every(isAlwaysThere));
}

/** A set without some top-level fields. */
function without(set: FieldsV1, names: readonly (string | undefined)[]): FieldsV1 | undefined {
  const dropped = names.map((name) => `f:${name}`).filter((key) => key in set);
  if (dropped.length === 0) return set;
  const rest = Object.entries(set).filter(([key]) => !dropped.includes(key));
  return rest.length > 0 ? Object.fromEntries(rest) : undefined;
}

function compareSets(
  old: FieldsV1 | undefined,
  next: FieldsV1 | undefined,
  { live }: PlanContext,
): Record<'gained' | 'lost', FieldsV1 | undefined> {
  if (old === undefined || difference(old, next) === undefined)
    return { gained: difference(next, old), lost: undefined };
  // The server may only have spelt an item's key in another way.
  const copy = copyFields(old, live.at.in('metadata').in('managedFields'));
  live.at.input.problems.settle();
  const respelt = respell(copy ?? LEAF);
  return { gained: difference(next, respelt), lost: difference(respelt, next) };
}

function store(merged: Fields, before: Fields, hasStatus: boolean, { pair }: PlanContext): Fields {
  const stored = storedForm(merged, pair.type, pair.at, 'live');
  // Defaulting can add a status.
  if (stored.status !== undefined && !hasStatus) delete stored.status;
  pair.rules.apply?.adjustResult?.(stored, before);
  return stored;
}
