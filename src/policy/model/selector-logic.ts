// Compares selectors without looking at any pod. `true` is certain. `false` may only mean that no proof was found.

import { append } from '../../internal/data/collections.js';
import { NAMESPACE_NAME_LABEL } from '../../internal/read/label-list.js';
import {
  isPositive,
  makeRequirement,
  type ParsedSelector,
  type Requirement,
  satisfies,
} from '../../labels/internal.js';
import { conditionKey } from './pod-condition.js';
import type { PodSelection } from './pod-selection.js';

/** Whether no labels can satisfy a selector. */
export function contradictsItself({ requirements }: ParsedSelector): boolean {
  const byKey = new Map<string, Requirement[]>();
  for (const requirement of requirements) append(byKey, requirement.key, requirement);
  return [...byKey.values()].some(areContradictory);
}

/** Whether no pod can be in both selections. */
export function areDisjoint(a: PodSelection, b: PodSelection): boolean {
  return (
    contradict(namespaceRequirements(a), namespaceRequirements(b)) ||
    contradict(a.pods.requirements, b.pods.requirements)
  );
}

function contradict(these: readonly Requirement[], those: readonly Requirement[]): boolean {
  for (const one of these) {
    for (const other of those) if (one.key === other.key && areContradictory([one, other])) return true;
  }
  return false;
}

/** Whether every pod that could be in the narrower selection is in the wider one. */
export function coversSelection(wider: PodSelection, narrower: PodSelection): boolean {
  const { where } = wider;
  if (where && (narrower.where === undefined || conditionKey(where) !== conditionKey(narrower.where)))
    return false;
  return (
    follow(wider.pods.requirements, narrower.pods.requirements) &&
    follow(namespaceRequirements(wider), namespaceRequirements(narrower))
  );
}

/** Whether each of the narrower selections is covered by one of the wider ones. */
export function coversSelections(wider: readonly PodSelection[], narrower: readonly PodSelection[]): boolean {
  return wider === narrower || narrower.every((one) => wider.some((other) => coversSelection(other, one)));
}

export function coversSelector(wider: ParsedSelector, narrower: ParsedSelector): boolean {
  return follow(wider.requirements, narrower.requirements);
}

export function namespaceRequirements({ namespaces }: PodSelection): readonly Requirement[] {
  return typeof namespaces === 'string'
    ? [makeRequirement(NAMESPACE_NAME_LABEL, 'In', [namespaces])]
    : namespaces.requirements;
}

/** Whether each conclusion follows from one of the premises. */
function follow(conclusions: readonly Requirement[], premises: readonly Requirement[]): boolean {
  return conclusions.every((conclusion) => premises.some((premise) => implies(premise, conclusion)));
}

function implies(premise: Requirement, conclusion: Requirement): boolean {
  if (premise.key !== conclusion.key) return false;
  switch (premise.operator) {
    case 'In':
      return premise.values.every((value) => satisfies(value, conclusion));
    case 'NotIn':
      return (
        conclusion.operator === 'NotIn' && conclusion.values.every((value) => !satisfies(value, premise))
      );
    case 'Exists':
      return conclusion.operator === 'Exists';
    case 'DoesNotExist':
      return !isPositive(conclusion.operator);
  }
}

/** No label has this value, so it stands for any that the requirements do not list. */
const UNLISTED_VALUE = '*';

/** Whether no value, nor the lack of one, meets all these requirements on one key. */
function areContradictory(onKey: readonly Requirement[]): boolean {
  const candidates = onKey.find(({ operator }) => operator === 'In')?.values ?? [undefined, UNLISTED_VALUE];
  return !candidates.some((value) => onKey.every((requirement) => satisfies(value, requirement)));
}
