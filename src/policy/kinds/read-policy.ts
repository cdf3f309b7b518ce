import type { Source } from '../../internal/read/source.js';
import type { Policy } from '../model/policy.js';
import { readAdminPolicy } from './kubernetes/read-admin-policy.js';
import { readNetworkPolicy } from './kubernetes/read-network-policy.js';

const OBJECT_FIELDS = ['apiVersion', 'kind', 'metadata', 'spec', 'status'];

/** Reads a policy of any of the four kinds, and reports its problems. A bad one comes back failed closed. */
export function readPolicy(source: Source): Policy {
  const { at, fields } = source;
  at.noteUnknownFields(fields, OBJECT_FIELDS);
  const spec = at.fields(fields.spec, 'spec');
  const read = source.kind === 'NetworkPolicy' ? readNetworkPolicy : readAdminPolicy;
  return read(source, spec, at.in('spec'));
}

/** The fields of `Resources` that hold policies. */
export const POLICY_FIELDS = [
  'networkPolicies',
  'adminNetworkPolicies',
  'baselineAdminNetworkPolicies',
  'clusterNetworkPolicies',
] as const;
