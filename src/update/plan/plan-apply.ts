import { listAt, objectAt, valueAt } from '../../internal/data/reach.js';
import type { Fields, OwnFields } from '../../internal/data/values.js';
import type { KubeObject } from '../../internal/kube/object-types.js';
import { readArgument } from '../../internal/read/arguments.js';
import { addClientAliases } from '../../internal/read/renamed-fields.js';
import { AppliedMerge } from '../apply/applied-merge.js';
import { applyBody, preserveIgnored } from '../apply/apply-body.js';
import { ApplyOutcome } from '../apply/apply-outcome.js';
import { isOurApply, planHandover } from '../apply/handover.js';
import { isSettled } from '../apply/settled.js';
import { simulateApply } from '../apply/simulate.js';
import { listChanges } from '../diff/changes.js';
import { compare, recreateLosesData } from '../diff/compare.js';
import { refuseOtherController } from '../diff/controller.js';
import { PlanContext } from '../diff/plan-context.js';
import { type Pair, readPair, rootPair } from '../read/pair.js';
import type { ApplyOptions, ApplyPlan } from '../read/plan-types.js';
import { readSettings } from '../read/settings.js';
import { tokenTest } from './token.js';

/**
 * What a server-side apply of the desired object would do, with no request. Send `handover` first if there is
 * one. Then apply `object` as `options.fieldManager`, with force if the `conflicts` are acceptable.
 *
 * An `update` with no `changes` moves only ownership. Send it all the same: otherwise a field that you drop later
 * would stay. The live object must have its `managedFields`. No stamp is written.
 *
 * @example planApply({ kind: 'ConfigMap', data: { a: '1' } }, { data: { a: '2' } }, { fieldManager: 'shop' }).conflicts
 * // [{ path: 'data.a', manager: 'before-first-apply' }]
 */
export function planApply<T extends KubeObject>(
  desired: T,
  live: KubeObject | null | undefined,
  options: ApplyOptions,
): ApplyPlan<T> {
  // A stamp from an earlier PUT is read only where managedFields cannot tell who set a field.
  const stamps = listAt(live, 'metadata', 'managedFields').length === 0;
  const settings = { ...readSettings(options), stamps };
  if (settings.fieldManager === undefined) {
    readArgument(undefined, 'options', (at) => at.required(undefined, 'fieldManager'));
  }
  if (isSettled(desired, live, settings)) return { action: 'none', changes: [], conflicts: [] };
  const pair = readPair(desired, live, settings);
  const plan = pair.live ? planAgainst(new PlanContext(pair, pair.live, settings)) : planCreation(pair);
  // Schemas are read on demand, so planning can find more problems.
  pair.at.input.problems.settle();
  if (plan.object) addClientAliases(plan.object, pair.at);
  return plan as ApplyPlan<T>;
}

function planCreation(pair: Pair): ApplyPlan<OwnFields> {
  const object = applyBody(pair);
  // Merging into nothing reports repeated keys.
  new AppliedMerge(rootPair(pair, object, undefined, []), undefined, [], pair.at);
  return { action: 'create', changes: [], object, conflicts: [] };
}

function planAgainst(context: PlanContext): ApplyPlan<OwnFields> {
  const { pair, live, settings } = context;
  refuseOtherController(context);
  const wanted = applyBody(pair, live.content);
  const { entries, patch } = planHandover(context, wanted);
  const ours = entries.find(({ manager }) => isOurApply(manager, settings.fieldManager));
  const { body, hasLiveValues } = preserveIgnored(
    rootPair(pair, wanted, live.content, entries),
    ours?.manager,
    context,
  );
  const { before, after, conflicts, movesOwnership } = simulateApply(context, body, entries, ours);

  const outcome = new ApplyOutcome(rootPair(pair, after, before, entries), ours?.manager, context);
  const { differences, result, immutable } = compare(context, outcome, tokenTest(context, 'apply'));
  if (differences.length === 0 && !movesOwnership && !patch)
    return { action: 'none', changes: [], conflicts: [] };
  const changes = listChanges(differences, pair);
  if (immutable.length > 0) {
    const losesData = recreateLosesData(context, result);
    return { action: 'recreate', changes, object: applyBody(pair), immutable, losesData, conflicts: [] };
  }
  // The handover gives the object a new resourceVersion, and itself requires the present one.
  if (patch) return { action: 'update', changes, object: body, conflicts, handover: patch };
  return {
    action: 'update',
    changes,
    object: hasLiveValues ? withVersion(body, live.given) : body,
    conflicts,
  };
}

function withVersion(body: Fields, live: Fields): OwnFields {
  const resourceVersion = valueAt(live, 'metadata', 'resourceVersion');
  return typeof resourceVersion === 'string'
    ? { ...body, metadata: { ...objectAt(body, 'metadata'), resourceVersion } }
    : body;
}
