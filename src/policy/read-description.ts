import { DNS_LABEL } from '../internal/formats.js';
import { readLabels } from '../internal/label-list.js';
import type { Place } from '../internal/place.js';
import { type Fields, isAbsent } from '../internal/values.js';
import { readAddress } from '../ip/read-ip.js';
import type { Cluster } from './cluster.js';
import { HOST_NAME, normalizeHost } from './domain-names.js';
import { type End, makeEnd, makeNamespace, makeProfile } from './ends.js';
import { refuseUnknownFields } from './read-forms.js';
import { readContainerPorts } from './read-pod.js';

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
  const namespace = cluster.content.namespaces.get(name) ?? makeNamespace(name);
  const labels = readLabels(fields.labels, at);
  const profile = makeProfile(namespace, labels, readContainerPorts(fields.ports, at), false);
  const pairs = labels.flatMap((key, index) => (index % 2 === 0 ? [`${key}=${labels[index + 1]}`] : []));
  return makeEnd(`${name}/{${pairs.sort()}}`, profile, readAddress(fields.ip, at, 'ip'));
}
