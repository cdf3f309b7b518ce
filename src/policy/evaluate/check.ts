import type { ResolvedEndpoint } from '../model/endpoints.js';
import type { PortSet } from '../model/port-set.js';
import type { PolicyDecision } from '../model/types.js';
import { caveatsOf } from './caveats.js';
import { allowedBySide, familiesOf, newTrace, openInFamily } from './evaluate.js';
import { type EvaluationContext, podOf, type Side, sideOf } from './side.js';

/** The two sides of a connection on one port, in the first address family that passes both, if one does. */
export function chooseSides(
  context: EvaluationContext,
  from: ResolvedEndpoint,
  to: ResolvedEndpoint,
  port: PortSet,
): { egress: Side; ingress: Side } {
  const families = familiesOf(context, from, to);
  const passing =
    families.length > 1 && families.find((one) => openInFamily(context, from, to, one, port).length > 0);
  const family = passing || (families[0] ?? 'ipv4');
  return {
    egress: sideOf(context, 'egress', from, to, family),
    ingress: sideOf(context, 'ingress', from, to, family),
  };
}

/** One side's answer for one port, and why. */
export function decide(side: Side, port: PortSet): PolicyDecision {
  const trace = newTrace();
  const allowed = allowedBySide(side, port, trace).length > 0;
  const { matches, exemption } = trace;
  const tier = trace.tier?.stage ?? 'default';
  const isolatedBy = podOf(side.subject, side.behaviour)
    ? side.cluster.stackOf(side.subject, side.direction).isolatedBy.slice()
    : [];
  const caveats = caveatsOf(side, port, allowed, matches);
  const final = matches.at(-1)?.action === 'pass' ? undefined : matches.pop();
  const decision: { -readonly [Field in keyof PolicyDecision]: PolicyDecision[Field] } = final
    ? { allowed, tier, policy: final.policy, rule: final.path, isolatedBy, caveats }
    : { allowed, tier, isolatedBy, caveats };
  const tierName = final?.tierName ?? trace.tier?.name;
  if (tierName !== undefined) decision.tierName = tierName;
  if (matches.length > 0) {
    decision.passedBy = matches.map(({ policy, path }) => ({ policy, rule: path }));
  }
  if (exemption) decision.exemption = exemption;
  return decision;
}
