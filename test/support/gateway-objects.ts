import { collectResources } from '../../src/core/index.js';
import { computeGatewayStatus, type StatusOptions } from '../../src/gateway/index.js';

export const GROUP = 'gateway.networking.k8s.io';
export const controllerName = 'example.com/gateway';
export const NOW = '2026-06-01T00:00:00Z';
export const LATER = '2026-06-02T00:00:00Z';

/** `id` is `namespace/name`, or a name in `infra`. */
function metadataOf(id: string) {
  const [name = '', namespace = 'infra'] = id.split('/').reverse();
  return { name, namespace };
}

export function gatewayObject(kind: string, id: string, spec: unknown, metadata: object = {}): any {
  return {
    apiVersion: `${GROUP}/v1`,
    kind,
    metadata: { ...metadataOf(id), generation: 1, ...metadata },
    spec,
  };
}

export const day = (number: number) => ({ creationTimestamp: `2026-01-0${number}T00:00:00Z` });

export function gatewayClass(name = 'ours', controller: unknown = controllerName): any {
  return {
    apiVersion: `${GROUP}/v1`,
    kind: 'GatewayClass',
    metadata: { name },
    spec: { controllerName: controller },
  };
}

export function gateway(id: string, listeners: unknown, spec: object = {}, metadata: object = {}): any {
  const allowedListeners = { namespaces: { from: 'All' } };
  return gatewayObject(
    'Gateway',
    id,
    { gatewayClassName: 'ours', allowedListeners, listeners, ...spec },
    metadata,
  );
}

export function listenerSet(id: string, listeners: unknown, metadata: object = {}, parent = 'main'): any {
  return gatewayObject('ListenerSet', id, { parentRef: metadataOf(parent), listeners }, metadata);
}

/** A listener that the API server accepts. One that needs a certificate names `cert`. */
export function listener(
  name: string,
  protocol: string,
  port: number,
  hostname?: string,
  rest: object = {},
): any {
  const tls = { HTTPS: { certificateRefs: [{ name: 'cert' }] }, TLS: { mode: 'Passthrough' } }[protocol];
  return { name, protocol, port, ...(hostname && { hostname }), ...(tls && { tls }), ...rest };
}

export const FROM_ALL = { allowedRoutes: { namespaces: { from: 'All' } } };

export function route(id: string, spec: object = {}, kind = 'HTTPRoute', metadata: object = {}): any {
  return gatewayObject(kind, id, { parentRefs: [{ name: 'main' }], ...spec }, metadata);
}

export function grant(id: string, from: object, to: object): any {
  return gatewayObject('ReferenceGrant', id, {
    from: [{ group: GROUP, ...from }],
    to: [{ group: '', ...to }],
  });
}

export function core(kind: string, id: string, rest: object = {}): any {
  return { apiVersion: 'v1', kind, metadata: metadataOf(id), ...rest };
}

export function namespace(name: string, labels: object = {}): any {
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } };
}

export const pem = (label: string) =>
  `-----BEGIN ${label}-----\n${'cGxhY2Vob2xkZXIh\n'.repeat(9)}-----END ${label}-----\n`;

export function tlsSecret(id = 'cert'): any {
  const data = { 'tls.crt': btoa(pem('CERTIFICATE')), 'tls.key': btoa(pem('EC PRIVATE KEY')) };
  return core('Secret', id, { type: 'kubernetes.io/tls', data });
}

/** The objects, with our GatewayClass. */
export const cluster = (...objects: unknown[]) => collectResources([gatewayClass(), objects]);

/** The results of `computeGatewayStatus`, by key. */
export function statusOf(objects: unknown[], options: Partial<StatusOptions> = {}): Record<string, any> {
  const results = computeGatewayStatus(cluster(objects), { controllerName, now: NOW, ...options });
  return Object.fromEntries(results.map((result) => [result.key, result]));
}

/** The objects as they are once their status is stored. */
export function withStatus(objects: any[], options: Partial<StatusOptions> = {}): any[] {
  const results = statusOf(objects, options);
  const stored = objects.map(
    (object) =>
      results[`${object.kind}/${object.metadata.namespace}/${object.metadata.name}`]?.object ?? object,
  );
  return JSON.parse(JSON.stringify(stored));
}

/** Conditions as `{ Accepted: 'True/Accepted' }`. */
export function brief({ conditions }: any): Record<string, string> {
  return Object.fromEntries(conditions.map(({ type, status, reason }: any) => [type, `${status}/${reason}`]));
}

/** Resolutions as `{ web: 'accepted', raw: 'ProtocolConflict' }`. */
export function outcomes(resolutions: readonly { name: string; reason?: string }[]): Record<string, string> {
  return Object.fromEntries(resolutions.map(({ name, reason }) => [name, reason ?? 'accepted']));
}
