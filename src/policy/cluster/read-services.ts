import { type Fields, isFields, NO_FIELDS, NO_ITEMS } from '../../internal/data/values.js';
import { LAST_PORT } from '../../internal/kube/network.js';
import type { Resources } from '../../internal/kube/resources.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { readStringPairs } from '../../internal/read/label-list.js';
import { Problems } from '../../internal/read/problems.js';
import { readInputObjects } from '../../internal/read/read-resources.js';
import { type Address, parseAddress, readAddress } from '../../ip/internal.js';
import { HOST_NAME, normalizeHost } from '../model/domain-names.js';
import { PORT_NAME, readPortNumber } from '../model/pod-ports.js';
import { PROTOCOLS } from '../model/port-set.js';
import type { Service, ServicePort } from '../model/services.js';
import { selectorOfLabels } from './read-controller.js';

/**
 * Reads the Services. A malformed one must not stop a model from being compiled, so only a linter is told of
 * its problems. It keeps the first, for a query that names it.
 */
export function readServices(resources: Resources, problems: Problems): Service[] {
  const own = new Problems();
  const services = readInputObjects(resources, 'services', own).map(readService);
  for (const problem of own.found) problems.notes?.push(problem);
  const firstByKey = new Map([...own.found].reverse().map((problem) => [problem.object, problem]));
  return services.map((service) => {
    const first = firstByKey.get(service.key);
    return first ? { ...service, problem: [first.path, first.message].filter(Boolean).join(': ') } : service;
  });
}

export function readService(object: InputObject): Service {
  const { key, namespace, name, metadata } = object;
  const at = object.at.in('spec');
  const spec = at.fields(object.fields.spec) ?? NO_FIELDS;
  const isExternal = at.string(spec.type, 'type') === 'ExternalName';
  const given = readStringPairs(spec.selector, 'selector', at);
  const selectorLabels = isExternal ? NO_ITEMS : given;
  const clusterIps = [spec.clusterIP, ...at.list(spec.clusterIPs, 'clusterIPs')];
  return {
    key,
    namespace,
    name,
    labels: readStringPairs(metadata.labels, 'labels', object.at.in('metadata')),
    selector: selectorLabels.length > 0 ? selectorOfLabels(selectorLabels) : undefined,
    selectorLabels,
    clusterIps: readClusterIps(clusterIps, at),
    externalIps: findExternalIps(spec, object.fields.status),
    headless: clusterIps.includes('None'),
    externalName: isExternal ? readExternalName(spec, at) : undefined,
    ports: at.items(spec.ports, 'ports', readServicePort),
    problem: undefined,
  };
}

/** `values` has `clusterIP`, and then the items of `clusterIPs`. */
function readClusterIps(values: readonly unknown[], at: FieldPath): Address[] {
  const byText = new Map<string, Address>();
  for (const [index, value] of values.entries()) {
    if (value === 'None' || value === '') continue;
    const address =
      index === 0 ? readAddress(value, at, 'clusterIP') : readAddress(value, at.in('clusterIPs'), index - 1);
    if (address) byText.set(address.text, address);
  }
  return [...byText.values()];
}

/** They only give a caveat, so one that is not valid is left out and not reported. */
function findExternalIps({ externalIPs }: Fields, status: unknown): Address[] {
  const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
  const balancer = isFields(status) && isFields(status.loadBalancer) ? status.loadBalancer : NO_FIELDS;
  const assigned = listOf(balancer.ingress).map((entry) => (isFields(entry) ? entry.ip : undefined));
  return [...listOf(externalIPs), ...assigned].flatMap(
    (text) => (typeof text === 'string' && parseAddress(text)) || [],
  );
}

function readExternalName({ externalName }: Fields, at: FieldPath): string | undefined {
  const name = at.string(at.required(externalName, 'externalName'), 'externalName', HOST_NAME);
  return name && normalizeHost(name);
}

function readServicePort(value: unknown, at: FieldPath): ServicePort | undefined {
  const fields = at.fields(value ?? NO_FIELDS);
  if (fields === undefined) return undefined;
  const name = at.string(fields.name, 'name') ?? '';
  const protocol = at.oneOf(fields.protocol || 'TCP', 'protocol', PROTOCOLS);
  const port = readPortNumber(fields, 'port', at);
  // The server replaces a missing, `0` or `""` target by the port.
  const given = fields.targetPort || port;
  const target =
    typeof given === 'string'
      ? at.string(given, 'targetPort', PORT_NAME)
      : at.integer(given, 'targetPort', 1, LAST_PORT);
  return protocol && port && target ? { name, protocol, port, target } : undefined;
}
