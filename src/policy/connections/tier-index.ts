import { append } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { AddressSet } from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import { AddressIndex } from '../cluster/range-index.js';
import type { EvaluationContext, Side } from '../evaluate/side.js';
import type { ResolvedEndpoint } from '../model/endpoints.js';
import { isAddressPeer, simplePeersOf, upperBoundOf } from '../model/peers.js';
import type { Rule } from '../model/policy.js';
import { SelectionIndex } from '../model/selection-index.js';
import type { Stack, Tier } from '../model/stack.js';
import { memoize } from '../print/memoize.js';
import { type CompactRule, compactRules, isWholeFamily } from './compact-rules.js';

/** A tier with at most this many peers is evaluated as it is. */
const FEW_PEERS = 8;

/**
 * A context in which a long tier is narrowed to the rules that can match the other end. It gives the same open
 * ports, and is not for `check`, which names the written rule and tries other readings.
 */
export function withIndexedTiers({ cluster, behaviour }: EvaluationContext): EvaluationContext {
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
  const peers = rules.flatMap((rule) => rule.peers.flatMap(simplePeersOf));
  return peers.reduce((count, peer) => count + (peer.type === 'domainNames' ? peer.names.length : 1), 0);
}

/** Finds the rules of a tier whose peer could match an endpoint: by its labels, its address or its host name. */
class TierIndex {
  readonly rules: readonly Rule[];
  private readonly always: CompactRule[] = [];
  private readonly forUnknownAddress: CompactRule[] = [];
  private readonly bySelection = new SelectionIndex<CompactRule>();
  private readonly byAddress: AddressIndex<CompactRule>;
  /** By the text after the last `*` of a name. Every host that matches ends in it. */
  private readonly byHostSuffix = new Map<string, CompactRule[]>();

  constructor(
    cluster: Cluster,
    private readonly tier: Tier,
  ) {
    const compact = compactRules(cluster, tier);
    const blocks: [AddressSet, CompactRule][] = [];
    for (const entry of compact) {
      for (const peer of entry.rule.peers.flatMap(upperBoundOf)) {
        if (peer.type === 'pods') this.bySelection.add(peer, entry);
        else if (peer.type === 'domainNames') {
          for (const name of peer.names)
            append(this.byHostSuffix, name.slice(name.lastIndexOf('*') + 1), entry);
        } else if (isAddressPeer(peer) && !(peer.type === 'nodes' && peer.selector.text === '')) {
          const addresses = cluster.addressesOf(peer);
          if (entry.address !== 'unknown') blocks.push([addresses, entry]);
          if (entry.address !== 'known' && isWholeFamily(addresses)) this.forUnknownAddress.push(entry);
        } else this.always.push(entry);
      }
    }
    this.byAddress = new AddressIndex(blocks);
    this.rules = compact.map(({ rule }) => rule);
  }

  narrow(peer: ResolvedEndpoint): Tier {
    const found = this.always.concat(
      peer.template ? this.bySelection.matching(peer.template) : NO_ITEMS,
      peer.addresses.length === 0 ? this.forUnknownAddress : NO_ITEMS,
    );
    for (const address of peer.addresses) this.byAddress.holding(address, found);
    if (peer.type === 'outside' && peer.host !== undefined) {
      for (let start = 0; start <= peer.host.length; start++) {
        for (const entry of this.byHostSuffix.get(peer.host.slice(start)) ?? NO_ITEMS) found.push(entry);
      }
    }
    return { ...this.tier, rules: found.sort((a, b) => a.run - b.run).map(({ rule }) => rule) };
  }
}
