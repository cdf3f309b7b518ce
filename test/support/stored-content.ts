import { differences } from './differences.js';

const SERVER_METADATA = [
  'uid',
  'resourceVersion',
  'generation',
  'creationTimestamp',
  'managedFields',
  'namespace',
];
const NOT_CONTENT = ['kube-primitives/stamp', 'deprecated.daemonset.template.generation'];

/** A stored object without its status, the server's own metadata and the stamp. */
export function contentOf(object: any): any {
  // Up to 1.33, a template's metadata has this null.
  const { status, ...content } = JSON.parse(JSON.stringify(object), (key, value) =>
    key === 'creationTimestamp' && value === null ? undefined : value,
  );
  for (const field of SERVER_METADATA) delete content.metadata[field];
  for (const key of NOT_CONTENT) delete content.metadata.annotations?.[key];
  if (Object.keys(content.metadata.annotations ?? {}).length === 0) delete content.metadata.annotations;
  return content;
}

const JOB_LABEL = '(?:batch.kubernetes.io/)?(?:controller-uid|job-name)';

/** What admission and allocation add, by kind, as the paths at which only the stored object has a value. */
const ADDED: Record<string, string> = {
  Service: '/spec/(?:clusterIPs?|ipFamilies|ipFamilyPolicy|healthCheckNodePort|ports/\\d+/nodePort)',
  Job: `/spec/selector|(?:/spec/template)?/metadata/labels(?:/${JOB_LABEL})?`,
  Pod: '/spec/(?:priority|preemptionPolicy|serviceAccount(?:Name)?|tolerations(?=: .*node.kubernetes.io)|tolerations/\\d+(?=: .*node.kubernetes.io)|.*/labelSelector/matchExpressions(?:/\\d+)?)',
  Node: '/spec/taints(?:/\\d+)?',
  PersistentVolume: '/metadata/finalizers(?:/\\d+)?',
  PersistentVolumeClaim: '/metadata/finalizers(?:/\\d+)?',
  VolumeAttributesClass: '/metadata/finalizers(?:/\\d+)?',
  CertificateSigningRequest: '/spec/(?:username|uid|groups|extra)',
};

/** Fields behind a feature gate that is closed by default, up to and including a minor version. */
const GATED: [fields: string, lastMinor: number][] = [
  ['trafficDistribution|matchLabelKeys|mismatchLabelKeys|selectableFields|managedBy|successPolicy', 30],
  ['hostUsers|resizePolicy|procMount|recursiveReadOnly|volumeAttributesClassName|resourceClaims|claims', 30],
  [
    'hostnameOverride|restartPolicyRules|fileKeyRef|stopSignal|clusterTrustBundle|podCertificate|volumes/\\d+/image',
    34,
  ],
  ['rollingUpdate/maxUnavailable|tolerance|configSource|preferredHolder|spec/strategy', 34],
  [
    'nodeAllocatableUpdatePeriodSeconds|extendedResourceName|perDeviceNodeSelection|sharedCounters|distinctAttribute',
    34,
  ],
  ['(?:exactly|firstAvailable/\\d+)/(?:tolerations|capacity)', 34],
  [
    'devices/\\d+/(?:taints|allNodes|nodeName|nodeSelector|bind\\w+|consumesCounters|allowMultipleAllocations|.*/requestPolicy)',
    34,
  ],
];

/** Whether a server of this version drops the field at a path such as `/spec/hostUsers`. */
export function isGated(path: string, minor: number): boolean {
  return GATED.some(([fields, lastMinor]) => minor <= lastMinor && new RegExp(`/(?:${fields})$`).test(path));
}

/** Where a stored object differs from a prediction, other than by admission, allocation or a closed gate. */
export function unexplained(predicted: any, stored: any, minor: number): string[] {
  const added = new RegExp(`^(?:${ADDED[stored.kind] ?? '$'}): undefined \\| (?!"None")`);
  const isDropped = (text: string) => text.endsWith('| undefined') && isGated(text.split(':')[0]!, minor);
  return differences(contentOf(predicted), contentOf(stored)).filter(
    (text) =>
      !added.test(text) &&
      !isDropped(text) &&
      !(minor <= 30 && /podFailurePolicy.*: undefined \| null$/.test(text)) &&
      !/: undefined \| \[?\{.*"kube-api-access-/.test(text),
  );
}
