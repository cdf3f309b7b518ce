import { NO_ITEMS } from '../../internal/data/values.js';
import { hasPart, isAddressPeer, type Peer } from './peers.js';
import { type Action, compareRules, type Isolator, type Rule, type TierId } from './policy.js';

/**
 * One step in the evaluation of a side. The first rule that matches decides, and `pass` goes on to the next
 * tier. If none matches, the side is denied if the pod has an isolator here, and otherwise goes on.
 */
export interface Tier extends TierId {
  /** The rules in force, in the order of evaluation. */
  readonly rules: readonly Rule[];
  readonly isolators: readonly Isolator[];
  /** The rules in force and the `possible` ones, if any of them is not `certain`. */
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
  readonly usesEntities: boolean;
  readonly usesPortNames: boolean;
}

export const EMPTY_STACK: Stack = /* @__PURE__ */ makeStack(NO_ITEMS);

/** `tiers` must be in order. */
export function makeStack(tiers: readonly Tier[]): Stack {
  const keys = tiers.flatMap(({ isolators }) => isolators.map(({ policy }) => policy));
  return {
    tiers,
    isolatedBy: keys.length < 2 ? keys : [...new Set(keys)].sort(),
    usesAddresses: tiers.some((tier) => tier.usesAddresses),
    usesEntities: tiers.some((tier) => tier.usesEntities),
    usesPortNames: tiers.some((tier) => tier.usesPortNames),
  };
}

/** Sorts `rules` in place. Those of one policy must be in written order. */
export function makeTier(
  { stage, order, name, hasUndefinedTies }: TierId,
  rules: Rule[],
  isolators: readonly Isolator[],
): Tier {
  rules.sort(compareRules);
  const isCertain = rules.every(({ certainty }) => certainty === 'certain');
  const anyPeer = (test: (part: Peer) => boolean): boolean =>
    rules.some(({ peers }) => peers.some((peer) => hasPart(peer, test)));
  const usesEntities = anyPeer(({ type }) => type === 'entity');
  return {
    stage,
    order,
    name,
    hasUndefinedTies,
    rules: isCertain ? rules : rules.filter(({ certainty }) => certainty !== 'possible'),
    isolators,
    uncertainRules: isCertain ? undefined : rules,
    usesAddresses: usesEntities || anyPeer((peer) => isAddressPeer(peer) || peer.type === 'domainNames'),
    usesEntities,
    usesPortNames: rules.some((rule) => rule.portNames.length > 0 || rule.exceptPorts?.portNames.length),
  };
}

/** The rules in force, in the order of evaluation. */
export function rulesOf({ tiers }: Stack): Rule[] {
  return tiers.flatMap(({ rules }) => rules);
}

/** The sets of actions to try when rules may or may not match: the most open readings, and the most closed. */
export const EXTREME_READINGS: readonly (readonly Action[])[] = [
  ['allow'],
  ['allow', 'pass'],
  ['deny'],
  ['deny', 'pass'],
];

/** The tiers as they would be under each extreme reading of the uncertain rules. Empty if all are certain. */
export function otherReadingsOf({ tiers }: Stack): readonly (readonly Tier[])[] {
  if (tiers.every(({ uncertainRules }) => uncertainRules === undefined)) return NO_ITEMS;
  return EXTREME_READINGS.map((actions) => {
    const isInForce = ({ certainty, action }: Rule): boolean =>
      certainty === 'certain' || actions.includes(action);
    return tiers.map((tier) => ({ ...tier, rules: tier.uncertainRules?.filter(isInForce) ?? tier.rules }));
  });
}
