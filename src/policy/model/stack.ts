import { compareText } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { hasPart, isAddressPeer, type Peer } from './peers.js';
import { compareRules, type Isolator, type Rule, type TierId } from './policy.js';

/**
 * One step in the evaluation of a side. The first rule that matches decides, and `pass` goes on to the next
 * tier. If none matches, the side is denied if the pod has an isolator here, and otherwise goes on.
 */
export interface Tier extends TierId {
  /** The rules in force, in the order of evaluation. */
  readonly rules: readonly Rule[];
  /** Sorted by policy. */
  readonly isolators: readonly Isolator[];
  /** The rules in force and the `possible` ones, in order. Absent if all are `certain`. */
  readonly uncertainRules: readonly Rule[] | undefined;
  /** Whether a rule has a peer that goes by address, domain name or entity. */
  readonly usesAddresses: boolean;
  readonly usesEntities: boolean;
  readonly usesPortNames: boolean;
}

/** The tiers of one direction, with only the rules and isolators that select one pod, or with all of them. */
export interface Stack {
  /** After the last tier, a side is allowed. */
  readonly tiers: readonly Tier[];
  /** The sorted keys of the isolators' policies. */
  readonly isolatedBy: readonly string[];
  /** Each is true if it is for any tier. */
  readonly usesAddresses: boolean;
  readonly usesPortNames: boolean;
}

export const EMPTY_STACK: Stack = /* @__PURE__ */ makeStack(NO_ITEMS);

/** `tiers` must be in order. */
export function makeStack(tiers: readonly Tier[]): Stack {
  const keys: string[] = [];
  for (const { isolators } of tiers) {
    for (const { policy } of isolators) if (policy !== keys.at(-1)) keys.push(policy);
  }
  const isolatingTiers = tiers.filter(({ isolators }) => isolators.length > 0);
  return {
    tiers,
    // A list that was grown has room to spare, and a cluster keeps one for each set of pods.
    isolatedBy: isolatingTiers.length < 2 ? keys.slice() : [...new Set(keys)].sort(),
    usesAddresses: tiers.some((tier) => tier.usesAddresses),
    usesPortNames: tiers.some((tier) => tier.usesPortNames),
  };
}

/** Sorts both lists in place. The rules of one policy must be in written order. */
export function makeTier(
  { stage, order, name, hasUndefinedTies }: TierId,
  rules: Rule[],
  isolators: Isolator[],
): Tier {
  rules.sort(compareRules);
  isolators.sort((a, b) => compareText(a.policy, b.policy));
  const isCertain = rules.every(({ certainty }) => certainty === 'certain');
  return {
    stage,
    order,
    name,
    hasUndefinedTies,
    rules: isCertain ? rules : rules.filter(({ certainty }) => certainty !== 'possible'),
    isolators,
    uncertainRules: isCertain ? undefined : rules,
    usesAddresses: rules.some(({ peers }) => peers.some((peer) => hasPart(peer, dependsOnAddress))),
    usesEntities: rules.some(({ peers }) => peers.some((peer) => hasPart(peer, isEntity))),
    usesPortNames: rules.some((rule) => rule.portNames.length > 0 || rule.exceptPorts?.portNames.length),
  };
}

function isEntity({ type }: Peer): boolean {
  return type === 'entity';
}

function dependsOnAddress(peer: Peer): boolean {
  return isAddressPeer(peer) || isEntity(peer) || peer.type === 'domainNames';
}

export function hasUncertainRules({ tiers }: Stack): boolean {
  return tiers.some(({ uncertainRules }) => uncertainRules !== undefined);
}

/** The rules in force, in the order of evaluation. */
export function rulesOf({ tiers }: Stack): Rule[] {
  return tiers.flatMap(({ rules }) => rules);
}
