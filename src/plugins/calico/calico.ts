import { quote } from '../../internal/data/describe.js';
import type { InputObject } from '../../internal/read/input-object.js';
import {
  type Direction,
  definePlugin,
  fixedSubjects,
  type NetworkPlugin,
  type PluginInput,
  type PluginPolicies,
  type Policy,
  readKubernetesSpanInput,
  type SpanInput,
  type UnmodelledList,
} from '../../policy/internal.js';
import { BackendFinder } from './backends.js';
import { buildRules, type CalicoRuleContext } from './build-rules.js';
import { NetworkSets } from './network-sets.js';
import { type CalicoPolicy, CRD_GROUP, readPolicy } from './read-policy.js';
import { readSubjects } from './read-subject.js';
import { INVALID_TIER, Tiers, tieBreakOf } from './tiers.js';

/**
 * The option `plugin` for a cluster that runs Calico. Its NetworkPolicies, GlobalNetworkPolicies, Tiers and network
 * sets are then read, and Kubernetes' own policies are ordered among them as Calico does.
 *
 * @example calico().name // 'calico'
 */
export function calico(): NetworkPlugin {
  return definePlugin({
    name: 'calico',
    behaviour: { hostNetwork: 'node', ipBlocks: 'any-address', ownNode: 'first', ownNodeEgress: false },
    readPolicies,
    readForSpans,
    subjectsUse: { services: false, serviceAccountLabels: true },
  });
}

function readPolicies(input: PluginInput): PluginPolicies {
  const { unmodelled } = input;
  // An object that is given in both of Calico's API groups is read as the v3 API shows it.
  const inV3 = new Set(input.objects.filter(({ info }) => info.group !== CRD_GROUP).map(({ key }) => key));
  const objects = input.objects.filter(({ info, key }) => info.group !== CRD_GROUP || !inV3.has(key));
  const ofKind = (ending: string) => objects.filter(({ kind }) => kind.endsWith(ending));
  const tiers = new Tiers(ofKind('Tier'));
  const context = {
    sets: new NetworkSets(ofKind('NetworkSet'), input),
    backends: new BackendFinder(input),
    unmodelled,
  };
  const policies = input.kubernetesPolicies.map(({ object, policy }) => tiers.place(object, policy));
  for (const object of ofKind('NetworkPolicy')) {
    const written = readPolicy(object, unmodelled);
    if (written) policies.push(buildPolicy(written, tiers, context));
  }
  return { policies };
}

function buildPolicy(written: CalicoPolicy, tiers: Tiers, context: CalicoRuleContext): Policy {
  const { object, subjects, order, directions } = written;
  const { key, name } = object;
  const found = written.tier === undefined ? INVALID_TIER : tiers.named(written.tier);
  const { id: tier, endsInDeny, status } = found;
  if (status === 'missing') {
    const message = `names the Tier ${quote(tier.name ?? '')}, which is not given; it is taken to come last and to end in Deny`;
    const details = { value: object.fields.spec, sides: { ends: subjects, directions } };
    context.unmodelled.add('unresolved-reference', object.at.in('spec').in('tier'), message, details);
  }
  const isValid = status !== 'invalid' && order !== undefined && subjects.every(({ valid }) => valid);
  const priority = [order ?? Number.NEGATIVE_INFINITY];
  const tieBreak = tieBreakOf(object);
  const rulesOf = (direction: Direction) => {
    const scope = { policy: key, direction, subjects, tier, priority, tieBreak };
    return written.rules[direction].flatMap((rule) =>
      buildRules(isValid ? rule : { ...rule, isValid }, scope, context),
    );
  };
  const isolators = (endsInDeny ? directions : []).map((direction) => {
    const logRule = written.rules[direction].find(({ action }) => action === 'log')?.at.path;
    return { policy: key, direction, subjects, tier, logRule };
  });
  return { key, name, subjects, ingress: rulesOf('ingress'), egress: rulesOf('egress'), isolators };
}

function readForSpans(object: InputObject, unmodelled: UnmodelledList): SpanInput | undefined {
  if (object.info.field !== 'vendorObjects') return readKubernetesSpanInput(object);
  if (!object.kind.endsWith('NetworkPolicy')) return undefined;
  return fixedSubjects(readSubjects(object, object.at.fields(object.fields.spec, 'spec'), unmodelled) ?? []);
}
