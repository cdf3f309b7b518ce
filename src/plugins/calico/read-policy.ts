import { quote } from '../../internal/data/describe.js';
import { MAX_VALUES } from '../../internal/data/limits.js';
import { type Fields, isAbsent, isFields, NO_FIELDS } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import {
  DIRECTIONS,
  type Direction,
  hasInvalidSpec,
  isOmitted,
  type Subject,
  type UnmodelledList,
} from '../../policy/internal.js';
import { namespaceOf } from '../shared/policy-scope.js';
import { Findings, listFatal, listUnread } from './findings.js';
import { type CalicoRule, readRule, unreadableRule } from './read-rule.js';
import { HOST_FLAGS, readSubjects } from './read-subject.js';

export const CRD_GROUP = 'crd.projectcalico.org';

/** A policy that governs pods, before its Tier, network sets and Services are looked up. */
export interface CalicoPolicy {
  readonly object: InputObject;
  readonly subjects: readonly Subject[];
  /** `undefined` if it is invalid. */
  readonly tier: string | undefined;
  /** `Infinity` if it is absent, and `undefined` if it is invalid. */
  readonly order: number | undefined;
  /** The directions that it governs. */
  readonly directions: readonly Direction[];
  /** The rules of a direction that `types` leaves out have no effect, and are not here. */
  readonly rules: Readonly<Record<Direction, readonly CalicoRule[]>>;
}

const NAMESPACED_FIELDS = [
  'tier',
  'order',
  'selector',
  'serviceAccountSelector',
  'types',
  'ingress',
  'egress',
  'performanceHints',
];
const GLOBAL_FIELDS = /* @__PURE__ */ NAMESPACED_FIELDS.concat(
  'namespaceSelector',
  'applyOnForward',
  HOST_FLAGS,
);

/** Reads a NetworkPolicy or GlobalNetworkPolicy. Gives `undefined` if it has no effect on pods, and lists why. */
export function readPolicy(object: InputObject, unmodelled: UnmodelledList): CalicoPolicy | undefined {
  const at = object.at.in('spec');
  const given = at.fields(object.fields.spec);
  const spec = given ?? NO_FIELDS;
  const { namespaced } = object.info;
  at.noteUnknownFields(spec, namespaced ? NAMESPACED_FIELDS : GLOBAL_FIELDS);
  const subjects = readSubjects(object, given, unmodelled);
  const tier = at.attempt(() => at.string(spec.tier, 'tier') || 'default');
  const order = readOrder(spec.order, at);
  const ofTypes = new Findings();
  const listed = hasInvalidSpec(object, given) ? undefined : readTypes(object, spec, at, ofTypes);
  const namespace = namespaceOf(object);
  const ingress = readRules(spec.ingress, namespace, at.in('ingress'));
  const egress = readRules(spec.egress, namespace, at.in('egress'));

  const fatal = ingress.concat(egress).flatMap(({ findings }) => findings.fatal);
  listFatal(object, fatal, unmodelled);
  if (subjects === undefined || fatal.length > 0) return undefined;
  listUnread(object, ofTypes.unread, unmodelled);

  const inForce = (direction: Direction, rules: readonly CalicoRule[]): readonly CalicoRule[] => {
    // With invalid types, both directions are governed and nothing is allowed.
    if (listed === undefined) return rules.map((rule) => ({ ...rule, isValid: false }));
    if (listed.includes(direction) || rules.length === 0) return rules;
    at.in(direction).note(
      'unlisted-policy-type',
      `has no effect, since types lacks ${TYPES[direction]}; add it there`,
    );
    return [];
  };
  const rules = { ingress: inForce('ingress', ingress), egress: inForce('egress', egress) };
  return { object, subjects, tier, order, directions: listed ?? DIRECTIONS, rules };
}

/** Reads the `order` of the policy or Tier whose `spec` is at `at`. */
export function readOrder(value: unknown, at: FieldPath): number | undefined {
  if (isAbsent(value)) return Number.POSITIVE_INFINITY;
  return typeof value === 'number' && Number.isFinite(value)
    ? value
    : at.in('order').wrongType('a number', value);
}

const TYPES = { ingress: 'Ingress', egress: 'Egress' } as const;

/** The directions that a policy governs, or `undefined` if `types` is invalid. */
function readTypes(
  { info }: InputObject,
  spec: Fields,
  at: FieldPath,
  findings: Findings,
): readonly Direction[] | undefined {
  if (isOmitted(spec.types)) {
    const implied = impliedTypes(spec);
    if (info.group !== CRD_GROUP) return implied;
    const shut = DIRECTIONS.find((direction) => !implied.includes(direction));
    const advice = `write types: [${implied.map((direction) => TYPES[direction])}], or both if that is meant`;
    if (shut)
      at.in('types').note(
        'missing-types',
        `has no default in ${CRD_GROUP}, so the policy also shuts all ${shut}; ${advice}`,
      );
    return DIRECTIONS;
  }
  const readType = (value: unknown, inItem: FieldPath): Direction | undefined => {
    const text = inItem.string(value ?? '');
    if (text === undefined) return undefined;
    const direction = DIRECTIONS.find((known) => known === text.toLowerCase());
    return (
      direction ??
      findings.addUnread(inItem, `is not read: expected Ingress or Egress; got ${quote(text)}`, text)
    );
  };
  const types = at.attempt(() => at.items(spec.types, 'types', readType));
  return types && DIRECTIONS.filter((direction) => types.includes(direction));
}

/** What the v3 API fills in. Rules of the wrong type could have been any, so they give both directions. */
function impliedTypes({ ingress, egress }: Fields): readonly Direction[] {
  if ([ingress, egress].some((rules) => !isAbsent(rules) && !Array.isArray(rules))) return DIRECTIONS;
  if (isOmitted(egress)) return ['ingress'];
  return isOmitted(ingress) ? ['egress'] : DIRECTIONS;
}

/** A value that is not a list, or is too large, is read as one invalid rule. */
function readRules(value: unknown, namespace: string | undefined, at: FieldPath): readonly CalicoRule[] {
  const items = at.attempt(() => at.list(value));
  if (items === undefined || hasTooMuchText(items, at)) return [unreadableRule(at)];
  return Array.from(items, (item, index) => readRule(item, namespace, at.in(index)));
}

/** A long selector counts as one value towards an object's size, and YAML aliases can repeat it in every rule. */
function hasTooMuchText(rules: readonly unknown[], at: FieldPath): boolean {
  const lengthOf = (value: unknown): number => (typeof value === 'string' ? value.length : 0);
  let length = 0;
  for (const { source, destination } of rules.filter(isFields)) {
    for (const { selector, notSelector, namespaceSelector, serviceAccounts } of [source, destination].filter(
      isFields,
    )) {
      length += lengthOf(selector) + lengthOf(notSelector) + lengthOf(namespaceSelector);
      if (isFields(serviceAccounts)) length += lengthOf(serviceAccounts.selector);
    }
  }
  if (length > MAX_VALUES) at.report('too-large', 'has more than 4,000,000 characters of selectors');
  return length > MAX_VALUES;
}
