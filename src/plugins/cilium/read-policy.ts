import type { Fields } from '../../internal/data/values.js';
import type { InputObject } from '../../internal/read/input-object.js';
import {
  DIRECTIONS,
  type Direction,
  denyAll,
  type Isolator,
  isOmitted,
  KUBERNETES_TIERS,
  type Policy,
  type Rule,
  type RuleScope,
  type UnmodelledList,
} from '../../policy/internal.js';
import { CiliumPolicyContext } from './context.js';
import { type RuleList, readRules } from './read-rules.js';
import { readSpecs, type Spec } from './read-subjects.js';
import type { CiliumReferences } from './references.js';

/** What all policies of a cluster share. */
export interface CiliumCluster {
  readonly clusterName: string;
  readonly references: CiliumReferences;
  /** Gathers the rules that send DNS through Cilium's proxy, for the lint. */
  readonly dnsRules: Set<Rule>;
}

const OBJECT_FIELDS = ['apiVersion', 'kind', 'metadata', 'spec', 'specs', 'status'];
const LISTS = {
  ingress: [
    { field: 'ingressDeny', action: 'deny' },
    { field: 'ingress', action: 'allow' },
  ],
  egress: [
    { field: 'egressDeny', action: 'deny' },
    { field: 'egress', action: 'allow' },
  ],
} as const;
const SPEC_FIELDS = [
  'endpointSelector',
  'nodeSelector',
  'ingress',
  'ingressDeny',
  'egress',
  'egressDeny',
  'enableDefaultDeny',
  'labels',
  'description',
  'log',
];

/** Every denial comes before every rule that allows, also a NetworkPolicy's, whose priority is 0. */
const PRIORITIES = { deny: [-1], allow: [0] };

/** Reads a CiliumNetworkPolicy or CiliumClusterwideNetworkPolicy. Gives `undefined` if Cilium drops it. */
export function readCiliumPolicy(
  object: InputObject,
  cluster: CiliumCluster,
  unmodelled: UnmodelledList,
): Policy | undefined {
  const { key, name } = object;
  object.at.noteUnknownFields(object.fields, OBJECT_FIELDS);
  const context = new CiliumPolicyContext(object, cluster.clusterName);
  const specs = readSpecs(context);
  const dnsRules: Rule[] = [];
  const parts = specs.flatMap((spec) =>
    readSpec({ context, references: cluster.references, dnsRules }, spec),
  );
  if (!context.finish(unmodelled)) return undefined;
  for (const rule of dnsRules) cluster.dnsRules.add(rule);
  const rules = parts.flatMap((part) => part.rules);
  return {
    key,
    name,
    subjects: specs.flatMap(({ subjects }) => subjects),
    ingress: rules.filter(({ direction }) => direction === 'ingress'),
    egress: rules.filter(({ direction }) => direction === 'egress'),
    isolators: parts.flatMap(({ isolator }) => isolator ?? []),
  };
}

/** What a spec says about one direction. */
interface SpecPart {
  readonly rules: readonly Rule[];
  readonly isolator: Isolator | undefined;
}

function readSpec(shared: Omit<RuleList, 'scope' | 'action'>, spec: Spec): SpecPart[] {
  const { fields, at, subjects } = spec;
  const { key, name } = shared.context.object;
  const scopeOf = (direction: Direction, action: 'allow' | 'deny'): RuleScope => {
    return {
      policy: key,
      direction,
      subjects,
      tier: KUBERNETES_TIERS.namespace,
      priority: PRIORITIES[action],
      tieBreak: name,
    };
  };
  if (fields === undefined) {
    // A spec that cannot be read could have denied anything.
    const scopes = DIRECTIONS.map((direction) => scopeOf(direction, 'deny'));
    return scopes.map((scope) => ({ rules: [denyAll(scope, at.path)], isolator: scope }));
  }
  checkSpec(fields, spec, shared.context);
  const defaultDeny = readDefaultDeny(spec);
  return DIRECTIONS.flatMap((direction) => {
    const lists = LISTS[direction].filter(({ field }) => !isOmitted(fields[field]));
    const [first] = lists;
    if (first === undefined) return [];
    const rules = lists.flatMap(({ field, action }) =>
      readRules({ ...shared, scope: scopeOf(direction, action), action }, fields[field], at.in(field)),
    );
    const written = fields[first.field];
    const hasOneRule = lists.length === 1 && Array.isArray(written) && written.length === 1;
    const soleRule = hasOneRule ? at.in(first.field).in(0).path : undefined;
    const isolator = { policy: key, direction, subjects, tier: KUBERNETES_TIERS.namespace, soleRule };
    return [{ rules, isolator: defaultDeny[direction] ? isolator : undefined }];
  });
}

function checkSpec(fields: Fields, { at }: Spec, context: CiliumPolicyContext): void {
  at.noteUnknownFields(fields, SPEC_FIELDS);
  if (DIRECTIONS.every((direction) => LISTS[direction].every(({ field }) => isOmitted(fields[field])))) {
    context.drop(at, 'has no rule; to deny everything, write ingress: [{}] or egress: [{}]');
  }
}

/** For each direction, whether having a rule there isolates the pods. */
function readDefaultDeny({ fields, at }: Spec): Record<Direction, boolean> {
  const inField = at.in('enableDefaultDeny');
  const given = inField.fields(fields?.enableDefaultDeny);
  if (given) inField.noteUnknownFields(given, DIRECTIONS);
  return {
    ingress: inField.boolean(given?.ingress, 'ingress') ?? true,
    egress: inField.boolean(given?.egress, 'egress') ?? true,
  };
}
