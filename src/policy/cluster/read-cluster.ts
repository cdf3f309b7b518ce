import { getOrCreate } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { Resources } from '../../internal/kube/resources.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { readLabels, readNamespaceLabels } from '../../internal/read/label-list.js';
import { Problems } from '../../internal/read/problems.js';
import { forEachInputObject, readInputObjects } from '../../internal/read/read-resources.js';
import { POLICY_FIELDS, readPolicy } from '../kinds/read-policy.js';
import { type LabelledNode, makeNamespace, type Namespace, type PodOrWorkload } from '../model/endpoints.js';
import type { Policy } from '../model/policy.js';
import { Cluster } from './cluster.js';
import { MemberReader } from './read-members.js';
import { readNodeAddresses } from './read-node.js';

/** Reads all that policies depend on, and reports its problems. The result keeps no part of the input. */
export function readCluster(resources: Resources, problems: Problems): Cluster {
  // Repeats are rare, and the cluster's own index of names shows them. So pods are first read without a look.
  const draft = new Problems({ keepNotes: problems.notes !== undefined });
  const cluster = read(resources, draft, (visit) => forEachInputObject(resources, 'pods', draft, visit));
  if (cluster.hasRepeatedPods) {
    return read(resources, problems, (visit) => readInputObjects(resources, 'pods', problems).forEach(visit));
  }
  for (const problem of draft.found) problems.found.push(problem);
  for (const note of draft.notes ?? NO_ITEMS) problems.notes?.push(note);
  return cluster;
}

function read(
  resources: Resources,
  problems: Problems,
  forEachPod: (visit: (object: InputObject) => void) => void,
): Cluster {
  const namespaces = new Map<string, Namespace>();
  for (const object of readInputObjects(resources, 'namespaces', problems)) {
    namespaces.set(object.name, makeNamespace(object.name, readNamespaceLabels(object)));
  }
  const namespaceOf = ({ namespace }: InputObject) => getOrCreate(namespaces, namespace, makeNamespace);

  const nodes = readInputObjects(resources, 'nodes', problems).map(readNode);
  const reader = new MemberReader(new Map(nodes.map((node) => [node.name, node])));
  const pods: PodOrWorkload[] = [];
  forEachPod((object) => pods.push(reader.readPod(object, namespaceOf(object))));
  const workloads = readInputObjects(resources, 'workloads', problems).map((object) =>
    reader.readWorkload(object, namespaceOf(object)),
  );

  const policies: Policy[] = [];
  for (const field of POLICY_FIELDS) {
    for (const object of readInputObjects(resources, field, problems)) {
      if (object.info.namespaced) namespaceOf(object);
      policies.push(readPolicy(object));
    }
  }
  return new Cluster({ namespaces, nodes, pods, workloads, profiles: reader.profiles.all, policies });
}

function readNode(object: InputObject): LabelledNode {
  const { name, at, metadata } = object;
  return {
    name,
    addresses: readNodeAddresses(object),
    labels: readLabels(metadata.labels, at.in('metadata')),
  };
}
