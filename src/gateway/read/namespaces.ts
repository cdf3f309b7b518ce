import { getOrCreate } from '../../internal/data/collections.js';
import { isAbsent, NO_FIELDS } from '../../internal/data/values.js';
import type { Resources } from '../../internal/kube/resources.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import {
  impliedNamespaceLabels,
  type Labels,
  NAMESPACE_NAME_LABEL,
  readNamespaceLabels,
} from '../../internal/read/label-list.js';
import type { Problems } from '../../internal/read/problems.js';
import { readInputObjects } from '../../internal/read/read-resources.js';
import {
  EVERYTHING,
  makeRequirement,
  makeSelector,
  type ParsedSelector,
  readSelector,
  selects,
} from '../../labels/internal.js';

export interface LabelledNamespace {
  readonly name: string;
  readonly labels: Labels;
  /**
   * False if a label is invalid. No selector then admits the namespace: without the label, `NotIn` could
   * match.
   */
  readonly isValid: boolean;
}

/** Finds a namespace by name. If its object was not given, its only label is `kubernetes.io/metadata.name`. */
export type NamespaceFinder = (name: string) => LabelledNamespace;

/**
 * The namespaces from which routes or ListenerSets may attach. A `meaningless` rule is one that the API
 * server stores but that cannot be evaluated, such as `from: Selector` with no selector. An `unreadable`
 * rule is one that the server would refuse. Neither admits any namespace.
 */
export type NamespaceRule =
  | { readonly from: 'Same'; readonly name: string }
  | { readonly from: 'Selector'; readonly selector: ParsedSelector }
  | { readonly from: 'All' | 'None' | 'meaningless' | 'unreadable' };

export const UNREADABLE_RULE: NamespaceRule = { from: 'unreadable' };

export function readNamespaces(resources: Resources, problems: Problems): NamespaceFinder {
  const byName = new Map<string, LabelledNamespace>();
  for (const object of readInputObjects(resources, 'namespaces', problems)) {
    const labels = readNamespaceLabels(object);
    byName.set(object.name, { name: object.name, labels, isValid: object.isValid });
  }
  return (name) => getOrCreate(byName, name, impliedNamespace);
}

function impliedNamespace(name: string): LabelledNamespace {
  return { name, labels: impliedNamespaceLabels(name), isValid: true };
}

/**
 * Reads the `namespaces` field at `at`. `choices[0]` is the default of `from`, and `Same` means the
 * namespace `own`.
 */
export function readNamespaceRule(
  value: unknown,
  choices: readonly ['Same' | 'None', ...('Same' | 'All' | 'Selector')[]],
  own: string,
  at: FieldPath,
): NamespaceRule {
  const rule = at.attempt((): NamespaceRule => {
    const fields = at.fields(value) ?? NO_FIELDS;
    const from = at.oneOf(fields.from, 'from', choices) ?? choices[0];
    if (from !== 'Selector') return from === 'Same' ? { from, name: own } : { from };
    if (isAbsent(fields.selector)) return { from: 'meaningless' };
    const selector = readSelector(fields.selector, at.in('selector'), 'custom');
    return selector ? { from, selector } : { from: 'meaningless' };
  });
  return rule ?? UNREADABLE_RULE;
}

export function admitsNamespace(rule: NamespaceRule, namespace: LabelledNamespace): boolean {
  if (rule.from === 'Same') return rule.name === namespace.name;
  if (rule.from === 'Selector') return namespace.isValid && selects(rule.selector, namespace.labels);
  return rule.from === 'All';
}

/** The rule as a selector, for an index; `undefined` if it admits nothing. */
export function toSelector(rule: NamespaceRule): ParsedSelector | undefined {
  if (rule.from === 'Same') return makeSelector([makeRequirement(NAMESPACE_NAME_LABEL, 'In', [rule.name])]);
  if (rule.from === 'Selector') return rule.selector;
  return rule.from === 'All' ? EVERYTHING : undefined;
}

/** Whether malformed input keeps us from knowing if the rule admits the namespace. */
export function isUndecidable(rule: NamespaceRule, namespace: LabelledNamespace): boolean {
  return rule.from === 'unreadable' || (rule.from === 'Selector' && !namespace.isValid);
}
