import type { Resources } from '../core/resources.js';
import { getOrCreate } from '../internal/collections.js';
import { readLabels, readNamespaceLabels } from '../internal/label-list.js';
import type { Place } from '../internal/place.js';
import type { Problems } from '../internal/problems.js';
import { readSources } from '../internal/read-resources.js';
import type { Source } from '../internal/source.js';
import { NO_FIELDS } from '../internal/values.js';
import { type Address, parseAddress } from '../ip/read-ip.js';
import { Cluster } from './cluster.js';
import { type LabelledNode, makeNamespace, type Namespace } from './ends.js';
import type { Policy } from './policy.js';
import { MemberReader } from './read-members.js';
import { readPolicy } from './read-policy.js';
import { POLICY_FIELDS } from './read-subject.js';

/** Reads all that policies depend on, and reports its problems. The result keeps no part of the input. */
export function readCluster(resources: Resources, problems: Problems): Cluster {
  const namespaces = new Map<string, Namespace>();
  for (const source of readSources(resources, 'namespaces', problems)) {
    namespaces.set(source.name, makeNamespace(source.name, readNamespaceLabels(source)));
  }
  const namespaceOf = ({ namespace }: Source) => getOrCreate(namespaces, namespace, makeNamespace);

  const nodes = readSources(resources, 'nodes', problems).map(readNode);
  const reader = new MemberReader(new Map(nodes.map((node) => [node.name, node])));
  const pods = readSources(resources, 'pods', problems).map((source) =>
    reader.readPod(source, namespaceOf(source)),
  );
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

function readNode({ name, at, fields, metadata }: Source): LabelledNode {
  const status = at.fields(fields.status, 'status') ?? NO_FIELDS;
  const addresses = at.in('status').items(status.addresses, 'addresses', readNodeAddress);
  return { name, addresses, labels: readLabels(metadata.labels, at.in('metadata')) };
}

/** The list also holds host names, and the API server checks none of its entries. */
function readNodeAddress(value: unknown, at: Place): Address | undefined {
  const text = at.string(at.fields(value)?.address, 'address');
  return text === undefined ? undefined : parseAddress(text);
}
