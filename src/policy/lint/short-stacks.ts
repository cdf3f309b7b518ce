import { getOrCreate } from '../../internal/data/collections.js';
import type { Cluster } from '../cluster/cluster.js';
import { foldItems, overlay, treeAt } from '../matrix/overlay.js';
import type { TemplateList } from '../matrix/template-list.js';
import type { PodTemplate } from '../model/endpoints.js';
import { type Direction, type Isolator, makeRule, type Rule } from '../model/policy.js';
import { EMPTY_STACK, makeStack, makeTier, type Stack, type Tier } from '../model/stack.js';
import { memoize } from '../print/memoize.js';

/** A rule or an isolator. Of those with the same `effect`, only a pod's first can decide. */
interface Part {
  readonly tier: Tier;
  readonly part: Rule | Isolator;
  readonly effect: string;
}

/**
 * Returns a function that gives a pod a short stack, for a question that is asked of every pod. `effectOf` must
 * give the same text to rules that are interchangeable in that question. The stack has the first of each such
 * kind, and each tier's first isolator. No pod of the list may be on the host network.
 */
export function shortStacks(
  cluster: Cluster,
  list: TemplateList,
  direction: Direction,
  effectOf: (rule: Rule) => string,
): (template: PodTemplate) => Stack {
  const parts = cluster.wholeStack(direction).tiers.flatMap((tier, index): Part[] => [
    ...(tier.uncertainRules ?? tier.rules).flatMap(splitLongRule).map((part) => ({
      tier,
      part,
      effect: `${index} ${effectOf(part)}`,
    })),
    ...tier.isolators.map((part) => ({ tier, part, effect: `${index}` })),
  ]);
  const stretches = overlay(parts, ({ part }) => list.pods.selectedByAny(part.subjects));
  const firstParts = foldItems<Part, readonly Part[]>(
    (part) => [part],
    (earlier, later) => {
      const effects = new Set(earlier.map(({ effect }) => effect));
      const added = later.filter(({ effect }) => !effects.has(effect));
      return added.length === 0 ? earlier : earlier.concat(added);
    },
  );
  const stackOf = memoize(stackOfParts);
  return (template) => {
    const tree = treeAt(stretches, list.positionOf(template));
    return tree ? stackOf(firstParts(tree)) : EMPTY_STACK;
  };
}

/** With more peers than this, a rule is not tried whole for each pod. */
const FEW_PEERS = 8;

function splitLongRule(rule: Rule): Rule[] {
  return rule.peers.length <= FEW_PEERS
    ? [rule]
    : rule.peers.map((peer) => makeRule(rule, { ...rule, peers: [peer] }));
}

function stackOfParts(parts: readonly Part[]): Stack {
  const byTier = new Map<Tier, { rules: Rule[]; isolators: Isolator[] }>();
  for (const { tier, part } of parts) {
    const { rules, isolators } = getOrCreate(byTier, tier, () => ({
      rules: [] as Rule[],
      isolators: [] as Isolator[],
    }));
    if ('action' in part) rules.push(part);
    else isolators.push(part);
  }
  return makeStack([...byTier].map(([tier, { rules, isolators }]) => makeTier(tier, rules, isolators)));
}
