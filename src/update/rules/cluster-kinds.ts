import { listAt, objectsAt, valueAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import type { OwnFields } from '../../internal/data/values.js';
import {
  type Exception,
  fixed,
  isSubset,
  type KeepTest,
  type KindRow,
  type KindRows,
  keepIf,
  keepKeyOrder,
  matches,
  unlessOurs,
  wasUnset,
} from './kind-row.js';

/** Kinds for access control, admission, API extensions, networking, nodes and devices. */
export function clusterRows(): KindRows {
  return {
    ServiceAccount: {
      kept: [
        { path: 'secrets[*]', decide: unlessOurs },
        { path: 'imagePullSecrets[*]', decide: keepsPullSecret },
      ],
    },
    ClusterRole: {
      kept: [
        {
          path: 'rules',
          decide: (_, { desired }) => keepIf(valueAt(desired, 'aggregationRule')),
          evenIfSet: true,
        },
      ],
      apply: { adjustBody: dropAggregatedRules },
    },
    RoleBinding: { immutable: fixed('roleRef') },
    ClusterRoleBinding: { immutable: fixed('roleRef') },
    CertificateSigningRequest: {
      // The server sets these from the user who made the request.
      kept: ['username', 'uid', 'groups', 'extra'].map((name) => ({
        path: `spec.${name}`,
        evenIfSet: true,
        inApply: 'restored',
      })),
      // The server accepts a PUT and ignores its spec, so only a new request makes the change.
      immutable: fixed('spec.*'),
      apply: { untrackedField: 'spec' },
    },
    ClusterTrustBundle: { immutable: fixed('spec.signerName') },
    PodCertificateRequest: { immutable: fixed('spec.*') },

    MutatingWebhookConfiguration: webhookRow(),
    ValidatingWebhookConfiguration: webhookRow(),
    CustomResourceDefinition: {
      kept: [{ path: 'spec.conversion.webhook.clientConfig.caBundle', decide: unlessOurs }],
      immutable: [
        ...fixed('spec.scope', 'spec.names.kind'),
        { path: 'spec.versions', unless: keepsStoredVersions },
      ],
      losesData: () => true,
    },
    StorageVersionMigration: { immutable: fixed('spec.resource') },
    APIService: { kept: [{ path: 'spec.caBundle', decide: unlessOurs }] },

    IngressClass: { immutable: fixed('spec.controller') },
    EndpointSlice: { immutable: fixed('addressType') },
    IPAddress: { immutable: fixed('spec.parentRef') },
    ServiceCIDR: {
      immutable: [
        { path: 'spec.cidrs', unless: (before, after) => isSame(before, listAt(after).slice(0, 1)) },
      ],
    },

    // Only the finalize subresource changes these.
    Namespace: { kept: [{ path: 'spec.finalizers', evenIfSet: true, inApply: 'restored' }] },
    ResourceQuota: {
      immutable: [
        {
          path: 'spec.scopes',
          unless: (before, after) => isSubset(before, after) && isSubset(after, before),
        },
      ],
    },
    PriorityClass: { immutable: fixed('value', 'preemptionPolicy') },
    RuntimeClass: { immutable: fixed('handler') },
    Node: {
      kept: [
        { path: 'spec.podCIDR' },
        { path: 'spec.podCIDRs' },
        { path: 'spec.providerID' },
        { path: 'spec.taints', decide: unlessOurs },
        { path: 'spec.taints[*]', decide: keepsTaint },
      ],
      immutable: [
        ...['podCIDR', 'podCIDRs', 'providerID'].map((name) => ({ path: `spec.${name}`, unless: wasUnset })),
        { path: 'spec.externalID' },
      ],
      createsStatus: true,
    },
    Event: {
      immutable: [
        {
          path: '*',
          except: ['metadata', 'series'],
          unless: (_before, _after, { body }) => body.apiVersion === 'v1',
        },
      ],
    },

    ResourceClaim: { immutable: fixed('spec'), adjustBody: keepKeyOrder('spec') },
    ResourceClaimTemplate: { immutable: fixed('spec'), adjustBody: keepKeyOrder('spec') },
    // The server sets the time of a device's taint from its clock.
    DeviceTaintRule: { kept: [{ path: 'spec.taint.timeAdded', inApply: 'restored' }] },
    ResourceSlice: {
      kept: [{ path: 'spec.devices[*].taints[*].timeAdded', inApply: 'restored' }],
      immutable: fixed('spec.driver', 'spec.nodeName', 'spec.pool.name'),
    },
  };
}

function webhookRow(): KindRow {
  return {
    kept: [
      { path: 'webhooks[*].clientConfig.caBundle', decide: unlessOurs },
      {
        path: 'webhooks[*].namespaceSelector.matchExpressions[*]',
        decide: keepsAzureExpression,
      },
    ],
  };
}

/** Azure's Kubernetes service adds these. It never uses `In`, which could switch the webhook off. */
const keepsAzureExpression: KeepTest = (item, context) => {
  const hasKey = matches(item, 'key', /^(?:control-plane|kubernetes\.azure\.com\/managedby)$/);
  return hasKey && valueAt(item.live, 'operator') !== 'In' ? unlessOurs(item, context) : undefined;
};

/** OpenShift adds a pull secret that is named after the account, and makes a new Secret each time it is removed. */
const keepsPullSecret: KeepTest = (item, context) => {
  const account = /^(.*)-dockercfg-[a-z0-9]+$/.exec(String(valueAt(item.live, 'name')))?.[1];
  if (account === undefined) return undefined;
  return account === valueAt(context.root.live, 'metadata', 'name') ? 'keep' : unlessOurs(item, context);
};

const CONTROLLER_TAINT =
  /\/(?:not-ready|unreachable|unschedulable|network-unavailable|\w+-pressure|uninitialized|shutdown)$/;

/** The list is atomic, so we can own taints that controllers added. Others, such as `out-of-service`, may be ours. */
const keepsTaint: KeepTest = (item, context) => {
  if (!matches(item, 'key', /^node\.(?:cloudprovider\.)?kubernetes\.io\//)) return undefined;
  return matches(item, 'key', CONTROLLER_TAINT) ? 'keep' : unlessOurs(item, context);
};

/** A controller writes these rules. */
function dropAggregatedRules(role: OwnFields): void {
  if (role.aggregationRule) delete role.rules;
}

/** A version cannot be removed while `status.storedVersions` lists it. */
const keepsStoredVersions: Exception = (_before, after, { status }) => {
  const names = new Set(objectsAt(after).map((version) => version.name));
  return listAt(status, 'storedVersions').every((name) => names.has(name));
};
