import { getOrCreate } from '../../internal/data/collections.js';
import { joinPath, quote } from '../../internal/data/describe.js';
import { InputObject } from '../../internal/read/input-object.js';
import { Problems } from '../../internal/read/problems.js';
import {
  definePlugin,
  type LookUp,
  type NetworkPlugin,
  nameVariable,
  type PluginInput,
  type PluginPolicies,
  readKubernetesSpanInput,
  readService,
  type SpanInput,
} from '../../policy/internal.js';
import { type AppliedTo, resolveAppliedTo } from './applied-to.js';
import { type AntreaGroup, findNestedChild, groupOfService, readGroup, resolveGroup } from './groups.js';
import type { Members } from './members.js';
import { readOutline } from './read-outline.js';
import { readPolicy } from './read-policy.js';
import { placePolicy, readTiers } from './tiers.js';

/**
 * The option `plugin` for a cluster that runs Antrea. Its NetworkPolicies, ClusterNetworkPolicies, Tiers and groups
 * are then read, and Kubernetes' own policies are ordered among them as Antrea does.
 *
 * @example antrea().name // 'antrea'
 */
export function antrea(): NetworkPlugin {
  return definePlugin({
    name: 'antrea',
    behaviour: {
      hostNetwork: 'node',
      ipBlocks: 'any-address',
      ownNode: 'first',
      ownNodeEgress: false,
      domainNames: 'named-host',
    },
    readPolicies,
    readForSpans,
    subjectsUse: { services: true, serviceAccountLabels: false },
  });
}

function readPolicies({ objects, kubernetesPolicies, services, unmodelled }: PluginInput): PluginPolicies {
  const ofKind = (ending: string) => objects.filter(({ kind }) => kind.endsWith(ending));
  const groups = new Map<string, AntreaGroup>();
  const lookUp: LookUp = (key) => groups.get(key);
  for (const service of services)
    if (service.problem === undefined) groups.set(service.key, groupOfService(service));
  for (const object of ofKind('Group')) groups.set(object.key, readGroup(object));
  for (const { key, at } of ofKind('Group')) {
    const child = findNestedChild(groups.get(key) as AntreaGroup, lookUp);
    const message =
      child &&
      `names ${quote(child)}, which has childGroups too; groups nest one level deep, so this one has no members`;
    if (message) at.in('spec').in('childGroups').note('nested-group', message);
  }

  const resolved = new Map<string, Members>();
  const membersOfGroup = (key: string) => getOrCreate(resolved, key, () => resolveGroup(key, lookUp));
  const context = { tiers: readTiers(ofKind('Tier')), lookUp, membersOfGroup, unmodelled };
  const own = ofKind('NetworkPolicy').map((object) => readPolicy(object, context));
  return {
    policies: own.concat(kubernetesPolicies.map(({ object, policy }) => placePolicy(object, policy))),
  };
}

function readForSpans(object: InputObject): SpanInput | undefined {
  if (object.kind === 'Service') return readServiceForSpans(object);
  if (object.info.field !== 'vendorObjects') return readKubernetesSpanInput(object);
  if (object.kind === 'Tier') return undefined;
  if (object.kind.endsWith('Group')) return { type: 'reference', value: readGroup(object) };
  return spanInputOf(object.key, [...readOutline(object).lists.keys()]);
}

/** A malformed Service counts as not given, and its problems are not reported, as in `compilePolicies`. */
function readServiceForSpans({
  info,
  namespace,
  name,
  fields,
  metadata,
}: InputObject): SpanInput | undefined {
  const unreported = new InputObject(new Problems(), info, namespace, name, fields, metadata);
  const service = readService(unreported);
  return unreported.isValid ? { type: 'reference', value: groupOfService(service) } : undefined;
}

function spanInputOf(object: string, lists: readonly AppliedTo[]): SpanInput {
  return {
    type: 'policy',
    subjects: (lookUp) => {
      const resolved = lists.map((list) => ({ path: list.path, ...resolveAppliedTo(list, lookUp) }));
      return {
        selections: resolved.flatMap(({ subjects }) => subjects),
        unresolved: resolved.flatMap(({ path, unmodelledSubjects }) =>
          unmodelledSubjects.map(({ code, index, field, message }) =>
            nameVariable({ code, object, path: joinPath(joinPath(path, index), field), message }),
          ),
        ),
      };
    },
  };
}
