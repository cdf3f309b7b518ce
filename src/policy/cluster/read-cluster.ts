import { getOrCreate } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { Resources } from '../../internal/kube/resources.js';
import { readLabels, readNamespaceLabels } from '../../internal/read/label-list.js';
import { Problems } from '../../internal/read/problems.js';
import { forEachSource, readSources } from '../../internal/read/read-resources.js';
import type { Source } from '../../internal/read/source.js';
import { POLICY_FIELDS, readPolicy } from '../kinds/read-policy.js';
import { type LabelledNode, type Member, makeNamespace, type Namespace } from '../model/ends.js';
import type { Policy } from '../model/policy.js';
import { Cluster } from './cluster.js';
import { MemberReader } from './read-members.js';
import { readNodeAddresses } from './read-node.js';

/** Reads all that policies depend on, and reports its problems. The result keeps no part of the input. */
export function readCluster(resources: Resources, problems: Problems): Cluster {
  // Repeats are rare, and the cluster's own index of names shows them. So pods are first read without a look.
  const draft = new Problems({ keepNotes: problems.notes !== undefined });
  const cluster = read(resources, draft, (visit) => forEachSource(resources, 'pods', draft, visit));
  if (cluster.hasRepeatedPods) {
    return read(resources, problems, (visit) => readSources(resources, 'pods', problems).forEach(visit));
  }
  for (const problem of draft.found) problems.found.push(problem);
  for (const note of draft.notes ?? NO_ITEMS) problems.notes?.push(note);
  return cluster;
}

function read(
  resources: Resources,
  problems: Problems,
  forEachPod: (visit: (source: Source) => void) => void,
): Cluster {
  const namespaces = new Map<string, Namespace>();
  for (const source of readSources(resources, 'namespaces', problems)) {
    namespaces.set(source.name, makeNamespace(source.name, readNamespaceLabels(source)));
  }
  const namespaceOf = ({ namespace }: Source) => getOrCreate(namespaces, namespace, makeNamespace);

  const nodes = readSources(resources, 'nodes', problems).map(readNode);
  const reader = new MemberReader(new Map(nodes.map((node) => [node.name, node])));
  const pods: Member[] = [];
  forEachPod((source) => pods.push(reader.readPod(source, namespaceOf(source))));
  const workloads = readSources(resources, 'workloads', problems).map((source) =>
    reader.readWorkload(source, namespaceOf(source)),
  );

  const policies: Policy[] = [];
  for (const field of POLICY_FIELDS) {
    for (const source of readSources(resources, field, problems)) {
      if (source.info.namespaced) namespaceOf(source);
      policies.push(readPolicy(source));
    }
  }
  return new Cluster({ namespaces, nodes, pods, workloads, profiles: reader.profiles.all, policies });
}

function readNode(source: Source): LabelledNode {
  const { name, at, metadata } = source;
  return {
    name,
    addresses: readNodeAddresses(source),
    labels: readLabels(metadata.labels, at.in('metadata')),
  };
}
