import { NO_ITEMS } from '../../internal/data/values.js';
import { joinKey } from '../../internal/kube/kinds.js';
import { impliedNamespaceLabels, type Labels } from '../../internal/read/label-list.js';
import type { Address } from '../../ip/internal.js';
import type { PodPort } from './pod-ports.js';
import type { Stack } from './stack.js';

export interface Namespace {
  readonly name: string;
  readonly labels: Labels;
  /** Whether we have its object, and so all its labels. */
  readonly declared: boolean;
}

/** What selectors and port names see of a pod. Replicas share one, and with it the work of matching. */
export interface PodTemplate {
  readonly namespace: Namespace;
  readonly labels: Labels;
  readonly ports: readonly PodPort[];
  readonly hostNetwork: boolean;
  /** The policies that select it, found on first use. */
  ingress: Stack | undefined;
  egress: Stack | undefined;
}

/** One end of a connection. */
export interface ResolvedEndpoint {
  /** The kind of a pod or workload, and `""` for any other end. */
  readonly kind: string;
  /** The name of a pod or workload; for any other end, what to call it. */
  readonly name: string;
  /** An end that is no pod has none, and so no policies. */
  readonly template: PodTemplate | undefined;
  /** Empty where they are not known. */
  readonly addresses: readonly Address[];
  /** Where a live pod runs. */
  readonly node: PodNode | undefined;
  /** The name by which an outside host is reached. */
  readonly host: string | undefined;
  /** The workload that controls it. */
  readonly owner: OwnerReference | undefined;
  readonly finished: boolean;
}

/** A pod or workload. */
export interface PodOrWorkload extends ResolvedEndpoint {
  readonly template: PodTemplate;
}

export interface OwnerReference {
  readonly kind: string;
  readonly name: string;
}

/** A node, as far as its pods and its object tell. */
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

export function makeProfile(
  namespace: Namespace,
  labels: Labels,
  ports: readonly PodPort[],
  hostNetwork: boolean,
): PodTemplate {
  return { namespace, labels, ports, hostNetwork, ingress: undefined, egress: undefined };
}

/** An end that no object stands for: an address, a host, or a pod that was only described. */
export function makeEnd<P extends PodTemplate | undefined>(
  name: string,
  template: P,
  address: Address | undefined,
  host?: string,
): ResolvedEndpoint & { readonly template: P } {
  const addresses = address ? [address] : NO_ITEMS;
  return { kind: '', name, template, addresses, node: undefined, host, owner: undefined, finished: false };
}

/** The key of a pod or workload, or what any other end is called. */
export function nameOf({ kind, name, template }: ResolvedEndpoint): string {
  return kind === '' || template === undefined ? name : joinKey(kind, template.namespace.name, name);
}

/** Two replicas of a workload are two pods, and so are two of a group, whose sample has no name. */
export function isSamePod(a: ResolvedEndpoint, b: ResolvedEndpoint): boolean {
  return (
    a.template === b.template && a.kind === 'Pod' && b.kind === 'Pod' && a.name === b.name && a.name !== ''
  );
}

export function includesAddress(addresses: readonly Address[], { text }: Address): boolean {
  return addresses.some((address) => address.text === text);
}
