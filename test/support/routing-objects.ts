import { compileRoutes } from '../../src/gateway/index.js';
import { cluster, core, GROUP, gateway, gatewayObject, listener, route } from './gateway-objects.js';

export const WEB = listener('web', 'HTTP', 80);

export const service = (id: string, spec: object = { ports: [{ name: 'http', port: 80 }] }) =>
  core('Service', id, { spec });

/** A rule's `backendRefs`, on port 80. */
export const to = (...backends: (string | object)[]) => ({
  backendRefs: backends.map((backend) => ({
    port: 80,
    ...(typeof backend === 'string' ? { name: backend } : backend),
  })),
});

export const prefix = (value: string) => ({ matches: [{ path: { value } }] });

/** A filter of any type, with its settings in the right field. */
export function filter(type: string, settings: object): any {
  const field = { CORS: 'cors', URLRewrite: 'urlRewrite' }[type] ?? type[0]?.toLowerCase() + type.slice(1);
  return { type, [field]: settings };
}

/** A Gateway with the listener `web`, the Services `a` and `b`, and the HTTPRoute `shop` with these rules. */
export const withRules = (rules: unknown, ...others: object[]): any[] => [
  gateway('main', [WEB]),
  service('a'),
  service('b'),
  route('shop', { rules }),
  ...others,
];

export const routeModel = (objects: unknown[], options: object = {}) =>
  compileRoutes(cluster(objects), options);

export const caBundle = (id = 'ca') => core('ConfigMap', id, { data: { 'ca.crt': 'text' } });

export function tlsPolicy(
  id: string,
  target: object = {},
  validation: object = {},
  metadata: object = {},
): any {
  const spec = {
    targetRefs: [{ group: '', kind: 'Service', name: 'a', ...target }],
    validation: {
      hostname: 'a.example.com',
      caCertificateRefs: [{ group: '', kind: 'ConfigMap', name: 'ca' }],
      ...validation,
    },
  };
  return gatewayObject('BackendTLSPolicy', id, spec, metadata);
}

/** A policy of another project's kind, whose targets are of the Gateway API's group. */
export function limit(id: string, targets: object[], metadata: object = {}): any {
  const targetRefs = targets.map((target) => ({ group: GROUP, ...target }));
  return { ...gatewayObject('Limit', id, { targetRefs }, metadata), apiVersion: 'example.com/v1' };
}
