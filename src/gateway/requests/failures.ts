// Which parts of a rule get no traffic. Answers and the table both ask here.

import type { ListenerState } from '../listeners/health.js';
import type { ConditionFailure } from '../model/condition-failure.js';
import type { BackendTls } from '../model/request-types.js';
import type { PolicyIndex } from '../policies/policy-index.js';
import type { ResolvedBackend } from '../references/backends.js';
import { listReferences, type ResolvedFilter } from '../routes/rules.js';
import type { CompiledMatch } from './compile-listener.js';

/** A match on one listener, with the policies that may apply to its backends. */
export interface MatchContext {
  readonly listener: ListenerState;
  readonly match: CompiledMatch;
  readonly policies: PolicyIndex;
}

/** A malformed rule keeps its valid matches. If it were dropped, another tenant's route could get its requests. */
const MALFORMED_RULE: ConditionFailure = {
  reason: 'MalformedRule',
  message: 'the rule is malformed; the API server would refuse it',
};

export const NO_BACKENDS: ConditionFailure = {
  reason: 'NoBackends',
  message: 'the rule has no backend with a weight above 0',
};

/** Why every request that a rule matches fails. */
export function failureOfRule(context: MatchContext): ConditionFailure | undefined {
  const { spec, filters } = context.match.rule;
  return spec.action ? failureOfFilters(filters, context) : MALFORMED_RULE;
}

/** A filter that does not resolve is never skipped, except for a mirror. */
export function failureOfFilters(
  filters: readonly ResolvedFilter[],
  context: MatchContext,
): ConditionFailure | undefined {
  for (const filter of filters) {
    if (filter.spec.type === 'RequestMirror') continue;
    const failure = filter.backend ? failureOfBackend(filter.backend, context) : filter.failure;
    if (failure) return failure;
  }
  return undefined;
}

/** Why nothing may be sent to a backend: it does not resolve, or its BackendTLSPolicy is refused. */
export function failureOfBackend(
  backend: ResolvedBackend,
  context: MatchContext,
): ConditionFailure | undefined {
  if (backend.failure) return backend.failure;
  const tls = usesBackendTls(context) ? context.policies.tlsOf(backend) : undefined;
  return (
    tls?.refusal && {
      reason: 'InvalidBackendTLSPolicy',
      message: `${tls.settings.policy} is not accepted: ${tls.refusal.message}`,
    }
  );
}

/** A fresh copy of how to connect to a backend, if that is with TLS. */
export function tlsOf(backend: ResolvedBackend, context: MatchContext): BackendTls | undefined {
  const tls = usesBackendTls(context) ? context.policies.tlsOf(backend)?.settings : undefined;
  return (
    tls && { ...tls, caCertificates: [...tls.caCertificates], subjectAltNames: [...tls.subjectAltNames] }
  );
}

/** Whether a BackendTLSPolicy names a port of one of the rule's Services, and that Service was not given. */
export function mayMissBackendTls(context: MatchContext): boolean {
  const { match, policies } = context;
  return (
    policies.withTlsOnPort.size > 0 &&
    usesBackendTls(context) &&
    listReferences(match.rule).some(
      ({ backend }) => backend?.isAssumed && policies.withTlsOnPort.has(backend.key),
    )
  );
}

function usesBackendTls({ listener, match }: MatchContext): boolean {
  const { kind } = match.route.object;
  return (
    kind === 'HTTPRoute' || kind === 'GRPCRoute' || (kind === 'TLSRoute' && listener.resolved.spec.terminates)
  );
}
