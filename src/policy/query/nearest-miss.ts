import { quote } from '../../internal/data/describe.js';
import { selects } from '../../labels/internal.js';
import { allowedBySide } from '../evaluate/evaluate.js';
import { matchesAnyPeer, portsOf } from '../evaluate/match.js';
import type { Side } from '../evaluate/side.js';
import { type Peer, upperBoundOf } from '../model/peers.js';
import { selectsNamespace } from '../model/pod-selection.js';
import { peersField, type Rule } from '../model/policy.js';
import { ALL_PORTS, intersectPorts, type PortSet, samePorts } from '../model/port-set.js';
import { rulesOf } from '../model/stack.js';
import type { PolicyDecision } from '../model/types.js';
import { printPorts } from '../print/format-ports.js';
import { printAlternatives, printSome } from '../print/print-peer.js';

/** For a side that denies a port: the rule that comes nearest to allowing it, and why it does not. */
export function nearestMiss(side: Side, port: PortSet, decision: PolicyDecision): string | undefined {
  const { cluster, subject, direction } = side;
  const allowing = rulesOf(cluster.stackOf(subject, direction))
    // An isolated pod never reaches the baseline.
    .filter(
      (rule) => rule.action === 'allow' && (decision.tier !== 'namespace' || rule.tier.stage !== 'baseline'),
    );
  const byPeer = allowing.filter((rule) => matchesAnyPeer(rule, side));
  const within = (ports: PortSet) => (rule: Rule) => intersectPorts(ports, portsOf(rule, side)).length > 0;

  const overruled = byPeer.find(within(port));
  if (overruled) return `${printRule(overruled)} would allow it, but is never reached`;

  const otherPorts = allowedBySide(side, ALL_PORTS);
  const onOtherPorts = byPeer.find(within(otherPorts));
  const unresolved = byPeer.find((rule) => rule.portNames.length > 0 && portsOf(rule, side).length === 0);
  if (onOtherPorts) {
    const ports = intersectPorts(otherPorts, portsOf(onOtherPorts, side));
    const more = samePorts(ports, otherPorts) ? '' : ` (with other rules, on ${printPorts(otherPorts)})`;
    return `in ${printRule(onOtherPorts)} the peer matches, but only on ${printPorts(ports)}${more}`;
  }
  if (unresolved) {
    return `in ${printRule(unresolved)} the peer matches, but the destination has no ${printPortNames(unresolved)}`;
  }
  // If a Deny rule decided, a rule for another peer is no near miss.
  if (decision.rule !== undefined) return undefined;

  const byPort = nearestByPeer(allowing.filter(within(port)), side);
  const field = peersField(direction);
  if (byPort)
    return `in ${printRule(byPort)} the port matches, but only ${field} ${printAlternatives(byPort.peers)}`;
  const other = nearestByPeer(
    allowing.filter((rule) => rule.portNames.length + portsOf(rule, side).length > 0),
    side,
  );
  if (other === undefined) return undefined;
  const ports = portsOf(other, side);
  const where = ports.length > 0 ? printPorts(ports) : `the ${printPortNames(other)}`;
  return `${printRule(other)} allows only ${where}, and only ${field} ${printAlternatives(other.peers)}`;
}

/** The first rule with a peer that partly matches, such as the right labels in the wrong namespace. */
function nearestByPeer(rules: readonly Rule[], { peer: { template } }: Side): Rule | undefined {
  const closeness = (peer: Peer): number => {
    if (peer.type !== 'pods') return template ? 0 : 3;
    if (template === undefined) return 0;
    if (peer.pods.requirements.length > 0 && selects(peer.pods, template.labels)) return 3;
    return selectsNamespace(peer.namespaces, template.namespace) ? 2 : 1;
  };
  for (const least of [3, 2, 1]) {
    const found = rules.find((rule) =>
      rule.peers.flatMap(upperBoundOf).some((peer) => closeness(peer) >= least),
    );
    if (found) return found;
  }
  return rules[0];
}

function printRule({ policy, path }: Rule): string {
  return `${policy} ${path}`;
}

function printPortNames({ portNames }: Rule): string {
  return printSome(
    portNames.map(({ name, protocol }) => `${protocol ? `${protocol} ` : ''}port named ${quote(name)}`),
  );
}
