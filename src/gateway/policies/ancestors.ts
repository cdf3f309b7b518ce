import { compareText, getOrCreate } from '../../internal/data/collections.js';
import { quote } from '../../internal/data/describe.js';
import type { ConditionFailure } from '../model/condition-failure.js';
import type { PolicyTarget } from '../read/read-attached-policy.js';
import type { GatewaySpec } from '../read/read-owner.js';
import { keyOfReference, type ParentRef } from '../read/read-reference.js';
import { printReference } from '../references/references.js';
import { isKnown } from '../routes/decision.js';
import { listReferences } from '../routes/rules.js';
import { MALFORMED_POLICY } from './backend-tls.js';
import type { AttachedPolicy } from './policy-index.js';
import type { Routing } from './routing.js';

/** A Gateway of ours that a policy affects. */
export interface PolicyAncestor {
  readonly gateway: GatewaySpec;
  /** Why the policy is `Accepted=False` there. */
  readonly refusal: ConditionFailure | undefined;
}

/** An object that a policy can name, and that a Gateway of ours reaches. */
interface ReachedTarget {
  readonly gateways: Set<GatewaySpec>;
  /** The names of its listeners or rules. Absent for a backend. */
  readonly sections: readonly (string | undefined)[] | undefined;
}

/** Gives a function that lists a policy's ancestors, sorted by key. */
export function ancestorFinder(routing: Routing): (policy: AttachedPolicy) => PolicyAncestor[] {
  const reachedByKey = findReachedTargets(routing);
  return (policy) => {
    const refusals = new Map<GatewaySpec, ConditionFailure | undefined>();
    for (const target of policy.targets) {
      const reached = reachedByKey.get(keyOfReference(target, policy.object.namespace));
      if (reached === undefined) continue;
      const refusal = checkTarget(policy, target, reached, routing);
      for (const gateway of reached.gateways) refusals.set(gateway, refusals.get(gateway) ?? refusal);
    }
    const ancestors = Array.from(refusals, ([gateway, refusal]) => ({
      gateway,
      refusal: policy.isValid ? (refusal ?? policy.tls?.refusal) : MALFORMED_POLICY,
    }));
    return ancestors.sort((a, b) => compareText(a.gateway.key, b.gateway.key));
  };
}

/** Gives a test of whether malformed input may hide something that a Gateway reaches. */
export function findUncertainGateways({ decision, routes }: Routing): (gateway: ParentRef) => boolean {
  const members = decision.states.flat();
  const gatewaysByOwner = new Map(members.map(({ owner, gateway }) => [owner.key, gateway.key]));
  const uncertain = new Set<string | undefined>(
    members.filter((member) => !isKnown(member)).map(({ gateway }) => gateway.key),
  );
  for (const { object, parents } of routes.filter(({ object }) => !object.isValid)) {
    for (const { ref } of parents) uncertain.add(gatewaysByOwner.get(keyOfReference(ref, object.namespace)));
  }
  return (gateway) =>
    uncertain.has(keyOfReference(gateway, '')) || decision.findParent(gateway, '')?.known === false;
}

function findReachedTargets({ decision, routes }: Routing): Map<string, ReachedTarget> {
  const reachedByKey = new Map<string, ReachedTarget>();
  for (const { owner, gateway, permission } of decision.states.flat()) {
    if (permission === 'not-allowed' || !gateway.isValid) continue;
    reachedByKey.set(owner.key, {
      gateways: new Set([gateway]),
      sections: owner.listeners.map(({ name }) => name),
    });
  }
  for (const { key, listeners, rules } of routes) {
    const gateways = new Set(
      listeners.map(({ resolved }) => resolved.member.gateway).filter(({ isValid }) => isValid),
    );
    reachedByKey.set(key, { gateways, sections: rules.map(({ spec }) => spec.name) });
    for (const { backend, failure } of rules.flatMap(listReferences)) {
      // A backend that is only missing still counts, so that its policy can say `TargetNotFound`.
      if (backend === undefined || (failure && failure.reason !== 'BackendNotFound')) continue;
      const reached = getOrCreate(reachedByKey, backend.key, () => ({
        gateways: new Set<GatewaySpec>(),
        sections: undefined,
      }));
      for (const gateway of gateways) reached.gateways.add(gateway);
    }
  }
  return reachedByKey;
}

function checkTarget(
  policy: AttachedPolicy,
  target: PolicyTarget,
  reached: ReachedTarget,
  { backends, policies }: Routing,
): ConditionFailure | undefined {
  const { object } = policy;
  const { sectionName } = target;
  const missing = reached.sections ? undefined : backends.check(object, target);
  if (missing) return { reason: 'TargetNotFound', message: missing.message };

  // The sections of a backend are unknown, and so pass, unless it is a Service that was given.
  const ports = backends.portsOf(target, object.namespace);
  const sections = reached.sections ?? ports?.listed.map(({ name }) => name);
  const name = printReference(target, object.namespace);
  if (sectionName !== undefined && sections && !sections.includes(sectionName)) {
    return { reason: 'TargetNotFound', message: `${name} has no section ${quote(sectionName)}` };
  }
  const winner = policies.winnerAmong(policy, keyOfReference(target, object.namespace), sectionName);
  if (winner === undefined || winner === policy) return undefined;
  const section = sectionName === undefined ? '' : `section ${quote(sectionName)} of `;
  return {
    reason: 'Conflicted',
    message: `the policy ${quote(winner.object.name)} takes precedence on ${section}${name}`,
  };
}
