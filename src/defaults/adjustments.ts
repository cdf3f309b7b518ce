import { encodeBase64, encodeUtf8 } from '../internal/data/base64.js';
import { fillMap, listAt, objectAt, objectsAt, valueAt } from '../internal/data/reach.js';
import { type OwnFields, setOwn } from '../internal/data/values.js';
import { NAMESPACE_NAME_LABEL } from '../internal/read/label-list.js';
import { adjustPod } from './pod.js';

/** Changes a decoded struct, once it and all below it have their defaults. */
export type Adjustment = (struct: OwnFields) => void;

/** Defaulting that does more than fill in an absent field, by struct. */
export const ADJUSTMENTS: Readonly<Record<string, Adjustment>> = {
  Pod: adjustPod,

  PodSpec(spec) {
    const name = spec.serviceAccountName ?? spec.serviceAccount;
    if (name === undefined) return;
    spec.serviceAccountName = name;
    spec.serviceAccount = name;
  },

  ReplicationController(controller) {
    const labels = objectAt(controller, 'spec', 'template', 'metadata', 'labels');
    const spec = objectAt(controller, 'spec');
    if (labels && spec) spec.selector ??= { ...labels };
    inheritLabels(controller);
  },

  // A StatefulSet's claim templates get these too.
  PersistentVolumeClaim(claim) {
    claim.apiVersion = 'v1';
    claim.kind = 'PersistentVolumeClaim';
  },

  DeploymentStrategy: (strategy) => fillRollingUpdate(strategy, '25%', '25%'),
  DaemonSetUpdateStrategy: (strategy) => fillRollingUpdate(strategy, 1, 0),
  Job: inheritLabels,

  V1HorizontalPodAutoscaler(autoscaler) {
    // This version keeps every metric but CPU in an annotation.
    const metrics = valueAt(autoscaler, 'metadata', 'annotations', 'autoscaling.alpha.kubernetes.io/metrics');
    const spec = objectAt(autoscaler, 'spec');
    if (spec && metrics === undefined) spec.targetCPUUtilizationPercentage ??= 80;
  },

  CustomResourceConversion(conversion) {
    const webhook = objectAt(conversion, 'webhook');
    if (webhook && !webhook.clientConfig && !webhook.conversionReviewVersions) delete conversion.webhook;
  },

  ServiceSpec(spec) {
    if (spec.sessionAffinity === 'None') delete spec.sessionAffinityConfig;
    if (spec.type === 'ExternalName') delete spec.internalTrafficPolicy;
  },

  ServicePort(port) {
    port.targetPort ||= port.port;
  },

  Secret: encodeStringData,

  Namespace(namespace) {
    const metadata = objectAt(namespace, 'metadata');
    if (metadata?.name)
      metadata.labels = { ...objectAt(metadata, 'labels'), [NAMESPACE_NAME_LABEL]: metadata.name };
  },

  NodeSpec(spec) {
    const first = listAt(spec, 'podCIDRs')[0];
    if (spec.podCIDR === undefined && first) spec.podCIDR = first;
    else if (spec.podCIDR !== undefined && spec.podCIDR !== first) spec.podCIDRs = [spec.podCIDR];
  },

  LimitRangeItem(item) {
    if (item.type !== 'Container') return;
    fillMap(item, 'default', item.max);
    fillMap(item, 'defaultRequest', item.default);
    fillMap(item, 'defaultRequest', item.min);
  },
};

/** What the server does to a whole object as it stores it, by kind. It does not apply to templates. */
export const KIND_ADJUSTMENTS: Readonly<Record<string, Adjustment>> = {
  Namespace(namespace) {
    const spec = objectAt(namespace, 'spec') ?? {};
    const finalizers = listAt(spec, 'finalizers');
    if (!finalizers.includes('kubernetes')) spec.finalizers = [...finalizers, 'kubernetes'];
  },

  ServiceAccount(account) {
    if (account.secrets)
      account.secrets = objectsAt(account, 'secrets').map(({ name }) => (name ? { name } : {}));
  },

  EndpointSlice(slice) {
    for (const endpoint of objectsAt(slice, 'endpoints')) delete endpoint.deprecatedTopology;
  },

  PersistentVolumeClaim(claim) {
    const spec = objectAt(claim, 'spec') ?? {};
    const source = objectAt(spec, 'dataSource');
    const reference = objectAt(spec, 'dataSourceRef');
    if (source && !reference) {
      const isClaim = source.kind === 'PersistentVolumeClaim' && !source.apiGroup;
      const isSnapshot = source.kind === 'VolumeSnapshot' && source.apiGroup === 'snapshot.storage.k8s.io';
      if (isClaim || isSnapshot) spec.dataSourceRef = { ...source };
      else delete spec.dataSource;
    } else if (reference && !source && !reference.namespace) {
      spec.dataSource = { apiGroup: reference.apiGroup, kind: reference.kind, name: reference.name };
    }
  },
};

/** Moves a Secret's `stringData` into `data`. */
export function encodeStringData(secret: OwnFields): void {
  const texts = objectAt(secret, 'stringData');
  if (texts === undefined) return;
  const data = objectAt(secret, 'data') ?? {};
  for (const key of Object.keys(texts))
    setOwn<unknown>(data, key, encodeBase64(encodeUtf8(String(texts[key] ?? ''))));
  secret.data = data;
  delete secret.stringData;
}

/** Under another type of strategy, what is unset is stored as zero. */
function fillRollingUpdate(strategy: OwnFields, maxUnavailable: unknown, maxSurge: unknown): void {
  const limits = objectAt(strategy, 'rollingUpdate');
  if (limits === undefined) return;
  limits.maxUnavailable ??= strategy.type === 'RollingUpdate' ? maxUnavailable : 0;
  limits.maxSurge ??= strategy.type === 'RollingUpdate' ? maxSurge : 0;
}

/** An object with no labels gets those of its pod template. */
function inheritLabels(object: OwnFields): void {
  const metadata = objectAt(object, 'metadata');
  if (metadata && !metadata.labels) {
    fillMap(metadata, 'labels', valueAt(object, 'spec', 'template', 'metadata', 'labels'));
  }
}
