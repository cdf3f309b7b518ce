import type { ContainerPort, Maybe, MaybeList, StringMap } from '../../internal/kube/object-types.js';
import type { InputProblem, ReadOptions } from '../../internal/read/errors.js';

/** The protocols for which network policies are defined. */
export type Protocol = 'TCP' | 'UDP' | 'SCTP';

/** For each protocol, inclusive ranges of ports: merged and ascending. */
export type PortRanges = Readonly<Record<Protocol, readonly (readonly [first: number, last: number])[]>>;

/** A pod that has no manifest, such as one that an operator makes. */
export interface PodDescription {
  /** Its namespace. One that the model has no object for has only the label with its name. */
  readonly namespace: string;
  /** Its labels. */
  readonly labels?: Maybe<StringMap>;
  /** Its container ports. Only rules that name a port need them. */
  readonly ports?: MaybeList<ContainerPort>;
  /** The name of its service account, which only a plugin's policies read. It is `default` unless given. */
  readonly serviceAccount?: Maybe<string>;
  /** The labels of its namespace, for one that the model has no object for. They hold at both ends of a query. */
  readonly namespaceLabels?: Maybe<StringMap>;
  /** Its address, for `ipBlock` and `networks` peers. */
  readonly ip?: Maybe<string>;
}

/** A host that a pod reaches by name, for `domainNames` peers. */
export interface HostDescription {
  /** The name, such as `api.example.com`. */
  readonly host: string;
  /** The address to which the name resolves, for `ipBlock`, `networks` and `nodes` peers. */
  readonly ip?: Maybe<string>;
}

/** An end that is named by its role, as Cilium's policies name it. `connections` lists it as `entity:NAME`. */
export interface EntityDescription {
  /** `host` is the node of the other end, and `remote-node` any other. `ingress` and `health` are Cilium's own. */
  readonly entity: 'kube-apiserver' | 'host' | 'remote-node' | 'ingress' | 'health';
}

/**
 * One end of a connection. Text is the key or the `namespace/name` of a pod or workload, or an address;
 * a live pod's address is that pod. It may also be a StatefulSet's replica, such as `shop/db-0`, and the
 * destination may be a Service, by key or cluster IP. A name that is unknown or ambiguous throws.
 */
export type Endpoint = string | PodDescription | HostDescription | EntityDescription;

/** One connection to ask about. */
export interface PolicyQuery {
  /** The end that opens the connection. Replies are implied. */
  readonly from: Endpoint;
  /** The end that accepts it. */
  readonly to: Endpoint;
  /** The port on the destination pod. If `to` is a Service, it is the Service's port. */
  readonly port: number;
  /** TCP unless given. */
  readonly protocol?: Protocol | undefined;
}

/** A reason for which a real cluster could answer otherwise. Later versions may add more. */
export type PolicyCaveat =
  | 'address-family'
  | 'domain-name'
  | 'duplicate-port-name'
  | 'failed-closed'
  | 'host-network'
  | 'ip-block-on-pod'
  | 'own-node'
  | 'priority-tie'
  | 'runtime-label'
  | 'service'
  | 'sidecar-port'
  | 'unknown-address'
  | 'unmodelled';

/** What one side says of a connection, and why. */
export interface PolicyDecision {
  /** Whether this side lets the connection through. */
  readonly allowed: boolean;
  /** The tier that decided. `namespace` is NetworkPolicy, and `default` means that no policy did. */
  readonly tier: 'admin' | 'namespace' | 'baseline' | 'default';
  /** Under Calico or Antrea, the plugin's own name for that tier. */
  readonly tierName?: string;
  /** The key of the policy whose rule decided. Absent where the pod is isolated and no rule matches. */
  readonly policy?: string;
  /** The path of that rule, such as `spec.ingress[1]`. */
  readonly rule?: string;
  /** The sorted keys of the policies that isolate the pod in this direction: NetworkPolicies, and a plugin's. */
  readonly isolatedBy: readonly string[];
  /** Where a network plugin, or a fact that the model lacks, could change this side's answer. Sorted. */
  readonly caveats: readonly PolicyCaveat[];
  /** The Pass rules that handed the connection on to a later tier, if any did. */
  readonly passedBy?: readonly { readonly policy: string; readonly rule: string }[];
  /** Set for traffic that policies cannot block: a pod to itself, or a node to its own pod. */
  readonly exemption?: 'self' | 'own-node';
}

/** The answer for one connection. It needs both sides. */
export interface PolicyVerdict {
  /** Whether both sides allow it. */
  readonly allowed: boolean;
  /** The source's side. */
  readonly egress: PolicyDecision;
  /** The destination's side. */
  readonly ingress: PolicyDecision;
}

/**
 * A pair with an open port. An end is the key of a pod or workload, outside addresses (a CIDR, or
 * `first-last`), or a name from a `domainNames` peer.
 */
export interface Connection {
  /** The end that may open the connection. */
  readonly from: string;
  /** The end that may accept it. */
  readonly to: string;
  /** The ports that both sides allow. */
  readonly ports: PortRanges;
}

/** A pair whose ports differ between two models. Its ends are as in a `Connection`. */
export interface ConnectionChange {
  /** The end that opens the connection. */
  readonly from: string;
  /** The end that accepts it. */
  readonly to: string;
  /** The ports that only the later model allows. */
  readonly opened: PortRanges;
  /** The ports that only the earlier model allows. */
  readonly closed: PortRanges;
}

/** Narrows `connections`. Every field that is given must hold. */
export interface ConnectionFilter {
  /** Either end is in this namespace. One that the model does not know throws. */
  readonly namespace?: string | undefined;
  /** Either end is this one. */
  readonly endpoint?: Endpoint | undefined;
  /** The source is this one. It cannot be given with `endpoint`. */
  readonly from?: Endpoint | undefined;
  /** The destination is this one. With `from`, there is at most one row, for just that pair. */
  readonly to?: Endpoint | undefined;
  /** This port is open. The results then list no other. */
  readonly port?: number | undefined;
  /** Only this protocol counts. Without it, all three do. */
  readonly protocol?: Protocol | undefined;
}

/** A cluster's network plugin, as `cilium()`, `calico()` or `antrea()` returns it. */
export interface NetworkPlugin {
  /** Such as `cilium`. */
  readonly name: string;
}

/** Options of `lintPolicies`. */
export interface LintOptions {
  /** The cluster's network plugin. Its own policies are then checked too. */
  readonly plugin?: NetworkPlugin | undefined;
}

/** Options of `compilePolicies`. */
export interface PolicyOptions extends ReadOptions {
  /**
   * The cluster's network plugin. Its own policies are then read, and it gives the defaults of `hostNetwork` and
   * `ipBlocks`. Without it, they are listed by `unmodelled()`.
   */
  readonly plugin?: NetworkPlugin | undefined;
  /** The CIDRs from which pods get their addresses, for proofs. Without them a pod may have any address. */
  readonly podCidrs?: readonly string[] | undefined;
  /**
   * What a host-network pod is to a NetworkPolicy: just its node's address (`node`, the default), or an
   * ordinary pod (`pod`). Admin policies never select one.
   */
  readonly hostNetwork?: 'node' | 'pod' | undefined;
  /**
   * Whether an `ipBlock` also matches pods' addresses (`any-address`, the default) or not (`outside-only`).
   */
  readonly ipBlocks?: 'any-address' | 'outside-only' | undefined;
}

/** What a set of policies allows. Later edits to the objects that it was compiled from do not change it. */
export interface PolicyModel {
  /** Whether one connection is allowed, and why. Both sides are always decided. */
  check(query: PolicyQuery): PolicyVerdict;
  /** The same answer for people: the verdict, each side's reason, a denial's nearest miss, and caveats. */
  explain(query: PolicyQuery): string;
  /** Every port on which `check` would allow the pair. */
  allowedPorts(from: Endpoint, to: Endpoint): PortRanges;
  /**
   * Every pair with an open port. Replicas stand as their workload. Pairs are made as you iterate, since a
   * cluster without policies has the square of its workloads.
   */
  connections(filter?: ConnectionFilter): Iterable<Connection>;
  /** The keys of the pods and workloads that `connections` considers, sorted, connected or not. */
  endpoints(): readonly string[];
  /** The policies, fields and references that the answers do not take into account, sorted by object and path. */
  unmodelled(): InputProblem[];
}
