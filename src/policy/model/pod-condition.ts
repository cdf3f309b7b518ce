// Conditions on a pod that a pair of label selectors cannot express. They are plain data.

import { NO_ITEMS } from '../../internal/data/values.js';
import { type Labels, labelValue } from '../../internal/read/label-list.js';
import { makeRequirement, type Requirement, satisfies } from '../../labels/internal.js';

export type PodCondition =
  | LabelTest
  | TextTest
  | { readonly type: 'allOf' | 'anyOf'; readonly conditions: readonly PodCondition[] }
  | { readonly type: 'not'; readonly condition: PodCondition };

/** Whose labels a test reads. */
export type LabelOwner = 'pod' | 'namespace' | 'serviceAccount';

export interface LabelTest extends Requirement {
  readonly type: 'label';
  readonly of: LabelOwner;
}

/** A test on a part of a label's value. It fails if the label is missing. */
export interface TextTest {
  readonly type: 'contains' | 'startsWith' | 'endsWith';
  readonly of: LabelOwner;
  readonly key: string;
  readonly text: string;
}

/** What selections and conditions read of a pod. */
export interface SelectablePod {
  readonly namespace: { readonly name: string; readonly labels: Labels };
  readonly labels: Labels;
  readonly serviceAccount: ServiceAccount;
}

export interface ServiceAccount {
  readonly name: string;
  /** Its own labels, and its name under `SERVICE_ACCOUNT_NAME`. */
  readonly labels: Labels;
}

/** The key under which conditions read a service account's name. No real label can have it. */
export const SERVICE_ACCOUNT_NAME = '(name)';

export function makeServiceAccount(name: string, labels: Labels = NO_ITEMS): ServiceAccount {
  return { name, labels: [SERVICE_ACCOUNT_NAME, name, ...labels] };
}

/** The account of a pod that names none, if its object is not given. */
export const DEFAULT_SERVICE_ACCOUNT: ServiceAccount = /* @__PURE__ */ makeServiceAccount('default');

export const ALWAYS: PodCondition = { type: 'allOf', conditions: NO_ITEMS };
export const NEVER: PodCondition = { type: 'anyOf', conditions: NO_ITEMS };

export function meetsCondition(condition: PodCondition, pod: SelectablePod): boolean {
  switch (condition.type) {
    case 'allOf':
      return condition.conditions.every((part) => meetsCondition(part, pod));
    case 'anyOf':
      return condition.conditions.some((part) => meetsCondition(part, pod));
    case 'not':
      return !meetsCondition(condition.condition, pod);
    default:
      return passesTest(condition, labelValue(labelsOf(pod, condition.of), condition.key));
  }
}

export function labelsOf(pod: SelectablePod, of: LabelOwner): Labels {
  return of === 'pod' ? pod.labels : pod[of].labels;
}

/** Whether a label's value, or its absence, passes a test. */
export function passesTest(test: LabelTest | TextTest, value: string | undefined): boolean {
  if (test.type === 'label') return satisfies(value, test);
  return value?.[test.type === 'contains' ? 'includes' : test.type](test.text) === true;
}

/** The single tests in a condition. */
export function testsOf(condition: PodCondition): (LabelTest | TextTest)[] {
  if (condition.type === 'not') return testsOf(condition.condition);
  return 'conditions' in condition ? condition.conditions.flatMap(testsOf) : [condition];
}

/** Equal for conditions with the same tests in the same order. */
export function conditionKey(condition: PodCondition): string {
  if (condition.type === 'not') return `not(${conditionKey(condition.condition)})`;
  if ('conditions' in condition) return `${condition.type}(${condition.conditions.map(conditionKey)})`;
  const test =
    condition.type === 'label' ? [condition.operator, condition.values] : [condition.type, condition.text];
  return JSON.stringify([condition.of, condition.key, test]);
}

// The functions below simplify as they build. A result has `ALWAYS` or `NEVER` only as the whole of it.

/** `In` with no values never holds, and `NotIn` with none always does. */
export function labelTest(of: LabelOwner, { key, operator, values }: Requirement): PodCondition {
  if (values.length === 0 && operator === 'In') return NEVER;
  if (values.length === 0 && operator === 'NotIn') return ALWAYS;
  return { type: 'label', of, ...makeRequirement(key, operator, values) };
}

export function allOf(conditions: readonly PodCondition[]): PodCondition {
  return conditions.includes(NEVER) ? NEVER : (join('allOf', conditions) ?? ALWAYS);
}

export function anyOf(conditions: readonly PodCondition[]): PodCondition {
  return conditions.includes(ALWAYS) ? ALWAYS : (join('anyOf', conditions) ?? NEVER);
}

const OPPOSITES = { In: 'NotIn', NotIn: 'In', Exists: 'DoesNotExist', DoesNotExist: 'Exists' } as const;

export function not(condition: PodCondition): PodCondition {
  if (condition === ALWAYS) return NEVER;
  if (condition === NEVER) return ALWAYS;
  if (condition.type === 'label') return { ...condition, operator: OPPOSITES[condition.operator] };
  return condition.type === 'not' ? condition.condition : { type: 'not', condition };
}

function join(type: 'allOf' | 'anyOf', given: readonly PodCondition[]): PodCondition | undefined {
  const conditions = given.flatMap((part) => (part.type === type ? part.conditions : [part]));
  return conditions.length > 1 ? { type, conditions } : conditions[0];
}
