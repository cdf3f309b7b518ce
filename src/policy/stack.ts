import { compareText } from '../internal/collections.js';
import { NO_ITEMS } from '../internal/values.js';
import type { Direction, Policy, Rule, Tier } from './policy.js';

/** The policies that govern a pod in one direction, by tier, each in the order in which it is tried. */
export interface Stack extends Readonly<Record<Tier, readonly Policy[]>> {
  /** Whether any rule has a peer that goes by address or by domain name. */
  readonly usesAddresses: boolean;
  readonly usesPortNames: boolean;
}

export const EMPTY_STACK: Stack = {
  admin: NO_ITEMS,
  namespace: NO_ITEMS,
  baseline: NO_ITEMS,
  usesAddresses: false,
  usesPortNames: false,
};

/** The order of policies within a tier. Nothing defines it for equal priorities, so names do. */
export function comparePolicies(a: Policy, b: Policy): number {
  return a.priority - b.priority || compareText(a.name, b.name) || compareText(a.key, b.key);
}

/** The stack of a pod that these policies select. They must be in order. */
export function makeStack(policies: readonly Policy[], direction: Direction): Stack {
  const tiers: Record<Tier, Policy[]> = { admin: [], namespace: [], baseline: [] };
  let isEmpty = true;
  let usesAddresses = false;
  let usesPortNames = false;
  for (const policy of policies) {
    const rules = policy[direction];
    if (rules.length === 0 && !policy.isolates.includes(direction)) continue;
    tiers[policy.tier].push(policy);
    isEmpty = false;
    for (const { peers, portNames } of rules) {
      usesAddresses ||= peers.some(({ type }) => type !== 'pods' && type !== 'any');
      usesPortNames ||= portNames.length > 0;
    }
  }
  const { admin, namespace, baseline } = tiers;
  return isEmpty ? EMPTY_STACK : { admin, namespace, baseline, usesAddresses, usesPortNames };
}

export function policiesOf({ admin, namespace, baseline }: Stack): Policy[] {
  return admin.concat(namespace, baseline);
}

export function rulesOf(stack: Stack, direction: Direction): Rule[] {
  return policiesOf(stack).flatMap((policy) => policy[direction]);
}
