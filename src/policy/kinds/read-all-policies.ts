import { append, compareText, getOrCreate } from '../../internal/data/collections.js';
import type { Resources } from '../../internal/kube/resources.js';
import type { InputProblem } from '../../internal/read/errors.js';
import type { InputObject } from '../../internal/read/input-object.js';
import type { Problems } from '../../internal/read/problems.js';
import { readInputObjects } from '../../internal/read/read-resources.js';
import { readVendorObjects, type VendorObject } from '../../internal/read/vendor-objects.js';
import { makeNamespace, type Namespace, type ResolvedPod } from '../model/endpoints.js';
import type { Policy } from '../model/policy.js';
import type { Service } from '../model/services.js';
import { UnmodelledIndex } from '../model/unmodelled.js';
import { lintLoneDenials } from './lint-lone-deny.js';
import type { LintedCluster, PluginDefinition } from './plugin.js';
import { POLICY_FIELDS, readPolicy } from './read-policy.js';
import { UnmodelledList } from './unmodelled-list.js';
import { isReadBy, listUnreadPolicy, listUnreadSupport } from './unread-policies.js';
import { nameVariable, noteVariables } from './variables.js';

interface PolicySources {
  readonly resources: Resources;
  readonly problems: Problems;
  readonly plugin: PluginDefinition | undefined;
  /** The namespaces of the policies that are read are added to it. */
  readonly namespaces: Map<string, Namespace>;
  readonly pods: readonly ResolvedPod[];
  readonly services: readonly Service[];
}

export interface AllPolicies {
  readonly policies: readonly Policy[];
  readonly unmodelled: UnmodelledIndex;
  /** The findings that arise only under a plugin. */
  readonly lint: (cluster: LintedCluster) => InputProblem[];
}

/** Reads Kubernetes' policies and the plugin's, and lists every other. */
export function readAllPolicies({
  resources,
  problems,
  plugin,
  namespaces,
  pods,
  services,
}: PolicySources): AllPolicies {
  const addNamespace = (object: InputObject): void => {
    if (object.info.namespaced) getOrCreate(namespaces, object.namespace, makeNamespace);
  };
  const kubernetesPolicies = POLICY_FIELDS.flatMap((field) =>
    readInputObjects(resources, field, problems).map((object) => {
      addNamespace(object);
      return { object, policy: readPolicy(object) };
    }),
  );

  const unmodelled = new UnmodelledList();
  const firstOwnProblem = problems.found.length;
  const objects: InputObject[] = [];
  const unread: VendorObject[] = [];
  for (const object of readVendorObjects(resources, problems, (kind) => isReadBy(plugin, kind))) {
    if (isReadBy(plugin, object.info)) objects.push(object);
    else unread.push(object);
  }
  for (const object of unread) listUnreadPolicy(object, plugin, unmodelled);
  const support = listUnreadSupport(unread);
  if (plugin === undefined) {
    return {
      policies: kubernetesPolicies.map(({ policy }) => policy),
      unmodelled: new UnmodelledIndex(unmodelled.sorted(), support),
      lint: () => [],
    };
  }

  objects.forEach(addNamespace);
  const { policies, lint } = plugin.readPolicies({
    objects: sortByKey(objects),
    kubernetesPolicies,
    namespaces,
    pods,
    services,
    readEndpointObjects: () => readInputObjects(resources, 'endpoints', problems),
    unmodelled,
  });
  const { found } = problems;
  for (let index = firstOwnProblem; index < found.length; index++)
    found[index] = nameVariable(found[index] as InputProblem);
  const entries = unmodelled.sorted();
  if (problems.notes) noteOtherVariables(objects, found.concat(entries.map(({ problem }) => problem)));
  return {
    policies,
    unmodelled: new UnmodelledIndex(entries, support),
    lint: (cluster) => lintLoneDenials(policies, cluster).concat(lint?.(cluster) ?? []),
  };
}

function sortByKey(objects: readonly InputObject[]): InputObject[] {
  return objects
    .map((object) => ({ object, key: object.key }))
    .sort((a, b) => compareText(a.key, b.key) || compareText(a.object.info.group, b.object.info.group))
    .map(({ object }) => object);
}

/** Notes the variables that no problem has named yet. */
function noteOtherVariables(objects: readonly InputObject[], problems: readonly InputProblem[]): void {
  const messagesByObject = new Map<string | undefined, string[]>();
  for (const { object, message } of problems) append(messagesByObject, object, message);
  for (const { at, key, fields } of objects) {
    const named = messagesByObject.get(key)?.join() ?? '';
    for (const field of ['spec', 'specs']) noteVariables(fields[field], at.in(field), named);
  }
}
