import { compareText } from '../../internal/data/collections.js';
import { lazy } from '../../internal/data/lazy.js';
import type { Identity } from './identity.js';

/** Kubernetes' own kinds, in the order of writes. Objects are pruned in the reverse order. */
const STAGES: readonly string[] = [
  'CustomResourceDefinition Namespace',
  'ResourceQuota LimitRange NetworkPolicy PriorityClass RuntimeClass StorageClass IngressClass',
  'ServiceAccount Role ClusterRole',
  'RoleBinding ClusterRoleBinding',
  'ConfigMap Secret PersistentVolume',
  'PersistentVolumeClaim Service',
  'Deployment StatefulSet DaemonSet ReplicaSet ReplicationController Job CronJob Pod',
  // Every other kind, and so every custom resource.
  '*',
  // These come last, since they can make the server refuse the rest until their backend runs.
  'APIService MutatingWebhookConfiguration ValidatingWebhookConfiguration MutatingAdmissionPolicyBinding ValidatingAdmissionPolicyBinding',
];

const stagesByKind = /* @__PURE__ */ lazy(
  () => new Map(STAGES.flatMap((kinds, stage) => kinds.split(' ').map((kind) => [kind, stage]))),
);

/** By kind and group, so that a beta version of a kind has the same stage. */
function stageOf({ type, isKubernetesKind }: Identity): number {
  return (isKubernetesKind ? stagesByKind().get(type.kind) : undefined) ?? STAGES.indexOf('*');
}

/** Whether the operator of a custom resource may need this object in order to run. */
export function precedesCustomResources(identity: Identity): boolean {
  return stageOf(identity) < STAGES.indexOf('*');
}

/** By stage, then by key. */
export function compareWriteOrder(a: Identity, b: Identity): number {
  return stageOf(a) - stageOf(b) || compareText(a.key, b.key) || compareText(a.id, b.id);
}
