// Cilium's selectors read a pod's identity: most of its labels, and labels for its namespace, service
// account and cluster.

import { NAMESPACE_NAME_LABEL } from '../../internal/read/label-list.js';
import { type Requirement, satisfies } from '../../labels/internal.js';
import {
  ALWAYS,
  allOf,
  labelTest,
  NEVER,
  type PodCondition,
  type PodSelection,
  SERVICE_ACCOUNT_NAME,
  selectionsWhere,
  selectorCondition,
} from '../../policy/internal.js';

export const NAMESPACE_KEY = 'io.kubernetes.pod.namespace';
export const NAMESPACE_LABEL_PREFIX = 'io.cilium.k8s.namespace.labels.';
const SERVICE_ACCOUNT_KEY = 'io.cilium.k8s.policy.serviceaccount';
const CLUSTER_KEY = 'io.cilium.k8s.policy.cluster';

/** Cilium's default label filter leaves out the pod labels that start with one of these. */
const FILTERED_PREFIXES = [
  'annotation',
  'apps.kubernetes.io/pod-index',
  'batch.kubernetes.io/controller-uid',
  'batch.kubernetes.io/job-completion-index',
  'controller-revision-hash',
  'controller-uid',
  'etcd_node',
  'io.cilium.k8s',
  'io.kubernetes',
  'k8s.io',
  'kubernetes.io',
  'pod-template-generation',
  'pod-template-hash',
  'statefulset.kubernetes.io/pod-name',
  'topology.kubernetes.io',
];

/** A requirement on an identity, as a condition on the pod. Its key has no source prefix. */
export function identityCondition(requirement: Requirement, clusterName: string): PodCondition {
  const { key } = requirement;
  if (isFiltered(key)) return constantCondition(undefined, requirement);
  if (key === CLUSTER_KEY) return constantCondition(clusterName, requirement);
  if (key === NAMESPACE_KEY) return labelTest('namespace', { ...requirement, key: NAMESPACE_NAME_LABEL });
  if (key === SERVICE_ACCOUNT_KEY)
    return labelTest('serviceAccount', { ...requirement, key: SERVICE_ACCOUNT_NAME });
  if (!key.startsWith(NAMESPACE_LABEL_PREFIX)) return labelTest('pod', requirement);
  return labelTest('namespace', { ...requirement, key: key.slice(NAMESPACE_LABEL_PREFIX.length) });
}

/** A requirement on a label that has the same value, or none, for every pod. */
export function constantCondition(value: string | undefined, requirement: Requirement): PodCondition {
  return satisfies(value, requirement) ? ALWAYS : NEVER;
}

/** Whether no identity has this label, even if the pod does. */
export function isFiltered(key: string): boolean {
  return key.includes('beta.kubernetes.io') || (hasFilteredPrefix(key) && !isAddedByCilium(key));
}

export function explainFiltered(key: string): string {
  return `selects no pod, since Cilium leaves the label ${key} out of a pod's identity; use another label`;
}

/** What a selection of Kubernetes, from a policy or a Service, selects under Cilium. */
export function identitySelections<T extends PodSelection>(selection: T, clusterName: string): readonly T[] {
  const { namespaces, pods } = selection;
  if (!pods.requirements.some(({ key }) => hasFilteredPrefix(key) || isFiltered(key))) return [selection];
  const conditions = pods.requirements.map((requirement) => identityCondition(requirement, clusterName));
  const selections =
    typeof namespaces === 'string'
      ? selectionsWhere(allOf(conditions), namespaces)
      : selectionsWhere(allOf([...conditions, selectorCondition('namespace', namespaces)]));
  return selections.map((changed) => ({ ...selection, ...changed }));
}

function hasFilteredPrefix(key: string): boolean {
  return FILTERED_PREFIXES.some((prefix) => key.startsWith(prefix));
}

function isAddedByCilium(key: string): boolean {
  return (
    key === NAMESPACE_KEY ||
    key === SERVICE_ACCOUNT_KEY ||
    key === CLUSTER_KEY ||
    key.startsWith(NAMESPACE_LABEL_PREFIX)
  );
}
