import type { Resources } from './resources.js';

export type ResourceField = keyof Resources;

/** A kind that `Resources` holds. */
export interface KindInfo {
  readonly kind: string;
  /** Kind and group as kubectl writes them: `Pod`, `Deployment.apps`. Key tables of kinds by this. */
  readonly groupKind: string;
  /** The first part of a key. It has the group only where another project reuses one of our names. */
  readonly keyKind: string;
  /** The version that we write into an object that names none. */
  readonly apiVersion: string;
  readonly group: string;
  readonly field: ResourceField;
  readonly namespaced: boolean;
}

const GATEWAY = 'gateway.networking.k8s.io/v1';
const ADMIN = 'policy.networking.k8s.io/v1alpha1';

type Row = readonly [kind: string, apiVersion: string, field: ResourceField, scope?: 'cluster'];

const ROWS: readonly Row[] = [
  ['Namespace', 'v1', 'namespaces', 'cluster'],
  ['Node', 'v1', 'nodes', 'cluster'],
  ['Pod', 'v1', 'pods'],
  ['Deployment', 'apps/v1', 'workloads'],
  ['StatefulSet', 'apps/v1', 'workloads'],
  ['DaemonSet', 'apps/v1', 'workloads'],
  ['ReplicaSet', 'apps/v1', 'workloads'],
  ['ReplicationController', 'v1', 'workloads'],
  ['Job', 'batch/v1', 'workloads'],
  ['CronJob', 'batch/v1', 'workloads'],
  ['Service', 'v1', 'services'],
  ['Secret', 'v1', 'secrets'],
  ['ConfigMap', 'v1', 'configMaps'],
  ['NetworkPolicy', 'networking.k8s.io/v1', 'networkPolicies'],
  ['AdminNetworkPolicy', ADMIN, 'adminNetworkPolicies', 'cluster'],
  ['BaselineAdminNetworkPolicy', ADMIN, 'baselineAdminNetworkPolicies', 'cluster'],
  ['ClusterNetworkPolicy', 'policy.networking.k8s.io/v1alpha2', 'clusterNetworkPolicies', 'cluster'],
  ['GatewayClass', GATEWAY, 'gatewayClasses', 'cluster'],
  ['Gateway', GATEWAY, 'gateways'],
  ['ListenerSet', GATEWAY, 'listenerSets'],
  ['HTTPRoute', GATEWAY, 'routes'],
  ['GRPCRoute', GATEWAY, 'routes'],
  ['TLSRoute', GATEWAY, 'routes'],
  ['TCPRoute', GATEWAY, 'routes'],
  ['UDPRoute', GATEWAY, 'routes'],
  ['ReferenceGrant', GATEWAY, 'referenceGrants'],
];

const AUXILIARY_ROWS: readonly Row[] = [
  ['ServiceAccount', 'v1', 'serviceAccounts'],
  ['EndpointSlice', 'discovery.k8s.io/v1', 'endpoints'],
  ['Endpoints', 'v1', 'endpoints'],
  ['BackendTLSPolicy', GATEWAY, 'backendTLSPolicies'],
];

/** The kinds that are checked wherever they are met. */
export const KINDS: readonly KindInfo[] = /* @__PURE__ */ ROWS.map(toKindInfo);

/** Kinds that few programs need. They are checked only by a function that reads their field. */
export const AUXILIARY_KINDS: readonly KindInfo[] = /* @__PURE__ */ AUXILIARY_ROWS.map(toKindInfo);

export const ALL_KINDS: readonly KindInfo[] = /* @__PURE__ */ KINDS.concat(AUXILIARY_KINDS);

function toKindInfo([kind, apiVersion, field, scope]: Row): KindInfo {
  const group = groupOf(apiVersion);
  return {
    kind,
    groupKind: groupKind(group, kind),
    keyKind: kind,
    apiVersion,
    group,
    field,
    namespaced: scope === undefined,
  };
}

const KINDS_BY_GROUP_KIND: ReadonlyMap<string, KindInfo> = /* @__PURE__ */ new Map(
  /* @__PURE__ */ ALL_KINDS.map((info) => [info.groupKind, info]),
);

/** For text that gives no group: a key, or an object without `apiVersion`. Otherwise use `findKind`. */
export const KINDS_BY_NAME: ReadonlyMap<string, KindInfo> = /* @__PURE__ */ new Map(
  /* @__PURE__ */ KINDS.map((info) => [info.kind, info]),
);

/** The kind with this API group and name. Other projects use some of the same names in their own groups. */
export function findKind(group: string, kind: string): KindInfo | undefined {
  const info = KINDS_BY_GROUP_KIND.get(groupKind(group, kind));
  return info?.kind === kind ? info : undefined;
}

/** `Deployment.apps`, or `Pod` for the core group. */
export function groupKind(group: string, kind: string): string {
  return group === '' ? kind : `${kind}.${group}`;
}

/** `apps` for `apps/v1`, and `""` for `v1`. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/** Whether a group is one of Kubernetes' own. Those under `sigs.k8s.io` belong to other projects. */
export function isKubernetesGroup(group: string): boolean {
  return !group.includes('.') || (`.${group}`.endsWith('.k8s.io') && !group.endsWith('sigs.k8s.io'));
}

/** Cluster-scoped kinds that `Resources` does not hold, so that their keys come out right too. */
const OTHER_CLUSTER_KINDS: readonly string[] = [
  'APIService',
  'CertificateSigningRequest',
  'ClusterRole',
  'ClusterRoleBinding',
  'ClusterTrustBundle',
  'CSIDriver',
  'CSINode',
  'CustomResourceDefinition',
  'DeviceClass',
  'DeviceTaintRule',
  'FlowSchema',
  'IngressClass',
  'IPAddress',
  'MutatingAdmissionPolicy',
  'MutatingAdmissionPolicyBinding',
  'MutatingWebhookConfiguration',
  'PersistentVolume',
  'PriorityClass',
  'PriorityLevelConfiguration',
  'ResourceSlice',
  'RuntimeClass',
  'SecurityContextConstraints',
  'ServiceCIDR',
  'StorageClass',
  'StorageVersion',
  'StorageVersionMigration',
  'ValidatingAdmissionPolicy',
  'ValidatingAdmissionPolicyBinding',
  'ValidatingWebhookConfiguration',
  'VolumeAttachment',
  'VolumeAttributesClass',
];

/** Whether we know a kind to be cluster-scoped. */
export function isClusterScoped(kind: string): boolean {
  return KINDS_BY_NAME.get(kind)?.namespaced === false || OTHER_CLUSTER_KINDS.includes(kind);
}

/** `Kind/namespace/name`, or `Kind/name` where the namespace is `""`. */
export function joinKey(kind: string, namespace: string, name: string): string {
  return namespace === '' ? `${kind}/${name}` : `${kind}/${namespace}/${name}`;
}

/** The parts of a key. */
export interface KeyParts {
  readonly kind: string;
  /** Absent for a cluster-scoped kind. */
  readonly namespace?: string;
  readonly name: string;
}
