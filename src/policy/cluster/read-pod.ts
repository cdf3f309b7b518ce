import { type Fields, isAbsent, isFields, NO_FIELDS, NO_ITEMS } from '../../internal/data/values.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { type Address, parseAddress, readAddress } from '../../ip/internal.js';
import type { NameServers } from '../model/endpoints.js';
import { PORT_NAME, type PodPort } from '../model/pod-ports.js';
import { PROTOCOLS } from '../model/port-set.js';

/** The ports of the pod spec at `at`: its containers' in order, then its sidecars'. */
export function readPodPorts(spec: Fields, at: FieldPath): readonly PodPort[] {
  const ports = readContainers(spec.containers, 'containers', at);
  return isAbsent(spec.initContainers)
    ? ports
    : ports.concat(readContainers(spec.initContainers, 'initContainers', at));
}

function readContainers(
  value: unknown,
  field: 'containers' | 'initContainers',
  at: FieldPath,
): readonly PodPort[] {
  const containers = at.list(value, field);
  const sidecar = field === 'initContainers';
  let ports: PodPort[] | undefined;
  for (let index = 0; index < containers.length; index++) {
    const inItem = at.in(field).in(index);
    const container = inItem.fields(containers[index]) ?? NO_FIELDS;
    if (isAbsent(container.ports)) continue;
    if (sidecar && inItem.string(container.restartPolicy, 'restartPolicy') !== 'Always') continue;
    ports ??= [];
    for (const port of readContainerPorts(container.ports, inItem))
      ports.push(sidecar ? { ...port, sidecar } : port);
  }
  return ports ?? NO_ITEMS;
}

/** Reads the `ports` of the container at `at`. */
export function readContainerPorts(value: unknown, at: FieldPath): readonly PodPort[] {
  return at.items(value, 'ports', readContainerPort);
}

function readContainerPort(value: unknown, at: FieldPath): PodPort | undefined {
  const fields = at.fields(value ?? NO_FIELDS);
  if (fields === undefined) return undefined;
  const name = fields.name === '' ? '' : (at.string(fields.name, 'name', PORT_NAME) ?? '');
  const protocol = fields.protocol === '' ? 'TCP' : at.oneOf(fields.protocol ?? 'TCP', 'protocol', PROTOCOLS);
  // An entry with no number declares nothing. Published manifests have them, so it is not reported.
  const port = at.integer(fields.containerPort, 'containerPort', 1, LAST_PORT);
  return protocol && port ? { name, protocol, port, sidecar: false } : undefined;
}

/** Only the lint needs these, so an invalid value reads as absent and is not reported. */
export function readNameServers({ dnsPolicy, dnsConfig }: Fields): NameServers {
  if (dnsPolicy !== 'None') return dnsPolicy === 'Default' ? 'node' : 'cluster';
  const given: unknown[] =
    isFields(dnsConfig) && Array.isArray(dnsConfig.nameservers) ? dnsConfig.nameservers : [];
  return given
    .slice(0, MOST_NAME_SERVERS)
    .flatMap((text) => (typeof text === 'string' && parseAddress(text)) || []);
}

/** The API server allows no more. */
const MOST_NAME_SERVERS = 3;

/** The addresses in the pod status at `at`: `podIPs`, else `podIP`. A finished pod no longer owns them. */
export function readPodAddresses(status: Fields, at: FieldPath): readonly Address[] {
  return readAddresses(status.podIP, 'podIP', status.podIPs, 'podIPs', at);
}

/** The addresses that the pod status at `at` gives for its node: `hostIPs`, else `hostIP`. */
export function readHostAddresses(status: Fields, at: FieldPath): readonly Address[] {
  return readAddresses(status.hostIP, 'hostIP', status.hostIPs, 'hostIPs', at);
}

function readAddresses(
  single: unknown,
  singleField: string,
  list: unknown,
  listField: string,
  at: FieldPath,
): readonly Address[] {
  const listed = isAbsent(list) ? NO_ITEMS : at.items(list, listField, readAddressEntry);
  const address = listed[0]?.text === single ? listed[0] : readAddress(single, at, singleField);
  if (listed.length > 1) return listed;
  // A new array is smaller than one grown by `push`, and the cluster keeps one for each pod.
  const only = listed[0] ?? address;
  return only ? [only] : NO_ITEMS;
}

function readAddressEntry(value: unknown, at: FieldPath): Address | undefined {
  return readAddress(at.fields(value)?.ip, at, 'ip');
}
