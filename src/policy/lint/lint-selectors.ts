import { getOrCreate } from '../../internal/data/collections.js';
import { quote, shorten } from '../../internal/data/describe.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { labelValue, NAMESPACE_NAME_LABEL } from '../../internal/read/label-list.js';
import { isPositive, type Selector, satisfies, selects } from '../../labels/internal.js';
import type { Namespace } from '../model/endpoints.js';
import type { PodSelection } from '../model/pod-selection.js';
import { selectionKey, soleNamespaceOf } from '../model/pod-selection.js';
import { contradictsItself } from '../model/selector-logic.js';
import { isTypo } from '../print/near-matches.js';
import { printPeer, printSelection } from '../print/print-peer.js';
import type { LintContext } from './lint-context.js';

type Finding = Pick<InputProblem, 'code' | 'message'>;

/** Subjects and peers that select nothing, or only host-network pods. */
export function lintSelectors(context: LintContext): InputProblem[] {
  const findings: InputProblem[] = [];
  const findingsBySelection = new Map<string, Finding | null>();
  const check = (object: string, path: string, selection: PodSelection): void => {
    const finding = getOrCreate(
      findingsBySelection,
      selectionKey(selection),
      () => lintSelection(context, selection) ?? null,
    );
    if (finding) findings.push({ code: finding.code, object, path, message: finding.message });
  };
  for (const { key, subjects } of context.policies) {
    for (const subject of subjects) check(key, subject.path, subject);
  }
  const { nodes } = context.cluster.content;
  for (const rule of context.rules) {
    for (const peer of rule.peers) {
      if (peer.type !== 'pods' && peer.type !== 'nodes') continue;
      const path = peer.field ? `${rule.path}.${peer.field}` : rule.path;
      if (peer.type === 'pods') check(rule.policy, path, peer);
      else if (nodes.length > 0 && !nodes.some(({ labels }) => selects(peer.selector, labels))) {
        findings.push({
          code: 'selects-nothing',
          object: rule.policy,
          path,
          message: `there are no ${printPeer(peer)}`,
        });
      }
    }
  }
  return findings;
}

function lintSelection(context: LintContext, selection: PodSelection): Finding | undefined {
  const { namespaces, pods } = selection;
  const nothing = (message: string): Finding => ({ code: 'selects-nothing', message });
  if (contradictsItself(pods) || (typeof namespaces !== 'string' && contradictsItself(namespaces))) {
    return nothing(`there can be no ${printSelection(selection)}: the requirements contradict each other`);
  }
  if (typeof namespaces !== 'string' && context.namespacesOf(selection).length === 0) {
    const message = explainNoNamespace(context, selection, namespaces);
    return message === undefined ? undefined : nothing(message);
  }
  // A selector that requires no label, such as `{}`, is no mistake even if it selects nothing yet.
  if (!pods.requirements.some(({ operator }) => isPositive(operator))) return undefined;
  const templates = context.templatesOf(selection);
  if (templates.length === 0) {
    return context.knowsAllOf(selection) ? nothing(`there are no ${printSelection(selection)}`) : undefined;
  }
  if (!templates.every(({ hostNetwork }) => hostNetwork)) return undefined;
  const message = `the ${printSelection(selection)} are on the host network, where most plugins see only the node; go by the nodes' addresses`;
  return { code: 'selects-host-network', message };
}

/**
 * The message for a selector that matches no known namespace, or `undefined` if it may mean a namespace that
 * was not given.
 */
function explainNoNamespace(
  context: LintContext,
  selection: PodSelection,
  selector: Selector,
): string | undefined {
  if (selector.requirements.length === 0) return undefined;
  const { namespaces } = context.cluster.content;
  const message = `there are no namespaces with ${shorten(selector.text, 240)}`;
  const named = selector.requirements.find(({ key, operator }) => key === 'name' && operator === 'In')
    ?.values[0];
  if (
    named !== undefined &&
    namespaces.has(named) &&
    labelValue(namespaces.get(named)?.labels ?? [], 'name') !== named
  ) {
    return `${message}; Kubernetes sets no label "name", so write ${NAMESPACE_NAME_LABEL}`;
  }
  const sole = soleNamespaceOf(selection);
  if (sole !== undefined && !namespaces.has(sole)) {
    const near = [...namespaces.keys()].filter((name) => isTypo(name, sole)).sort()[0];
    if (near !== undefined) return `${message}; did you mean ${quote(near)}?`;
  }
  if (context.isWholeCluster) return message;
  if (sole !== undefined) return namespaces.get(sole)?.declared ? message : undefined;
  return missesKnownLabel(selector, [...namespaces.values()]) ? message : undefined;
}

/**
 * Whether the selector asks for a label value that no namespace has, though several namespaces have the key
 * or one has nearly that value.
 */
function missesKnownLabel({ requirements }: Selector, namespaces: readonly Namespace[]): boolean {
  return requirements.some((requirement) => {
    if (requirement.key === NAMESPACE_NAME_LABEL || requirement.operator !== 'In') return false;
    const values = namespaces.flatMap(({ labels }) => labelValue(labels, requirement.key) ?? []);
    if (values.some((value) => satisfies(value, requirement))) return false;
    return (
      values.length > 1 || values.some((value) => requirement.values.some((wanted) => isTypo(value, wanted)))
    );
  });
}
