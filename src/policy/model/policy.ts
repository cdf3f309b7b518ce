// The form into which policies of every kind are read. It is plain data, and invalid parts have already
// failed closed.

import { compareText } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { type AddressesKey, ANY_PEER, type Peer, peerKey } from './peers.js';
import type { PodSelection } from './pod-selection.js';
import { ALL_PORTS, type PortSet } from './port-set.js';
import type { Protocol } from './types.js';

export type Direction = 'ingress' | 'egress';
export const DIRECTIONS: readonly Direction[] = ['ingress', 'egress'];

/** `allow` is also ClusterNetworkPolicy's Accept. */
export type Action = 'allow' | 'deny' | 'pass';

export interface Policy {
  readonly key: string;
  readonly name: string;
  /** Every subject that is written in it. */
  readonly subjects: readonly Subject[];
  /** In written order. Rules that can match nothing are left out. */
  readonly ingress: readonly Rule[];
  readonly egress: readonly Rule[];
  readonly isolators: readonly Isolator[];
  /** Its `spec.priority` and tier, if the order of policies that share both is undefined. For the lint. */
  readonly tieGroup?: { readonly tier: string; readonly priority: number } | undefined;
}

/** A policy of one of Kubernetes' own kinds. Its rules all have the same subject, tier and priority. */
export interface KubernetesPolicy extends Policy {
  readonly subject: Subject;
  readonly tier: Stage;
  /** 0 for a NetworkPolicy, -1 if it is invalid. A BaselineAdminNetworkPolicy follows all others. */
  readonly priority: number;
  readonly isolates: readonly Direction[];
}

/** Pods to which a policy applies. */
export interface Subject extends PodSelection {
  /** Such as `spec.podSelector`. */
  readonly path: string;
  /**
   * False if a selector is invalid or has no meaning. That selector then selects everything, so that
   * isolation and denials reach every pod that it could have meant. The reader must drop the rules that allow
   * or pass.
   */
  readonly valid: boolean;
}

/** What a decision calls its `tier`. `namespace` is where NetworkPolicies are. */
export type Stage = 'admin' | 'namespace' | 'baseline';

/** Identifies a tier. Tiers are evaluated by ascending `order`, then by name. */
export interface TierId {
  readonly stage: Stage;
  readonly order: number;
  /** The plugin's own name for it. */
  readonly name?: string | undefined;
  /** Whether it is undefined which of two rules with equal priority comes first. */
  readonly hasUndefinedTies: boolean;
}

export const KUBERNETES_TIERS: Readonly<Record<Stage, TierId>> = {
  admin: { stage: 'admin', order: 1, hasUndefinedTies: true },
  namespace: { stage: 'namespace', order: 2, hasUndefinedTies: false },
  baseline: { stage: 'baseline', order: 3, hasUndefinedTies: true },
};

/** The pods, direction and tier to which a part of a policy applies. */
export interface PolicyScope {
  /** The policy's key. */
  readonly policy: string;
  readonly direction: Direction;
  /** A union. Give the same array to all that share it: each array is indexed once. */
  readonly subjects: readonly Subject[];
  readonly tier: TierId;
}

/** Denies its pods every connection that no rule of its tier matches. */
export interface Isolator extends PolicyScope {
  /** The path of a rule, if deleting that rule would also end the isolation. */
  readonly soleRule?: string | undefined;
  /** The path of a rule of its direction that only logs, and so is not among the rules. For the lint. */
  readonly logRule?: string | undefined;
}

/** Which pods a rule applies to, and where it comes in the order of evaluation. */
export interface RuleScope extends PolicyScope {
  /** The decision's `tierName`, where several of a plugin's tiers are evaluated as one. */
  readonly tierName?: string | undefined;
  /** Orders the rules of a tier: compared item by item, lowest first. */
  readonly priority: readonly number[];
  /** Orders rules of equal priority. After it come the policy's key, and the written order. */
  readonly tieBreak: string;
}

/**
 * Matches a connection if any peer and any port does. A written rule whose ports depend on the peer becomes
 * several rules with the same path.
 */
export interface Rule extends RuleScope, RulePorts {
  /** Such as `spec.ingress[1]`. */
  readonly path: string;
  readonly name: string | undefined;
  readonly action: Action;
  /** Never empty: a rule that names no peer has `ANY_PEER`. */
  readonly peers: readonly Peer[];
  /** The path of its ports within the rule, such as `ports`. */
  readonly portsField: string;
  /** Ports that it does not match, even if `ports` or `portNames` has them. */
  readonly exceptPorts: RulePorts | undefined;
  /** Whether this is a denial that replaces something invalid or without meaning. */
  readonly failedClosed: boolean;
  /**
   * For a rule that depends on something that is not modelled. An `assumed` rule is in force, though it might
   * not match. A `possible` rule is not in force, though it might. Either can give the caveat `unmodelled`.
   */
  readonly certainty: 'certain' | 'assumed' | 'possible';
}

/** The ports of a rule: numbers, and names that resolve on the destination pod. */
export interface RulePorts {
  readonly ports: PortSet;
  readonly portNames: readonly PortName[];
}

export interface PortName {
  readonly name: string;
  /** With none, the name matches a container port of any protocol. */
  readonly protocol: Protocol | undefined;
  /** Its position in the rule's list of ports. */
  readonly index: number;
}

export const EVERY_PORT: RulePorts = { ports: ALL_PORTS, portNames: NO_ITEMS };

/** What a reader says of one rule. Without ports it has every port. */
export type RuleContent = Pick<Rule, 'path' | 'action' | 'peers'> & Partial<Omit<Rule, keyof RuleScope>>;

/** Every rule is made here, so that all have one shape and the evaluator's loop stays monomorphic. */
export function makeRule(scope: RuleScope, content: RuleContent): Rule {
  return {
    policy: scope.policy,
    direction: scope.direction,
    subjects: scope.subjects,
    tier: scope.tier,
    tierName: scope.tierName,
    priority: scope.priority,
    tieBreak: scope.tieBreak,
    path: content.path,
    name: content.name,
    action: content.action,
    peers: content.peers,
    ports: content.ports ?? ALL_PORTS,
    portNames: content.portNames?.length ? content.portNames : NO_ITEMS,
    portsField: content.portsField ?? 'ports',
    exceptPorts: content.exceptPorts,
    failedClosed: content.failedClosed ?? false,
    certainty: content.certainty ?? 'certain',
  };
}

/** The rule that replaces a part of a policy that cannot be read at all. `path` is that part's. */
export function denyAll(scope: RuleScope, path: string): Rule {
  return makeRule(scope, { path, action: 'deny', peers: ANY_PEER, failedClosed: true });
}

/** The names among a rule's ports, and among its exceptions. */
export function portNamesOf({ portNames, exceptPorts }: Rule): readonly PortName[] {
  return exceptPorts ? portNames.concat(exceptPorts.portNames) : portNames;
}

/** Equal for rules that do the same to the same connections, whatever their subjects and order. */
export function ruleKey(rule: Rule, addressesOf: AddressesKey): string {
  const portsOf = ({ ports, portNames }: RulePorts) => [
    ports,
    portNames.map(({ name, protocol }) => [name, protocol]),
  ];
  const peers = rule.peers.map((peer) => peerKey(peer, addressesOf));
  return JSON.stringify([rule.action, portsOf(rule), rule.exceptPorts && portsOf(rule.exceptPorts), peers]);
}

export function compareTiers(a: TierId, b: TierId): number {
  return compareNumbers(a.order, b.order) || compareText(a.name ?? '', b.name ?? '');
}

/** The order within a tier. Rules of one policy may be equal, so the sort must be stable. */
export function compareRules(a: Rule, b: Rule): number {
  return comparePriorities(a, b) || compareText(a.tieBreak, b.tieBreak) || compareText(a.policy, b.policy);
}

export function comparePriorities({ priority: a }: Rule, { priority: b }: Rule): number {
  for (let index = 0; index < a.length && index < b.length; index++) {
    if (a[index] !== b[index]) return compareNumbers(a[index] as number, b[index] as number);
  }
  return a.length - b.length;
}

/** Unlike a subtraction, this works for `Infinity`. */
function compareNumbers(a: number, b: number): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** The field of a Kubernetes rule that holds its peers. */
export function peersField(direction: Direction): 'from' | 'to' {
  return direction === 'ingress' ? 'from' : 'to';
}
