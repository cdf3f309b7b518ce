import type { InputObject } from '../../internal/read/input-object.js';
import type { Policy } from '../model/policy.js';
import { readAdminPolicy } from './kubernetes/read-admin-policy.js';
import { readNetworkPolicy } from './kubernetes/read-network-policy.js';

const OBJECT_FIELDS = ['apiVersion', 'kind', 'metadata', 'spec', 'status'];

/** Reads a policy of any of the four kinds, and reports its problems. A bad one comes back failed closed. */
export function readPolicy(object: InputObject): Policy {
  const { at, fields } = object;
  at.noteUnknownFields(fields, OBJECT_FIELDS);
  const spec = at.fields(fields.spec, 'spec');
  const read = object.kind === 'NetworkPolicy' ? readNetworkPolicy : readAdminPolicy;
  return read(object, spec, at.in('spec'));
}

/** The fields of `Resources` that hold policies. */
export const POLICY_FIELDS = [
  'networkPolicies',
  'adminNetworkPolicies',
  'baselineAdminNetworkPolicies',
  'clusterNetworkPolicies',
] as const;
