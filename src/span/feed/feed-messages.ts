import type { PortRanges, Protocol } from '../../policy/internal.js';

/** What one node's agent must apply after a batch: all of the messages, in order. */
export interface NodeUpdate {
  /** The node's name. */
  readonly node: string;
  /** Never empty. Nodes may share a message, and what it holds is frozen. */
  readonly messages: readonly FeedMessage[];
}

/**
 * One change to what an agent holds, as plain JSON. They come in the order of this union, so a group
 * arrives before the policies that use it and leaves after them.
 */
export type FeedMessage =
  | { readonly type: 'addGroup'; readonly group: string; readonly members: readonly GroupMember[] }
  | {
      readonly type: 'patchGroup';
      readonly group: string;
      /** New members, and changed ones, which replace those with their key. */
      readonly set: readonly GroupMember[];
      /** The keys of the members that left. */
      readonly remove: readonly string[];
    }
  | { readonly type: 'setPolicy'; readonly policy: FeedPolicy }
  | { readonly type: 'removePolicy'; readonly policy: string }
  | { readonly type: 'removeGroup'; readonly group: string };

/** A pod or a Node. An applied-to group lists only the receiving node's pods; an address group lists every member that has an address. */
export interface GroupMember {
  /** Its key. */
  readonly key: string;
  /** In canonical form. Empty for a pod of an applied-to group that has no address yet. */
  readonly addresses: readonly string[];
  /** Its named ports, in order. A rule's port name means the first that fits. */
  readonly ports: readonly { readonly name: string; readonly protocol: Protocol; readonly port: number }[];
}

/** A policy of any kind, with groups in place of selectors. */
export interface FeedPolicy {
  /** Its key. */
  readonly key: string;
  /** `namespace` is NetworkPolicy. */
  readonly tier: 'admin' | 'namespace' | 'baseline';
  /**
   * The lowest goes first within a tier. Equal priorities go by the policy's name, which is the last part
   * of its key, and then by the whole key. Messages do not come in that order: the agent must sort.
   */
  readonly priority: number;
  /** The name of the group of pods to which it applies. */
  readonly appliedTo: string;
  /** The directions in which its pods get only what some NetworkPolicy allows. */
  readonly isolates: readonly ('ingress' | 'egress')[];
  /** The ingress rules in force, in order. */
  readonly ingress: readonly FeedRule[];
  /** The egress rules in force, in order. */
  readonly egress: readonly FeedRule[];
}

/** A rule matches a connection if one of its peers and one of its ports match. */
export interface FeedRule {
  /** Its path in the policy, such as `spec.ingress[1]`. */
  readonly path: string;
  /** `allow` is also ClusterNetworkPolicy's Accept. */
  readonly action: 'allow' | 'deny' | 'pass';
  /** Whether every peer matches. */
  readonly anyPeer: boolean;
  /** The names of the groups whose addresses are peers. */
  readonly addressGroups: readonly string[];
  /** More peers, as the fewest CIDRs, with every `except` already taken out. */
  readonly cidrs: readonly string[];
  /** More peers, by host name. A name may start with `*.`. They match no address as such. */
  readonly domainNames: readonly string[];
  /** Its ports by number. A rule that names no port has them all. */
  readonly ports: PortRanges;
  /** Its ports by name, which resolve on the destination pod. With no protocol, any fits. */
  readonly portNames: readonly { readonly name: string; readonly protocol?: Protocol }[];
  /** For port names of egress to `anyPeer` or `cidrs`: the group of the pods that have such a port. It adds no peer. */
  readonly portNameGroup?: string;
}
