import { quote } from '../../internal/data/describe.js';
import { selects } from '../../labels/internal.js';
import { allowedBySide, type Match } from '../evaluate/evaluate.js';
import { matchesAnyPeer, portsOf, type Side } from '../evaluate/side.js';
import { type Peer, peersField, type Rule } from '../model/policy.js';
import { ALL_PORTS, intersectPorts, type PortSet, samePorts } from '../model/port-set.js';
import { selectsNamespace } from '../model/selection-index.js';
import { policiesOf } from '../model/stack.js';
import type { PolicyDecision } from '../model/types.js';
import { printPorts } from '../print/format-ports.js';
import { printPeer, printSome } from '../print/print-peer.js';

/** For a side that denies a port: the rule that comes nearest to allowing it, and why it does not. */
export function nearestMiss(side: Side, port: PortSet, tier: PolicyDecision['tier']): string | undefined {
  const { cluster, subject, direction } = side;
  const allowing = policiesOf(cluster.stackOf(subject, direction))
    // An isolated pod never reaches the baseline.
    .filter((policy) => tier !== 'namespace' || policy.tier !== 'baseline')
    .flatMap((policy) => policy[direction].map((rule): Match => ({ policy, rule })))
    .filter(({ rule }) => rule.action === 'allow');
  const byPeer = allowing.filter(({ policy, rule }) =>
    matchesAnyPeer(rule, policy.tier !== 'namespace', side),
  );
  const within = (ports: PortSet) => (match: Match) =>
    intersectPorts(ports, portsOf(match.rule, side)).length > 0;

  const overruled = byPeer.find(within(port));
  if (overruled) return `${printMatch(overruled)} would allow it, but is never reached`;

  const otherPorts = allowedBySide(side, ALL_PORTS);
  const onOtherPorts = byPeer.find(within(otherPorts));
  const unresolved = byPeer.find(({ rule }) => portsOf(rule, side).length === 0);
  if (onOtherPorts) {
    const ports = intersectPorts(otherPorts, portsOf(onOtherPorts.rule, side));
    const more = samePorts(ports, otherPorts) ? '' : ` (with other rules, on ${printPorts(otherPorts)})`;
    return `in ${printMatch(onOtherPorts)} the peer matches, but only on ${printPorts(ports)}${more}`;
  }
  if (unresolved) {
    return `in ${printMatch(unresolved)} the peer matches, but the destination has no ${printPortNames(unresolved.rule)}`;
  }
  // If a Deny rule decided, a rule for another peer is no near miss.
  if (tier !== 'namespace') return undefined;

  const byPort = nearestByPeer(allowing.filter(within(port)), side);
  const field = peersField(direction);
  if (byPort)
    return `in ${printMatch(byPort)} the port matches, but only ${field} ${printPeers(byPort.rule)}`;
  const other = nearestByPeer(allowing, side);
  if (other === undefined) return undefined;
  const ports = portsOf(other.rule, side);
  const where = ports.length > 0 ? printPorts(ports) : `the ${printPortNames(other.rule)}`;
  return `${printMatch(other)} allows only ${where}, and only ${field} ${printPeers(other.rule)}`;
}

/** The first rule with a peer that partly matches, such as the right labels in the wrong namespace. */
function nearestByPeer(matches: readonly Match[], { peer: { template } }: Side): Match | undefined {
  const closeness = (peer: Peer): number => {
    if (peer.type !== 'pods') return template ? 0 : 3;
    if (template === undefined) return 0;
    if (peer.pods.requirements.length > 0 && selects(peer.pods, template.labels)) return 3;
    return selectsNamespace(peer.namespaces, template.namespace) ? 2 : 1;
  };
  for (const least of [3, 2, 1]) {
    const found = matches.find(({ rule }) => rule.peers.some((peer) => closeness(peer) >= least));
    if (found) return found;
  }
  return matches[0];
}

function printMatch({ policy, rule }: Match): string {
  return `${policy.key} ${rule.path}`;
}

function printPeers({ peers }: Rule): string {
  const shown = peers.slice(0, 3).map(printPeer).join(', or ');
  return peers.length > 3 ? `${shown}, or ${peers.length - 3} more` : shown;
}

function printPortNames({ portNames }: Rule): string {
  return printSome(
    portNames.map(({ name, protocol }) => `${protocol ? `${protocol} ` : ''}port named ${quote(name)}`),
  );
}
