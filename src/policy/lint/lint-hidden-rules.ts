import { append, getOrCreate } from '../../internal/data/collections.js';
import { lazy } from '../../internal/data/lazy.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import type { InputProblem } from '../../internal/read/errors.js';
import type { AddressSet } from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import { RangeSetIndex } from '../cluster/range-index.js';
import { type Peer, peerKey } from '../model/peers.js';
import { comparePriorities, type Rule, type Subject } from '../model/policy.js';
import { intersectPorts, PROTOCOLS, portRange, subtractPorts, uniteAllPorts } from '../model/port-set.js';
import { coversSelections } from '../model/selector-logic.js';
import { memoize } from '../print/memoize.js';
import { newNumbering } from '../print/numbering.js';
import { printSome } from '../print/print-peer.js';
import { coversPeer, coversPortName, SubjectIndex, subjectNumbers } from './covering.js';
import type { LintContext } from './lint-context.js';
import { PeerIndex } from './peer-index.js';

/** Rules that overlap are compared in pairs. This many comparisons are far beyond any real input, and still quick. */
const MOST_COMPARISONS = 2_000_000;

const STOPPED =
  'was not checked for being hidden by earlier rules, nor were the rules after it, since too many of them overlap; merge some rules';

/** With this few peers in a sequence, comparing all rules is cheaper than an index. */
const FEW_PEERS = 16;

/**
 * Rules that can never decide anything. A rule is hidden by those before it in its tier. For a NetworkPolicy
 * only its own rules count, since separate policies overlap on purpose.
 */
export function lintHiddenRules({ cluster, policies, rules }: LintContext): InputProblem[] {
  const sequences = new Map<string, Rule[]>();
  for (const rule of rules) {
    const { direction, tier, policy } = rule;
    const isOrdered = tier.stage !== 'namespace' || tier.name !== undefined;
    append(sequences, `${direction} ${isOrdered ? `${tier.order} ${tier.name}` : policy}`, rule);
  }
  // A written rule that might match more than its rules in force do is not surely hidden.
  const possible = policies
    .flatMap(({ ingress, egress }) => ingress.concat(egress))
    .filter(({ certainty }) => certainty === 'possible');
  const uncertain = new Set(possible.map(({ policy, path }) => `${policy} ${path}`));
  return [...sequences.values()]
    .flatMap((sequence) => (sequence.length > 1 ? lintSequence(cluster, sequence) : []))
    .filter(({ code, object, path }) => code !== 'hidden-rule' || !uncertain.has(`${object} ${path}`));
}

function lintSequence(cluster: Cluster, sequence: readonly Rule[]): InputProblem[] {
  const search = new HidingSearch(cluster, sequence);
  // One written rule may have been read as several. It is hidden only if they all are.
  const byPath = new Map<string, Rule[]>();
  for (const rule of sequence) append(byPath, `${rule.policy} ${rule.path}`, rule);
  return [...byPath.values()].flatMap((parts) => {
    if (search.hasStopped) return [];
    const { policy, path, action } = parts[0] as Rule;
    const found = parts.map((part) => search.rulesThatHide(part));
    if (search.hasStopped) return [{ code: 'too-complex', object: policy, path, message: STOPPED }];
    if (!found.every((hiding) => hiding !== undefined)) return [];
    const hiding = found.flat();
    const names = [
      ...new Set(hiding.map((one) => (one.policy === policy ? one.path : `${one.policy} ${one.path}`))),
    ];
    const verb = names.length === 1 ? 'matches' : 'match';
    const fix = hiding.every((one) => one.action === action) ? 'remove it' : 'move it earlier, or remove it';
    const message = `has no effect, since ${printSome(names)} already ${verb} all that it does; ${fix}`;
    return names.length === 0 ? [] : [{ code: 'hidden-rule', object: policy, path, message }];
  });
}

/** One peer of a rule. */
interface RulePeer {
  readonly rule: Rule;
  readonly peer: Peer;
  /** The rule's position in its sequence. */
  readonly position: number;
}

class HidingSearch {
  private comparisonsLeft = MOST_COMPARISONS;
  private readonly comesFirst = newOrderTest();
  private readonly positions: ReadonlyMap<Rule, number>;
  /** In order, the peers that could cover one of a rule's, on some of its ports. */
  private readonly candidatesFor: (rule: Rule, peer: Peer) => readonly RulePeer[];

  constructor(cluster: Cluster, sequence: readonly Rule[]) {
    this.positions = new Map(sequence.map((rule, position) => [rule, position]));
    const all = sequence.flatMap((rule, position) =>
      rule.certainty === 'certain' && !rule.exceptPorts
        ? rule.peers.map((peer) => ({ rule, peer, position }))
        : [],
    );
    this.candidatesFor = all.length <= FEW_PEERS ? () => all : indexPeers(cluster, all, this.comesFirst);
  }

  get hasStopped(): boolean {
    return this.comparisonsLeft < 0;
  }

  /** The earlier rules that together match each of a rule's peers on all its ports, if there are such. */
  rulesThatHide(rule: Rule): Rule[] | undefined {
    const position = this.positions.get(rule) as number;
    const hiding = new Set<Rule>();
    for (const peer of rule.peers) {
      let { ports, portNames } = rule;
      const candidates = position === 0 || this.hasStopped ? NO_ITEMS : this.candidatesFor(rule, peer);
      this.comparisonsLeft -= candidates.length;
      for (const { rule: earlier, peer: wider, position: at } of candidates) {
        this.comparisonsLeft -= portNames.length * earlier.portNames.length;
        if (at >= position || this.hasStopped || ports.length + portNames.length === 0) break;
        if (!coversPeer(wider, peer) || !this.comesFirst(earlier, rule)) continue;
        const namesLeft = portNames.filter((name) => !coversPortName(earlier, name));
        if (namesLeft.length < portNames.length || intersectPorts(ports, earlier.ports).length > 0)
          hiding.add(earlier);
        portNames = namesLeft;
        ports = subtractPorts(ports, earlier.ports);
      }
      if (ports.length + portNames.length > 0) return undefined;
    }
    return [...hiding];
  }
}

/** Whether another written rule is surely tried before this one, for every pod of this one. */
type ComesFirst = (earlier: Rule, later: Rule) => boolean;

/** A group can make a long list of subjects, so each two lists are compared once. */
function newOrderTest(): ComesFirst {
  const numberOf = subjectNumbers();
  const known = new Map<string, boolean>();
  const covers = (wider: readonly Subject[], narrower: readonly Subject[]): boolean => {
    if (wider.length === 1 || wider === narrower) return coversSelections(wider, narrower);
    return getOrCreate(known, `${numberOf(wider)} ${numberOf(narrower)}`, () =>
      coversSelections(wider, narrower),
    );
  };
  return (earlier, later) =>
    (earlier.policy === later.policy ? earlier.path !== later.path : comparePriorities(earlier, later) < 0) &&
    covers(earlier.subjects, later.subjects);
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
    return [...new Set(found)].sort((a, b) => a.position - b.position);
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

  sharingPortsWith({ ports, portNames }: Rule): readonly RulePeer[] {
    if (this.kept.length === 1) return this.kept;
    // A rule that covers a name without naming it has all ports of the protocol, and so its last.
    const lastPorts =
      portNames.length > 0 ? PROTOCOLS.map((protocol) => portRange(protocol, LAST_PORT, LAST_PORT)) : [];
    const named = portNames.flatMap(({ name }) => this.byPortName.get(name) ?? []);
    return this.index().overlapping(uniteAllPorts([ports, ...lastPorts]), named);
  }
}
