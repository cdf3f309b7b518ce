import { append, groupsOf } from '../../internal/data/collections.js';
import { lazy } from '../../internal/data/lazy.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import { RangeSetIndex } from '../cluster/range-index.js';
import type { Peer } from '../model/peers.js';
import type { Rule } from '../model/policy.js';
import { type PortSet, PROTOCOLS, portRange, uniteAllPorts } from '../model/port-set.js';
import { memoize } from '../print/memoize.js';
import { PeerIndex } from './peer-index.js';
import { SelectionCovers } from './selection-covers.js';

/** One peer of a rule. */
export interface RulePeer {
  readonly rule: Rule;
  readonly peer: Peer;
  /** The rule's position in its sequence. */
  readonly position: number;
}

/** Keys for grouping: rules with equal subjects have the same number, and equal peers the same text. */
export interface RulePeerKeys {
  readonly ofSubjects: (one: RulePeer) => number;
  readonly ofPeer: (one: RulePeer) => string;
}

/** Peers of rules that have equal subjects, or equal peers. */
type Group = readonly RulePeer[];

/** Finds the peers of rules that could cover a given one on some port: by subject, then by peer, then by port. */
export class RulePeerIndex {
  private readonly bySubject = new SelectionCovers<Group>();
  private readonly peerIndexesOf = indexLists(
    (members) => new PeerIndex(groupsOf(members, this.keys.ofPeer).map((one) => [firstOf(one).peer, one])),
  );
  private readonly portIndexesOf = indexLists((members) => new RulesByPort(members));

  constructor(
    all: readonly RulePeer[],
    private readonly keys: RulePeerKeys,
  ) {
    for (const group of groupsOf(all, keys.ofSubjects)) {
      for (const subject of firstOf(group).rule.subjects) this.bySubject.add(subject, group);
    }
  }

  /** The result has no order, and may have repeats. */
  candidatesFor({ rule, peer }: RulePeer): RulePeer[] {
    const ofSubject = rule.subjects.slice(0, 1).flatMap((subject) => this.bySubject.listsFor(subject));
    const ofPeer = ofSubject.flatMap(this.peerIndexesOf).flatMap((index) => index.listsFor(peer));
    return ofPeer.flatMap(this.portIndexesOf).flatMap((index) => index.sharingPortsWith(rule));
  }
}

function firstOf(group: Group): RulePeer {
  return group[0] as RulePeer;
}

const SMALL_GROUP = 16;

/**
 * Returns a function that indexes the members of a list of groups, once. The small groups share an index, so that
 * a look-up need not visit each. A large group has its own, since it may be in many lists.
 */
function indexLists<I>(indexOf: (members: Group) => I): (list: readonly Group[]) => I[] {
  const ownIndexOf = memoize(indexOf);
  return memoize((list) => {
    const groups = [...new Set(list)];
    const small = groups.filter(({ length }) => length <= SMALL_GROUP).flat();
    const indexes = groups.filter(({ length }) => length > SMALL_GROUP).map(ownIndexOf);
    return small.length > 0 ? [indexOf(small), ...indexes] : indexes;
  });
}

class RulesByPort {
  private readonly index = lazy(() => new RangeSetIndex(this.members.map((one) => [one.rule.ports, one])));
  private readonly byPortName = lazy(() => {
    const lists = new Map<string, RulePeer[]>();
    for (const one of this.members) for (const { name } of one.rule.portNames) append(lists, name, one);
    return lists;
  });

  constructor(private readonly members: Group) {}

  sharingPortsWith(rule: Rule): Group {
    if (this.members.length === 1) return this.members;
    const named = rule.portNames.flatMap(({ name }) => this.byPortName().get(name) ?? []);
    return this.index().overlapping(portsToCover(rule), named);
  }
}

/** A rule that covers a name without naming it has all ports of the protocol, and so its last. */
function portsToCover({ ports, portNames }: Rule): PortSet {
  const lastPorts =
    portNames.length > 0 ? PROTOCOLS.map((protocol) => portRange(protocol, LAST_PORT, LAST_PORT)) : [];
  return uniteAllPorts([ports, ...lastPorts]);
}
