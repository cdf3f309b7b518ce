import { NO_FIELDS, type OwnFields } from '../internal/data/values.js';
import {
  type Condition,
  type ConditionUpdate,
  isNewerThan,
  nextCondition,
} from '../internal/kube/next-condition.js';
import type { Maybe, MaybeList, OtherFields } from '../internal/kube/object-types.js';
import { readArgument } from '../internal/read/arguments.js';
import { copyFields } from '../internal/read/copy.js';
import { InvalidInputError } from '../internal/read/errors.js';
import { type FieldPath, Input } from '../internal/read/field-path.js';
import { Problems } from '../internal/read/problems.js';

/** A stored condition, in any client's form. */
export interface StoredCondition extends OtherFields {
  readonly type?: Maybe<string>;
  readonly status?: Maybe<string>;
  readonly lastTransitionTime?: Maybe<string | Date>;
  readonly observedGeneration?: Maybe<number>;
}

/**
 * A fresh list with one condition added or replaced in place. `lastTransitionTime` becomes `now` only if
 * the condition is new or its status flips. A condition stored for a later generation is left alone.
 * Other conditions stay as they are, with `Date`s as text.
 *
 * @example setCondition([], { type: 'Ready', status: 'True', reason: 'Up' }, '2025-01-02T03:04:05Z')[0]?.lastTransitionTime
 * // '2025-01-02T03:04:05Z'
 */
export function setCondition(
  conditions: MaybeList<StoredCondition>,
  update: ConditionUpdate,
  now: Date | string,
): Condition[] {
  const problems = new Problems();
  const at = new Input(problems, conditions).at;
  const list = readConditions(conditions, at);
  const wanted = readUpdate(update, at.in('update'));
  const time = at.time(at.required(now, 'now'), 'now');
  if (wanted === undefined || time === undefined || problems.found.length > 0)
    throw new InvalidInputError(problems.found);

  const stored = list.find(({ type }) => type === wanted.type);
  if (stored && isNewerThan(stored, wanted.observedGeneration)) return list.map(asCondition);
  const next = { ...nextCondition(stored, wanted, time) };
  const others = list.filter((condition) => condition === stored || condition.type !== wanted.type);
  return (
    stored ? others.map((condition) => (condition === stored ? next : condition)) : [...others, next]
  ).map(asCondition);
}

/**
 * A fresh list without the conditions of one type.
 *
 * @example removeCondition([{ type: 'Ready', status: 'True' }], 'Ready') // []
 */
export function removeCondition(conditions: MaybeList<StoredCondition>, type: string): Condition[] {
  return copyConditions(conditions, type).filter((condition) => condition.type !== type);
}

/**
 * A copy of the condition of one type.
 *
 * @example findCondition([{ type: 'Ready', status: 'True' }], 'Ready')?.status // 'True'
 */
export function findCondition(conditions: MaybeList<StoredCondition>, type: string): Condition | undefined {
  return copyConditions(conditions, type).find((condition) => condition.type === type);
}

/**
 * Copies of conditions with `lastTransitionTime` as a `Date`, which is the type of client-node's `V1Condition`.
 *
 * @example withDates(setCondition([], { type: 'Ready', status: 'True', reason: 'Up' }, '2025-01-02T03:04:05Z'))[0]?.lastTransitionTime.getUTCFullYear()
 * // 2025
 */
export function withDates(
  conditions: readonly Condition[],
): (Omit<Condition, 'lastTransitionTime'> & { readonly lastTransitionTime: Date })[] {
  return readArgument(conditions, undefined, (at) =>
    at.items(conditions, 'conditions', (item, itemAt) => {
      const copy = readCondition(item, itemAt);
      const timeAt = itemAt.in('lastTransitionTime');
      const time = copy && timeAt.time(timeAt.required(copy.lastTransitionTime));
      if (copy === undefined || time === undefined) return undefined;
      return { ...asCondition(copy), lastTransitionTime: new Date(time) };
    }),
  );
}

function copyConditions(conditions: unknown, type: unknown): Condition[] {
  return readArgument(conditions, undefined, (at) => {
    const list = readConditions(conditions, at);
    at.string(at.required(type, 'type'), 'type');
    return list.map(asCondition);
  });
}

function readConditions(conditions: unknown, at: FieldPath): OwnFields[] {
  return at.items(conditions, 'conditions', readCondition);
}

function readCondition(item: unknown, at: FieldPath): OwnFields | undefined {
  const fields = at.fields(item);
  return fields && copyFields(fields, at);
}

/** Other controllers' conditions are returned as they were given, without validation. */
function asCondition(fields: object): Condition {
  return fields as Condition;
}

function readUpdate(value: unknown, at: FieldPath): ConditionUpdate | undefined {
  const fields = at.fields(value) ?? NO_FIELDS;
  const type = at.string(at.required(fields.type, 'type'), 'type');
  const status = at.oneOf(at.required(fields.status, 'status'), 'status', ['True', 'False', 'Unknown']);
  const reason = at.string(at.required(fields.reason, 'reason'), 'reason');
  const message = at.string(fields.message, 'message');
  const observedGeneration = at.integer(
    fields.observedGeneration,
    'observedGeneration',
    0,
    Number.MAX_SAFE_INTEGER,
  );
  if (type === undefined || status === undefined || reason === undefined) return undefined;
  return { type, status, reason, message, observedGeneration };
}
