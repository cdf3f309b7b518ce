import { quote } from '../../internal/data/describe.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { type EvaluationContext, podOf, type Side } from '../evaluate/side.js';
import { unmodelledCauses } from '../evaluate/unmodelled.js';
import { nameOf } from '../model/endpoints.js';
import type { PortSet } from '../model/port-set.js';
import { rulesOf } from '../model/stack.js';
import type { PolicyCaveat, PolicyDecision } from '../model/types.js';
import { printPorts } from '../print/format-ports.js';
import { printSome } from '../print/print-peer.js';
import { answerQuery } from './answer-query.js';
import { nearestMiss } from './nearest-miss.js';
import type { Query } from './read-query.js';

const CAVEAT_TEXTS: Readonly<Record<PolicyCaveat, string>> = {
  'address-family': 'IPv4 and IPv6 get different answers.',
  'domain-name': 'it depends on whether the plugin ties the address to a name in a domainNames peer.',
  'duplicate-port-name': 'two containers use the port name, and some plugins take both.',
  'failed-closed': 'the rule is invalid or has no meaning, so it is taken to deny all that it might.',
  'host-network': 'plugins differ on whether a host-network pod is a pod or just its node.',
  'ip-block-on-pod': "plugins differ on whether an ipBlock matches a pod's address.",
  'own-node': 'some plugins always let a pod reach its own node, or the other end may be that node.',
  'priority-tie': 'a policy of the same priority says otherwise, and which of them wins is undefined.',
  'runtime-label': 'it depends on a label that a controller adds to each pod; ask about one pod or replica.',
  service: "the Service's pods are not known, or do not all get the same answer.",
  'sidecar-port': "the port name is a sidecar's, which some plugins do not read.",
  'unknown-address': "the peer's address is not known, and a rule that goes by address could match it.",
  unmodelled: 'something that is not modelled could change the answer.',
};

/** The verdict, a line for each side, where a Service leads, and a line for each caveat. */
export function explainQuery(context: EvaluationContext, query: Query): string {
  const { verdict, sides, port, route } = answerQuery(context, query);
  const { allowed, egress, ingress } = verdict;
  const caveats = [...new Set(egress.caveats.concat(ingress.caveats))].sort();
  const to = query.to.type === 'service' ? query.to.name : nameOf(query.to);
  return [
    `${nameOf(query.from)} to ${to} on ${printPorts(query.port)} is ${allowed ? 'allowed' : 'denied'}.`,
    `Egress is ${explainSide(sides.egress, egress, port)}`,
    `Ingress is ${explainSide(sides.ingress, ingress, port)}`,
    ...(route ? [route] : []),
    ...caveats.map((caveat) => `Caveat (${caveat}): ${CAVEAT_TEXTS[caveat]}`),
    ...explainUnmodelled([
      ...unmodelledCauses(sides.egress, port, egress.allowed),
      ...unmodelledCauses(sides.ingress, port, ingress.allowed),
    ]),
  ].join('\n');
}

const MOST_CAUSES = 5;

/** The lines under the caveat `unmodelled`, which is the last. */
function explainUnmodelled(causes: readonly InputProblem[]): string[] {
  const lines = [...new Set(causes)].map(
    ({ object, path, message }) => `  ${object}${path && ` ${path}`} ${message}.`,
  );
  if (lines.length <= MOST_CAUSES + 1) return lines;
  return [
    ...lines.slice(0, MOST_CAUSES),
    `  And ${lines.length - MOST_CAUSES} more, which unmodelled() lists.`,
  ];
}

function explainSide(side: Side, decision: PolicyDecision, port: PortSet): string {
  const { allowed, policy, rule, tierName, passedBy = [] } = decision;
  const cause =
    policy && rule ? ` by ${printRule(side, policy, rule)}` : `: ${explainNoRule(side, decision)}`;
  const passes = passedBy.map((pass) => printRule(side, pass.policy, pass.rule)).join(' and ');
  const inTier = tierName === undefined ? '' : ` in tier ${quote(tierName)}`;
  const sentence = `${allowed ? 'allowed' : 'denied'}${inTier}${cause}${passes && `, after a Pass by ${passes}`}.`;
  const miss = allowed ? undefined : nearestMiss(side, port, decision);
  return miss ? `${sentence} Nearest miss: ${miss}.` : sentence;
}

function explainNoRule(side: Side, { allowed, exemption, isolatedBy, tierName }: PolicyDecision): string {
  const { cluster, behaviour, direction, subject } = side;
  const role = direction === 'egress' ? 'the source' : 'the destination';
  if (exemption === 'self') return 'a pod can always reach itself';
  if (exemption === 'own-node') return 'a node can always reach its own pods';
  if (subject.template === undefined) return `${role} is not a pod, so it has no policies`;
  if (podOf(subject, behaviour) === undefined)
    return `${role} is on the host network, where policies do not apply`;
  if (allowed) return isolatedBy.length === 0 ? `no policy isolates ${role}` : 'no later tier denies it';
  const tiers = cluster
    .stackOf(subject, direction)
    .tiers.filter(
      ({ isolators, name }) => isolators.length > 0 && (tierName === undefined || name === tierName),
    );
  const policies = [...new Set(tiers.flatMap(({ isolators }) => isolators.map(({ policy }) => policy)))];
  const hasRules = tiers.some(({ rules }) => rules.length > 0);
  // A plugin's policy can have rules that only log, or that are not modelled.
  const noRule = `with no ${direction} rule${cluster.content.plugin ? ' in force' : ''}`;
  const verb = policies.length === 1 ? 'isolates' : 'isolate';
  return `${printSome(policies)} ${verb} ${role}, ${hasRules ? 'and no rule matches' : noRule}`;
}

function printRule({ cluster, subject, direction }: Side, key: string, path: string): string {
  const rules = rulesOf(cluster.stackOf(subject, direction));
  const name = rules.find((rule) => rule.policy === key && rule.path === path)?.name;
  return name === undefined ? `${key} ${path}` : `${key} ${path} (${quote(name)})`;
}
