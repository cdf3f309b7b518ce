import type { LabelSelector } from '../../../internal/kube/object-types.js';
import type { EntityDescription, PolicyDecision, PolicyQuery, Protocol } from '../../model/types.js';

/** A label selector, or kubectl's text for one, such as `app=db,!canary`. */
export type Selector = LabelSelector | string;

/**
 * Ends of connections, among all pods and addresses that could exist. Text is a CIDR, or what `check` takes:
 * a key, `namespace/name` or an address.
 */
export type EndpointSet = string | EndpointFilter;

/** The ends for which every given field holds. Each list is a union, and may not be empty. */
export interface EndpointFilter {
  /** Pods in this namespace. */
  readonly namespace?: string | undefined;
  /** Pods in the namespaces that this selects. */
  readonly namespaces?: Selector | undefined;
  /** Pods that this selects. Alone, it looks in every namespace. */
  readonly pods?: Selector | undefined;
  /** Ends with an address in these CIDRs, pods included. */
  readonly cidrs?: readonly string[] | undefined;
  /** Whether the end is an address that is no pod's. */
  readonly outside?: boolean | undefined;
  /** Outside destinations with one of these names. A leading `*.` stands for one label or more. */
  readonly hosts?: readonly string[] | undefined;
  /** Outside destinations whose name fits one of these. `*` is any text within a label, and `**` any text. */
  readonly hostPatterns?: readonly string[] | undefined;
  /** Pods that run as one of these service accounts. `*` is any text. */
  readonly serviceAccounts?: readonly string[] | undefined;
  /** Pods that have each of these labels, with a value that fits. `*` is any text. */
  readonly podLabelPatterns?: Readonly<Record<string, string>> | undefined;
  /** Pods whose namespace has each of these labels, with a value that fits. `*` is any text. */
  readonly namespaceLabelPatterns?: Readonly<Record<string, string>> | undefined;
  /** The ends that `check` takes as `{ entity }`. They are neither pods nor `outside`. */
  readonly entities?: readonly EntityDescription['entity'][] | undefined;
}

/** Ports, spelt as in a NetworkPolicy. */
export interface PortFilter {
  /** TCP unless given. */
  readonly protocol?: Protocol | undefined;
  /** A number, or a name on the destination pod. Without it, every port of the protocol. */
  readonly port?: number | string | undefined;
  /** The last port of a range. */
  readonly endPort?: number | undefined;
}

/** Possible connections. A missing field is anything, and a list is a union. */
export interface ConnectionSet {
  /** The ends that open them. */
  readonly from?: EndpointSet | readonly EndpointSet[] | undefined;
  /** The ends that accept them. */
  readonly to?: EndpointSet | readonly EndpointSet[] | undefined;
  /** The ports on the destination pod. Beside a Service, they are the Service's own. */
  readonly ports?: readonly PortFilter[] | undefined;
  /** Both ends are pods, and their namespaces have each of these labels with the same value. */
  readonly sameNamespaceLabels?: readonly string[] | undefined;
  /** Connections to leave out. In these, a key means every pod of its namespace that its selector picks. */
  readonly except?: readonly ConnectionSet[] | undefined;
}

/** Connections that one side allows. It can be passed back as a set. */
export interface Access extends ConnectionSet {
  /** The side for which the row is exact. The other side may still deny some of it. */
  readonly side: 'ingress' | 'egress';
  /** The tier that decides that side. */
  readonly tier: PolicyDecision['tier'];
  /** The key of the policy that decides, by a rule or by isolating the pods. */
  readonly policy?: string;
  /** The path of that rule, such as `spec.ingress[1]`. */
  readonly rule?: string;
  /** One of the connections, for which the row holds on both sides. */
  readonly witness: PolicyQuery;
}

/** Connections that one side decides differently in the later of two models. */
export interface AccessChange extends Access {
  /** `opened` if only the later model allows them. */
  readonly change: 'opened' | 'closed';
  /**
   * What `policy` does with them in the model that has this rule or isolation. An `allow` that opens is in
   * the later model, and one that closes was in the earlier. For `deny` it is the other way round.
   */
  readonly action: 'allow' | 'deny' | 'pass';
}

/** How well some queries test one rule. */
export interface RuleCoverage {
  /** The key of the rule's policy. */
  readonly policy: string;
  /** The rule's path, such as `spec.ingress[1]`. */
  readonly rule: string;
  /** How many of the queries get the other verdict if the rule is deleted. */
  readonly hits: number;
  /** A possible connection that does. Without one, deleting the rule changes nothing. */
  readonly witness?: PolicyQuery;
}
