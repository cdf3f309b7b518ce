import { getOrCreate } from '../../internal/data/collections.js';
import type { Resources } from '../../internal/kube/resources.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { readLabels, readNamespaceLabels } from '../../internal/read/label-list.js';
import type { Problems } from '../../internal/read/problems.js';
import { readInputObjects } from '../../internal/read/read-resources.js';
import { readAllPolicies } from '../kinds/read-all-policies.js';
import { readServiceAccounts } from '../kinds/service-accounts.js';
import { type LabelledNode, makeNamespace, type Namespace } from '../model/endpoints.js';
import { Cluster } from './cluster.js';
import type { ClusterSettings } from './content.js';
import { readNodeAddresses } from './read-node.js';
import { PodAndWorkloadReader } from './read-pods-and-workloads.js';
import { readServices } from './read-services.js';

/** Reads all that policies depend on, and reports its problems. The result keeps no part of the input. */
export function readCluster(resources: Resources, problems: Problems, settings: ClusterSettings): Cluster {
  const { plugin } = settings;
  const namespaces = new Map<string, Namespace>();
  for (const object of readInputObjects(resources, 'namespaces', problems)) {
    namespaces.set(object.name, makeNamespace(object.name, readNamespaceLabels(object)));
  }
  const namespaceOf = ({ namespace }: InputObject) => getOrCreate(namespaces, namespace, makeNamespace);

  const nodes = readInputObjects(resources, 'nodes', problems).map(readNode);
  const serviceAccounts = plugin && readServiceAccounts(resources, problems);
  const reader = new PodAndWorkloadReader(new Map(nodes.map((node) => [node.name, node])), serviceAccounts);
  const pods = readInputObjects(resources, 'pods', problems).map((object) =>
    reader.readPod(object, namespaceOf(object)),
  );
  const workloads = readInputObjects(resources, 'workloads', problems).map((object) =>
    reader.readWorkload(object, namespaceOf(object)),
  );

  const services = readServices(resources, problems);
  return new Cluster({
    namespaces,
    nodes,
    pods,
    workloads,
    templates: reader.templates.all,
    services,
    serviceAccounts: serviceAccounts ?? new Map(),
    ...settings,
    ...readAllPolicies({ resources, problems, plugin, namespaces, pods, services }),
  });
}

function readNode(object: InputObject): LabelledNode {
  const { name, at, metadata } = object;
  return {
    name,
    addresses: readNodeAddresses(object),
    labels: readLabels(metadata.labels, at.in('metadata')),
  };
}
