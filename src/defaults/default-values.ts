import type { Fields } from '../internal/data/values.js';
import { defaultPullPolicy } from './image.js';

/** A value, or a function of the struct so far that gives one or `undefined`. */
type Default = string | number | boolean | Fields | readonly unknown[] | ((struct: Fields) => unknown);
type Defaults = Readonly<Record<string, Default>>;

const CONTAINER: Defaults = {
  imagePullPolicy: ({ image }) => defaultPullPolicy(image),
  terminationMessagePath: '/dev/termination-log',
  terminationMessagePolicy: 'File',
};
const FILE_MODE: Defaults = { defaultMode: 0o644 };
const ISCSI: Defaults = { iscsiInterface: 'default' };
const RBD: Defaults = { pool: 'rbd', user: 'admin', keyring: '/etc/ceph/keyring' };
const SCALE_IO: Defaults = { storageMode: 'ThinProvisioned', fsType: 'xfs' };
const ROLLING_UPDATE: Defaults = {
  type: 'RollingUpdate',
  rollingUpdate: ({ type }) => (type === 'RollingUpdate' ? {} : undefined),
};
const DEVICE_REQUEST: Defaults = {
  allocationMode: 'ExactCount',
  count: ({ allocationMode }) => (allocationMode === 'ExactCount' ? 1 : undefined),
};
const RBAC_GROUP = 'rbac.authorization.k8s.io';

/**
 * The server's defaults, by struct and field. They apply in order, to fields that are absent once zero
 * values are dropped, and a default gets the defaults of its own struct. `Struct.field` holds those of
 * one use of a struct: a Job's spec has defaults that a CronJob's template lacks.
 */
export const DEFAULT_VALUES: Readonly<Record<string, Defaults>> = {
  // Pods
  PodSpec: {
    dnsPolicy: 'ClusterFirst',
    restartPolicy: 'Always',
    schedulerName: 'default-scheduler',
    securityContext: {},
    terminationGracePeriodSeconds: 30,
  },
  'Pod.spec': { enableServiceLinks: true },
  Container: CONTAINER,
  EphemeralContainer: CONTAINER,
  ContainerPort: { protocol: 'TCP' },
  Probe: { timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 },
  HTTPGetAction: { path: '/', scheme: 'HTTP' },
  GRPCAction: { service: '' },
  FileKeySelector: { optional: false },
  ObjectFieldSelector: { apiVersion: 'v1' },

  // Volumes
  Volume: { emptyDir: (volume) => (Object.keys(volume).every((field) => field === 'name') ? {} : undefined) },
  SecretVolumeSource: FILE_MODE,
  ConfigMapVolumeSource: FILE_MODE,
  DownwardAPIVolumeSource: FILE_MODE,
  ProjectedVolumeSource: FILE_MODE,
  ServiceAccountTokenProjection: { expirationSeconds: 3600 },
  HostPathVolumeSource: { type: '' },
  ImageVolumeSource: { pullPolicy: ({ reference }) => defaultPullPolicy(reference) },
  AzureDiskVolumeSource: { cachingMode: 'ReadWrite', fsType: 'ext4', readOnly: false, kind: 'Shared' },
  ISCSIVolumeSource: ISCSI,
  ISCSIPersistentVolumeSource: ISCSI,
  RBDVolumeSource: RBD,
  RBDPersistentVolumeSource: RBD,
  ScaleIOVolumeSource: SCALE_IO,
  ScaleIOPersistentVolumeSource: SCALE_IO,

  // Workloads
  DeploymentSpec: { replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600 },
  DeploymentStrategy: ROLLING_UPDATE,
  DaemonSetSpec: { revisionHistoryLimit: 10 },
  DaemonSetUpdateStrategy: ROLLING_UPDATE,
  ReplicaSetSpec: { replicas: 1 },
  ReplicationControllerSpec: { replicas: 1 },
  StatefulSetSpec: {
    replicas: 1,
    revisionHistoryLimit: 10,
    podManagementPolicy: 'OrderedReady',
    persistentVolumeClaimRetentionPolicy: {},
  },
  StatefulSetUpdateStrategy: { rollingUpdate: ({ type }) => (type ? undefined : {}), type: 'RollingUpdate' },
  RollingUpdateStatefulSetStrategy: { partition: 0 },
  StatefulSetPersistentVolumeClaimRetentionPolicy: { whenDeleted: 'Retain', whenScaled: 'Retain' },
  'Job.spec': {
    completions: ({ parallelism }) => (parallelism === undefined ? 1 : undefined),
    parallelism: 1,
    backoffLimit: ({ backoffLimitPerIndex }) => (backoffLimitPerIndex === undefined ? 6 : 2147483647),
    completionMode: 'NonIndexed',
    suspend: false,
    manualSelector: false,
    podReplacementPolicy: ({ podFailurePolicy }) => (podFailurePolicy ? 'Failed' : 'TerminatingOrFailed'),
  },
  PodFailurePolicyOnPodConditionsPattern: { status: 'True' },
  CronJobSpec: {
    concurrencyPolicy: 'Allow',
    suspend: false,
    successfulJobsHistoryLimit: 3,
    failedJobsHistoryLimit: 1,
  },

  // Autoscaling
  V1HorizontalPodAutoscalerSpec: { minReplicas: 1 },
  HorizontalPodAutoscalerSpec: {
    minReplicas: 1,
    metrics: [
      {
        type: 'Resource',
        resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 80 } },
      },
    ],
  },
  HorizontalPodAutoscalerBehavior: { scaleUp: {}, scaleDown: {} },
  HPAScalingRules: { selectPolicy: 'Max' },
  'HorizontalPodAutoscalerBehavior.scaleUp': {
    stabilizationWindowSeconds: 0,
    policies: [
      { type: 'Pods', value: 4, periodSeconds: 15 },
      { type: 'Percent', value: 100, periodSeconds: 15 },
    ],
  },
  'HorizontalPodAutoscalerBehavior.scaleDown': {
    policies: [{ type: 'Percent', value: 100, periodSeconds: 15 }],
  },

  // Networking
  ServiceSpec: {
    type: 'ClusterIP',
    sessionAffinity: 'None',
    sessionAffinityConfig: ({ sessionAffinity }) => (sessionAffinity === 'ClientIP' ? {} : undefined),
    internalTrafficPolicy: ({ type }) =>
      type === 'ClusterIP' || type === 'NodePort' || type === 'LoadBalancer' ? 'Cluster' : undefined,
    externalTrafficPolicy: ({ type, externalIPs }) =>
      type === 'NodePort' || type === 'LoadBalancer' || (type === 'ClusterIP' && externalIPs)
        ? 'Cluster'
        : undefined,
    allocateLoadBalancerNodePorts: ({ type }) => (type === 'LoadBalancer' ? true : undefined),
  },
  SessionAffinityConfig: { clientIP: {} },
  ClientIPConfig: { timeoutSeconds: 10800 },
  ServicePort: { protocol: 'TCP' },
  EndpointPort: { protocol: 'TCP' },
  SliceEndpointPort: { name: '', protocol: 'TCP' },
  NetworkPolicySpec: { policyTypes: ({ egress }) => (egress ? ['Ingress', 'Egress'] : ['Ingress']) },
  NetworkPolicyPort: { protocol: 'TCP' },
  IngressClassParametersReference: { scope: 'Cluster' },

  // Storage
  Secret: { type: 'Opaque' },
  PersistentVolumeClaimSpec: { volumeMode: 'Filesystem' },
  PersistentVolumeClaimStatus: { phase: 'Pending' },
  'PersistentVolume.spec': { persistentVolumeReclaimPolicy: 'Retain', volumeMode: 'Filesystem' },
  StorageClass: { reclaimPolicy: 'Delete', volumeBindingMode: 'Immediate' },
  CSIDriverSpec: {
    attachRequired: true,
    podInfoOnMount: false,
    storageCapacity: false,
    requiresRepublish: false,
    seLinuxMount: false,
    fsGroupPolicy: 'ReadWriteOnceWithFSType',
    volumeLifecycleModes: ['Persistent'],
  },

  // Devices
  ExactDeviceRequest: DEVICE_REQUEST,
  DeviceSubRequest: DEVICE_REQUEST,
  DeviceToleration: { operator: 'Equal' },

  // Access and admission
  RoleRef: { apiGroup: RBAC_GROUP },
  Subject: { apiGroup: ({ kind }) => (kind === 'User' || kind === 'Group' ? RBAC_GROUP : undefined) },
  ValidatingWebhook: {
    failurePolicy: 'Fail',
    matchPolicy: 'Equivalent',
    namespaceSelector: {},
    objectSelector: {},
    timeoutSeconds: 10,
  },
  MutatingWebhook: {
    failurePolicy: 'Fail',
    matchPolicy: 'Equivalent',
    namespaceSelector: {},
    objectSelector: {},
    timeoutSeconds: 10,
    reinvocationPolicy: 'Never',
  },
  ServiceReference: { port: 443 },
  RuleWithOperations: { scope: '*' },
  NamedRuleWithOperations: { scope: '*' },
  ValidatingAdmissionPolicySpec: { failurePolicy: 'Fail' },
  MutatingAdmissionPolicySpec: { failurePolicy: 'Fail' },
  PodCertificateRequestSpec: { maxExpirationSeconds: 86400 },
  MatchResources: { matchPolicy: 'Equivalent', namespaceSelector: {}, objectSelector: {} },

  // Extensions
  CustomResourceDefinitionSpec: { conversion: { strategy: 'None' } },
  CustomResourceDefinitionNames: {
    singular: ({ kind }) => (typeof kind === 'string' ? kind.toLowerCase() : undefined),
    listKind: ({ kind }) => (kind ? `${kind}List` : undefined),
  },
  ConversionServiceReference: { port: 443 },
  ApiregistrationServiceReference: { port: 443 },

  // Scheduling and flow control
  PriorityClass: { preemptionPolicy: 'PreemptLowerPriority' },
  FlowSchemaSpec: { matchingPrecedence: 1000 },
  LimitedPriorityLevelConfiguration: { nominalConcurrencyShares: 30, lendablePercent: 0 },
  BetaLimitedPriorityLevelConfiguration: { nominalConcurrencyShares: 30, lendablePercent: 0 },
  ExemptPriorityLevelConfiguration: { nominalConcurrencyShares: 0, lendablePercent: 0 },
  QueuingConfiguration: { queues: 64, handSize: 8, queueLengthLimit: 50 },
};
