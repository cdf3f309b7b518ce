import { NO_ITEMS } from '../../internal/data/values.js';
import { joinKey } from '../../internal/kube/kinds.js';
import { impliedNamespaceLabels, type Labels } from '../../internal/read/label-list.js';
import type { Address } from '../../ip/internal.js';
import type { ParsedSelector } from '../../labels/internal.js';
import type { AddedLabels } from './added-labels.js';
import type { Entity } from './peers.js';
import { DEFAULT_SERVICE_ACCOUNT, type ServiceAccount } from './pod-condition.js';
import type { PodPort } from './pod-ports.js';
import type { Stack } from './stack.js';

export interface Namespace {
  readonly name: string;
  readonly labels: Labels;
  /** Whether we have its object, and so all its labels. */
  readonly declared: boolean;
}

/** The parts of a pod that selectors and port names read. Replicas share one, so they are matched once. */
export interface PodTemplate {
  readonly namespace: Namespace;
  readonly labels: Labels;
  readonly ports: readonly PodPort[];
  readonly hostNetwork: boolean;
  readonly serviceAccount: ServiceAccount;
  /** The policies that select it, found on first use. */
  ingress: Stack | undefined;
  egress: Stack | undefined;
}

/** One end of a connection. Every type has `name`, `template`, `addresses` and `node`. */
export type ResolvedEndpoint = ResolvedPod | Workload | DescribedPod | OutsideEndpoint;

export type PodOrWorkload = ResolvedPod | Workload;

/** A Pod object, or a replica that a StatefulSet's spec implies. */
export interface ResolvedPod {
  readonly type: 'pod';
  readonly name: string;
  readonly template: PodTemplate;
  /** Empty if the pod has no address yet, or has finished. */
  readonly addresses: readonly Address[];
  readonly node: PodNode | undefined;
  readonly kind: 'Pod';
  /** The workload that controls it. */
  readonly owner: OwnerReference | undefined;
  readonly finished: boolean;
  readonly nameServers: NameServers;
  /** Labels that it will have, with values that are not known. A Pod object has none. */
  readonly added: readonly AddedLabels[];
}

/** A Deployment, Job or the like. It stands for any pod of its template. */
export interface Workload {
  readonly type: 'workload';
  readonly name: string;
  readonly template: PodTemplate;
  /** Empty, except in a copy that is evaluated with the addresses of one of its pods. */
  readonly addresses: readonly Address[];
  readonly node: undefined;
  readonly kind: string;
  /** The workload that controls it, as a Deployment does a ReplicaSet. */
  readonly owner: OwnerReference | undefined;
  /** Its `spec.selector`, if that is given, valid and not empty. */
  readonly selector: ParsedSelector | undefined;
  readonly nameServers: NameServers;
  /** What its controller adds to the template's labels. */
  readonly added: readonly AddedLabels[];
  /** Its pods that have not finished, by name. Only the workloads that `Replicas` gives have them. */
  readonly pods: readonly ResolvedPod[];
}

/** A pod that has no object. It is never the same pod as another endpoint, or as itself. */
export interface DescribedPod {
  readonly type: 'described';
  /** What messages call it. */
  readonly name: string;
  readonly template: PodTemplate;
  readonly addresses: readonly Address[];
  readonly node: PodNode | undefined;
}

/** An address or host that is not a pod, and so has no policies. */
export interface OutsideEndpoint {
  readonly type: 'outside';
  /** What messages call it. */
  readonly name: string;
  readonly template: undefined;
  /** Empty if the address is not known. */
  readonly addresses: readonly Address[];
  readonly node: undefined;
  /** The DNS name by which it is reached. */
  readonly host: string | undefined;
  /** Set if it is named by its role, and not by an address or a host name. */
  readonly entity: Entity | undefined;
}

/** Where a pod sends DNS queries, as its `dnsPolicy` says. */
export type NameServers = 'cluster' | 'node' | readonly Address[];

export interface OwnerReference {
  readonly kind: string;
  readonly name: string;
}

/** A node, with the addresses from its object and from the pod's `hostIP`. */
export interface PodNode {
  /** `""` if a pod gives only its `hostIP`. */
  readonly name: string;
  readonly addresses: readonly Address[];
}

export interface LabelledNode extends PodNode {
  readonly labels: Labels;
}

/** `labels` are those of its object, if we have one. */
export function makeNamespace(name: string, labels?: Labels): Namespace {
  const declared = labels !== undefined;
  return { name, labels: labels ?? impliedNamespaceLabels(name), declared };
}

export function makePodTemplate(
  namespace: Namespace,
  labels: Labels,
  ports: readonly PodPort[],
  hostNetwork: boolean,
  serviceAccount: ServiceAccount = DEFAULT_SERVICE_ACCOUNT,
): PodTemplate {
  return { namespace, labels, ports, hostNetwork, serviceAccount, ingress: undefined, egress: undefined };
}

export function describedPod(name: string, template: PodTemplate, address?: Address): DescribedPod {
  return { type: 'described', name, template, addresses: address ? [address] : NO_ITEMS, node: undefined };
}

/** What messages call a pod that has no name, such as `shop/{app=web}`. */
export function describeTemplate({ namespace, labels }: PodTemplate): string {
  const pairs = labels.flatMap((key, index) => (index % 2 === 0 ? [`${key}=${labels[index + 1]}`] : []));
  return `${namespace.name}/{${pairs.sort()}}`;
}

export function outsideEndpoint(name: string, address?: Address, host?: string): OutsideEndpoint {
  const addresses = address ? [address] : NO_ITEMS;
  return { type: 'outside', name, template: undefined, addresses, node: undefined, host, entity: undefined };
}

export function entityEndpoint(entity: Entity): OutsideEndpoint {
  return { ...outsideEndpoint(`${ENTITY_PREFIX}${entity}`), entity };
}

/** An entity's name starts with this in connections and messages. */
export const ENTITY_PREFIX = 'entity:';
export const ENTITIES: readonly Entity[] = ['health', 'host', 'ingress', 'kube-apiserver', 'remote-node'];

export function makeWorkload(
  kind: string,
  name: string,
  template: PodTemplate,
  {
    owner,
    selector,
    nameServers = 'cluster',
    added = NO_ITEMS,
  }: Partial<Pick<Workload, 'owner' | 'selector' | 'nameServers' | 'added'>> = {},
): Workload {
  return {
    type: 'workload',
    name,
    template,
    addresses: NO_ITEMS,
    node: undefined,
    kind,
    owner,
    selector,
    nameServers,
    added,
    pods: NO_ITEMS,
  };
}

/** A copy of a template with some parts changed. It finds its own policies. */
export function changeTemplate(
  template: PodTemplate,
  change: Partial<Pick<PodTemplate, 'namespace' | 'labels' | 'serviceAccount'>>,
): PodTemplate {
  return { ...template, ...change, ingress: undefined, egress: undefined };
}

/** An endpoint as it is if its namespace has the labels of this one. Endpoints elsewhere are unchanged. */
export function inNamespace<T extends ResolvedEndpoint>(endpoint: T, namespace: Namespace | undefined): T {
  const { template } = endpoint;
  if (namespace === undefined || template?.namespace.name !== namespace.name) return endpoint;
  return template.namespace === namespace
    ? endpoint
    : { ...endpoint, template: changeTemplate(template, { namespace }) };
}

/** A pod as one that has no identity, so that the exemption for a pod to itself does not apply. */
export function anonymous<T extends ResolvedEndpoint>(endpoint: T): T | DescribedPod {
  if (endpoint.type !== 'pod') return endpoint;
  const { template, addresses, node } = endpoint;
  return { type: 'described', name: nameOf(endpoint), template, addresses, node };
}

/** The key of a pod or workload, or the name of any other endpoint. */
export function nameOf(endpoint: ResolvedEndpoint): string {
  return endpoint.type === 'pod' || endpoint.type === 'workload'
    ? joinKey(endpoint.kind, endpoint.template.namespace.name, endpoint.name)
    : endpoint.name;
}

/** True only for one Pod object. A workload at both ends means two of its replicas. */
export function isSamePod(a: ResolvedEndpoint, b: ResolvedEndpoint): boolean {
  return a.template === b.template && a.type === 'pod' && b.type === 'pod' && a.name === b.name;
}

export function includesAddress(addresses: readonly Address[], { text }: Address): boolean {
  return addresses.some((address) => address.text === text);
}
