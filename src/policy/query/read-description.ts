import { quote } from '../../internal/data/describe.js';
import { type Fields, isAbsent } from '../../internal/data/values.js';
import { DNS_LABEL, DNS_SUBDOMAIN } from '../../internal/kube/formats.js';
import { refuseUnknownFields } from '../../internal/read/arguments.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import {
  explainBadLabel,
  impliedNamespaceLabels,
  NAMESPACE_NAME_LABEL,
  readLabels,
  readStringPairs,
} from '../../internal/read/label-list.js';
import { readAddress } from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import { PolicyParts } from '../cluster/policy-parts.js';
import { readContainerPorts } from '../cluster/read-pod.js';
import { HOST_NAME, normalizeHost } from '../model/domain-names.js';
import {
  describedPod,
  describeTemplate,
  ENTITIES,
  entityEndpoint,
  makeNamespace,
  makePodTemplate,
  type Namespace,
  outsideEndpoint,
  type ResolvedEndpoint,
} from '../model/endpoints.js';
import { simplePeersOf } from '../model/peers.js';
import { soleNamespaceOf } from '../model/pod-selection.js';
import type { Rule } from '../model/policy.js';
import { TypoIndex } from '../print/near-matches.js';

const POD_FIELDS = ['namespace', 'labels', 'ports', 'ip', 'serviceAccount', 'namespaceLabels'];

/** The endpoint for a `PodDescription`, a `HostDescription` or an entity. */
export function readDescription(
  cluster: Cluster,
  fields: Fields,
  at: FieldPath,
): ResolvedEndpoint | undefined {
  if (!isAbsent(fields.entity)) {
    refuseUnknownFields(fields, ['entity'], at);
    const entity = at.oneOf(fields.entity, 'entity', ENTITIES);
    return entity && entityEndpoint(entity);
  }
  const isHost = !isAbsent(fields.host);
  refuseUnknownFields(fields, isHost ? ['host', 'ip'] : POD_FIELDS, at);
  return isHost ? readHost(fields, at) : readDescribedPod(cluster, fields, at);
}

function readHost(fields: Fields, at: FieldPath): ResolvedEndpoint {
  const host = normalizeHost(at.string(fields.host, 'host', HOST_NAME) ?? '');
  return outsideEndpoint(host, readAddress(fields.ip, at, 'ip'), host);
}

function readDescribedPod(cluster: Cluster, fields: Fields, at: FieldPath): ResolvedEndpoint {
  const name = at.string(at.required(fields.namespace, 'namespace'), 'namespace', DNS_LABEL) ?? '';
  const namespace = isAbsent(fields.namespaceLabels)
    ? (cluster.content.namespaces.get(name) ?? otherNamespace(cluster, name, at.in('namespace')))
    : readRelabelledNamespace(name, fields.namespaceLabels, at.in('namespaceLabels'));
  const labels = readLabels(fields.labels, at);
  const accountName = at.string(fields.serviceAccount, 'serviceAccount', DNS_SUBDOMAIN) ?? 'default';
  const account = cluster.serviceAccountOf(name, accountName);
  const template = makePodTemplate(namespace, labels, readContainerPorts(fields.ports, at), false, account);
  return describedPod(describeTemplate(template), template, readAddress(fields.ip, at, 'ip'));
}

/** As the API server does, this sets the label with the namespace's name whatever is given. */
function readRelabelledNamespace(name: string, value: unknown, at: FieldPath): Namespace {
  const given = readStringPairs(value, undefined, at);
  const labels = [...impliedNamespaceLabels(name)];
  for (let index = 0; index < given.length; index += 2) {
    const [key = '', text = ''] = given.slice(index, index + 2);
    const problem = explainBadLabel(key, text);
    if (problem) at.report('invalid-value', problem);
    if (key !== NAMESPACE_NAME_LABEL) labels.push(key, text);
  }
  return makeNamespace(name, labels);
}

/** A namespace that no object mentions. It is a problem if its name looks like a typo of a known one. */
function otherNamespace(cluster: Cluster, name: string, at: FieldPath): Namespace {
  const near = cluster.index(NamespaceTypos).nearest(name);
  const namesIt = ({ peers }: Rule): boolean =>
    peers.flatMap(simplePeersOf).some((peer) => peer.type === 'pods' && soleNamespaceOf(peer) === name);
  if (near !== undefined && !cluster.index(PolicyParts).rules.some(namesIt)) {
    const advice = `did you mean ${near}? If not, add its Namespace to the resources`;
    at.report('unknown-namespace', `${quote(name)} is no known namespace; ${advice}`);
  }
  return makeNamespace(name);
}

export class NamespaceTypos extends TypoIndex {
  constructor({ content }: Cluster) {
    super(content.namespaces.keys());
  }
}
