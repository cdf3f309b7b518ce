// Short ways to write the objects of a policy test. Names are `namespace/name`.
import { collectResources } from '../../src/core/index.js';
import {
  compilePolicies,
  type PolicyOptions,
  type PortRanges,
  type Protocol,
} from '../../src/policy/index.js';

type Labels = Record<string, string>;

function metadataOf(id: string) {
  const [namespace = '', name = ''] = id.split('/');
  return { namespace, name };
}

export function namespace(name: string, labels: Labels = {}) {
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } };
}

export function node(name: string, addresses: string[], labels: Labels = {}) {
  const status = { addresses: addresses.map((address) => ({ type: 'InternalIP', address })) };
  return { apiVersion: 'v1', kind: 'Node', metadata: { name, labels }, status };
}

interface PodParts {
  /** `{ app: name }` unless given. */
  labels?: Labels;
  ports?: object[];
  spec?: object;
  /** `Kind/name` of its controller. */
  owner?: string;
}

function ownerReferences(owner: string | undefined) {
  const [kind, name] = owner?.split('/') ?? [];
  return owner && { ownerReferences: [{ kind, name, controller: true }] };
}

function specOf({ ports, spec }: PodParts) {
  return { containers: [{ name: 'main', ...(ports && { ports }) }], ...spec };
}

export function pod(id: string, parts: PodParts & { ips?: string[]; status?: object } = {}) {
  const { namespace, name } = metadataOf(id);
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { namespace, name, labels: parts.labels ?? { app: name }, ...ownerReferences(parts.owner) },
    spec: specOf(parts),
    status: { podIPs: (parts.ips ?? []).map((ip) => ({ ip })), ...parts.status },
  };
}

/** A Deployment, unless `kind` says otherwise. */
export function workload(id: string, { kind = 'Deployment', ...parts }: PodParts & { kind?: string } = {}) {
  const metadata = { ...metadataOf(id), ...ownerReferences(parts.owner) };
  const template = { metadata: { labels: parts.labels ?? { app: metadata.name } }, spec: specOf(parts) };
  return {
    kind,
    metadata,
    spec: kind === 'CronJob' ? { jobTemplate: { spec: { template } } } : { template },
  };
}

export function networkPolicy(id: string, spec: object = {}) {
  return { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', metadata: metadataOf(id), spec };
}

const ALL_PODS = { namespaces: {} };

/** An AdminNetworkPolicy for all pods, unless `spec` has a subject. */
export function adminPolicy(name: string, priority: unknown, spec: object = {}) {
  return { kind: 'AdminNetworkPolicy', metadata: { name }, spec: { priority, subject: ALL_PODS, ...spec } };
}

export function baselinePolicy(spec: object) {
  return {
    kind: 'BaselineAdminNetworkPolicy',
    metadata: { name: 'default' },
    spec: { subject: ALL_PODS, ...spec },
  };
}

export function clusterPolicy(name: string, tier: string, priority: number, spec: object = {}) {
  return {
    kind: 'ClusterNetworkPolicy',
    metadata: { name },
    spec: { tier, priority, subject: ALL_PODS, ...spec },
  };
}

/** The selector of the pods that `pod` and `workload` make with this name. */
export function app(name: string) {
  return { matchLabels: { app: name } };
}

export function inNamespace(name: string) {
  return { matchLabels: { 'kubernetes.io/metadata.name': name } };
}

export function modelOf(objects: readonly unknown[], options?: PolicyOptions) {
  return compilePolicies(collectResources(objects), options);
}

export const NONE: PortRanges = { TCP: [], UDP: [], SCTP: [] };
export const ALL: PortRanges = { TCP: [[1, 65535]], UDP: [[1, 65535]], SCTP: [[1, 65535]] };

export function tcp(...ports: number[]): PortRanges {
  return { ...NONE, TCP: ports.map((port) => [port, port]) };
}

export function hasPort(ports: PortRanges, protocol: Protocol, port: number): boolean {
  return ports[protocol].some(([first, last]) => first <= port && port <= last);
}
