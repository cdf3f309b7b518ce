import { firstIndexWhere, getOrCreate } from '../../internal/data/collections.js';
import { lazy } from '../../internal/data/lazy.js';
import type { AddressSet } from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import { RangeSetIndex } from '../cluster/range-index.js';
import { peerKey } from '../model/peers.js';
import type { Rule } from '../model/policy.js';
import { memoize, memoizeBy } from '../print/memoize.js';
import { newNumbering } from '../print/numbering.js';
import { subjectNumbers } from './covering.js';
import { type RulePeer, RulePeerIndex, type RulePeerKeys } from './rule-peer-index.js';

/** Whether another written rule is surely tried before this one, for every pod of this one. */
export type ComesFirst = (earlier: Rule, later: Rule) => boolean;

/** With this few peers, comparing them all is cheaper than an index. It is a power of two. */
const FEW_PEERS = 16;

/** Finds the peers of earlier rules that could cover one of a rule's, on some of its ports. */
export class EarlierPeers {
  private readonly all: readonly RulePeer[];
  private readonly keys: RulePeerKeys;
  /** Set once one look-up in the whole sequence has found many. */
  private manyOverlap = false;
  private readonly byPort = lazy(() => new RangeSetIndex(this.all.map((one) => [one.rule.ports, one])));
  private readonly indexOf = memoizeBy(
    String,
    ([start, end]: readonly [number, number]) => new RulePeerIndex(this.all.slice(start, end), this.keys),
  );

  /** `all` is in the order of evaluation. */
  constructor(cluster: Cluster, all: readonly RulePeer[], comesFirst: ComesFirst) {
    this.keys = newKeys(cluster);
    this.all = all.length <= FEW_PEERS ? all : withoutRepeats(all, this.keys, comesFirst);
  }

  /** In order, and made as they are asked for. Peers of later rules may follow. */
  candidatesFor(wanted: RulePeer): Iterable<RulePeer> {
    const { all } = this;
    if (all.length <= FEW_PEERS) return all;
    if (this.manyOverlap) return this.withFewPorts(wanted.rule) ?? this.partByPart(wanted);
    const found = inOrder(this.indexOf([0, all.length]).candidatesFor(wanted));
    this.manyOverlap = found.length > FEW_PEERS;
    return found;
  }

  /** The peers that share a port with a rule, if they are few. */
  private withFewPorts({ ports, portNames }: Rule): RulePeer[] | undefined {
    if (portNames.length > 0) return undefined;
    const found = this.byPort().overlapping(ports, [], FEW_PEERS);
    return found.length < FEW_PEERS ? inOrder(found) : undefined;
  }

  /** Searches only the earlier peers, in parts that double in length, so that an early cover ends the search. */
  private *partByPart(wanted: RulePeer): Generator<RulePeer> {
    const end = firstIndexWhere(this.all, (one) => one.position >= wanted.position);
    let start = 0;
    while (end - start >= FEW_PEERS) {
      // Each part starts at a multiple of its length, so all rules use the same few indexes.
      let length = start === 0 ? FEW_PEERS : start & -start;
      while (start + length > end) length /= 2;
      yield* inOrder(this.indexOf([start, start + length]).candidatesFor(wanted));
      start += length;
    }
    yield* this.all.slice(start, end);
  }
}

function inOrder(found: readonly RulePeer[]): RulePeer[] {
  return [...new Set(found)].sort((a, b) => a.position - b.position);
}

function newKeys(cluster: Cluster): RulePeerKeys {
  const subjectNumberOf = subjectNumbers();
  const numberOf = newNumbering<string>();
  const blockNumber = memoize((block: AddressSet) => numberOf(block.toString()));
  return {
    ofSubjects: ({ rule }) => subjectNumberOf(rule.subjects),
    ofPeer: memoize(({ peer }) => peerKey(peer, (one) => blockNumber(cluster.addressesOf(one)))),
  };
}

/** Drops a rule's peer if an earlier rule has equal subjects, peer and ports: that one hides all that it would. */
function withoutRepeats(all: readonly RulePeer[], keys: RulePeerKeys, comesFirst: ComesFirst): RulePeer[] {
  const portsKeyOf = memoize(
    ({ ports, portNames }: Rule) =>
      `${ports} ${portNames.map(({ name, protocol }) => `${name}/${protocol}`)}`,
  );
  const numberOf = newNumbering<string>();
  const firstByKey = new Map<string, RulePeer>();
  return all.filter((one) => {
    const key = `${keys.ofSubjects(one)} ${numberOf(portsKeyOf(one.rule))} ${keys.ofPeer(one)}`;
    const first = getOrCreate(firstByKey, key, () => one);
    return first === one || (first.rule !== one.rule && !comesFirst(first.rule, one.rule));
  });
}
