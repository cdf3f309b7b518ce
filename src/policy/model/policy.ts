import { NO_ITEMS } from '../../internal/data/values.js';
import type { AddressSet } from '../../ip/internal.js';
import type { Selector } from '../../labels/internal.js';
import { ALL_PORTS, type PortSet } from './port-set.js';
import type { Protocol } from './types.js';

export type Direction = 'ingress' | 'egress';
export const DIRECTIONS: readonly Direction[] = ['ingress', 'egress'];

/** `namespace` is NetworkPolicy. */
export type Tier = 'admin' | 'namespace' | 'baseline';

/** `allow` is also ClusterNetworkPolicy's Accept. */
export type Action = 'allow' | 'deny' | 'pass';

/** A policy of any kind. Whatever was refused or has no meaning has already failed closed. */
export interface Policy {
  readonly key: string;
  readonly name: string;
  readonly tier: Tier;
  /** Lowest first within a tier. 0 for a NetworkPolicy; a BaselineAdminNetworkPolicy follows all others. */
  readonly priority: number;
  readonly subject: Subject;
  /** The directions in which it isolates its pods. Only a NetworkPolicy has any. */
  readonly isolates: readonly Direction[];
  /** The rules that are in force, in written order. Those that can match nothing are left out. */
  readonly ingress: readonly Rule[];
  readonly egress: readonly Rule[];
}

/** Matches a connection if any peer and any port does. */
export interface Rule extends RulePorts {
  /** Such as `spec.ingress[1]`. */
  readonly path: string;
  /** The name that an admin rule may have. */
  readonly name: string | undefined;
  readonly action: Action;
  /** Never empty: a rule that names no peer has `ANY_PEER`. */
  readonly peers: readonly Peer[];
  /** Whether this is a denial that stands in for something refused or without meaning. */
  readonly failedClosed: boolean;
}

/** The ports of a rule: numbers, and names that resolve on the destination pod. */
export interface RulePorts {
  readonly ports: PortSet;
  readonly portNames: readonly PortName[];
}

export interface PortName {
  readonly name: string;
  /** An admin rule has none, and takes the container port's. */
  readonly protocol: Protocol | undefined;
  /** Its position in the rule's list of ports. */
  readonly index: number;
}

/** `index` is a peer's position in its rule's `from` or `to`. */
export type Peer = { readonly type: 'any' } | PodsPeer | AddressPeer | NodesPeer | DomainNamesPeer;

export interface PodsPeer extends PodSelection {
  readonly type: 'pods';
  readonly index: number;
}

/** The two differ in one thing: plugins must match `networks` against pods' addresses. */
export interface AddressPeer {
  readonly type: 'ipBlock' | 'networks';
  readonly index: number;
  readonly addresses: AddressSet;
}

export interface NodesPeer {
  readonly type: 'nodes';
  readonly index: number;
  readonly selector: Selector;
}

export interface DomainNamesPeer {
  readonly type: 'domainNames';
  readonly index: number;
  /** In lower case, with no dot at the end. A name may start with `*.`. */
  readonly names: readonly string[];
}

/** Every pod and every address. */
export const ANY_PEER: readonly Peer[] = [{ type: 'any' }];

export const EVERY_PORT: RulePorts = { ports: ALL_PORTS, portNames: NO_ITEMS };

/** The field of a rule that holds its peers. */
export function peersField(direction: Direction): 'from' | 'to' {
  return direction === 'ingress' ? 'from' : 'to';
}

/** Some pods: those that `pods` selects, in one namespace by name or in those that a selector selects. */
export interface PodSelection {
  readonly namespaces: string | Selector;
  readonly pods: Selector;
}

/** The pods to which a policy applies. */
export interface Subject extends PodSelection {
  /**
   * False where a selector was refused or has no meaning. It then stands as "everything", so that the
   * policy's isolation and denials still reach every pod that it may have meant. It must allow nothing.
   */
  readonly exact: boolean;
}
