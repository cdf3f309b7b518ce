import { quote } from '../../internal/data/describe.js';
import { type ConditionFailure, joinFailures } from '../model/condition-failure.js';
import type { BackendTls } from '../model/request-types.js';
import type { AttachedPolicySpec, BackendValidation } from '../read/read-attached-policy.js';
import { keyOfReference } from '../read/read-reference.js';
import type { ReferenceChecker } from '../references/references.js';

/** A BackendTLSPolicy with its CA references looked up. */
export interface ResolvedTls {
  /** Has only the CAs that resolve. */
  readonly settings: BackendTls;
  /** Why it is `ResolvedRefs=False`. */
  readonly unresolved: ConditionFailure | undefined;
  /** Why it is `Accepted=False`. Its backends then get no traffic, rather than plain text. */
  readonly refusal: ConditionFailure | undefined;
}

export const MALFORMED_POLICY: ConditionFailure = {
  reason: 'Invalid',
  message: 'the policy is malformed; the API server would refuse it',
};

export function resolveTls(
  { key, object, isValid }: AttachedPolicySpec,
  { hostname, authorities, wellKnown, subjectAltNames }: BackendValidation,
  references: ReferenceChecker,
): ResolvedTls {
  const usage = {
    targets: [references.configMaps()],
    wrongKind: 'InvalidKind',
    unusable: 'InvalidCACertificateRef',
  };
  const caCertificates: string[] = [];
  const failures: ConditionFailure[] = [];
  for (const reference of authorities) {
    const failure = references.check(object, reference, usage);
    if (failure) failures.push(failure);
    else caCertificates.push(keyOfReference(reference, object.namespace));
  }
  const settings = { policy: key, hostname, caCertificates, subjectAltNames };
  const unresolved = joinFailures(failures);
  return {
    settings,
    unresolved,
    refusal: isValid ? explainNoAuthority(caCertificates, wellKnown) : MALFORMED_POLICY,
  };
}

function explainNoAuthority(
  caCertificates: readonly string[],
  wellKnown: string | undefined,
): ConditionFailure | undefined {
  if (wellKnown === 'System' || caCertificates.length > 0) return undefined;
  return wellKnown === undefined
    ? { reason: 'NoValidCACertificate', message: 'none of validation.caCertificateRefs resolves' }
    : {
        reason: 'Invalid',
        message: `wellKnownCACertificates ${quote(wellKnown)} is not supported; use "System"`,
      };
}
