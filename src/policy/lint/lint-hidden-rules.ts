import { append, getOrCreate } from '../../internal/data/collections.js';
import type { InputProblem } from '../../internal/read/errors.js';
import type { Cluster } from '../cluster/cluster.js';
import { comparePriorities, makeRule, type Rule, type Subject } from '../model/policy.js';
import { subtractPorts } from '../model/port-set.js';
import { overlap } from '../model/ranges.js';
import { coversSelections } from '../model/selector-logic.js';
import { printSome } from '../print/print-peer.js';
import { coversPeer, coversPortName, subjectNumbers } from './covering.js';
import { type ComesFirst, EarlierPeers } from './earlier-peers.js';
import type { LintContext } from './lint-context.js';
import type { RulePeer } from './rule-peer-index.js';

/** Rules that overlap are compared in pairs. This many comparisons are far beyond any real input, and still quick. */
const MOST_COMPARISONS = 2_000_000;

const STOPPED =
  'was not checked for being hidden by earlier rules, nor were the rules after it, since too many of them overlap; merge some rules';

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

class HidingSearch {
  private comparisonsLeft = MOST_COMPARISONS;
  private readonly comesFirst = newOrderTest();
  private readonly positions: ReadonlyMap<Rule, number>;
  private readonly earlierPeers: EarlierPeers;

  constructor(cluster: Cluster, sequence: readonly Rule[]) {
    this.positions = new Map(sequence.map((rule, position) => [rule, position]));
    const all = sequence.flatMap((rule, position) =>
      rule.certainty === 'certain' && !rule.exceptPorts
        ? rule.peers.map((peer) => ({ rule, peer, position }))
        : [],
    );
    this.earlierPeers = new EarlierPeers(cluster, all, this.comesFirst);
  }

  get hasStopped(): boolean {
    return this.comparisonsLeft < 0;
  }

  /** The earlier rules that together match each of a rule's peers on all its ports, if there are such. */
  rulesThatHide(rule: Rule): Rule[] | undefined {
    const position = this.positions.get(rule) as number;
    const hiding = new Set<Rule>();
    for (const peer of rule.peers) {
      const wanted = { rule, peer, position };
      const covering = this.hasUnmatchedPort(wanted) ? undefined : this.rulesThatCover(wanted);
      if (covering === undefined) return undefined;
      for (const earlier of covering) hiding.add(earlier);
    }
    return [...hiding];
  }

  /**
   * Whether it finds a port on which no earlier rule matches the peer. The rule is then not hidden, and the many
   * rules that may match its other ports need not be read. It tries the lowest and the highest port left, in turn.
   */
  private hasUnmatchedPort({ rule, peer, position }: RulePeer): boolean {
    let left = rule.ports;
    // When one port is left, `rulesThatCover` settles it just as quickly.
    for (let turn = 0; left[0] !== left.at(-1); turn++) {
      const port = left.at(turn % 2 === 0 ? 0 : -1) as number;
      const onPort = makeRule(rule, { ...rule, ports: [port, port], portNames: [] });
      const [first] = this.rulesThatCover({ rule: onPort, peer, position }) ?? [];
      if (first === undefined) return true;
      left = subtractPorts(left, first.ports);
    }
    return false;
  }

  /** For each port of a rule, the first earlier rule that matches the peer on it. `undefined` if a port has none. */
  private rulesThatCover(wanted: RulePeer): Rule[] | undefined {
    const { rule, peer, position } = wanted;
    const covering: Rule[] = [];
    let { ports, portNames } = rule;
    for (const candidate of this.earlierPeers.candidatesFor(wanted)) {
      const { rule: earlier, peer: wider } = candidate;
      if (candidate.position >= position) break;
      this.comparisonsLeft -= 1 + portNames.length * earlier.portNames.length;
      if (this.hasStopped) return undefined;
      if (!coversPeer(wider, peer) || !this.comesFirst(earlier, rule)) continue;
      const namesLeft = portNames.filter((name) => !coversPortName(earlier, name));
      if (namesLeft.length < portNames.length || overlap(ports, earlier.ports)) covering.push(earlier);
      portNames = namesLeft;
      ports = subtractPorts(ports, earlier.ports);
      if (ports.length + portNames.length === 0) break;
    }
    return ports.length + portNames.length === 0 ? covering : undefined;
  }
}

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
