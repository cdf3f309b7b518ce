import { quote } from '../../internal/data/describe.js';
import { type Fields, isAbsent } from '../../internal/data/values.js';
import { DNS_LABEL } from '../../internal/kube/formats.js';
import { refuseUnknownFields } from '../../internal/read/arguments.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { readLabels } from '../../internal/read/label-list.js';
import { readAddress } from '../../ip/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import { readContainerPorts } from '../cluster/read-pod.js';
import { HOST_NAME, normalizeHost } from '../model/domain-names.js';
import {
  describedPod,
  makeNamespace,
  makePodTemplate,
  type Namespace,
  outsideEndpoint,
  type ResolvedEndpoint,
} from '../model/endpoints.js';
import { soleNamespaceOf } from '../model/pod-selection.js';
import type { Rule } from '../model/policy.js';
import { isTypo } from '../print/near-matches.js';

/** The endpoint for a `PodDescription` or a `HostDescription`. */
export function readDescription(cluster: Cluster, fields: Fields, at: FieldPath): ResolvedEndpoint {
  const isHost = !isAbsent(fields.host);
  refuseUnknownFields(fields, isHost ? ['host', 'ip'] : ['namespace', 'labels', 'ports', 'ip'], at);
  return isHost ? readHost(fields, at) : readDescribedPod(cluster, fields, at);
}

function readHost(fields: Fields, at: FieldPath): ResolvedEndpoint {
  const host = normalizeHost(at.string(fields.host, 'host', HOST_NAME) ?? '');
  return outsideEndpoint(host, readAddress(fields.ip, at, 'ip'), host);
}

function readDescribedPod(cluster: Cluster, fields: Fields, at: FieldPath): ResolvedEndpoint {
  const name = at.string(at.required(fields.namespace, 'namespace'), 'namespace', DNS_LABEL) ?? '';
  const namespace = cluster.content.namespaces.get(name) ?? otherNamespace(cluster, name, at.in('namespace'));
  const labels = readLabels(fields.labels, at);
  const template = makePodTemplate(namespace, labels, readContainerPorts(fields.ports, at), false);
  const pairs = labels.flatMap((key, index) => (index % 2 === 0 ? [`${key}=${labels[index + 1]}`] : []));
  return describedPod(`${name}/{${pairs.sort()}}`, template, readAddress(fields.ip, at, 'ip'));
}

/** A namespace that no object mentions. It is a problem if its name looks like a typo of a known one. */
function otherNamespace(
  { content: { namespaces, policies } }: Cluster,
  name: string,
  at: FieldPath,
): Namespace {
  const [near] = [...namespaces.keys()].filter((known) => isTypo(known, name)).sort();
  const namesIt = ({ peers }: Rule): boolean =>
    peers.some((peer) => peer.type === 'pods' && soleNamespaceOf(peer) === name);
  if (
    near !== undefined &&
    !policies.some(({ ingress, egress }) => ingress.some(namesIt) || egress.some(namesIt))
  ) {
    const advice = `did you mean ${near}? If not, add its Namespace to the resources`;
    at.report('unknown-namespace', `${quote(name)} is no known namespace; ${advice}`);
  }
  return makeNamespace(name);
}
