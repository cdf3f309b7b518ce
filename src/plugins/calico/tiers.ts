import { getOrCreate } from '../../internal/data/collections.js';
import { NO_FIELDS } from '../../internal/data/values.js';
import type { InputObject } from '../../internal/read/input-object.js';
import {
  type KubernetesPolicy,
  makeRule,
  type Policy,
  type Rule,
  type Stage,
  type TierId,
} from '../../policy/internal.js';
import { readOrder } from './read-policy.js';

export interface CalicoTier {
  readonly id: TierId;
  /** Whether a connection that matches no rule of the tier is denied, if a policy of the tier selects the pod. */
  readonly endsInDeny: boolean;
  /** `missing` if a policy names it and it is not given. */
  readonly status: 'valid' | 'invalid' | 'missing';
}

/** `order` is `undefined` if the Tier is invalid. */
interface TierSpec {
  readonly order: number | undefined;
  readonly endsInDeny: boolean;
}

const DEFAULT_ORDER = 1_000_000;
const BUILT_IN: readonly (readonly [string, TierSpec])[] = [
  ['kube-admin', { order: 1000, endsInDeny: false }],
  ['default', { order: DEFAULT_ORDER, endsInDeny: true }],
  ['kube-baseline', { order: 10_000_000, endsInDeny: false }],
];
const TIER_OF_STAGE: Readonly<Record<Stage, string>> = {
  admin: 'kube-admin',
  namespace: 'default',
  baseline: 'kube-baseline',
};
const NETWORK_POLICY_ORDER = [1000];

/** Replaces a tier that is invalid. It comes first, so that nothing is allowed before its denials. */
export const INVALID_TIER: CalicoTier = {
  id: { stage: 'admin', order: Number.NEGATIVE_INFINITY, hasUndefinedTies: false },
  endsInDeny: true,
  status: 'invalid',
};

/** The given Tiers, and the three that always exist. */
export class Tiers {
  private readonly specs = new Map(BUILT_IN);
  private readonly tiers = new Map<string, CalicoTier>();

  constructor(objects: readonly InputObject[]) {
    for (const object of objects) {
      const spec = readTier(object);
      // Calico fixes the order of its own tiers.
      const builtIn = this.specs.get(object.name);
      this.specs.set(object.name, { ...spec, order: builtIn?.order ?? spec.order });
    }
  }

  named(name: string): CalicoTier {
    return getOrCreate(this.tiers, name, () => {
      const spec = this.specs.get(name);
      const { order, endsInDeny } = spec ?? { order: Number.POSITIVE_INFINITY, endsInDeny: true };
      if (order === undefined) return INVALID_TIER;
      const id = { stage: stageOf(order, name), order, name, hasUndefinedTies: false };
      return { id, endsInDeny, status: spec ? 'valid' : 'missing' };
    });
  }

  /** Puts one of Kubernetes' own policies into the tier that Calico has for its kind. */
  place(object: InputObject, policy: KubernetesPolicy): Policy {
    const { id: tier, endsInDeny } = this.named(TIER_OF_STAGE[policy.tier]);
    const tieBreak = tieBreakOf(object);
    const move = (rule: Rule): Rule => {
      const priority = policy.tier === 'namespace' ? NETWORK_POLICY_ORDER : rule.priority;
      return makeRule({ ...rule, tier, priority, tieBreak }, rule);
    };
    const { key, name, subjects, ingress, egress, isolators } = policy;
    return {
      key,
      name,
      subjects,
      ingress: ingress.map(move),
      egress: egress.map(move),
      isolators: endsInDeny ? isolators.map((isolator) => ({ ...isolator, tier })) : [],
    };
  }
}

/** Policies of equal order go by name, then namespace, then kind. A space sorts before every character of those. */
export function tieBreakOf({ name, namespace, kind, info }: InputObject): string {
  return `${name} ${namespace} ${info.field === 'vendorObjects' ? kind : `Kubernetes${kind}`}`;
}

function stageOf(order: number, name: string): Stage {
  if (name === 'default') return 'namespace';
  const isBefore = order === DEFAULT_ORDER ? name < 'default' : order < DEFAULT_ORDER;
  return isBefore ? 'admin' : 'baseline';
}

function readTier({ at, fields }: InputObject): TierSpec {
  const inSpec = at.in('spec');
  const read = at.attempt(() => {
    const spec = inSpec.fields(fields.spec) ?? NO_FIELDS;
    inSpec.noteUnknownFields(spec, ['order', 'defaultAction']);
    const action = inSpec.oneOf(spec.defaultAction, 'defaultAction', ['Deny', 'Pass']);
    return { order: readOrder(spec.order, inSpec), endsInDeny: action !== 'Pass' };
  });
  return read ?? { order: undefined, endsInDeny: true };
}
