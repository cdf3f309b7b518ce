import { quote } from '../../internal/data/describe.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { Address } from '../../ip/internal.js';
import { selects } from '../../labels/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import { Replicas } from '../cluster/replicas.js';
import {
  type Namespace,
  type OutsideEndpoint,
  outsideEndpoint,
  type ResolvedEndpoint,
  type ResolvedPod,
} from '../model/endpoints.js';
import {
  podNameOfHost,
  possibleServiceNameOfHost,
  type Service,
  serviceNameOfHost,
} from '../model/services.js';
import { nearMatches, suggest } from '../print/near-matches.js';

/** Where a connection goes. */
export type Destination = ResolvedEndpoint | ServiceDestination;

/** A Service, named by its key, a cluster IP or a host name. At least one of `service` and `outside` is set. */
export interface ServiceDestination {
  readonly type: 'service';
  /** What messages call it. */
  readonly name: string;
  /** Set if the Service is given, is valid and has a selector. */
  readonly service: Service | undefined;
  /** The address or host name that was asked about. It is evaluated if the Service or its port is not known. */
  readonly outside: OutsideEndpoint | undefined;
  /** Set if the query gives other labels to a namespace. */
  readonly namespace?: Namespace | undefined;
}

export const SERVICE_PREFIX = 'Service/';

/** What a key such as `Service/shop/db` leads to. It is a problem unless that can be known. */
export function resolveServiceKey(cluster: Cluster, key: string, at: FieldPath): Destination | undefined {
  const service = cluster.serviceNamed(key.slice(SERVICE_PREFIX.length));
  const report = (cause: string) => at.report('unknown-endpoint', `${quote(key)} ${cause}`);
  if (service === undefined) {
    const near = nearMatches(key, cluster.content.services, (one) => one.key);
    return report(`is no known Service; ${suggest(near, 'add it to the resources')}`);
  }
  if (service.problem !== undefined) return report(`is not valid: ${service.problem}`);
  if (service.externalName !== undefined) return followExternalName(cluster, service, undefined, []);
  if (service.selector === undefined)
    return report('has no selector, so its pods are not known; ask about an address');
  return { type: 'service', name: key, service, outside: undefined };
}

/**
 * The Service that an address or a host name means, or else the endpoint as it is. `visited` has the
 * ExternalNames that led here.
 */
export function resolveServiceAddress(
  cluster: Cluster,
  outside: OutsideEndpoint,
  visited: readonly Service[] = NO_ITEMS,
): Destination {
  const {
    host,
    addresses: [address],
  } = outside;
  const name = host && serviceNameOfHost(host);
  const found = name ? [cluster.serviceNamed(name)] : address ? cluster.servicesAt(address.text) : NO_ITEMS;
  const possibleName = host && possibleServiceNameOfHost(host);
  if (found.length === 0 && !(possibleName && cluster.serviceNamed(possibleName))) return outside;
  const unknown: ServiceDestination = { type: 'service', name: outside.name, service: undefined, outside };
  const [service] = found;
  if (service === undefined || found.length > 1 || service.problem || visited.includes(service))
    return unknown;
  const podName = host && podNameOfHost(host);
  if (podName) return podBehind(cluster, service, podName) ?? unknown;
  if (service.externalName !== undefined) return followExternalName(cluster, service, address, visited);
  return service.selector ? { ...unknown, name: service.key, service } : unknown;
}

function followExternalName(
  cluster: Cluster,
  service: Service,
  address: Address | undefined,
  visited: readonly Service[],
): Destination {
  const host = service.externalName as string;
  return resolveServiceAddress(cluster, outsideEndpoint(host, address, host), [...visited, service]);
}

/** A headless Service gives each replica of a StatefulSet a host name of its own. */
function podBehind(
  cluster: Cluster,
  { headless, namespace, selector }: Service,
  podName: string,
): ResolvedPod | undefined {
  const name = `${namespace}/${podName}`;
  const pod = cluster.podNamed(name) ?? cluster.index(Replicas).statefulReplicaNamed(name);
  return headless && selector && pod && selects(selector, pod.template.labels) ? pod : undefined;
}
