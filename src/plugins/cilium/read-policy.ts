import type { Fields } from '../../internal/data/values.js';
import type { InputObject } from '../../internal/read/input-object.js';
import {
  DIRECTIONS,
  type Direction,
  type Isolator,
  isOmitted,
  KUBERNETES_TIERS,
  type Policy,
  type Rule,
  type UnmodelledList,
} from '../../policy/internal.js';
import { PolicyContext } from './context.js';
import { type RuleList, readRules } from './read-rules.js';
import { readSpecs, type Spec } from './read-subjects.js';
import type { References } from './references.js';

/** What all policies of a cluster share. */
export interface CiliumCluster {
  readonly clusterName: string;
  readonly references: References;
  /** Gathers the rules that send DNS through Cilium's proxy, for the lint. */
  readonly dnsRules: Set<Rule>;
}

const OBJECT_FIELDS = ['apiVersion', 'kind', 'metadata', 'spec', 'specs', 'status'];
const RULE_LISTS = ['ingress', 'ingressDeny', 'egress', 'egressDeny'];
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
  const context = new PolicyContext(object, cluster.clusterName);
  const specs = readSpecs(context);
  const tier = KUBERNETES_TIERS.namespace;
  const rules: Record<Direction, Rule[]> = { ingress: [], egress: [] };
  const dnsRules: Rule[] = [];
  const isolators: Isolator[] = [];
  for (const spec of specs) {
    const { fields, at, subjects } = spec;
    if (fields) checkSpec(fields, spec, context);
    const defaultDeny = readDefaultDeny(spec);
    for (const direction of DIRECTIONS) {
      const paths: string[] = [];
      for (const action of ['deny', 'allow'] as const) {
        const field = action === 'deny' ? `${direction}Deny` : direction;
        const value = fields?.[field];
        if (isOmitted(value)) continue;
        const scope = {
          policy: key,
          direction,
          subjects,
          tier,
          priority: PRIORITIES[action],
          tieBreak: name,
        };
        const list: RuleList = { context, references: cluster.references, scope, action, dnsRules };
        for (const rule of readRules(list, value, at.in(field))) rules[direction].push(rule);
        // Two paths are enough to tell whether there is only one.
        const count = Array.isArray(value) ? Math.min(value.length, 2) : 2;
        for (let index = 0; index < count; index++) paths.push(at.in(field).in(index).path);
      }
      if (fields !== undefined && (paths.length === 0 || !defaultDeny[direction])) continue;
      isolators.push({
        policy: key,
        direction,
        subjects,
        tier,
        soleRule: paths.length === 1 ? paths[0] : undefined,
      });
    }
  }
  if (!context.finish(unmodelled)) return undefined;
  for (const rule of dnsRules) cluster.dnsRules.add(rule);
  return { key, name, subjects: specs.flatMap(({ subjects }) => subjects), ...rules, isolators };
}

function checkSpec(fields: Fields, { at }: Spec, context: PolicyContext): void {
  at.noteUnknownFields(fields, SPEC_FIELDS);
  if (RULE_LISTS.every((field) => isOmitted(fields[field]))) {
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
