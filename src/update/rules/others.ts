import type { ObjectType } from '../../defaults/internal.js';
import { listAt, objectAt, objectsAt, valueAt } from '../../internal/data/reach.js';
import type { Fields, OwnFields } from '../../internal/data/values.js';
import type { FieldPair } from '../fields/field-pair.js';
import { lazyRules, type PathPattern, parsePathPattern } from '../fields/path-pattern.js';

/** What a rule may ask about the plan. */
export interface RuleContext {
  readonly root: FieldPair;
  /** We set it, and the desired object has changed since. */
  wasOurs(position: FieldPair): boolean;
  /** Admission or the server added it. */
  isNobodys(position: FieldPair): boolean;
}

interface Row {
  readonly path: string;
  /** `true` keeps the live value, `false` removes it, and `undefined` leaves it to the general rules. */
  readonly keeps?: (position: FieldPair, situation: RuleContext) => boolean | undefined;
  /** The live value wins even against a desired one, since no write of ours would last. */
  readonly evenIfSet?: boolean;
}

export type OthersRule = Row & { readonly pattern: PathPattern };
type Test = NonNullable<Row['keeps']>;

/** What the server and its controllers own in objects of a type. */
export function othersRules({ id, definition }: ObjectType): readonly OthersRule[] {
  const path = definition?.replicasPath;
  const pattern = path ? parsePathPattern(path) : undefined;
  return path && pattern ? [{ path, pattern }] : rulesFor(id);
}

const unlessOurs: Test = (position, situation) => !situation.wasOurs(position) || undefined;
const ifNobodys: Test = (position, situation) => situation.isNobodys(position) || undefined;

function where(field: string, pattern: RegExp): Test {
  return ({ live }) => pattern.test(String(valueAt(live, field))) || undefined;
}

function desiredSpec({ root }: RuleContext): Fields {
  return objectAt(root.desired, 'spec') ?? {};
}

const hasAddress: Test = (_, situation) => desiredSpec(situation).type !== 'ExternalName';

/** A headless Service is a choice, not an allocation. */
const keepsAddress: Test = (position, situation) => {
  const isHeadless = valueAt(situation.root.live, 'spec', 'clusterIP') === 'None';
  const { clusterIP, clusterIPs } = desiredSpec(situation);
  return hasAddress(position, situation) && (!isHeadless || Boolean(clusterIP ?? clusterIPs));
};

const isSecondFamily: Test = ({ step }, situation) => {
  const policy =
    desiredSpec(situation).ipFamilyPolicy ?? valueAt(situation.root.live, 'spec', 'ipFamilyPolicy');
  return (step === 1 && policy !== 'SingleStack') || undefined;
};

const keepsNodePort: Test = ({ live }, situation) => {
  const spec = desiredSpec(situation);
  const isTaken = objectsAt(spec, 'ports').some((port) => port.nodePort === live);
  return (spec.type === 'NodePort' || spec.type === 'LoadBalancer') && !isTaken;
};

const keepsHealthPort: Test = (_, situation) => {
  const { type, externalTrafficPolicy } = desiredSpec(situation);
  return type === 'LoadBalancer' && externalTrafficPolicy === 'Local';
};

const hasGeneratedSelector: Test = (_, situation) => !desiredSpec(situation).manualSelector || undefined;

/** The server turns a term's label keys into expressions of its selector. */
const isFromLabelKeys: Test = ({ live, parent }) => {
  const term = parent?.parent?.parent?.live;
  const keys = listAt(term, 'matchLabelKeys').concat(listAt(term, 'mismatchLabelKeys'));
  return keys.includes(valueAt(live, 'key')) || undefined;
};

const JOB_LABELS = [
  'controller-uid',
  'job-name',
  'batch.kubernetes.io/controller-uid',
  'batch.kubernetes.io/job-name',
];
const REPLICAS: Row = { path: 'spec.replicas' };
const RESTART: Row = { path: 'spec.template.metadata.annotations["kubectl.kubernetes.io/restartedAt"]' };
const WEBHOOKS: readonly Row[] = [
  { path: 'webhooks[*].clientConfig.caBundle' },
  {
    // Azure's Kubernetes service adds these.
    path: 'webhooks[*].namespaceSelector.matchExpressions[*]',
    keeps: where('key', /^(?:control-plane|kubernetes\.azure\.com\/managedby)$/),
  },
];

const rulesFor = /* @__PURE__ */ lazyRules<Row>(() => ({
  Deployment: [REPLICAS, RESTART],
  StatefulSet: [REPLICAS, RESTART],
  DaemonSet: [RESTART],
  ReplicaSet: [REPLICAS],
  ReplicationController: [REPLICAS],
  Job: [
    { path: 'spec.selector', keeps: hasGeneratedSelector },
    ...JOB_LABELS.map((key) => ({
      path: `spec.template.metadata.labels["${key}"]`,
      keeps: hasGeneratedSelector,
    })),
  ],
  Pod: [
    { path: 'spec.serviceAccountName', keeps: ({ live }) => live === 'default' || undefined },
    { path: 'spec.serviceAccount', keeps: ({ live }) => live === 'default' || undefined },
    { path: 'spec.volumes[*]', keeps: where('name', /^kube-api-access-/) },
    { path: 'spec.*[*].volumeMounts[*]', keeps: where('name', /^kube-api-access-/) },
    { path: 'spec.tolerations[*]', keeps: where('key', /^node\.kubernetes\.io\//) },
    { path: 'spec.priority' },
    { path: 'spec.preemptionPolicy' },
    { path: 'spec.overhead' },
    { path: 'spec.priorityClassName', keeps: ifNobodys },
    { path: 'spec.nodeName', keeps: unlessOurs },
    { path: 'spec.imagePullSecrets[*]', keeps: unlessOurs },
    { path: 'spec.*[*].resources.*.*', keeps: unlessOurs },
    { path: 'spec.ephemeralContainers' },
    { path: 'spec.affinity.*.*[*].labelSelector.matchExpressions[*]', keeps: isFromLabelKeys },
    {
      path: 'spec.affinity.*.*[*].podAffinityTerm.labelSelector.matchExpressions[*]',
      keeps: isFromLabelKeys,
    },
    { path: 'spec.topologySpreadConstraints[*].labelSelector.matchExpressions[*]', keeps: isFromLabelKeys },
    // A gate is there to be lifted.
    { path: 'spec.schedulingGates', keeps: ({ live }) => live === undefined || undefined, evenIfSet: true },
  ],
  Service: [
    { path: 'spec.clusterIP', keeps: keepsAddress },
    { path: 'spec.clusterIPs', keeps: keepsAddress },
    { path: 'spec.clusterIPs[*]', keeps: isSecondFamily },
    { path: 'spec.ipFamilies', keeps: hasAddress },
    { path: 'spec.ipFamilies[*]', keeps: isSecondFamily },
    { path: 'spec.ipFamilyPolicy', keeps: hasAddress },
    { path: 'spec.ports[*].nodePort', keeps: keepsNodePort },
    { path: 'spec.healthCheckNodePort', keeps: keepsHealthPort },
    {
      path: 'spec.loadBalancerClass',
      keeps: (position, situation) =>
        desiredSpec(situation).type === 'LoadBalancer' && ifNobodys(position, situation),
    },
  ],
  ServiceAccount: [
    { path: 'secrets[*]', keeps: unlessOurs },
    { path: 'imagePullSecrets[*]', keeps: where('name', /-dockercfg-[a-z0-9]+$/) },
  ],
  Secret: [
    {
      path: 'data.*',
      keeps: (position, situation) =>
        valueAt(situation.root.desired, 'type') === 'kubernetes.io/service-account-token'
          ? unlessOurs(position, situation)
          : undefined,
    },
  ],
  ClusterRole: [
    {
      path: 'rules',
      keeps: (_, { root }) => Boolean(valueAt(root.desired, 'aggregationRule')) || undefined,
      evenIfSet: true,
    },
  ],
  MutatingWebhookConfiguration: WEBHOOKS,
  ValidatingWebhookConfiguration: WEBHOOKS,
  CustomResourceDefinition: [{ path: 'spec.conversion.webhook.clientConfig.caBundle' }],
  APIService: [{ path: 'spec.caBundle' }],
  PersistentVolumeClaim: [
    { path: 'spec.volumeName' },
    { path: 'spec.storageClassName' },
    { path: 'spec.*', keeps: ifNobodys },
  ],
  PersistentVolume: [
    { path: 'spec.claimRef' },
    { path: 'spec.claimRef.*' },
    { path: 'spec.nodeAffinity', keeps: ifNobodys },
  ],
  Node: [
    { path: 'spec.podCIDR' },
    { path: 'spec.podCIDRs' },
    { path: 'spec.providerID' },
    { path: 'spec.taints', keeps: unlessOurs },
    { path: 'spec.taints[*]', keeps: where('key', /^node\.(?:cloudprovider\.)?kubernetes\.io\//) },
  ],
  // The server sets it from its clock.
  ResourceSlice: [{ path: 'spec.devices[*].taints[*].timeAdded' }],
  // Only the finalize subresource changes these.
  Namespace: [{ path: 'spec.finalizers', evenIfSet: true }],
  // The server fills in who asked.
  CertificateSigningRequest: ['username', 'uid', 'groups', 'extra'].map((name) => ({
    path: `spec.${name}`,
    evenIfSet: true,
  })),
}));

/** Annotations that count an object's own revisions. */
const COUNTERS: Readonly<Record<string, string>> = {
  Deployment: 'deployment.kubernetes.io/revision',
  DaemonSet: 'deprecated.daemonset.template.generation',
};

/** Takes from a desired object that was copied from a live one what is only true of that one. */
export function dropGenerated(desired: OwnFields, { id }: ObjectType): void {
  const counter = COUNTERS[id];
  if (counter) dropKeys(objectAt(desired, 'metadata'), 'annotations', [counter]);
  const spec = objectAt(desired, 'spec');
  if (id !== 'Job' || spec === undefined || spec.manualSelector) return;
  if (!JOB_LABELS.some((key) => valueAt(spec, 'selector', 'matchLabels', key))) return;
  delete spec.selector;
  dropKeys(objectAt(desired, 'metadata'), 'labels', JOB_LABELS);
  dropKeys(objectAt(spec, 'template', 'metadata'), 'labels', JOB_LABELS);
}

function dropKeys(holder: OwnFields | undefined, name: string, keys: readonly string[]): void {
  const map = objectAt(holder, name);
  if (holder === undefined || map === undefined || !keys.some((key) => key in map)) return;
  for (const key of keys) delete map[key];
  if (Object.keys(map).length === 0) delete holder[name];
}
