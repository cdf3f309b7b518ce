import { LABEL_KEY, LABEL_VALUE } from '../../internal/kube/formats.js';
import { NAMESPACE_NAME_LABEL } from '../../internal/read/label-list.js';
import { makeSelector, type ParsedSelector, type Requirement, selects } from '../../labels/internal.js';
import {
  ALWAYS,
  allOf,
  conditionKey,
  type LabelOwner,
  type LabelTest,
  labelTest,
  meetsCondition,
  NEVER,
  type PodCondition,
  type SelectablePod,
} from './pod-condition.js';

/** The pods that `pods` selects, in one namespace by name or in the namespaces that a selector selects. */
export interface PodSelection {
  readonly namespaces: string | ParsedSelector;
  readonly pods: ParsedSelector;
  /** What else must hold. Indexes use only the two fields above, and then test this. */
  readonly where?: PodCondition | undefined;
}

export function selectsPod({ namespaces, pods, where }: PodSelection, pod: SelectablePod): boolean {
  return (
    selectsNamespace(namespaces, pod.namespace) &&
    selects(pods, pod.labels) &&
    (where === undefined || meetsCondition(where, pod))
  );
}

export function selectsNamespace(
  namespaces: string | ParsedSelector,
  namespace: SelectablePod['namespace'],
): boolean {
  return typeof namespaces === 'string'
    ? namespaces === namespace.name
    : selects(namespaces, namespace.labels);
}

/** Equal for selections that differ only in spelling. */
export function selectionKey({ namespaces, pods, where }: PodSelection): string {
  const key = `${typeof namespaces === 'string' ? namespaces : `{${namespaces.text}}`} ${pods.text}`;
  return where === undefined ? key : `${key} ${conditionKey(where)}`;
}

/** The one namespace to which a selection is confined by name, if there is one. */
export function soleNamespaceOf({ namespaces }: PodSelection): string | undefined {
  if (typeof namespaces === 'string') return namespaces;
  return namespaces.requirements.find(
    ({ key, operator, values }) => key === NAMESPACE_NAME_LABEL && operator === 'In' && values.length === 1,
  )?.values[0];
}

/** A label selector as a condition. */
export function selectorCondition(of: LabelOwner, { requirements }: ParsedSelector): PodCondition {
  return allOf(requirements.map((requirement) => labelTest(of, requirement)));
}

/**
 * Selections whose union is the pods that meet a condition, in one namespace if `namespace` is given. As much
 * as possible goes into the label selectors, where indexes can use it. The list is empty for `NEVER`.
 */
export function selectionsWhere(condition: PodCondition, namespace?: string): PodSelection[] {
  if (condition === NEVER) return [];
  const alternatives = condition.type === 'anyOf' ? condition.conditions : [condition];
  return alternatives.map((alternative) => {
    const pods: Requirement[] = [];
    const namespaces: Requirement[] = [];
    const rest: PodCondition[] = [];
    for (const part of alternative.type === 'allOf' ? alternative.conditions : [alternative]) {
      if (part.type !== 'label' || !fitsLabelSelector(part)) rest.push(part);
      else if (part.of === 'pod') pods.push(part);
      else if (part.of === 'namespace' && namespace === undefined) namespaces.push(part);
      else rest.push(part);
    }
    const where = allOf(rest);
    return {
      namespaces: namespace ?? makeSelector(namespaces),
      pods: makeSelector(pods),
      where: where === ALWAYS ? undefined : where,
    };
  });
}

/** A selector's text identifies it only if its keys and values are valid labels. */
function fitsLabelSelector({ key, values }: LabelTest): boolean {
  return LABEL_KEY.accepts(key) && values.every((value) => LABEL_VALUE.accepts(value));
}
