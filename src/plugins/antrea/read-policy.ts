import { quote } from '../../internal/data/describe.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import {
  DIRECTIONS,
  type Direction,
  type LookUp,
  type Policy,
  type Rule,
  type Subject,
  type UnmodelledList,
} from '../../policy/internal.js';
import { everyPodFor, namespaceOf } from '../shared/policy-scope.js';
import { type AppliedTo, type ResolvedAppliedTo, resolveAppliedTo } from './applied-to.js';
import { buildRules } from './build-rules.js';
import type { Members } from './members.js';
import { type Outline, readOutline } from './read-outline.js';
import { readRule } from './read-rule.js';
import { type AntreaTier, INVALID_PRIORITY, readPolicyTier } from './tiers.js';

/** What policies refer to, and where they list what is not modelled. */
export interface AntreaCluster {
  readonly tiers: ReadonlyMap<string, AntreaTier>;
  readonly lookUp: LookUp;
  readonly membersOfGroup: (key: string) => Members;
  readonly unmodelled: UnmodelledList;
}

const SPEC_FIELDS = ['tier', 'priority', 'appliedTo', 'ingress', 'egress'];

/** Reads a NetworkPolicy or ClusterNetworkPolicy of Antrea. It isolates nothing. */
export function readPolicy(object: InputObject, context: AntreaCluster): Policy {
  const { key, name } = object;
  const { membersOfGroup, unmodelled } = context;
  const at = object.at.in('spec');
  const outline = readOutline(object);
  const { spec } = outline;
  at.noteUnknownFields(spec, SPEC_FIELDS);
  const tier = readPolicyTier(spec.tier, context.tiers, at.in('tier'));
  const priority = readPriority(spec.priority, at.in('priority'));
  const resolved = resolveLists(outline, context);
  const subjects = [...resolved.values()].flatMap((list) => list.subjects);
  const anyPod: readonly Subject[] = [{ ...everyPodFor(object), path: 'spec.appliedTo', valid: true }];
  if (tier.status === 'missing') {
    const message = `names the Tier ${quote(String(spec.tier))}, which is not given; the policy is taken to be in application`;
    unmodelled.add('unresolved-reference', at.in('tier'), message, {
      value: spec,
      sides: { ends: subjects, directions: directionsOf(outline) },
    });
  }

  const isValid = outline.isValid && tier.status !== 'invalid' && priority !== undefined;
  const ruleContext = {
    namespace: namespaceOf(object),
    membersOfGroup,
    unmodelled,
    isInBaseline: tier.name === 'baseline',
    names: new Set<string>(),
  };
  const rules: Record<Direction, Rule[]> = { ingress: [], egress: [] };
  for (const rule of outline.rules) {
    const { direction, index, fields, appliedTo } = rule;
    const { subjects, unmodelledSubjects } = unite(
      appliedTo.map((list) => resolved.get(list) as ResolvedAppliedTo),
    );
    const scope = {
      policy: key,
      direction,
      subjects,
      tier: tier.id,
      tierName: tier.name,
      priority: [tier.priority, priority ?? INVALID_PRIORITY, index],
      tieBreak: key,
    };
    const written = fields && readRule(fields, direction, ruleContext, rule.at);
    const built = buildRules(written, {
      path: rule.at.path,
      scope,
      isValid: isValid && subjects.every(({ valid }) => valid),
      possibleSubjects: unmodelledSubjects.some(({ code }) => code === 'unresolved-reference')
        ? anyPod
        : undefined,
    });
    rules[direction].push(...built);
  }
  const tieGroup = isValid ? { tier: `${tier.name}`, priority } : undefined;
  return { key, name, subjects, ...rules, isolators: [], tieGroup };
}

function readPriority(value: unknown, at: FieldPath): number | undefined {
  if (at.required(value) === undefined) return undefined;
  if (typeof value !== 'number') return at.wrongType('a number', value);
  return value >= 1 && value <= 10_000 ? value : at.invalid('a number from 1 to 10000', value);
}

/** Looks up the groups of each `appliedTo`, and lists what is not modelled in them. */
function resolveLists(
  outline: Outline,
  { lookUp, unmodelled }: AntreaCluster,
): Map<AppliedTo, ResolvedAppliedTo> {
  const resolved = new Map<AppliedTo, ResolvedAppliedTo>();
  const directions = directionsOf(outline);
  // The first entry with sides holds the whole spec, so that a diff sees when its rules change.
  let value: unknown = outline.spec;
  for (const [list, at] of outline.lists) {
    const result = resolveAppliedTo(list, lookUp);
    resolved.set(list, result);
    for (const { code, index, field, message, ends } of result.unmodelledSubjects) {
      unmodelled.add(
        code,
        at.in(index).in(field),
        message,
        ends ? { value, sides: { ends, directions } } : { value: message },
      );
      if (ends) value = undefined;
    }
  }
  return resolved;
}

function directionsOf({ rules }: Outline): Direction[] {
  return DIRECTIONS.filter((direction) => rules.some((rule) => rule.direction === direction));
}

/** Keeps the array of subjects of a single list, so that rules share it. */
function unite(lists: readonly ResolvedAppliedTo[]): ResolvedAppliedTo {
  if (lists.length === 1 && lists[0]) return lists[0];
  return {
    subjects: lists.flatMap(({ subjects }) => subjects),
    unmodelledSubjects: lists.flatMap(({ unmodelledSubjects }) => unmodelledSubjects),
  };
}
