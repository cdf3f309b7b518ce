import { getOrCreate } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { ConditionFailure } from '../model/condition-failure.js';
import type { ClientValidation } from '../read/read-gateway-tls.js';
import type { GatewaySpec } from '../read/read-owner.js';
import type { ReferenceChecker, ReferenceUsage } from './references.js';

/** How the CA references that apply to one listener resolve. */
export interface Authorities {
  readonly failures: readonly ConditionFailure[];
  /**
   * `none-valid` is the API's `NoValidCACertificate`. `malformed` means that `spec.tls.frontend` cannot be
   * read.
   */
  readonly state: 'usable' | 'none-valid' | 'malformed';
}

export const NO_AUTHORITIES: Authorities = { failures: NO_ITEMS, state: 'usable' };

const MALFORMED: Authorities = {
  failures: [{ reason: 'InvalidCACertificateRef', message: "the Gateway's spec.tls is malformed" }],
  state: 'malformed',
};

/** Finds the CA references for a Gateway's HTTPS listeners on a port, its ListenerSets' included. */
export type AuthorityFinder = (gateway: GatewaySpec, port: number) => Authorities;

export function readAuthorities(references: ReferenceChecker): AuthorityFinder {
  const usage: ReferenceUsage = {
    targets: [references.configMaps()],
    wrongKind: 'InvalidCACertificateKind',
    unusable: 'InvalidCACertificateRef',
  };
  const checked = new Map<ClientValidation, Authorities>();
  return ({ object, tls: { frontend } }, port) => {
    if (frontend === 'malformed') return MALFORMED;
    const validation = frontend?.byPort.has(port) ? frontend.byPort.get(port) : frontend?.byDefault;
    if (validation === undefined) return NO_AUTHORITIES;
    return getOrCreate(checked, validation, ({ authorities }) => {
      const failures = authorities.flatMap((reference) => references.check(object, reference, usage) ?? []);
      return { failures, state: failures.length < authorities.length ? 'usable' : 'none-valid' };
    });
  };
}
