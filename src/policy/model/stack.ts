import { compareText } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { Direction, Policy, Rule, Tier } from './policy.js';

/** The policies that govern a pod in one direction, by tier, each in the order in which it is tried. */
export interface Stack extends Readonly<Record<Tier, readonly Policy[]>> {
  /** The keys of the NetworkPolicies. */
  readonly isolatedBy: readonly string[];
  /** Whether the NetworkPolicies name only pods of their own namespace, as most do. */
  readonly staysInNamespace: boolean;
  /** Whether any rule has a peer that goes by address or by domain name. */
  readonly usesAddresses: boolean;
  readonly usesPortNames: boolean;
}

export const EMPTY_STACK: Stack = {
  admin: NO_ITEMS,
  namespace: NO_ITEMS,
  baseline: NO_ITEMS,
  isolatedBy: NO_ITEMS,
  staysInNamespace: true,
  usesAddresses: false,
  usesPortNames: false,
};

/** The order of policies within a tier. Nothing defines it for equal priorities, so names do. */
export function comparePolicies(a: Policy, b: Policy): number {
  return a.priority - b.priority || compareText(a.name, b.name) || compareText(a.key, b.key);
}

/**
 * The stack of a pod that these policies select. They must be in order. `neighbour` is another pod's: those
 * of a namespace mostly have the same admin policies, and can then share the lists.
 */
export function makeStack(policies: readonly Policy[], direction: Direction, neighbour: Stack): Stack {
  const governing = policies.filter(
    (policy) => policy[direction].length > 0 || policy.isolates.includes(direction),
  );
  if (governing.length === 0) return EMPTY_STACK;
  const inTier = (wanted: Tier): readonly Policy[] => {
    const list = governing.filter(({ tier }) => tier === wanted);
    const known = neighbour[wanted];
    return known.length === list.length && known.every((policy, index) => policy === list[index])
      ? known
      : list;
  };
  const anyRule = (among: readonly Policy[], holds: (rule: Rule) => boolean): boolean =>
    among.some((policy) => policy[direction].some(holds));
  const namespace = inTier('namespace');
  return {
    admin: inTier('admin'),
    namespace,
    baseline: inTier('baseline'),
    isolatedBy: namespace.length === 0 ? NO_ITEMS : namespace.map(({ key }) => key),
    staysInNamespace: !anyRule(namespace, leavesNamespace),
    usesAddresses: anyRule(governing, usesAddresses),
    usesPortNames: anyRule(governing, usesPortNames),
  };
}

function leavesNamespace({ peers }: Rule): boolean {
  return peers.some((peer) => peer.type !== 'pods' || typeof peer.namespaces !== 'string');
}

function usesAddresses({ peers }: Rule): boolean {
  return peers.some(({ type }) => type !== 'pods' && type !== 'any');
}

function usesPortNames({ portNames }: Rule): boolean {
  return portNames.length > 0;
}

export function policiesOf({ admin, namespace, baseline }: Stack): Policy[] {
  return admin.concat(namespace, baseline);
}

export function rulesOf(stack: Stack, direction: Direction): Rule[] {
  return policiesOf(stack).flatMap((policy) => policy[direction]);
}
