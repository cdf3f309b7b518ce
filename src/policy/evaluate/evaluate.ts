// The one evaluator. It works on sets of ports: `check` asks it about one port, and `allowedPorts` about all.

import { FAMILIES, type IpFamily } from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import { isSamePod, type ResolvedEndpoint } from '../model/endpoints.js';
import type { Action, Rule } from '../model/policy.js';
import {
  NO_PORTS,
  type PortSet,
  samePorts,
  subtractPorts,
  uniteAllPorts,
  unitePorts,
} from '../model/port-set.js';
import type { Tier } from '../model/stack.js';
import { matchRule } from './match.js';
import { type EvaluationContext, isOwnNode, podOf, type Side, sideOf } from './side.js';

/** How a side came to its answer for one port. */
export interface Trace {
  /** The tier that decided, by a rule or by isolation. */
  tier: Tier | undefined;
  /** In order: any Pass rules, and then the rule that decided, if one did. */
  readonly matches: Rule[];
  exemption: 'self' | 'own-node' | undefined;
}

export function newTrace(): Trace {
  return { tier: undefined, matches: [], exemption: undefined };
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

/** The address families to evaluate for a pair. Only IPv4 if no rule reads addresses. */
export function familiesOf(
  { cluster }: EvaluationContext,
  from: ResolvedEndpoint,
  to: ResolvedEndpoint,
): readonly IpFamily[] {
  const usesAddresses =
    cluster.stackOf(from, 'egress').usesAddresses || cluster.stackOf(to, 'ingress').usesAddresses;
  return usesAddresses ? sharedFamilies(cluster, from, to) : IPV4_ONLY;
}

/** The address families that two ends share, or IPv4 if there is none. An end with no address fits any. */
export function sharedFamilies(
  cluster: Cluster,
  from: ResolvedEndpoint,
  to: ResolvedEndpoint,
): readonly IpFamily[] {
  const addressed = [from, to].filter(({ addresses }) => addresses.length > 0);
  const families =
    addressed.length === 0
      ? cluster.podFamilies()
      : FAMILIES.filter((family) =>
          addressed.every((endpoint) => endpoint.addresses.some((one) => one.family === family)),
        );
  return families.length > 0 ? families : IPV4_ONLY;
}

/** Those of the asked ports that one side allows. Pass a trace only if one port is asked. */
export function allowedBySide(side: Side, asked: PortSet, trace?: Trace): PortSet {
  const { cluster, behaviour, direction, subject } = side;
  if (isSamePod(subject, side.peer)) {
    if (trace) trace.exemption = 'self';
    return asked;
  }
  if (podOf(subject, behaviour) === undefined) return asked;
  let allowed = NO_PORTS;
  let undecided = asked;
  for (const tier of side.tiersOf?.(side) ?? cluster.stackOf(subject, direction).tiers) {
    const isolates = tier.isolators.length > 0;
    const exemptsNow =
      behaviour.ownNode === 'first' || (isolates && behaviour.ownNode === 'before-isolating-tier');
    if (exemptsNow && isExemptNode(side, trace)) break;
    const { allow, pass, unmatched } = firstMatches(tier, side, undecided, trace);
    allowed = unitePorts(allowed, allow);
    undecided = pass;
    if (unmatched.length > 0) {
      if (!isolates) undecided = unitePorts(pass, unmatched);
      else if (!exemptsNow && isExemptNode(side, trace)) allowed = unitePorts(allowed, unmatched);
      else if (trace) trace.tier = tier;
    }
    if (undecided.length === 0) break;
  }
  return unitePorts(allowed, undecided);
}

/** The asked ports of one tier, by the action of the first rule that matches each. */
type TierResult = Record<Action | 'unmatched', PortSet>;

function firstMatches(tier: Tier, side: Side, asked: PortSet, trace: Trace | undefined): TierResult {
  const result = { allow: NO_PORTS, deny: NO_PORTS, pass: NO_PORTS, unmatched: asked };
  // Consecutive matches with one action are recorded together. One by one, n rules would take n² steps.
  let pending: PortSet[] | undefined;
  let action: Action = 'deny';
  for (const rule of tier.rules) {
    if (pending && rule.action !== action) {
      record(result, action, pending);
      pending = undefined;
      if (result.unmatched.length === 0) break;
    }
    const matched = matchRule(rule, side, result.unmatched);
    if (matched.length === 0) continue;
    action = rule.action;
    trace?.matches.push(rule);
    if (trace && action !== 'pass') trace.tier = tier;
    pending ??= [];
    pending.push(matched);
    if (samePorts(matched, result.unmatched)) break;
  }
  if (pending) record(result, action, pending);
  return result;
}

function record(result: TierResult, action: Action, matches: readonly PortSet[]): void {
  const matched = uniteAllPorts(matches);
  result[action] = unitePorts(result[action], matched);
  result.unmatched = subtractPorts(result.unmatched, matched);
}

/** Whether the peer is the subject's own node, in a direction that policies cannot block. */
function isExemptNode(side: Side, trace: Trace | undefined): boolean {
  if ((side.direction === 'egress' && !side.behaviour.ownNodeEgress) || !isOwnNode(side)) return false;
  if (trace) trace.exemption = 'own-node';
  return true;
}
