import { sentForm } from '../../defaults/internal.js';
import { objectAt, valueAt } from '../../internal/data/reach.js';
import { type Fields, isFields, type OwnFields, setOwn } from '../../internal/data/values.js';
import { asIgnoreRules, atomicAround, Ignored } from '../diff/ignored.js';
import type { PlanContext } from '../diff/plan-context.js';
import type { FieldPair } from '../fields/field-pair.js';
import { isZero } from '../fields/json.js';
import type { FieldSet, Manager } from '../fields/managed-fields.js';
import { type Pair, takeStamp, withoutServerFields } from '../read/pair.js';

/** A fresh body for an apply: the desired object as it was written, without what a copy of a live one has. */
export function applyBody(pair: Pair, live?: Fields): OwnFields {
  const { given, type, rules, at } = pair;
  const hasStatus = pair.comparesStatus || (pair.setsStatus && rules.createsStatus === true);
  const body = sentForm(withoutServerFields(given, hasStatus, at), type, at);
  takeStamp(body);
  rules.dropGenerated?.(body);
  rules.apply?.adjustBody?.(body, live);
  return withIdentity(body, pair);
}

/** The name and namespace may come from the live object. */
function withIdentity(body: Fields, { desired, type }: Pair): OwnFields {
  const metadata = { ...objectAt(body, 'metadata') };
  for (const field of ['name', 'namespace']) {
    const value = valueAt(desired, 'metadata', field);
    if (value !== undefined) metadata[field] = value;
    else if (field in metadata) delete metadata[field];
  }
  return { ...body, apiVersion: type.apiVersion, kind: type.kind, metadata };
}

export interface PreservingBody {
  readonly body: OwnFields;
  /** True if it has live values, which are right only while the object is unchanged. */
  readonly hasLiveValues: boolean;
}

/**
 * The body, changed so that the apply leaves every ignored field as it is. An apply removes a field that we own
 * and leave out, and replaces an atomic value whole. So in those cases it sends the live value.
 */
export function preserveIgnored(
  root: FieldPair,
  us: Manager | undefined,
  context: PlanContext,
): PreservingBody {
  const { pair, settings } = context;
  const kindRules = pair.rules.kept.filter((rule) => rule.inApply === 'ignored');
  let hasLiveValues = false;
  const choose = (field: FieldPair): unknown => {
    const atomic = atomicAround(field.parent);
    const isSent = atomic && (atomic.desired !== undefined || ownedBy(us, atomic));
    const value = isSent ? field.live : atomic ? undefined : ownedPart(field, us);
    hasLiveValues ||= isSent !== undefined || value !== undefined;
    return value;
  };
  const body = new Ignored(settings.ignoredPaths, asIgnoreRules(kindRules, context)).overlay(root, choose);
  return {
    body: body === root.desired ? (body as OwnFields) : withIdentity(objectAt(body) ?? {}, pair),
    hasLiveValues,
  };
}

function ownedBy(us: Manager | undefined, field: FieldPair): FieldSet | undefined {
  return field.owners.find((owner) => owner.manager === us);
}

/** The part of a live value that we own. */
function ownedPart(field: FieldPair, us: Manager | undefined): unknown {
  const { desired, live } = field;
  if (!ownedBy(us, field)) return undefined;
  // The server lists a zero value as ours, and does not store it.
  if (live === undefined) return isZero(desired) ? desired : undefined;
  if (field.isAtomic) return live;
  if (Array.isArray(live)) {
    return live
      .map((_, index) => ownedPart(field.item(undefined, index), us))
      .filter((item) => item !== undefined);
  }
  if (!isFields(live)) return live;
  const part: OwnFields = {};
  for (const name of Object.keys(live)) {
    const value = ownedPart(field.field(name, undefined, live[name]), us);
    if (value !== undefined) setOwn<unknown>(part, name, value);
  }
  return part;
}
