import { getOrCreate } from '../../internal/data/collections.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { compareTiers, type Policy, type PolicyScope, type Rule } from '../model/policy.js';
import { ALL_PORTS, samePorts } from '../model/port-set.js';
import type { LintedCluster } from './plugin.js';
import { RuleSet } from './rule-set.js';

/** A policy that denies or logs some traffic, and by isolating its pods denies all the rest too. */
export function lintLoneDenials(policies: readonly Policy[], cluster: LintedCluster): InputProblem[] {
  const openingRules = new Map<string, RuleSet>();
  const openingRulesOf = ({ direction, tier }: PolicyScope): RuleSet =>
    getOrCreate(openingRules, `${direction} ${tier.order} ${tier.name}`, () => {
      const rules = policies.flatMap((policy) => policy[direction]);
      const opening = rules.filter((rule) => rule.action !== 'deny' && compareTiers(rule.tier, tier) === 0);
      return new RuleSet(opening, cluster);
    });
  return policies.flatMap((policy) =>
    policy.isolators.flatMap((isolator) => {
      const { direction, subjects } = isolator;
      const rules = policy[direction].filter((rule) => rule.subjects === subjects);
      const path = rules[0]?.path ?? isolator.logRule;
      if (path === undefined || !rules.every(deniesOnlyPart)) return [];
      if (!subjects.some((subject) => openingRulesOf(isolator).missesPodOf(subject))) return [];
      const message = `also isolates its pods, and no rule of its tier allows them any ${direction}, so the rest is denied too; add a rule that allows the rest`;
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
