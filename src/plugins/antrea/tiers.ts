// Antrea evaluates all its tiers up to 251 as one list, so a Pass skips the rest of them. They are the `admin`
// tier of the common form, and its later tiers are `baseline`. A rule's priority is the priority of its Antrea
// tier, then that of its policy, and then its index.

import { NO_FIELDS } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import {
  KUBERNETES_TIERS,
  type KubernetesPolicy,
  makeRule,
  type Policy,
  type Rule,
  type TierId,
} from '../../policy/internal.js';

export interface AntreaTier {
  readonly id: TierId;
  readonly name: string | undefined;
  readonly priority: number;
  readonly status: 'valid' | 'invalid' | 'missing';
}

/** Each may be written as it is here, or in lower case. */
const BUILT_IN: readonly (readonly [name: string, priority: number])[] = [
  ['Emergency', 50],
  ['SecurityOps', 100],
  ['NetworkOps', 150],
  ['Platform', 200],
  ['Application', 250],
  ['Baseline', 253],
];
const DEFAULT_PRIORITY = 250;
const CLUSTER_POLICY_PRIORITY = 220;
const ADMIN_POLICY_PRIORITY = 251;
const BASELINE_POLICY_PRIORITY = 254;

/** An invalid tier or priority comes first, so that nothing is allowed before the policy's denials. */
export const INVALID_PRIORITY = -1;
const INVALID_TIER: AntreaTier = {
  id: KUBERNETES_TIERS.admin,
  name: undefined,
  priority: INVALID_PRIORITY,
  status: 'invalid',
};

/** The given Tiers and the six that always exist, by each name that a policy may use. */
export function readTiers(objects: readonly InputObject[]): Map<string, AntreaTier> {
  const tiers = new Map(objects.map((object) => [object.name, readTier(object)]));
  for (const [name, priority] of BUILT_IN) {
    const tier = makeTier(name.toLowerCase(), priority);
    tiers.set(name, tier).set(name.toLowerCase(), tier);
  }
  return tiers;
}

/** Reads a policy's `tier`. Antrea puts a policy whose Tier does not exist into `application`. */
export function readPolicyTier(
  value: unknown,
  tiers: ReadonlyMap<string, AntreaTier>,
  at: FieldPath,
): AntreaTier {
  const name = at.attempt(() => at.string(value) || 'application');
  if (name === undefined) return INVALID_TIER;
  return tiers.get(name) ?? { ...makeTier('application', DEFAULT_PRIORITY), status: 'missing' };
}

function readTier({ at, fields, name }: InputObject): AntreaTier {
  const inSpec = at.in('spec');
  const spec = inSpec.fields(fields.spec ?? NO_FIELDS);
  if (spec === undefined) return INVALID_TIER;
  inSpec.noteUnknownFields(spec, ['priority', 'description']);
  const priority = inSpec.integer(inSpec.required(spec.priority, 'priority'), 'priority', 0, 255);
  return priority === undefined ? INVALID_TIER : makeTier(name, priority);
}

function makeTier(name: string, priority: number): AntreaTier {
  const id = priority <= ADMIN_POLICY_PRIORITY ? KUBERNETES_TIERS.admin : KUBERNETES_TIERS.baseline;
  return { id, name, priority, status: 'valid' };
}

/** Orders the rules of one of Kubernetes' own policies among Antrea's. A NetworkPolicy stays as it is. */
export function placePolicy({ kind }: InputObject, policy: KubernetesPolicy): Policy {
  if (policy.tier === 'namespace') return policy;
  const ofAdminTier = kind === 'AdminNetworkPolicy' ? ADMIN_POLICY_PRIORITY : CLUSTER_POLICY_PRIORITY;
  const ofTier = policy.tier === 'baseline' ? BASELINE_POLICY_PRIORITY : ofAdminTier;
  const tierPriority = policy.priority === INVALID_PRIORITY ? INVALID_PRIORITY : ofTier;
  const place = (rule: Rule): Rule => {
    const priority = [tierPriority, policy.priority, writtenIndexOf(rule)];
    return makeRule({ ...rule, priority, tieBreak: policy.key }, rule);
  };
  const { key, name, subjects, ingress, egress, isolators, tieGroup } = policy;
  return {
    key,
    name,
    subjects,
    ingress: ingress.map(place),
    egress: egress.map(place),
    isolators,
    // The two admin kinds are in different tiers here, so they never tie.
    tieGroup: tieGroup && { ...tieGroup, tier: policy.tier === 'admin' ? kind : tieGroup.tier },
  };
}

/** A policy's list lacks the rules that can match nothing, so the index comes from the path. */
function writtenIndexOf({ path }: Rule): number {
  return Number(/\[(\d+)\]$/.exec(path)?.[1] ?? Number.POSITIVE_INFINITY);
}
