import { append, firstIndexWhere, getOrCreate } from '../../internal/data/collections.js';
import { lazy } from '../../internal/data/lazy.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import type { AddressSet } from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import { RangeSetIndex } from '../cluster/range-index.js';
import { type Peer, peerKey } from '../model/peers.js';
import type { Rule } from '../model/policy.js';
import { type PortSet, PROTOCOLS, portRange, uniteAllPorts } from '../model/port-set.js';
import { memoize, memoizeBy } from '../print/memoize.js';
import { newNumbering } from '../print/numbering.js';
import { SubjectIndex } from './covering.js';
import { PeerIndex } from './peer-index.js';

/** One peer of a rule. */
export interface RulePeer {
  readonly rule: Rule;
  readonly peer: Peer;
  /** The rule's position in its sequence. */
  readonly position: number;
}

/** Whether another written rule is surely tried before this one, for every pod of this one. */
export type ComesFirst = (earlier: Rule, later: Rule) => boolean;

/** With this few peers, comparing them all is cheaper than an index. It is a power of two. */
const FEW_PEERS = 16;

/** Finds the peers of earlier rules that could cover one of a rule's, on some of its ports. */
export class EarlierPeers {
  /** Set once one look-up in the whole sequence has found many. */
  private manyOverlap = false;
  private readonly byPort = lazy(() => new RangeSetIndex(this.all.map((one) => [one.rule.ports, one])));
  private readonly indexOf = memoizeBy(String, ([start, end]: readonly [number, number]) =>
    indexPeers(this.cluster, this.all.slice(start, end), this.comesFirst),
  );

  /** `all` is in the order of evaluation. */
  constructor(
    private readonly cluster: Cluster,
    private readonly all: readonly RulePeer[],
    private readonly comesFirst: ComesFirst,
  ) {}

  /** In order, and made as they are asked for. Peers of later rules may follow. */
  candidatesFor(wanted: RulePeer): Iterable<RulePeer> {
    const { all } = this;
    const { rule, peer } = wanted;
    if (all.length <= FEW_PEERS) return all;
    if (this.manyOverlap) return this.withFewPorts(rule) ?? this.partByPart(wanted);
    const found = this.indexOf([0, all.length])(rule, peer);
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
  private *partByPart({ rule, peer, position }: RulePeer): Generator<RulePeer> {
    const end = firstIndexWhere(this.all, (one) => one.position >= position);
    let start = 0;
    while (end - start >= FEW_PEERS) {
      // Each part starts at a multiple of its length, so all rules use the same few indexes.
      let length = start === 0 ? FEW_PEERS : start & -start;
      while (start + length > end) length /= 2;
      yield* this.indexOf([start, start + length])(rule, peer);
      start += length;
    }
    yield* this.all.slice(start, end);
  }
}

function inOrder(found: readonly RulePeer[]): RulePeer[] {
  return [...new Set(found)].sort((a, b) => a.position - b.position);
}

/** Indexes by subject, then by peer, then by port. */
function indexPeers(
  cluster: Cluster,
  all: readonly RulePeer[],
  comesFirst: ComesFirst,
): (rule: Rule, peer: Peer) => RulePeer[] {
  const numberOf = newNumbering<string>();
  const blockNumber = memoize((block: AddressSet) => numberOf(block.toString()));
  const keyOf = (peer: Peer): string => peerKey(peer, (one) => blockNumber(cluster.addressesOf(one)));
  const bySubject = new SubjectIndex(
    all,
    ({ rule }) => rule.subjects,
    (ofSubject) => {
      const byPeer = new Map<string, RulePeer[]>();
      for (const one of ofSubject) append(byPeer, keyOf(one.peer), one);
      return new PeerIndex(
        [...byPeer.values()].map((alike) => [
          (alike[0] as RulePeer).peer,
          lazy(() => new RulesByPort(alike, comesFirst)),
        ]),
      );
    },
  );
  return (rule, peer) => {
    const indexes = rule.subjects.slice(0, 1).flatMap((subject) => bySubject.candidatesFor(subject));
    const found = indexes
      .flatMap((index) => index.candidatesFor(peer))
      .flatMap((rules) => rules().sharingPortsWith(rule));
    return inOrder(found);
  };
}

/** The rules that have one subject and one peer. Of those with equal ports, the first is enough. */
class RulesByPort {
  private readonly kept: RulePeer[] = [];
  private readonly index = lazy(() => new RangeSetIndex(this.kept.map((one) => [one.rule.ports, one])));
  private readonly byPortName = new Map<string, RulePeer[]>();

  constructor(alike: readonly RulePeer[], comesFirst: ComesFirst) {
    const firstByPorts = new Map<string, RulePeer>();
    for (const one of alike) {
      const { ports, portNames } = one.rule;
      const key =
        alike.length === 1 ? '' : `${ports} ${portNames.map(({ name, protocol }) => `${name}/${protocol}`)}`;
      const first = getOrCreate(firstByPorts, key, () => one);
      if (first === one || (first.rule !== one.rule && !comesFirst(first.rule, one.rule)))
        this.kept.push(one);
    }
    for (const one of this.kept.length > 1 ? this.kept : NO_ITEMS) {
      for (const { name } of one.rule.portNames) append(this.byPortName, name, one);
    }
  }

  sharingPortsWith(rule: Rule): readonly RulePeer[] {
    if (this.kept.length === 1) return this.kept;
    const named = rule.portNames.flatMap(({ name }) => this.byPortName.get(name) ?? []);
    return this.index().overlapping(portsToCover(rule), named);
  }
}

/** A rule that covers a name without naming it has all ports of the protocol, and so its last. */
function portsToCover({ ports, portNames }: Rule): PortSet {
  const lastPorts =
    portNames.length > 0 ? PROTOCOLS.map((protocol) => portRange(protocol, LAST_PORT, LAST_PORT)) : [];
  return uniteAllPorts([ports, ...lastPorts]);
}
