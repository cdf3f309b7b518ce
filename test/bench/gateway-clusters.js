// The clusters that the gateway's benchmarks share.

export const controllerName = 'example.com/gateway';
const apiVersion = 'gateway.networking.k8s.io/v1';
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const pem = (label) =>
  btoa(`-----BEGIN ${label}-----\n${`${'A'.repeat(64)}\n`.repeat(20)}-----END ${label}-----\n`);

export function object(kind, namespace, name, serial, spec) {
  const creationTimestamp = `${new Date(1.7e12 + serial * 1000).toISOString().slice(0, 19)}Z`;
  return { apiVersion, kind, metadata: { name, namespace, generation: 1, creationTimestamp }, spec };
}

export const listeners = (tenant) => [
  { name: 'http', port: 80, protocol: 'HTTP', hostname: `*.t${tenant}.example.com` },
  {
    name: 'https',
    port: 443,
    protocol: 'HTTPS',
    hostname: `*.t${tenant}.example.com`,
    tls: { certificateRefs: [{ name: 'cert' }] },
  },
];

/** Ten routes, a Service and a Secret for each tenant, whose routes name `parentRef`. */
export function tenants(count, parentRef) {
  const metadata = (name, tenant) => ({ name, namespace: `t${tenant}` });
  const data = { 'tls.crt': pem('CERTIFICATE'), 'tls.key': pem('PRIVATE KEY') };
  return {
    gatewayClasses: [{ metadata: { name: 'ours' }, spec: { controllerName } }],
    namespaces: times(count, (t) => ({ metadata: { name: `t${t}` } })),
    services: times(count, (t) => ({ metadata: metadata('app', t), spec: { ports: [{ port: 80 }] } })),
    secrets: times(count, (t) => ({ metadata: metadata('cert', t), type: 'kubernetes.io/tls', data })),
    routes: times(count * 10, (r) =>
      object('HTTPRoute', `t${r % count}`, `route-${r}`, r, {
        parentRefs: [parentRef],
        hostnames: [`r${r}.t${r % count}.example.com`],
        rules: [{ backendRefs: [{ name: 'app', port: 80 }] }],
      }),
    ),
  };
}

export const SHAPES = {
  gateways: (count) => ({
    ...tenants(count, { name: 'main' }),
    gateways: times(count, (t) =>
      object('Gateway', `t${t}`, 'main', t, { gatewayClassName: 'ours', listeners: listeners(t) }),
    ),
  }),
  sets: (count) => ({
    ...tenants(count, { kind: 'ListenerSet', name: 'main' }),
    gateways: [
      object('Gateway', 'infra', 'main', 0, {
        gatewayClassName: 'ours',
        allowedListeners: { namespaces: { from: 'All' } },
        listeners: [{ name: 'http', port: 80, protocol: 'HTTP' }],
      }),
    ],
    listenerSets: times(count, (t) =>
      object('ListenerSet', `t${t}`, 'main', t, {
        parentRef: { namespace: 'infra', name: 'main' },
        listeners: listeners(t),
      }),
    ),
  }),
};
