// Calico gives each pod and network set one set of labels: its own, those of its namespace after "pcns.", those
// of its service account after "pcsa.", and a few more. All selectors of a subject or peer become one expression
// over those labels.

import { type Labels, labelValue, NAMESPACE_NAME_LABEL } from '../../internal/read/label-list.js';
import {
  ALWAYS,
  allOf,
  anyOf,
  type LabelOwner,
  labelTest,
  NEVER,
  not,
  type PodCondition,
  SERVICE_ACCOUNT_NAME,
} from '../../policy/internal.js';
import type { CalicoSelector, LabelExpression } from './parse-selector.js';

const NAMESPACE_PREFIX = 'pcns.';
const ACCOUNT_PREFIX = 'pcsa.';
const NAME = 'projectcalico.org/name';
const NAMESPACE = 'projectcalico.org/namespace';
const ACCOUNT = 'projectcalico.org/serviceaccount';
const ORCHESTRATOR = 'projectcalico.org/orchestrator';

const HAS_NAMESPACE: CalicoSelector = { type: 'has', key: NAMESPACE };

/** What a network set's labels come from. A GlobalNetworkSet has no namespace. */
export interface LabelledSet {
  readonly labels: Labels;
  readonly namespace: { readonly name: string; readonly labels: Labels } | undefined;
}

/** A policy's own `namespaceSelector`. Here `global()` always holds, as it does in a `selector`. */
export function subjectNamespaces(selector: CalicoSelector): CalicoSelector {
  return mapLeaves(selector, (leaf) => withPrefix(leaf, NAMESPACE_PREFIX));
}

/** A rule's `namespaceSelector`. Here `all()` is what has a namespace, and `global()` is what has none. */
export function peerNamespaces(selector: CalicoSelector): CalicoSelector {
  return mapLeaves(selector, (leaf) => {
    if (leaf.type === 'global') return { type: 'not', operand: HAS_NAMESPACE };
    return leaf.type === 'all' ? HAS_NAMESPACE : withPrefix(leaf, NAMESPACE_PREFIX);
  });
}

export function accountLabels(selector: CalicoSelector): CalicoSelector {
  return mapLeaves(selector, (leaf) => withPrefix(leaf, ACCOUNT_PREFIX));
}

export function accountNames(names: readonly string[]): CalicoSelector {
  return { type: 'in', key: ACCOUNT, values: names };
}

/** The condition under which an expression holds for a pod. */
export function podCondition(expression: CalicoSelector): PodCondition {
  return conditionOf(expression, (test) => {
    if (test.key === ORCHESTRATOR) return constantTest(test, 'k8s');
    const [of, key] = podLabelOf(test.key);
    if (test.type !== 'has' && test.type !== 'in') return { type: test.type, of, key, text: test.text };
    if (test.type === 'in') return labelTest(of, { key, operator: 'In', values: test.values });
    // Every pod has a namespace and a service account.
    const isName = key === SERVICE_ACCOUNT_NAME || (of === 'namespace' && key === NAMESPACE_NAME_LABEL);
    return isName ? ALWAYS : labelTest(of, { key, operator: 'Exists', values: [] });
  });
}

export function selectsSet(expression: CalicoSelector, set: LabelledSet): boolean {
  return conditionOf(expression, (test) => constantTest(test, setLabelOf(set, test.key))) === ALWAYS;
}

/** Whose label a key stands for on a pod, and its key there. */
function podLabelOf(key: string): readonly [LabelOwner, string] {
  if (key === NAMESPACE || key === NAMESPACE_PREFIX + NAME) return ['namespace', NAMESPACE_NAME_LABEL];
  if (key === ACCOUNT || key === ACCOUNT_PREFIX + NAME) return ['serviceAccount', SERVICE_ACCOUNT_NAME];
  if (key.startsWith(NAMESPACE_PREFIX)) return ['namespace', key.slice(NAMESPACE_PREFIX.length)];
  return key.startsWith(ACCOUNT_PREFIX) ? ['serviceAccount', key.slice(ACCOUNT_PREFIX.length)] : ['pod', key];
}

function setLabelOf({ labels, namespace }: LabelledSet, key: string): string | undefined {
  const [of, keyThere] = podLabelOf(key);
  return of === 'namespace' && namespace ? labelValue(namespace.labels, keyThere) : labelValue(labels, key);
}

/** `ALWAYS` or `NEVER`, for a label whose value is known. */
function constantTest(test: LabelExpression, value: string | undefined): PodCondition {
  if (value === undefined) return NEVER;
  if (test.type === 'has') return ALWAYS;
  const holds =
    test.type === 'in'
      ? test.values.includes(value)
      : value[test.type === 'contains' ? 'includes' : test.type](test.text);
  return holds ? ALWAYS : NEVER;
}

function conditionOf(
  expression: CalicoSelector,
  convert: (test: LabelExpression) => PodCondition,
): PodCondition {
  switch (expression.type) {
    case 'all':
    case 'global':
      return ALWAYS;
    case 'not':
      return not(conditionOf(expression.operand, convert));
    case 'and':
      return allOf(expression.operands.map((operand) => conditionOf(operand, convert)));
    case 'or':
      return anyOf(expression.operands.map((operand) => conditionOf(operand, convert)));
    default:
      return convert(expression);
  }
}

function mapLeaves(
  expression: CalicoSelector,
  change: (leaf: CalicoSelector) => CalicoSelector,
): CalicoSelector {
  if (expression.type === 'not') return { type: 'not', operand: mapLeaves(expression.operand, change) };
  if (!('operands' in expression)) return change(expression);
  return {
    type: expression.type,
    operands: expression.operands.map((operand) => mapLeaves(operand, change)),
  };
}

function withPrefix(leaf: CalicoSelector, prefix: string): CalicoSelector {
  return 'key' in leaf ? { ...leaf, key: prefix + leaf.key } : leaf;
}
