import { type Fields, NO_FIELDS } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { DIRECTIONS, type Direction, hasInvalidSpec, isOmitted } from '../../policy/internal.js';
import { namespaceOf } from '../shared/policy-scope.js';
import { type AppliedTo, missingAppliedTo, readAppliedTo } from './applied-to.js';

/** A policy, read as far as its span depends on it: which rules it has, and each `appliedTo`. */
export interface Outline {
  readonly spec: Fields;
  readonly rules: readonly RuleOutline[];
  /** Every `appliedTo` list, with its path. */
  readonly lists: ReadonlyMap<AppliedTo, FieldPath>;
  /** Whether `appliedTo` is either on the spec or on every rule, as it must be. */
  readonly isValid: boolean;
}

export interface RuleOutline {
  readonly direction: Direction;
  readonly index: number;
  readonly at: FieldPath;
  /** `undefined` if the rule, or the whole list of rules, is of the wrong type. */
  readonly fields: Fields | undefined;
  /** The lists that apply to it. A valid policy has one: the spec's, or the rule's own. */
  readonly appliedTo: readonly AppliedTo[];
}

export function readOutline(object: InputObject): Outline {
  const at = object.at.in('spec');
  const given = at.fields(object.fields.spec);
  const spec = given ?? NO_FIELDS;
  const namespace = namespaceOf(object);
  const lists = new Map<AppliedTo, FieldPath>();
  const keep = (list: AppliedTo, inList: FieldPath): AppliedTo[] => {
    lists.set(list, inList);
    return [list];
  };
  const read = (value: unknown, inList: FieldPath): AppliedTo[] =>
    isOmitted(value) ? [] : keep(readAppliedTo(value, namespace, inList), inList);

  // A spec of the wrong type could have had any rules.
  const items = DIRECTIONS.flatMap((direction) =>
    hasInvalidSpec(object, given)
      ? [{ direction, index: 0, at, fields: undefined }]
      : readItems(spec, direction, at.in(direction)),
  );
  const inSpec = at.in('appliedTo');
  let isValid = true;
  let shared = read(spec.appliedTo, inSpec);
  if (shared.length === 0 && items.every(({ fields }) => isOmitted(fields?.appliedTo))) {
    if (!hasInvalidSpec(object, given))
      inSpec.report('required', 'is required, either here or on every rule');
    shared = keep(missingAppliedTo(namespace, inSpec), inSpec);
  }
  const rules = items.map((item) => {
    const inRule = item.at.in('appliedTo');
    const own = read(item.fields?.appliedTo, inRule);
    if (own.length + shared.length === 1) return { ...item, appliedTo: own.length > 0 ? own : shared };
    isValid = false;
    if (own.length > 0) {
      inRule.report('invalid-value', 'cannot be set beside spec.appliedTo');
      return { ...item, appliedTo: shared.concat(own) };
    }
    if (item.fields) inRule.report('required', 'is required, since another rule has it');
    return { ...item, appliedTo: keep(missingAppliedTo(namespace, inRule), inRule) };
  });
  return { spec, rules, lists, isValid };
}

function readItems(spec: Fields, direction: Direction, at: FieldPath): Omit<RuleOutline, 'appliedTo'>[] {
  const items = at.attempt(() => at.list(spec[direction]));
  if (items === undefined) return [{ direction, index: 0, at, fields: undefined }];
  return Array.from(items, (item, index) => {
    const inItem = at.in(index);
    return { direction, index, at: inItem, fields: inItem.fields(inItem.required(item)) };
  });
}
