import type { Labels } from '../../internal/read/label-list.js';
import type { Address } from '../../ip/internal.js';
import type { ParsedSelector } from '../../labels/internal.js';
import type { PodPort } from './pod-ports.js';
import type { Protocol } from './types.js';

/** A Service, as far as it decides where a connection goes. */
export interface Service {
  readonly key: string;
  readonly namespace: string;
  readonly name: string;
  /** The labels of the Service itself. */
  readonly labels: Labels;
  /** `undefined` if it has none or an empty one, and for an ExternalName. */
  readonly selector: ParsedSelector | undefined;
  /** The labels that `selector` requires. */
  readonly selectorLabels: Labels;
  readonly clusterIps: readonly Address[];
  /** Its `externalIPs` and its load balancer's addresses. */
  readonly externalIps: readonly Address[];
  /** Its name resolves to its pods' addresses, so it maps no port. */
  readonly headless: boolean;
  /** The host name of an ExternalName, normalised. */
  readonly externalName: string | undefined;
  readonly ports: readonly ServicePort[];
  /** Why the API server would refuse it, if it would. The other fields then lack the invalid parts. */
  readonly problem: string | undefined;
}

export interface ServicePort {
  /** `""` if it has none. */
  readonly name: string;
  readonly protocol: Protocol;
  readonly port: number;
  /** The port on the pods: a number, or the name of a container port. */
  readonly target: number | string;
}

/** The port on a pod to which a Service port leads. A pod that lacks a named target is no backend. */
export function targetPortOn(
  { protocol, target }: ServicePort,
  ports: readonly PodPort[],
): number | undefined {
  if (typeof target === 'number') return target;
  return ports.find((port) => port.name === target && port.protocol === protocol)?.port;
}

/** `[pod.]service.namespace.svc[.cluster.local]` */
const SERVICE_HOST = /^(?:([^.]+)\.)?([^.]+)\.([^.]+)\.svc(?:\.cluster\.local)?$/;

/** The `namespace/name` of the Service that a normalised host name means, or whose pod it means. */
export function serviceNameOfHost(host: string): string | undefined {
  const [, , name, namespace] = SERVICE_HOST.exec(host) ?? [];
  return name && `${namespace}/${name}`;
}

/** `service.namespace`, or the full name under a cluster domain such as `corp.local`. */
const POSSIBLE_SERVICE_HOST = /^([^.]+)\.([^.]+)(?:\.svc\..+\.(?:local|internal))?$/;

/** The `namespace/name` of the Service that a host name may mean, depending on the cluster's DNS settings. */
export function possibleServiceNameOfHost(host: string): string | undefined {
  const [, name, namespace] = POSSIBLE_SERVICE_HOST.exec(host) ?? [];
  return name && `${namespace}/${name}`;
}

/** The pod's name in a host name such as `db-0.db.shop.svc`. */
export function podNameOfHost(host: string): string | undefined {
  return SERVICE_HOST.exec(host)?.[1];
}
