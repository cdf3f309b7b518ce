import type { Fields } from '../../../internal/data/values.js';
import type { FieldPath } from '../../../internal/read/field-path.js';
import type { InputObject } from '../../../internal/read/input-object.js';
import { type PortEntry, readAdminPort, readClusterProtocol } from './read-ports.js';

export type PeerField = 'namespaces' | 'pods' | 'nodes' | 'networks' | 'domainNames';

/** Where an admin policy comes in the order of evaluation. A field is `undefined` if it is invalid. */
export interface AdminOrder {
  readonly tier: 'admin' | 'baseline' | undefined;
  readonly priority: number | undefined;
}

/** All that differs between the CRDs of the three admin kinds. */
export interface AdminSchema {
  readonly specFields: readonly string[];
  readonly readOrder: (object: InputObject, spec: Fields, at: FieldPath) => AdminOrder;
  readonly actions: readonly ('Allow' | 'Accept' | 'Deny' | 'Pass')[];
  readonly egressPeers: readonly PeerField[];
  /** Whether a `pods` subject or peer must have a `namespaceSelector`. */
  readonly requiresNamespaceSelector: boolean;
  /** Early releases of the v1alpha1 CRDs accept any spelling of a CIDR. */
  readonly cidrSpelling: 'sloppy' | 'strict';
  readonly portsField: 'ports' | 'protocols';
  readonly readPort: (value: unknown, at: FieldPath, index: number) => PortEntry | undefined;
  /** The limit on the rules of a direction, and on the peers and the ports of a rule. */
  readonly maxItems: number;
}

const LAST_PRIORITY = 1000;

export const ADMIN_SCHEMA: AdminSchema = {
  specFields: ['priority', 'subject', 'ingress', 'egress'],
  readOrder: (_, spec, at) => ({ tier: 'admin', priority: readPriority(spec, at) }),
  actions: ['Allow', 'Deny', 'Pass'],
  egressPeers: ['namespaces', 'pods', 'nodes', 'networks', 'domainNames'],
  requiresNamespaceSelector: true,
  cidrSpelling: 'sloppy',
  portsField: 'ports',
  readPort: readAdminPort,
  maxItems: 100,
};

export const BASELINE_SCHEMA: AdminSchema = {
  specFields: ['subject', 'ingress', 'egress'],
  readOrder: readBaselineOrder,
  actions: ['Allow', 'Deny'],
  egressPeers: ['namespaces', 'pods', 'nodes', 'networks'],
  requiresNamespaceSelector: true,
  cidrSpelling: 'sloppy',
  portsField: 'ports',
  readPort: readAdminPort,
  maxItems: 100,
};

export const CLUSTER_SCHEMA: AdminSchema = {
  specFields: ['tier', 'priority', 'subject', 'ingress', 'egress'],
  readOrder: readClusterOrder,
  actions: ['Accept', 'Deny', 'Pass'],
  egressPeers: ['namespaces', 'pods', 'nodes', 'networks', 'domainNames'],
  requiresNamespaceSelector: false,
  cidrSpelling: 'strict',
  portsField: 'protocols',
  readPort: readClusterProtocol,
  maxItems: 25,
};

/** A BaselineAdminNetworkPolicy has no priority field. It comes after every Baseline ClusterNetworkPolicy. */
function readBaselineOrder({ name, at }: InputObject): AdminOrder {
  if (name === 'default') return { tier: 'baseline', priority: LAST_PRIORITY + 1 };
  at.in('metadata').in('name').invalid('"default", since a cluster has only one', name);
  return { tier: 'baseline', priority: undefined };
}

function readClusterOrder(_: InputObject, spec: Fields, at: FieldPath): AdminOrder {
  const tier = at.oneOf(at.required(spec.tier, 'tier'), 'tier', ['Admin', 'Baseline']);
  return { tier: tier && (tier === 'Admin' ? 'admin' : 'baseline'), priority: readPriority(spec, at) };
}

function readPriority(spec: Fields, at: FieldPath): number | undefined {
  return at.integer(at.required(spec.priority, 'priority'), 'priority', 0, LAST_PRIORITY);
}
