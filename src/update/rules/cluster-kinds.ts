import { listAt, objectsAt, valueAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import {
  type Exception,
  fixed,
  isSubset,
  type KindRow,
  type KindRows,
  keepIf,
  unlessOurs,
  wasUnset,
  where,
} from './kind-row.js';

/** Kinds for access control, admission, API extensions, networking, nodes and devices. */
export function clusterRows(): KindRows {
  return {
    ServiceAccount: {
      kept: [
        { path: 'secrets[*]', decide: unlessOurs },
        // OpenShift adds this pull secret.
        { path: 'imagePullSecrets[*]', decide: where('name', /-dockercfg-[a-z0-9]+$/) },
      ],
    },
    ClusterRole: {
      kept: [
        {
          path: 'rules',
          decide: (_, { root }) => keepIf(valueAt(root.desired, 'aggregationRule')),
          evenIfSet: true,
        },
      ],
    },
    RoleBinding: { immutable: fixed('roleRef') },
    ClusterRoleBinding: { immutable: fixed('roleRef') },
    CertificateSigningRequest: {
      // The server sets these from the user who made the request.
      kept: ['username', 'uid', 'groups', 'extra'].map((name) => ({ path: `spec.${name}`, evenIfSet: true })),
      // The server accepts a PUT and ignores its spec, so only a new request makes the change.
      immutable: fixed('spec.*'),
    },

    MutatingWebhookConfiguration: webhookRow(),
    ValidatingWebhookConfiguration: webhookRow(),
    CustomResourceDefinition: {
      kept: [{ path: 'spec.conversion.webhook.clientConfig.caBundle' }],
      immutable: [
        ...fixed('spec.scope', 'spec.names.kind'),
        { path: 'spec.versions', unless: keepsStoredVersions },
      ],
      losesData: () => true,
    },
    APIService: { kept: [{ path: 'spec.caBundle' }] },

    IngressClass: { immutable: fixed('spec.controller') },
    EndpointSlice: { immutable: fixed('addressType') },
    IPAddress: { immutable: fixed('spec.parentRef') },
    ServiceCIDR: {
      immutable: [
        { path: 'spec.cidrs', unless: (before, after) => isSame(before, listAt(after).slice(0, 1)) },
      ],
    },

    // Only the finalize subresource changes these.
    Namespace: { kept: [{ path: 'spec.finalizers', evenIfSet: true }] },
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
        { path: 'spec.taints[*]', decide: where('key', /^node\.(?:cloudprovider\.)?kubernetes\.io\//) },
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

    ResourceClaim: { immutable: fixed('spec') },
    ResourceClaimTemplate: { immutable: fixed('spec') },
    ResourceSlice: {
      // The server sets it from its clock.
      kept: [{ path: 'spec.devices[*].taints[*].timeAdded' }],
      immutable: fixed('spec.driver', 'spec.nodeName', 'spec.pool.name'),
    },
  };
}

function webhookRow(): KindRow {
  return {
    kept: [
      { path: 'webhooks[*].clientConfig.caBundle' },
      {
        // Azure's Kubernetes service adds these.
        path: 'webhooks[*].namespaceSelector.matchExpressions[*]',
        decide: where('key', /^(?:control-plane|kubernetes\.azure\.com\/managedby)$/),
      },
    ],
  };
}

/** A version cannot be removed while `status.storedVersions` lists it. */
const keepsStoredVersions: Exception = (_before, after, { status }) => {
  const names = new Set(objectsAt(after).map((version) => version.name));
  return listAt(status, 'storedVersions').every((name) => names.has(name));
};
