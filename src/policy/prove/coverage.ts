import { append, compareText } from '../../internal/data/collections.js';
import { requireIterable } from '../../internal/read/arguments.js';
import { type Compiled, compiledOf } from '../connections/compiled.js';
import { matchesAnyPeer } from '../evaluate/match.js';
import type { Side } from '../evaluate/side.js';
import { DIRECTIONS, type Direction, type Isolator, type Rule } from '../model/policy.js';
import type { Tier } from '../model/stack.js';
import type { PolicyModel, PolicyQuery } from '../model/types.js';
import { answerQuery } from '../query/answer-query.js';
import { readQuery } from '../query/read-query.js';
import { ask, type Question } from './question.js';
import { otherSide } from './rules/model-logic.js';
import type { SideLogic } from './rules/side-logic.js';
import type { SideStep } from './rules/steps.js';
import type { Formula } from './search/formula.js';
import type { RuleCoverage } from './sets/types.js';
import { ANYTHING } from './space/conditions.js';

/**
 * How well some queries test each rule in force. `hits` counts the queries whose verdict turns if that rule
 * alone is deleted. `witness` is such a query among all possible ones, and so a test to add. A rule without
 * one can go; of two equal rules, either one can.
 *
 * It throws `unmodelled` rather than say that a rule can go which something unread could need.
 *
 * @example
 * const model = compilePolicies({ networkPolicies: [{ metadata: { name: 'web' }, spec: { ingress: [{}, {}] } }] });
 * ruleCoverage(model, []).map(({ rule, witness }) => [rule, witness]) // [['spec.ingress[0]', undefined], ['spec.ingress[1]', undefined]]
 */
export function ruleCoverage(model: PolicyModel, queries: Iterable<PolicyQuery>): RuleCoverage[] {
  const compiled = compiledOf(model, 'model');
  requireIterable(queries, 'queries', 'a list of queries');
  const hitsByRule = new Map<string | undefined, PolicyQuery[]>();
  for (const query of queries) {
    for (const key of rulesThatTurn(compiled, query)) append(hitsByRule, key, query);
  }
  const question = ask(compiled, ANYTHING, 'model');
  const rows = DIRECTIONS.flatMap((side) => {
    const stepsByRule = new Map<string | undefined, SideStep[]>();
    for (const step of question.verdicts[side].list.items)
      append(stepsByRule, ruleKey(step.policy, step.path), step);
    return [...stepsByRule].flatMap(([key, steps]): RuleCoverage[] => {
      const rule = steps.find((step) => step.rule)?.rule;
      if (rule === undefined) return [];
      const hits = hitsByRule.get(key) ?? [];
      // A query can name what is no possible pod, such as one on the host network.
      const witness = findTurned(question, side, steps) ?? hits[0];
      return [{ policy: rule.policy, rule: rule.path, hits: hits.length, ...(witness && { witness }) }];
    });
  });
  return rows.sort((a, b) => compareText(a.policy, b.policy));
}

function ruleKey(policy: string | undefined, path: string | undefined): string | undefined {
  return path && `${policy} ${path}`;
}

/** Names the written rule whose deletion removes a rule or an isolator, if there is one. */
function ruleKeyOf(part: Rule | Isolator): string | undefined {
  return ruleKey(part.policy, 'path' in part ? part.path : part.soleRule);
}

/** The rules whose deletion turns a query's verdict. */
function rulesThatTurn(model: Compiled, given: unknown): string[] {
  const query = readQuery(model, given);
  const { cluster, behaviour } = model;
  const tiersOf = ({ subject, direction }: Side): readonly Tier[] =>
    cluster.stackOf(subject, direction).tiers;
  const isAllowed = (change: (side: Side) => readonly Tier[]): boolean =>
    answerQuery({ cluster, behaviour, tiersOf: change }, query).verdict.allowed;

  // A query may be evaluated on several sides, such as one for each backend of a Service.
  const involved = new Set<string | undefined>();
  const allowed = isAllowed((side) => {
    for (const { rules, isolators } of tiersOf(side)) {
      for (const part of [...rules.filter((rule) => matchesAnyPeer(rule, side)), ...isolators])
        involved.add(ruleKeyOf(part));
    }
    return tiersOf(side);
  });
  const without = (key: string) => (side: Side) =>
    tiersOf(side).map((tier) => ({
      ...tier,
      rules: tier.rules.filter((rule) => ruleKeyOf(rule) !== key),
      isolators: tier.isolators.filter((isolator) => ruleKeyOf(isolator) !== key),
    }));
  return [...involved].filter(
    (key): key is string => key !== undefined && isAllowed(without(key)) !== allowed,
  );
}

/** A connection whose verdict turns without the steps of one rule. */
function findTurned(
  { space: { logic }, verdicts, prover }: Question,
  side: Direction,
  steps: readonly SideStep[],
): PolicyQuery | undefined {
  const { unread } = verdicts;
  const matches = logic.any(steps.map(({ formula }) => formula));
  const turns = (own: SideLogic): Formula => {
    const without = own.allowsWithout(steps);
    // Without an allow a side can only deny more, and without a denial only allow more.
    return logic.any([
      steps.every(({ action }) => action === 'deny')
        ? logic.never
        : logic.all([logic.not(without), own.allows]),
      steps.every(({ action }) => action === 'allow')
        ? logic.never
        : logic.all([logic.not(own.allows), without]),
    ]);
  };
  const witness = prover.find([matches, turns(verdicts[side]), verdicts[otherSide(side)].allows]);
  if (witness !== undefined) return witness;
  unread.refuse(prover, () => [
    matches,
    logic.any([turns(unread.anyReading(side)), unread.couldDecide(side, 'allow')]),
    unread.sideMayAllow(otherSide(side)),
  ]);
  return undefined;
}
