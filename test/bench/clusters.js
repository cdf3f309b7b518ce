// Clusters for the benchmarks. Each shape breaks one simple design; `scale` multiplies its size.
import { seededRandom } from './measure.js';

const times = (count, make) => Array.from({ length: Math.round(count) }, (_, index) => make(index));

let serial = 0;

/** About 430 bytes of JSON. */
export function pod(namespace, name, labels, nodeName) {
  serial++;
  const ip = `10.${(serial >> 16) & 255}.${(serial >> 8) & 255}.${serial & 255}`;
  const uid = `5f0c2a4e-91b7-4c3d-8e6f-${String(serial).padStart(12, '0')}`;
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, namespace, uid, resourceVersion: String(serial), labels },
    spec: { nodeName, containers: [{ name: 'main', image: 'example.com/app:1' }] },
    status: { phase: 'Running', podIP: ip, podIPs: [{ ip }] },
  };
}

export function namespace(name, labels = {}) {
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } };
}

export function networkPolicy(namespace, name, podSelector) {
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    metadata: { name, namespace },
    spec: { podSelector, ingress: [{ from: [{ podSelector }] }] },
  };
}

export function clusterPolicy(name, subject, action) {
  return {
    apiVersion: 'policy.networking.k8s.io/v1alpha2',
    kind: 'ClusterNetworkPolicy',
    metadata: { name },
    spec: { tier: 'Admin', priority: 10, subject, ingress: [{ action, from: [{ namespaces: {} }] }] },
  };
}

const serviceLabels = (service, name) => ({ env: 'prod', 'pod-name': name, service, zone: 'main' });

/** Each gives `Resources`. `node(count)` picks a random node, and `action` is that of the admin rules. */
const SHAPES = {
  'kubernetes-max': ({ scale, node, action }) => {
    const tenants = 100 * scale;
    const names = times(500 * scale, (n) => `ns-${n}`);
    const replicas = (ns, n, app) => {
      const hash = ((n * 20 + app) * 104729 + 0x100000000).toString(16);
      const labels = { app: `app-${app}`, 'pod-template-hash': hash, tier: `tier-${app % 3}` };
      return times(15, (replica) => pod(ns, `app-${app}-${hash}-${replica}`, labels, node(5000 * scale)));
    };
    return {
      namespaces: names.map((ns, n) => namespace(ns, { tenant: `tenant-${n % tenants}` })),
      pods: names.flatMap((ns, n) => times(20, (app) => replicas(ns, n, app)).flat()),
      networkPolicies: names.flatMap((ns) =>
        times(20, (app) =>
          networkPolicy(ns, `policy-${app}`, app ? { matchLabels: { app: `app-${app}` } } : {}),
        ),
      ),
      clusterNetworkPolicies: [
        ...times(tenants, (t) =>
          clusterPolicy(`tenant-${t}`, { namespaces: { matchLabels: { tenant: `tenant-${t}` } } }, action),
        ),
        clusterPolicy('all', { namespaces: {} }, action),
      ],
    };
  },
  'small-namespaces': ({ scale, node }) => {
    const names = times(25_000 * scale, (n) => `ns-${n}`);
    return {
      namespaces: names.map((ns) => namespace(ns)),
      pods: names.flatMap((ns) => times(4, (p) => pod(ns, `pod-${p}`, { app: `app-${p >> 1}` }, node(1000)))),
      networkPolicies: names.flatMap((ns) =>
        times(3, (app) =>
          networkPolicy(ns, `policy-${app}`, app < 2 ? { matchLabels: { app: `app-${app}` } } : {}),
        ),
      ),
    };
  },
  'large-namespaces': ({ scale, node }) => {
    const names = times(100 * scale, (n) => `ns-${n}`);
    const labels = (app) => ({ [`app-${app}`]: `scale-${app}` });
    return {
      namespaces: names.map((ns) => namespace(ns)),
      pods: names.flatMap((ns) =>
        times(1000, (p) => pod(ns, `pod-${p}`, labels(Math.floor(p / 10)), node(1000))),
      ),
      networkPolicies: names.flatMap((ns) =>
        times(101, (app) =>
          networkPolicy(ns, `policy-${app}`, app < 100 ? { matchLabels: labels(app) } : {}),
        ),
      ),
    };
  },
  'one-selector': ({ scale }) => ({
    namespaces: [namespace('ns-0')],
    pods: times(10_000 * scale, (p) => pod('ns-0', `pod-${p}`, { app: 'web' }, `node-${p % (1000 * scale)}`)),
    networkPolicies: times(10_000 * scale, (p) =>
      networkPolicy('ns-0', `policy-${p}`, { matchLabels: { app: 'web' } }),
    ),
  }),
  'policy-per-pod': ({ scale, node }) => ({
    namespaces: [namespace('ns-0')],
    pods: times(10_000 * scale, (p) => pod('ns-0', `pod-${p}`, { app: `app-${p}` }, node(1000))),
    networkPolicies: times(10_000 * scale, (p) =>
      networkPolicy('ns-0', `policy-${p}`, { matchLabels: { app: `app-${p}` } }),
    ),
  }),
  'huge-namespace': ({ scale, node }) => ({
    namespaces: [namespace('ns-0')],
    pods: times(50_000 * scale, (p) => {
      const service = `service-${Math.floor(p / 10)}`;
      return pod(
        'ns-0',
        `${service}-${p % 10}`,
        serviceLabels(service, `${service}-${p % 10}`),
        node(2000 * scale),
      );
    }),
    networkPolicies: times(5000 * scale, (s) =>
      networkPolicy('ns-0', `policy-${s}`, {
        matchLabels: { env: 'prod', service: `service-${s}`, zone: 'main' },
      }),
    ),
  }),
  'negative-only': ({ scale, node }) => ({
    namespaces: [namespace('ns-0')],
    pods: times(30_000 * scale, (p) => {
      const s = Math.floor(p / 30);
      const name = `service-${s}-${p % 30}`;
      const labels = { ...serviceLabels(`service-${s}`, name), ...(p % 100 === 0 && { canary: 'yes' }) };
      return pod('ns-0', name, labels, s % 10 === 0 ? `own-node-${s}` : node(100));
    }),
    networkPolicies: times(1000 * scale, (s) => {
      const values = [`service-${s}`, `service-${(s + 7) % (1000 * scale)}`];
      const matchExpressions = [{ key: 'service', operator: 'NotIn', values }];
      if (s % 2) matchExpressions.push({ key: 'canary', operator: 'DoesNotExist' });
      return networkPolicy('ns-0', `policy-${s}`, { matchExpressions });
    }),
  }),
  'cluster-wide': ({ scale, node, action }) => {
    const values = 1000 * scale;
    const names = times(5000 * scale, (n) => `ns-${n}`);
    return {
      namespaces: names.map((ns, n) => namespace(ns, { env: 'prod', tenant: `tenant-${n % values}` })),
      pods: names.flatMap((ns, n) =>
        times(10, (p) => pod(ns, `pod-${p}`, { app: `app-${(n * 2 + (p % 2)) % values}` }, node(2000))),
      ),
      clusterNetworkPolicies: times(values, (v) => [
        clusterPolicy(
          `tenant-${v}`,
          { namespaces: { matchLabels: { env: 'prod', tenant: `tenant-${v}` } } },
          action,
        ),
        clusterPolicy(`app-${v}`, { pods: { podSelector: { matchLabels: { app: `app-${v}` } } } }, action),
      ]).flat(),
    };
  },
};

/** A cluster as JSON text: parse it, so that its objects are laid out as a client's would be. */
export function clusterText(shape, { scale = 1, action = 'Deny' } = {}) {
  const random = seededRandom(1);
  serial = 0;
  return JSON.stringify(SHAPES[shape]({ scale, action, node: (count) => `node-${random(count)}` }));
}
