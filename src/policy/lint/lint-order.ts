import { append, compareText } from '../../internal/data/collections.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { matchesHost } from '../model/domain-names.js';
import type { Peer } from '../model/peers.js';
import { comparePriorities, type Policy, type PortName, type Rule } from '../model/policy.js';
import { ALL_PORTS, intersectPorts, portRange, subtractPorts } from '../model/port-set.js';
import { areDisjoint, coversSelection, coversSelections, coversSelector } from '../model/selector-logic.js';
import { printSome } from '../print/print-peer.js';
import type { LintContext } from './lint-context.js';

/** Rules are compared in pairs. This many comparisons are far beyond any real input, and still quick. */
const MOST_COMPARISONS = 2_000_000;

/** Admin policies of one tier and priority that could select the same pod. */
export function lintPriorities({ policies }: LintContext): InputProblem[] {
  const byRank = new Map<string, Policy[]>();
  for (const policy of [...policies].sort((a, b) => compareText(a.name, b.name))) {
    const { tieGroup } = policy;
    if (tieGroup) append(byRank, `${tieGroup.tier} ${tieGroup.priority}`, policy);
  }
  const overlap = (a: Policy, b: Policy): boolean =>
    a.subjects.some((one) => b.subjects.some((other) => !areDisjoint(one, other)));
  return [...byRank.values()].flatMap((peers) =>
    peers.flatMap((policy, index) => {
      const tied = peers.find((other, at) => at < index && overlap(other, policy));
      if (tied === undefined) return [];
      const message = `${tied.key} also has priority ${policy.tieGroup?.priority} and can select the same pods, so which of them wins is undefined`;
      return [{ code: 'equal-priority', object: policy.key, path: 'spec.priority', message }];
    }),
  );
}

/**
 * Rules that can never decide anything. An admin rule is hidden by those before it in its tier; a
 * NetworkPolicy rule by those before it in its own policy, since separate policies overlap on purpose.
 */
export function lintHiddenRules(context: LintContext): InputProblem[] {
  const sequences = new Map<string, Rule[]>();
  for (const rule of context.rules) {
    const { direction, tier, policy } = rule;
    append(
      sequences,
      `${direction} ${tier.stage === 'namespace' ? policy : `${tier.order} ${tier.name}`}`,
      rule,
    );
  }
  const findings: InputProblem[] = [];
  for (const sequence of sequences.values()) {
    const budget = { comparisons: MOST_COMPARISONS };
    for (const [index, rule] of sequence.entries()) {
      const hidingRules = findHidingRules(sequence, index, budget);
      if (hidingRules === undefined) continue;
      const names = hidingRules.map(
        (earlier) => `${earlier.policy === rule.policy ? '' : `${earlier.policy} `}${earlier.path}`,
      );
      const verb = names.length === 1 ? 'matches' : 'match';
      const message = `has no effect, since ${printSome(names)} already ${verb} all that it does`;
      findings.push({ code: 'hidden-rule', object: rule.policy, path: rule.path, message });
    }
  }
  return findings;
}

/** The earlier rules that together match each of a rule's peers on all its ports, if there are such. */
function findHidingRules(sequence: readonly Rule[], index: number, budget: { comparisons: number }) {
  const rule = sequence[index] as Rule;
  const hidingRules = new Set<Rule>();
  for (const peer of rule.peers) {
    let { ports, portNames } = rule;
    for (let at = 0; ports.length + portNames.length > 0; at++) {
      const earlier = sequence[at] as Rule;
      budget.comparisons -= earlier.peers.length + portNames.length * earlier.portNames.length;
      if (at === index || budget.comparisons < 0) return undefined;
      if (!comesFirst(earlier, rule) || !earlier.peers.some((wider) => coversPeer(wider, peer))) continue;
      const namesLeft = portNames.filter((name) => !coversPortName(earlier, name));
      if (namesLeft.length < portNames.length || intersectPorts(ports, earlier.ports).length > 0)
        hidingRules.add(earlier);
      portNames = namesLeft;
      ports = subtractPorts(ports, earlier.ports);
    }
  }
  return [...hidingRules];
}

/** Whether a rule surely applies, and is tried before another, for every pod of that one. */
function comesFirst(earlier: Rule, later: Rule): boolean {
  if (earlier.certainty !== 'certain' || earlier.exceptPorts) return false;
  const isOrdered = earlier.policy === later.policy || comparePriorities(earlier, later) < 0;
  return isOrdered && coversSelections(earlier.subjects, later.subjects);
}

function coversPeer(wider: Peer, peer: Peer): boolean {
  switch (wider.type) {
    case 'any':
      return true;
    case 'pods':
      return peer.type === 'pods' && coversSelection(wider, peer);
    case 'nodes':
      return peer.type === 'nodes' && coversSelector(wider.selector, peer.selector);
    case 'domainNames':
      return peer.type === 'domainNames' && peer.names.every((name) => matchesHost(wider, name));
    case 'ipBlock':
    case 'networks':
      if (peer.type === 'ipBlock' || peer.type === 'networks')
        return wider.addresses.contains(peer.addresses);
      // Plugins must match `networks` against every address, so all of both families leaves nothing.
      return wider.type === 'networks' && wider.addresses.complement().isEmpty();
    default:
      return false;
  }
}

function coversPortName({ ports, portNames }: Rule, { name, protocol }: PortName): boolean {
  const possible = protocol ? portRange(protocol, 1, LAST_PORT) : ALL_PORTS;
  return (
    subtractPorts(possible, ports).length === 0 ||
    portNames.some((other) => other.name === name && other.protocol === protocol)
  );
}
