import { objectAt, valueAt } from '../../internal/data/reach.js';
import { type Fields, NO_FIELDS } from '../../internal/data/values.js';
import type { FieldPair } from '../fields/field-pair.js';
import { findImmutable } from './immutable.js';
import { Merge } from './merge.js';
import type { MergeRules } from './merge-rules.js';
import type { PlanContext } from './plan-context.js';

/** What a write would change. */
export interface Comparison {
  readonly differences: readonly FieldPair[];
  /** The object after the write. */
  readonly result: Fields;
  /** The paths of the immutable fields that it changes. */
  readonly immutable: readonly string[];
}

/** Merges the two objects. `isInToken` is true for a difference that the caller's token accepts. */
export function compare(
  { pair, live }: PlanContext,
  rules: MergeRules,
  isInToken: (field: FieldPair) => boolean,
): Comparison {
  const run = (isAccepted: (field: FieldPair) => boolean): Comparison => {
    const merge = new Merge(rules, isAccepted);
    return {
      differences: merge.differences,
      result: merge.result,
      immutable: findImmutable(pair, live, merge),
    };
  };
  const first = run(isInToken);
  if (first.immutable.length === 0) return first;
  // Never recreate an object for a difference that the server itself may have caused.
  const fixed = new Set(first.immutable);
  return run(
    (field) =>
      isInToken(field) ||
      rules.wasDropped(field) ||
      (rules.mayBeServerChange(field) && field.isWithin(fixed)),
  );
}

/** Whether a recreate from the desired object can destroy data. `kept` is the object as an update would leave it. */
export function recreateLosesData({ pair, live }: PlanContext, kept: Fields): boolean {
  const lacksEntry = (name: string): boolean =>
    Object.entries(objectAt(kept, name) ?? NO_FIELDS).some(
      ([key, value]) => valueAt(pair.desired, name, key) !== value,
    );
  const { losesData, dataFields = [] } = pair.rules;
  return losesData?.(live.content) === true || dataFields.some(lacksEntry);
}
