// Some rules may or may not match a connection: they have a field that is not modelled, or they test an address
// that is not known. Each is uncertain by itself, so n of them have 2^n readings. One pass finds the reading that
// gives a wanted answer, if any does.

import { ANY_PEER } from '../model/peers.js';
import { type Action, makeRule, type Rule } from '../model/policy.js';
import type { PortSet } from '../model/port-set.js';
import type { Tier } from '../model/stack.js';
import { allowedBySide } from './evaluate.js';
import { matchRule } from './match.js';
import type { Side } from './side.js';

/** What is taken as uncertain. */
export interface Uncertainty {
  /** Whether `assumed` and `possible` rules match. */
  readonly rules: boolean;
  /** Whether an end with no known address is in a rule's blocks. */
  readonly addresses: boolean;
}

export const UNCERTAIN_RULES: Uncertainty = { rules: true, addresses: false };

type Match = 'yes' | 'no' | 'maybe';

const EVERY_ACTION: readonly Action[] = ['allow', 'deny', 'pass'];

/**
 * If some reading gives a side this answer for one port, the uncertain rules that the connection meets on the
 * way. Otherwise none.
 */
export function rulesThatCouldGive(
  allowed: boolean,
  side: Side,
  port: PortSet,
  uncertainty: Uncertainty,
): Rule[] {
  const wanted = allowed ? 'allow' : 'deny';
  const matchOf = matcherFor(side, port, uncertainty);
  const met: Rule[] = [];
  const choices: { readonly tier: Tier; readonly rule: Rule | undefined }[] = [];
  for (const tier of side.cluster.stackOf(side.subject, side.direction).tiers) {
    const { uncertain, certain } = candidatesOf(
      (uncertainty.rules && tier.uncertainRules) || tier.rules,
      matchOf,
    );
    const otherwise = certain?.action ?? (tier.isolators.length > 0 ? 'deny' : 'pass');
    // It is best to get the answer in this tier, and next best to go on to the next tier.
    const rule =
      uncertain.find(({ action }) => action === wanted) ??
      uncertain.find(({ action }) => action === 'pass' && otherwise !== wanted) ??
      certain;
    for (const one of uncertain) met.push(one);
    choices.push({ tier, rule });
    if ((rule?.action ?? otherwise) !== 'pass') break;
  }
  if (met.length === 0) return met;
  // The evaluator confirms the answer, since a pod's own node may be exempt from these rules.
  const tiers = choices.map(({ tier, rule }) => ({
    ...tier,
    rules: rule ? [makeRule(rule, { ...rule, peers: ANY_PEER })] : [],
  }));
  return allowedBySide({ ...side, tiersOf: () => tiers }, port).length > 0 === allowed ? met : [];
}

/** The rules that could be a tier's first match: the first that certainly matches, and those before it that may. */
function candidatesOf(
  rules: readonly Rule[],
  matchOf: (rule: Rule) => Match,
): { uncertain: Rule[]; certain: Rule | undefined } {
  const uncertain: Rule[] = [];
  for (const rule of rules) {
    const match = matchOf(rule);
    if (match === 'yes') return { uncertain, certain: rule };
    if (match === 'maybe') uncertain.push(rule);
  }
  return { uncertain, certain: undefined };
}

function matcherFor(side: Side, port: PortSet, { rules, addresses }: Uncertainty): (rule: Rule) => Match {
  const inBlocks = addresses && { ...side, behaviour: { ...side.behaviour, unknownAddressIn: EVERY_ACTION } };
  return (rule) => {
    const matches = matchRule(rule, side, port).length > 0;
    if (inBlocks && matches !== matchRule(rule, inBlocks, port).length > 0) return 'maybe';
    if (!matches) return 'no';
    return rules && rule.certainty !== 'certain' ? 'maybe' : 'yes';
  };
}
