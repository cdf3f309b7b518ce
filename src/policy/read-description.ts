import { refuseUnknownFields } from '../internal/arguments.js';
import { quote } from '../internal/describe.js';
import { DNS_LABEL } from '../internal/formats.js';
import { readLabels } from '../internal/label-list.js';
import type { Place } from '../internal/place.js';
import { type Fields, isAbsent } from '../internal/values.js';
import { readAddress } from '../ip/read-ip.js';
import type { Cluster } from './cluster.js';
import { HOST_NAME, normalizeHost } from './domain-names.js';
import { type End, makeEnd, makeNamespace, makeProfile, type Namespace } from './ends.js';
import { isSlip } from './near-matches.js';
import type { Rule } from './policy.js';
import { readContainerPorts } from './read-pod.js';
import { soleNamespaceOf } from './selection-index.js';

/** The end for a `PodDescription` or a `HostDescription`. */
export function readDescription(cluster: Cluster, fields: Fields, at: Place): End {
  const isHost = !isAbsent(fields.host);
  refuseUnknownFields(fields, isHost ? ['host', 'ip'] : ['namespace', 'labels', 'ports', 'ip'], at);
  return isHost ? readHost(fields, at) : readDescribedPod(cluster, fields, at);
}

function readHost(fields: Fields, at: Place): End {
  const host = normalizeHost(at.string(fields.host, 'host', HOST_NAME) ?? '');
  return makeEnd(host, undefined, readAddress(fields.ip, at, 'ip'), host);
}

function readDescribedPod(cluster: Cluster, fields: Fields, at: Place): End {
  const name = at.string(at.required(fields.namespace, 'namespace'), 'namespace', DNS_LABEL) ?? '';
  const namespace = cluster.content.namespaces.get(name) ?? otherNamespace(cluster, name, at.in('namespace'));
  const labels = readLabels(fields.labels, at);
  const profile = makeProfile(namespace, labels, readContainerPorts(fields.ports, at), false);
  const pairs = labels.flatMap((key, index) => (index % 2 === 0 ? [`${key}=${labels[index + 1]}`] : []));
  return makeEnd(`${name}/{${pairs.sort()}}`, profile, readAddress(fields.ip, at, 'ip'));
}

/** A pod may be in a namespace that no object is in, unless its name looks like a slip for a known one. */
function otherNamespace({ content: { namespaces, policies } }: Cluster, name: string, at: Place): Namespace {
  const [near] = [...namespaces.keys()].filter((known) => isSlip(known, name)).sort();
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
