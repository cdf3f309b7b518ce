// Pods that each have a policy of their own, and share a long one, would each get a tier with a copy of the
// long one. But rules that only allow can be tried in any order, so such a tier can stay in parts:
//
//     [shared rules + own rules, isolated]   =   [shared rules] [own rules] [no rules, isolated]

import { append, getOrCreate, sortBy } from '../../internal/data/collections.js';
import { Cluster } from '../cluster/cluster.js';
import type { ClusterContent } from '../cluster/content.js';
import type { PodTemplate, ResolvedEndpoint } from '../model/endpoints.js';
import { selectionKey } from '../model/pod-selection.js';
import {
  compareTiers,
  type Direction,
  type Isolator,
  type Policy,
  type PolicyScope,
  type Rule,
  type Subject,
  type TierId,
} from '../model/policy.js';
import { SelectionIndex } from '../model/selection-index.js';
import { EMPTY_STACK, makeStack, makeTier, type Stack, type Tier } from '../model/stack.js';
import { memoize, memoizeBy } from '../print/memoize.js';

/** Copying a part with at most this many peers costs less than splitting. */
const FEW_PEERS = 32;

/** The rules and isolators of one tier that have the same subjects. */
interface Part {
  readonly subjects: readonly Subject[];
  /** Its rules, with no isolator. */
  readonly tier: Tier;
  /** The first by its policy's key. */
  readonly isolator: Isolator | undefined;
  readonly onlyAllows: boolean;
}

/**
 * The cluster with its tiers in parts, if any is long enough to gain from that. It has the same open ports, but
 * can name another rule that allows them, and only one of the isolators.
 */
export function withSplitTiers(cluster: Cluster): Cluster {
  return cluster.index(Splitting).cluster;
}

class Splitting {
  readonly cluster: Cluster;

  constructor(whole: Cluster) {
    const { content } = whole;
    this.cluster = mayHaveLongPart(content) ? new SplitCluster(content) : whole;
  }
}

function mayHaveLongPart({ policies }: ClusterContent): boolean {
  const peersBySubject = new Map<string, number>();
  for (const { subjects, ingress, egress, isolators } of policies) {
    const allowing = ingress.concat(egress).filter(({ action }) => action === 'allow');
    const key = subjects.map(selectionKey).join();
    const count = (peersBySubject.get(key) ?? 0) + countPeers(allowing) + isolators.length;
    peersBySubject.set(key, count);
  }
  return (
    peersBySubject.size > FEW_SUBJECTS && [...peersBySubject.values()].some((count) => count > FEW_PEERS)
  );
}

/** With this few distinct subjects, there are too few tiers for copies to matter. */
const FEW_SUBJECTS = 8;

function countPeers(rules: readonly Rule[]): number {
  return rules.reduce((count, { peers }) => count + peers.length, 0);
}

class SplitCluster extends Cluster {
  private readonly stacks = memoize((direction: Direction) => splitStacks(this.content.policies, direction));

  override stackOf({ template }: Pick<ResolvedEndpoint, 'template'>, direction: Direction): Stack {
    return template ? this.stacks(direction)(template) : EMPTY_STACK;
  }
}

/** Returns a function that gives a pod's stack. Pods share it if the same parts select them. */
function splitStacks(policies: readonly Policy[], direction: Direction): (template: PodTemplate) => Stack {
  const parts = findParts(policies, direction);
  const index = new SelectionIndex<number>();
  for (const [number, { subjects }] of parts.entries())
    for (const subject of subjects) index.add(subject, number);
  const tiersOf = memoizeBy(
    (numbers: readonly number[]) => numbers.join(),
    (numbers) => joinParts(numbers.map((number) => parts[number] as Part)),
  );
  const stackOf = memoizeBy(
    (numbers: readonly number[]) => numbers.join(),
    (numbers) => {
      const byTier = new Map<string, number[]>();
      for (const number of numbers) append(byTier, tierKey((parts[number] as Part).tier), number);
      return makeStack([...byTier.values()].flatMap(tiersOf));
    },
  );
  return memoize((template) => {
    const numbers = [...new Set(index.matching(template))].sort((a, b) => a - b);
    // Only the `namespace` stage can select a host-network pod.
    return stackOf(
      numbers.filter((number) => !template.hostNetwork || parts[number]?.tier.stage === 'namespace'),
    );
  });
}

function tierKey({ order, name }: TierId): string {
  return `${order} ${name}`;
}

/** Sorted by tier. */
function findParts(policies: readonly Policy[], direction: Direction): Part[] {
  const subjectsKey = memoize((subjects: readonly Subject[]) => subjects.map(selectionKey).join('\n'));
  const drafts = new Map<string, { scope: PolicyScope; rules: Rule[]; isolators: Isolator[] }>();
  const draftOf = (scope: PolicyScope) =>
    getOrCreate(drafts, `${tierKey(scope.tier)} ${subjectsKey(scope.subjects)}`, () => ({
      scope,
      rules: [] as Rule[],
      isolators: [] as Isolator[],
    }));
  for (const policy of sortBy([...policies], ({ key }) => key)) {
    for (const rule of policy[direction]) draftOf(rule).rules.push(rule);
    for (const isolator of policy.isolators)
      if (isolator.direction === direction) draftOf(isolator).isolators.push(isolator);
  }
  const parts = [...drafts.values()].map(({ scope, rules, isolators }) => ({
    subjects: scope.subjects,
    tier: makeTier(scope.tier, rules, []),
    isolator: isolators[0],
    onlyAllows: rules.every(({ action }) => action === 'allow'),
  }));
  return parts.sort((a, b) => compareTiers(a.tier, b.tier));
}

/** The parts of one tier, as tiers that give the same open ports. */
function joinParts(parts: readonly Part[]): Tier[] {
  const { tier: id } = parts[0] as Part;
  const isolators = sortBy(
    parts.flatMap(({ isolator }) => isolator ?? []),
    ({ policy }) => policy,
  ).slice(0, 1);
  if (parts.every(({ onlyAllows }) => onlyAllows))
    return [...parts.map(({ tier }) => tier), makeTier(id, [], isolators)];
  return [
    makeTier(
      id,
      parts.flatMap(({ tier }) => tier.uncertainRules ?? tier.rules),
      isolators,
    ),
  ];
}
