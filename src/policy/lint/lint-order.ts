import { append } from '../../internal/data/collections.js';
import { coversHost, LAST_PORT } from '../../internal/kube/network.js';
import type { InputProblem } from '../../internal/read/errors.js';
import type { Peer, Policy, PortName, Rule } from '../model/policy.js';
import { ALL_PORTS, intersectPorts, portRange, subtractPorts } from '../model/port-set.js';
import { areDisjoint, coversSelection, coversSelector } from '../model/selector-logic.js';
import { printSome } from '../print/print-peer.js';
import type { LintContext, PolicyRule } from './lint-context.js';

/** Rules are compared in pairs. This many comparisons are far beyond any real input, and still quick. */
const MOST_COMPARISONS = 2_000_000;

/** Admin policies of one tier and priority that could select the same pod. */
export function lintPriorities({ policies }: LintContext): InputProblem[] {
  const byRank = new Map<string, Policy[]>();
  for (const policy of policies) {
    if (policy.tier !== 'namespace' && policy.priority >= 0)
      append(byRank, `${policy.tier} ${policy.priority}`, policy);
  }
  return [...byRank.values()].flatMap((peers) =>
    peers.flatMap((policy, index) => {
      const tied = peers.find((other, at) => at < index && !areDisjoint(other.subject, policy.subject));
      if (tied === undefined) return [];
      const message = `${tied.key} also has priority ${policy.priority} and can select the same pods, so which of them wins is undefined`;
      return [{ code: 'equal-priority', object: policy.key, path: 'spec.priority', message }];
    }),
  );
}

/**
 * Rules that can never decide anything. An admin rule is hidden by those before it in its tier; a
 * NetworkPolicy rule by those before it in its own policy, since separate policies overlap on purpose.
 */
export function lintHiddenRules(context: LintContext): InputProblem[] {
  const sequences = new Map<string, PolicyRule[]>();
  for (const policyRule of context.rules) {
    const { tier, key } = policyRule.policy;
    append(sequences, `${policyRule.direction} ${tier === 'namespace' ? key : tier}`, policyRule);
  }
  const findings: InputProblem[] = [];
  for (const sequence of sequences.values()) {
    const budget = { comparisons: MOST_COMPARISONS };
    for (const [index, { policy, rule }] of sequence.entries()) {
      const hidingRules = findHidingRules(sequence, index, budget);
      if (hidingRules === undefined) continue;
      const names = hidingRules.map(
        (earlier) => `${earlier.policy === policy ? '' : `${earlier.policy.key} `}${earlier.rule.path}`,
      );
      const verb = names.length === 1 ? 'matches' : 'match';
      const message = `has no effect, since ${printSome(names)} already ${verb} all that it does`;
      findings.push({ code: 'hidden-rule', object: policy.key, path: rule.path, message });
    }
  }
  return findings;
}

/** The earlier rules that together match each of a rule's peers on all its ports, if there are such. */
function findHidingRules(sequence: readonly PolicyRule[], index: number, budget: { comparisons: number }) {
  const { policy, rule } = sequence[index] as PolicyRule;
  const hidingRules = new Set<PolicyRule>();
  for (const peer of rule.peers) {
    let { ports, portNames } = rule;
    for (let at = 0; ports.length + portNames.length > 0; at++) {
      const earlier = sequence[at] as PolicyRule;
      budget.comparisons -= earlier.rule.peers.length + portNames.length * earlier.rule.portNames.length;
      if (at === index || budget.comparisons < 0) return undefined;
      if (!comesFirst(earlier.policy, policy) || !earlier.rule.peers.some((wider) => coversPeer(wider, peer)))
        continue;
      const namesLeft = portNames.filter((name) => !coversPortName(earlier.rule, name));
      if (namesLeft.length < portNames.length || intersectPorts(ports, earlier.rule.ports).length > 0)
        hidingRules.add(earlier);
      portNames = namesLeft;
      ports = subtractPorts(ports, earlier.rule.ports);
    }
  }
  return [...hidingRules];
}

/** Whether a policy is surely tried before another, for every pod of that one. */
function comesFirst(earlier: Policy, later: Policy): boolean {
  return (
    earlier === later ||
    (earlier.priority < later.priority && coversSelection(earlier.subject, later.subject))
  );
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
      return (
        peer.type === 'domainNames' &&
        peer.names.every((name) => wider.names.some((one) => coversHost(one, name)))
      );
    default:
      if (peer.type === 'ipBlock' || peer.type === 'networks')
        return wider.addresses.contains(peer.addresses);
      // Plugins must match `networks` against every address, so all of both families leaves nothing.
      return wider.type === 'networks' && wider.addresses.complement().isEmpty();
  }
}

function coversPortName({ ports, portNames }: Rule, { name, protocol }: PortName): boolean {
  const possible = protocol ? portRange(protocol, 1, LAST_PORT) : ALL_PORTS;
  return (
    subtractPorts(possible, ports).length === 0 ||
    portNames.some((other) => other.name === name && other.protocol === protocol)
  );
}
