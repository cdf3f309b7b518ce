import type { Cluster } from '../cluster/cluster.js';
import type { EvaluationContext, Side } from '../evaluate/side.js';
import type { ResolvedEndpoint } from '../model/endpoints.js';
import { simplePeersOf } from '../model/peers.js';
import type { Rule } from '../model/policy.js';
import type { Stack, Tier } from '../model/stack.js';
import { memoize } from '../print/memoize.js';
import { type CompactRule, compactRules } from './compact-rules.js';
import { PeerIndex } from './peer-index.js';
import { withSplitTiers } from './split-cluster.js';

/** A tier with at most this many peers is evaluated as it is. */
const FEW_PEERS = 8;

/**
 * A context in which a long tier is narrowed to the rules that can match the other end. It gives the same open
 * ports, and is not for `check`, which names the written rule and tries other readings.
 */
export function withIndexedTiers({ cluster: whole, behaviour }: EvaluationContext): EvaluationContext {
  const cluster = withSplitTiers(whole);
  const indexes = cluster.index(TierIndexes);
  const isShort = memoize(({ tiers }: Stack) => tiers.every((tier) => indexes.of(tier) === null));
  const tiersOf = ({ subject, direction, peer }: Side): readonly Tier[] => {
    const stack = cluster.stackOf(subject, direction);
    return isShort(stack) ? stack.tiers : stack.tiers.map((tier) => indexes.of(tier)?.narrow(peer) ?? tier);
  };
  return { cluster, behaviour, tiersOf };
}

/** A tier's rules: compacted if it is long. Their order is not that of evaluation. */
export function distinctRulesOf(cluster: Cluster, tier: Tier): readonly Rule[] {
  return cluster.index(TierIndexes).of(tier)?.rules ?? tier.rules;
}

class TierIndexes {
  /** `null` for a short tier. */
  readonly of: (tier: Tier) => TierIndex | null;

  constructor(cluster: Cluster) {
    this.of = memoize((tier) => (countPeers(tier) > FEW_PEERS ? new TierIndex(cluster, tier) : null));
  }
}

function countPeers({ rules }: Tier): number {
  let count = 0;
  for (const { peers } of rules) {
    for (const peer of peers) {
      for (const part of simplePeersOf(peer)) count += part.type === 'domainNames' ? part.names.length : 1;
    }
  }
  return count;
}

class TierIndex {
  readonly rules: readonly Rule[];
  private readonly index: PeerIndex<CompactRule>;

  constructor(
    cluster: Cluster,
    private readonly tier: Tier,
  ) {
    const compact = compactRules(cluster, tier);
    this.index = new PeerIndex(
      cluster,
      compact.map((value) => ({ peers: value.rule.peers, address: value.address, value })),
    );
    this.rules = compact.map(({ rule }) => rule);
  }

  narrow(peer: ResolvedEndpoint): Tier {
    const found = this.index.candidatesFor(peer).sort((a, b) => a.run - b.run);
    return { ...this.tier, rules: found.map(({ rule }) => rule) };
  }
}
