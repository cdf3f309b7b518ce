import type { Fields } from '../../internal/data/values.js';
import type { KubeObject } from '../../internal/kube/object-types.js';
import { listChanges } from '../diff/changes.js';
import { FieldOwnership } from '../diff/field-ownership.js';
import { findImmutable } from '../diff/immutable.js';
import { Merge } from '../diff/merge.js';
import type { FieldPair } from '../fields/field-pair.js';
import { type LiveObject, type Pair, readPair } from '../read/pair.js';
import type { UpdateOptions, UpdatePlan } from '../read/plan-types.js';
import { readSettings, type Settings } from '../read/settings.js';
import { creationBody, updateBody } from './body.js';
import { digestOfDifference } from './token.js';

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
    ? planAgainst(pair, pair.live, settings)
    : { action: 'create', changes: [], object: creationBody(pair, settings) };
  // Schemas are read on demand, so planning can find more problems.
  pair.at.input.problems.settle();
  return plan as UpdatePlan<T>;
}

function planAgainst(pair: Pair, live: LiveObject, settings: Settings): UpdatePlan<Fields> {
  const ownership = new FieldOwnership(pair, live, settings);
  const { token } = settings;
  const isInToken = (field: FieldPair): boolean => token?.has(digestOfDifference(field, pair.type)) === true;
  let merge = new Merge(ownership, isInToken);
  let immutable = findImmutable(pair, live, merge);

  // Never recreate an object for a difference that the server itself may have caused.
  if (immutable.length > 0) {
    const fixed = new Set(immutable);
    const mayBeFromServer = (field: FieldPair): boolean =>
      ownership.wasDropped(field) || (ownership.mayBeServerChange(field) && field.isWithin(fixed));
    merge = new Merge(ownership, (field) => isInToken(field) || mayBeFromServer(field));
    immutable = findImmutable(pair, live, merge);
  }

  if (merge.differences.length === 0) return { action: 'none', changes: [] };
  const changes = listChanges(merge.differences, pair);
  if (immutable.length === 0) {
    return { action: 'update', changes, object: updateBody(merge.result, pair, live, settings) };
  }
  const object = creationBody(pair, settings);
  return {
    action: 'recreate',
    changes,
    object,
    immutable,
    losesData: pair.rules.losesData?.(live.content) ?? false,
  };
}
