import { compareText } from '../internal/collections.js';
import { NO_ITEMS } from '../internal/values.js';
import { type Direction, type Policy, type Rule, type Tier, trim } from './policy.js';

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
  const governing = policies.filter(
    (policy) => policy[direction].length > 0 || policy.isolates.includes(direction),
  );
  if (governing.length === 0) return EMPTY_STACK;
  let usesAddresses = false;
  let usesPortNames = false;
  for (const policy of governing) {
    for (const { peers, portNames } of policy[direction]) {
      usesAddresses ||= peers.some(({ type }) => type !== 'pods' && type !== 'any');
      usesPortNames ||= portNames.length > 0;
    }
  }
  const inTier = (wanted: Tier): readonly Policy[] => trim(governing.filter(({ tier }) => tier === wanted));
  return {
    admin: inTier('admin'),
    namespace: inTier('namespace'),
    baseline: inTier('baseline'),
    usesAddresses,
    usesPortNames,
  };
}

export function policiesOf({ admin, namespace, baseline }: Stack): Policy[] {
  return admin.concat(namespace, baseline);
}

export function rulesOf(stack: Stack, direction: Direction): Rule[] {
  return policiesOf(stack).flatMap((policy) => policy[direction]);
}
