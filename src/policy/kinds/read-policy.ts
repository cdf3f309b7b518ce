import type { Fields } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import type { KubernetesPolicy, Subject } from '../model/policy.js';
import {
  ADMIN_SCHEMA,
  type AdminSchema,
  BASELINE_SCHEMA,
  CLUSTER_SCHEMA,
} from './kubernetes/admin-schemas.js';
import { readAdminPolicy } from './kubernetes/read-admin-policy.js';
import { readNetworkPolicy } from './kubernetes/read-network-policy.js';
import { readAdminSubject, readNetworkPolicySubject } from './kubernetes/read-subject.js';

/** `spec` is `undefined` if it is absent or invalid, and `at` is its path. */
type SpecReader<T> = (object: InputObject, spec: Fields | undefined, at: FieldPath) => T;

/** How one of Kubernetes' own policy kinds is read. */
interface PolicyKind {
  readonly readPolicy: SpecReader<KubernetesPolicy>;
  readonly readSubject: SpecReader<Subject>;
}

/** By kind and API group, since other projects use the same kind names. */
const POLICY_KINDS: Readonly<Record<string, PolicyKind>> = {
  'NetworkPolicy.networking.k8s.io': { readPolicy: readNetworkPolicy, readSubject: readNetworkPolicySubject },
  'AdminNetworkPolicy.policy.networking.k8s.io': /* @__PURE__ */ adminKind(ADMIN_SCHEMA),
  'BaselineAdminNetworkPolicy.policy.networking.k8s.io': /* @__PURE__ */ adminKind(BASELINE_SCHEMA),
  'ClusterNetworkPolicy.policy.networking.k8s.io': /* @__PURE__ */ adminKind(CLUSTER_SCHEMA),
};

/** The fields of `Resources` that hold those kinds. */
export const POLICY_FIELDS = [
  'networkPolicies',
  'adminNetworkPolicies',
  'baselineAdminNetworkPolicies',
  'clusterNetworkPolicies',
] as const;

const OBJECT_FIELDS = ['apiVersion', 'kind', 'metadata', 'spec', 'status'];

/** Reads a policy of one of Kubernetes' own kinds, and reports its problems. Invalid parts fail closed. */
export function readPolicy(object: InputObject): KubernetesPolicy {
  const { at, fields } = object;
  at.noteUnknownFields(fields, OBJECT_FIELDS);
  return kindOf(object).readPolicy(object, at.fields(fields.spec, 'spec'), at.in('spec'));
}

/** Reads only the subject of such a policy. `at` is the path of its `spec`. */
export function readSubject(object: InputObject, spec: Fields | undefined, at: FieldPath): Subject {
  return kindOf(object).readSubject(object, spec, at);
}

function kindOf({ info }: InputObject): PolicyKind {
  const kind = POLICY_KINDS[info.groupKind];
  if (kind === undefined) throw new Error(`POLICY_KINDS has no row for ${info.groupKind}`);
  return kind;
}

function adminKind(schema: AdminSchema): PolicyKind {
  return {
    readPolicy: (object, spec, at) => readAdminPolicy(schema, object, spec, at),
    readSubject: (object, spec, at) => readAdminSubject(schema, object, spec, at),
  };
}
