import { NO_ITEMS } from '../../internal/data/values.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { EVERYTHING } from '../../labels/internal.js';
import { allowedBySide, newTrace } from '../evaluate/evaluate.js';
import { portsOf } from '../evaluate/match.js';
import { type Side, sideOf } from '../evaluate/side.js';
import { dependsOnUnmodelled } from '../evaluate/unmodelled.js';
import { behaviourOf } from '../model/behaviour.js';
import { describedPod, makeNamespace, makePodTemplate } from '../model/endpoints.js';
import { type Peer, type SimplePeer, upperBoundOf } from '../model/peers.js';
import { soleNamespaceOf } from '../model/pod-selection.js';
import type { Rule } from '../model/policy.js';
import { intersectPorts, type PortSet, portRange } from '../model/port-set.js';
import type { Tier } from '../model/stack.js';
import { coversPeer } from './covering.js';
import { findDnsServers, privateRanges } from './dns-servers.js';
import type { LintContext } from './lint-context.js';
import { singlesOutUdpPorts } from './rule-ports.js';

/** Policies that close the given DNS pods to every other namespace, as a default deny in kube-system does. */
export function lintDnsIngress(context: LintContext): InputProblem[] {
  const { cluster } = context;
  const evaluation = { cluster, behaviour: behaviourOf(cluster.content.plugin) };
  const stranger = describedPod('', makePodTemplate(makeNamespace('*'), NO_ITEMS, NO_ITEMS, false));
  return findDnsServers(context).given.flatMap(({ template, ports }) => {
    const side = sideOf(evaluation, 'ingress', stranger, describedPod('', template), 'ipv4');
    const closing = ports.map((port) => policiesThatClose(side, portRange('UDP', port, port)));
    if (closing.some((policies) => policies.length === 0)) return [];
    const message = `closes the DNS pods to all other namespaces, which cuts off cluster DNS; allow UDP and TCP ${ports[0]} to them from every namespace`;
    return closing.flat().map((object) => ({ code: 'dns-blocked', object, path: 'spec.ingress', message }));
  });
}

/** The keys of the policies that deny the port to every pod of another namespace. Empty if some pod may get in. */
function policiesThatClose(side: Side, port: PortSet): string[] {
  const trace = newTrace();
  if (allowedBySide(side, port, trace).length > 0 || dependsOnUnmodelled(side, port, false)) return [];
  const last = trace.matches.at(-1);
  const denial = last?.action === 'deny' ? last : undefined;
  const { tiers } = side.cluster.stackOf(side.subject, 'ingress');
  const tried = tiers.slice(0, tiers.indexOf(trace.tier as Tier) + 1).flatMap(({ rules }) => rules);
  const letsOthersIn = (rule: Rule): boolean =>
    rule.action !== 'deny' &&
    !trace.matches.includes(rule) &&
    intersectPorts(portsOf(rule, side), port).length > 0 &&
    rule.peers.flatMap(upperBoundOf).some((peer) => mayBeElsewhere(peer, rule, side));
  if ((denial ? tried.slice(0, tried.indexOf(denial)) : tried).some(letsOthersIn)) return [];
  if (denial === undefined) return trace.tier?.isolators.map(({ policy }) => policy) ?? [];
  return denial.peers.some((peer) => coversPeer(peer, EVERY_POD)) ? [denial.policy] : [];
}

const EVERY_POD: Peer = { type: 'pods', namespaces: EVERYTHING, pods: EVERYTHING };

/** Whether a peer could match a pod outside the subject's namespace. Pods can have public addresses too. */
function mayBeElsewhere(peer: SimplePeer, rule: Rule, { subject }: Side): boolean {
  if (peer.type === 'pods') return soleNamespaceOf(peer) !== subject.template?.namespace.name;
  return peer.type === 'ipBlock' || peer.type === 'networks'
    ? peer.addresses.overlaps(privateRanges()) || singlesOutUdpPorts(rule)
    : true;
}
