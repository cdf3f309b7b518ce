import { getOrCreate } from '../../internal/data/collections.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { compareTiers, type Policy, type PolicyScope, type Rule } from '../model/policy.js';
import { ALL_PORTS, samePorts } from '../model/port-set.js';
import { areDisjoint } from '../model/selector-logic.js';
import type { Tier } from '../model/stack.js';
import type { LintedCluster } from './plugin.js';

/** A policy that denies or logs some traffic, and by isolating its pods denies all the rest too. */
export function lintLoneDenials(policies: readonly Policy[], cluster: LintedCluster): InputProblem[] {
  const openingRules = new Map<string, Set<Rule>>();
  const openingRulesOf = ({ direction, tier }: PolicyScope): Set<Rule> =>
    getOrCreate(openingRules, `${direction} ${tier.order} ${tier.name}`, () => {
      const rules = policies.flatMap((policy) => policy[direction]);
      return new Set(rules.filter((rule) => rule.action !== 'deny' && compareTiers(rule.tier, tier) === 0));
    });
  return policies.flatMap((policy) =>
    policy.isolators.flatMap((isolator) => {
      const { direction, subjects } = isolator;
      const rules = policy[direction].filter((rule) => rule.subjects === subjects);
      const path = rules[0]?.path ?? isolator.logRule;
      if (path === undefined || !rules.every(deniesOnlyPart)) return [];
      if (!lacksCompanion(isolator, openingRulesOf(isolator), cluster)) return [];
      const message = `isolates its pods, and no rule allows any ${direction}, so all ${direction} is denied; add a rule that allows the rest`;
      return [{ code: 'lone-deny', object: policy.key, path, message }];
    }),
  );
}

function deniesOnlyPart({ action, peers, ports, exceptPorts, failedClosed }: Rule): boolean {
  if (action !== 'deny' || failedClosed) return false;
  return (
    !peers.some(({ type }) => type === 'any') || !samePorts(ports, ALL_PORTS) || exceptPorts !== undefined
  );
}

/**
 * Whether a part of a policy selects a pod that none of the `companions` selects. If none of its pods is given, it
 * is true only if no companion could select one.
 */
export function lacksCompanion(
  { subjects, direction }: PolicyScope,
  companions: ReadonlySet<Rule>,
  cluster: LintedCluster,
): boolean {
  const templates = subjects.flatMap(cluster.templatesOf).filter(({ hostNetwork }) => !hostNetwork);
  if (templates.length > 0) {
    const hasCompanion = ({ rules, uncertainRules }: Tier): boolean =>
      (uncertainRules ?? rules).some((rule) => companions.has(rule));
    return templates.some((template) => !cluster.stackOf(template, direction).tiers.some(hasCompanion));
  }
  const mayOverlap = (rule: Rule): boolean =>
    rule.subjects.some((one) => subjects.some((other) => !areDisjoint(one, other)));
  return subjects.length > 0 && ![...companions].some(mayOverlap);
}
