import { compareAmounts, readAmount } from '../../defaults/internal.js';
import { listAt, objectAt, objectsAt, valueAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import { type Fields, isAbsent, isFields } from '../../internal/data/values.js';
import { canonicalText } from '../../internal/read/copy.js';
import { lazyRules, type PathPattern } from '../fields/path-pattern.js';

/** A PUT: the object before it, its body, and the live status as it was given. */
export interface Transition {
  readonly live: Fields;
  readonly body: Fields;
  readonly status: unknown;
}

type Exception = (before: unknown, after: unknown, transition: Transition) => boolean;

interface Row {
  readonly path: string;
  /** Fields that a final `*` does not cover. */
  readonly except?: readonly string[];
  /** The changes that the server allows all the same. */
  readonly unless?: Exception;
}

export type ImmutableRule = Row & { readonly pattern: PathPattern };

const fixed = (...paths: string[]): Row[] => paths.map((path) => ({ path }));
const wasUnset: Exception = (before) => isAbsent(before);
const isNotFrozen: Exception = (_before, _after, { live }) => live.immutable !== true;
const isBound: Exception = (_before, _after, { status }) => valueAt(status, 'phase') === 'Bound';
const hasSameLength: Exception = (before, after) => listAt(before).length === listAt(after).length;

function eitherSpec(test: (spec: Fields) => boolean): Exception {
  return (_before, _after, { live, body }) =>
    [live, body].some((object) => test(objectAt(object, 'spec') ?? {}));
}

const hasNoAddress = /* @__PURE__ */ eitherSpec((spec) => spec.type === 'ExternalName');

/** Whether each item of one list is in another. */
function isSubset(part: readonly unknown[], whole: readonly unknown[]): boolean {
  const texts = new Set(whole.map((item) => canonicalText(item)));
  return part.every((item) => texts.has(canonicalText(item)));
}

const onlyAddsTolerations: Exception = (before, after) => {
  const timeless = (list: unknown): Fields[] =>
    objectsAt(list).map((item) => ({ ...item, tolerationSeconds: null }));
  return isSubset(timeless(before), timeless(after));
};

const isGated: Exception = (_before, _after, { live }) => listAt(live, 'spec', 'schedulingGates').length > 0;

/** A pod that waits at a scheduling gate may ask more of its node, never less. */
const narrowsNodeSelector: Exception = (before, after, transition) =>
  isGated(before, after, transition) && isSubset(Object.entries(before ?? {}), Object.entries(after ?? {}));

const narrowsNodeAffinity: Exception = (before, after, transition) => {
  const [old, next] = [before, after].map((affinity) =>
    listAt(affinity, 'requiredDuringSchedulingIgnoredDuringExecution', 'nodeSelectorTerms'),
  ) as [unknown[], unknown[]];
  const extendsTerm = (term: unknown, index: number): boolean =>
    ['matchExpressions', 'matchFields'].every((field) =>
      isSame(listAt(term, field), listAt(next[index], field).slice(0, listAt(term, field).length)),
    );
  const isNarrower = old.length === 0 || (old.length === next.length && old.every(extendsTerm));
  return isGated(before, after, transition) && isNarrower;
};

/** A Job that is suspended and has never started may change where its pods will run. */
const changesOnlyScheduling: Exception = (before, after, { live, status }) => {
  const rest = (template: unknown): Fields => {
    const spec = objectAt(template, 'spec');
    const affinity = { ...objectAt(spec, 'affinity'), nodeAffinity: null };
    return {
      metadata: { ...objectAt(template, 'metadata'), labels: null, annotations: null },
      spec: { ...spec, affinity, nodeSelector: null, tolerations: null, schedulingGates: null },
    };
  };
  const isWaiting = valueAt(live, 'spec', 'suspend') === true && isAbsent(valueAt(status, 'startTime'));
  return isWaiting && isSame(rest(before), rest(after));
};

function hasGeneratedLabels(job: Fields): boolean {
  return valueAt(job, 'spec', 'template', 'metadata', 'labels', 'controller-uid') !== undefined;
}

const isElastic: Exception = (_before, after, { body }) =>
  valueAt(body, 'spec', 'completionMode') === 'Indexed' && valueAt(body, 'spec', 'parallelism') === after;

/** A bound claim may grow, or take back a growth that has not happened yet. */
const isResize: Exception = (before, after, transition) => {
  const isLargerThan = (other: unknown): boolean => {
    const [a, b] = [after, other].map((text) => (typeof text === 'string' ? readAmount(text) : undefined));
    return a !== undefined && b !== undefined && compareAmounts(a, b) > 0;
  };
  const capacity = valueAt(transition.status, 'capacity', 'storage');
  return isBound(before, after, transition) && (isLargerThan(before) || isLargerThan(capacity));
};

/** A node's driver may come and go, but not change. */
const keepsDrivers: Exception = (before, after) => {
  const byName = new Map(objectsAt(before).map((driver) => [driver.name, driver]));
  return objectsAt(after).every((driver) => isSame(driver, byName.get(driver.name) ?? driver));
};

/** A version in which objects were ever stored must stay, until they are migrated and the status says so. */
const keepsStoredVersions: Exception = (_before, after, { status }) => {
  const names = new Set(objectsAt(after).map((version) => version.name));
  return listAt(status, 'storedVersions').every((name) => names.has(name));
};

const FREE_IN_VOLUME = [
  'accessModes',
  'capacity',
  'claimRef',
  'csi',
  'mountOptions',
  'nodeAffinity',
  'persistentVolumeReclaimPolicy',
  'storageClassName',
  'volumeAttributesClassName',
];

/** The fields of each built-in kind that a PUT cannot change. */
export const immutableRules = /* @__PURE__ */ lazyRules<Row>(() => ({
  Deployment: fixed('spec.selector'),
  DaemonSet: fixed('spec.selector'),
  ReplicaSet: fixed('spec.selector'),
  StatefulSet: fixed(
    'spec.selector',
    'spec.serviceName',
    'spec.podManagementPolicy',
    'spec.volumeClaimTemplates',
  ),
  ControllerRevision: fixed('data'),
  Job: [
    ...fixed('spec.selector', 'spec.completionMode', 'spec.podFailurePolicy', 'spec.successPolicy'),
    ...fixed('spec.backoffLimitPerIndex', 'spec.managedBy'),
    { path: 'spec.template', unless: changesOnlyScheduling },
    { path: 'spec.completions', unless: isElastic },
    {
      path: 'spec.manualSelector',
      unless: (_before, after, { live }) => after === true || hasGeneratedLabels(live),
    },
  ],
  Pod: [
    {
      path: 'spec.*',
      except: [
        'containers',
        'initContainers',
        'activeDeadlineSeconds',
        'tolerations',
        'schedulingGates',
        'nodeSelector',
        'affinity',
      ],
    },
    { path: 'spec.containers', unless: hasSameLength },
    { path: 'spec.containers[*].*', except: ['image'] },
    { path: 'spec.initContainers', unless: hasSameLength },
    { path: 'spec.initContainers[*].*', except: ['image'] },
    {
      path: 'spec.activeDeadlineSeconds',
      unless: (before, after) => isAbsent(before) || Number(after) < Number(before),
    },
    { path: 'spec.tolerations', unless: onlyAddsTolerations },
    { path: 'spec.schedulingGates', unless: (before, after) => isSubset(listAt(after), listAt(before)) },
    { path: 'spec.nodeSelector', unless: narrowsNodeSelector },
    {
      path: 'spec.affinity',
      unless: (before, after, transition) =>
        isGated(before, after, transition) || (isFields(before) && isFields(after)),
    },
    { path: 'spec.affinity.*', except: ['nodeAffinity'] },
    { path: 'spec.affinity.nodeAffinity', unless: narrowsNodeAffinity },
  ],
  Service: [
    { path: 'spec.clusterIP', unless: hasNoAddress },
    {
      path: 'spec.clusterIPs[0]',
      unless: (before, after, transition) => isAbsent(after) || hasNoAddress(before, after, transition),
    },
    {
      path: 'spec.ipFamilies[0]',
      unless: eitherSpec(
        (spec) => spec.type === 'ExternalName' || (spec.clusterIP === 'None' && !spec.selector),
      ),
    },
    {
      path: 'spec.healthCheckNodePort',
      unless: eitherSpec((spec) => spec.type !== 'LoadBalancer' || spec.externalTrafficPolicy !== 'Local'),
    },
    { path: 'spec.loadBalancerClass', unless: eitherSpec((spec) => spec.type !== 'LoadBalancer') },
  ],
  Secret: [{ path: 'type' }, ...['data', 'immutable'].map((path) => ({ path, unless: isNotFrozen }))],
  ConfigMap: ['data', 'binaryData', 'immutable'].map((path) => ({ path, unless: isNotFrozen })),
  RoleBinding: fixed('roleRef'),
  ClusterRoleBinding: fixed('roleRef'),
  PersistentVolumeClaim: [
    { path: 'spec.*', except: ['volumeName', 'storageClassName', 'resources', 'volumeAttributesClassName'] },
    { path: 'spec.volumeName', unless: wasUnset },
    { path: 'spec.storageClassName', unless: wasUnset },
    { path: 'spec.volumeAttributesClassName', unless: isBound },
    { path: 'spec.resources.limits' },
    { path: 'spec.resources.requests.*', except: ['storage'] },
    { path: 'spec.resources.requests.storage', unless: isResize },
  ],
  PersistentVolume: [
    { path: 'spec.*', except: FREE_IN_VOLUME },
    { path: 'spec.csi.*', except: ['controllerExpandSecretRef'] },
    { path: 'spec.csi.controllerExpandSecretRef', unless: wasUnset },
    { path: 'spec.nodeAffinity', unless: wasUnset },
    { path: 'spec.volumeAttributesClassName', unless: (_before, after) => !isAbsent(after) },
  ],
  StorageClass: fixed('provisioner', 'parameters', 'reclaimPolicy', 'volumeBindingMode'),
  VolumeAttributesClass: fixed('driverName', 'parameters'),
  VolumeAttachment: fixed('spec.*'),
  CSIDriver: fixed('spec.attachRequired', 'spec.volumeLifecycleModes'),
  CSINode: [{ path: 'spec.drivers', unless: keepsDrivers }],
  CSIStorageCapacity: fixed('nodeTopology', 'storageClassName'),
  PriorityClass: fixed('value', 'preemptionPolicy'),
  RuntimeClass: fixed('handler'),
  IngressClass: fixed('spec.controller'),
  EndpointSlice: fixed('addressType'),
  IPAddress: fixed('spec.parentRef'),
  ServiceCIDR: [{ path: 'spec.cidrs', unless: (before, after) => isSame(before, listAt(after).slice(0, 1)) }],
  ResourceQuota: [
    {
      path: 'spec.scopes',
      unless: (before, after) =>
        isSubset(listAt(before), listAt(after)) && isSubset(listAt(after), listAt(before)),
    },
  ],
  Node: [
    ...['podCIDR', 'podCIDRs', 'providerID'].map((name) => ({ path: `spec.${name}`, unless: wasUnset })),
    { path: 'spec.externalID' },
  ],
  CustomResourceDefinition: [
    ...fixed('spec.scope', 'spec.names.kind'),
    { path: 'spec.versions', unless: keepsStoredVersions },
  ],
  // The server accepts this PUT and ignores its spec, so only a new request makes the change.
  CertificateSigningRequest: fixed('spec.*'),
  ResourceClaim: fixed('spec'),
  ResourceClaimTemplate: fixed('spec'),
  ResourceSlice: fixed('spec.driver', 'spec.nodeName', 'spec.pool.name'),
  Event: [
    {
      path: '*',
      except: ['metadata', 'series'],
      unless: (_before, _after, { body }) => body.apiVersion === 'v1',
    },
  ],
}));
