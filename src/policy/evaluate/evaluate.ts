// The one evaluation. It works on sets of ports, so `check` asks it about one port and `allowedPorts` about
// all.

import { FAMILIES, type IpFamily } from '../../ip/internal.js';
import { includesAddress, isSamePod, type ResolvedEndpoint } from '../model/endpoints.js';
import type { Policy, Rule, Tier } from '../model/policy.js';
import {
  NO_PORTS,
  type PortSet,
  samePorts,
  subtractPorts,
  uniteAllPorts,
  unitePorts,
} from '../model/port-set.js';
import { type EvaluationContext, matchRule, podOf, type Side, sideOf } from './side.js';

/** A rule that matched. */
export interface Match {
  readonly policy: Policy;
  readonly rule: Rule;
}

/** How a side came to its answer for one port. */
export interface Trace {
  tier: Tier | 'default';
  /** In order: any Pass rules, and then the rule that decided, if one did. */
  readonly matches: Match[];
  exemption: 'self' | 'own-node' | undefined;
}

const IPV4_ONLY: readonly IpFamily[] = ['ipv4'];

/** Those of the asked ports on which one address family passes both sides. */
export function openPorts(
  context: EvaluationContext,
  from: ResolvedEndpoint,
  to: ResolvedEndpoint,
  asked: PortSet,
): PortSet {
  let open = NO_PORTS;
  for (const family of familiesOf(context, from, to)) {
    open = unitePorts(open, openInFamily(context, from, to, family, asked));
  }
  return open;
}

export function openInFamily(
  context: EvaluationContext,
  from: ResolvedEndpoint,
  to: ResolvedEndpoint,
  family: IpFamily,
  asked: PortSet,
): PortSet {
  const sent = allowedBySide(sideOf(context, 'egress', from, to, family), asked);
  return sent.length === 0 ? sent : allowedBySide(sideOf(context, 'ingress', from, to, family), sent);
}

/** The families in which two ends can meet: never none, and only one where it makes no difference. */
export function familiesOf(
  { cluster }: EvaluationContext,
  from: ResolvedEndpoint,
  to: ResolvedEndpoint,
): readonly IpFamily[] {
  if (!cluster.stackOf(from, 'egress').usesAddresses && !cluster.stackOf(to, 'ingress').usesAddresses) {
    return IPV4_ONLY;
  }
  const addressed = [from, to].filter(({ addresses }) => addresses.length > 0);
  const families =
    addressed.length === 0
      ? cluster.podFamilies()
      : FAMILIES.filter((family) =>
          addressed.every((end) => end.addresses.some((one) => one.family === family)),
        );
  return families.length > 0 ? families : IPV4_ONLY;
}

/** Those of the asked ports that one side allows. A trace makes sense only if one port is asked. */
export function allowedBySide(side: Side, asked: PortSet, trace?: Trace): PortSet {
  const { cluster, behaviour, direction, subject, peer } = side;
  if (isSamePod(subject, peer)) {
    if (trace) trace.exemption = 'self';
    return asked;
  }
  if (podOf(subject, behaviour) === undefined) return asked;
  const stack = cluster.stackOf(subject, direction);
  const admin = tryAdminTier(stack.admin, side, asked, trace);
  if (admin.undecided.length === 0) return admin.allowed;

  if (stack.isolatedBy.length === 0) {
    const baseline = tryAdminTier(stack.baseline, side, admin.undecided, trace);
    return unitePorts(admin.allowed, unitePorts(baseline.allowed, baseline.undecided));
  }
  // An isolated pod's answer is final: what no NetworkPolicy allows never reaches the baseline.
  if (isOwnNode(side)) {
    if (trace) trace.exemption = 'own-node';
    return unitePorts(admin.allowed, admin.undecided);
  }
  if (trace) trace.tier = 'namespace';
  return unitePorts(admin.allowed, tryNetworkPolicies(stack.namespace, side, admin.undecided, trace));
}

/**
 * For each port, the first rule that matches decides. Pass leaves it undecided, and skips the rest of the
 * tier.
 */
function tryAdminTier(
  policies: readonly Policy[],
  side: Side,
  asked: PortSet,
  trace: Trace | undefined,
): { allowed: PortSet; undecided: PortSet } {
  let allowed = NO_PORTS;
  let passed = NO_PORTS;
  let unmatched = asked;
  for (const policy of policies) {
    for (const rule of side.direction === 'ingress' ? policy.ingress : policy.egress) {
      const matched = matchRule(rule, true, side, unmatched);
      if (matched.length === 0) continue;
      trace?.matches.push({ policy, rule });
      if (rule.action === 'pass') passed = unitePorts(passed, matched);
      else if (trace) trace.tier = policy.tier;
      if (rule.action === 'allow') allowed = unitePorts(allowed, matched);
      unmatched = subtractPorts(unmatched, matched);
      if (unmatched.length === 0) return { allowed, undecided: passed };
    }
  }
  return { allowed, undecided: unitePorts(passed, unmatched) };
}

/** NetworkPolicies only add up, so their order decides no more than which rule is named. */
function tryNetworkPolicies(
  policies: readonly Policy[],
  side: Side,
  asked: PortSet,
  trace: Trace | undefined,
): PortSet {
  const allowed: PortSet[] = [];
  for (const policy of policies) {
    for (const rule of side.direction === 'ingress' ? policy.ingress : policy.egress) {
      const matched = matchRule(rule, false, side, asked);
      if (matched.length === 0) continue;
      trace?.matches.push({ policy, rule });
      if (samePorts(matched, asked)) return asked;
      allowed.push(matched);
    }
  }
  return uniteAllPorts(allowed);
}

/** Whether the peer is the subject's own node: an address of it, or a host-network pod on it. */
function isOwnNode({ direction, subject: { node }, peer, behaviour }: Side): boolean {
  if (node === undefined || (direction === 'egress' && !behaviour.ownNodeEgress)) return false;
  // A host-network workload is on no node in particular.
  if (podOf(peer, behaviour) || peer.type === 'workload') return false;
  if (node.name !== '' && peer.node?.name === node.name) return true;
  return peer.addresses.some((address) => includesAddress(node.addresses, address));
}
