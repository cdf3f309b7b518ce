import type { Fields } from '../../internal/data/values.js';
import type { KubeObject } from '../../internal/kube/object-types.js';
import { listChanges } from '../diff/changes.js';
import { compare, recreateLosesData } from '../diff/compare.js';
import { refuseOtherController } from '../diff/controller.js';
import { FieldOwnership } from '../diff/field-ownership.js';
import { PlanContext } from '../diff/plan-context.js';
import { readPair } from '../read/pair.js';
import type { UpdateOptions, UpdatePlan } from '../read/plan-types.js';
import { readSettings } from '../read/settings.js';
import { creationBody, updateBody } from './body.js';
import { tokenTest } from './token.js';

/**
 * Whether a live object needs a write to match a desired one, and the body to send. Tampering is repaired,
 * what the desired object no longer has is removed, and what others own is kept. Once the server accepts
 * the write, the next plan is `none`.
 *
 * The kind comes from either argument. A field added to a live object in memory belongs to no field
 * manager, like one added by admission, and so is kept: in tests, tamper through a server.
 *
 * @example planUpdate({ apiVersion: 'v1', kind: 'ConfigMap', data: { a: '1' } }, { data: { a: '2' } }).changes
 * // [{ path: 'data.a', live: '2', desired: '1' }]
 */
export function planUpdate<T extends KubeObject>(
  desired: T,
  live: KubeObject | null | undefined,
  options?: UpdateOptions,
): UpdatePlan<T> {
  const settings = readSettings(options);
  const pair = readPair(desired, live, settings);
  const plan = pair.live
    ? planAgainst(new PlanContext(pair, pair.live, settings))
    : { action: 'create', changes: [], object: creationBody(pair, settings) };
  // Schemas are read on demand, so planning can find more problems.
  pair.at.input.problems.settle();
  return plan as UpdatePlan<T>;
}

function planAgainst(context: PlanContext): UpdatePlan<Fields> {
  const { pair, settings } = context;
  refuseOtherController(context);
  const comparison = compare(context, new FieldOwnership(context), tokenTest(context, 'put'));
  const { differences, result, immutable } = comparison;
  if (differences.length === 0) return { action: 'none', changes: [] };
  const changes = listChanges(differences, pair);
  if (immutable.length === 0) return { action: 'update', changes, object: updateBody(comparison, context) };
  const object = creationBody(pair, settings);
  return { action: 'recreate', changes, object, immutable, losesData: recreateLosesData(context, result) };
}
