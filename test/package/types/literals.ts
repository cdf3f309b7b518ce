// Inline literals are checked for excess fields, so each has some that the library never reads.
import * as kube from 'kube-primitives';
import { parseManifests } from 'kube-primitives/yaml';

kube.collectResources(parseManifests('', { source: undefined }));

kube.compilePolicies({
  namespaces: [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop', finalizers: [] } }],
  pods: [
    {
      metadata: { name: 'web', namespace: undefined, annotations: null, resourceVersion: '1' },
      spec: { containers: [{ name: 'web', image: 'web', ports: [{ containerPort: 80, hostPort: 80 }] }] },
      status: { qosClass: 'BestEffort' },
    },
  ],
  networkPolicies: [
    {
      metadata: { name: 'web' },
      spec: {
        podSelector: { matchLabels: null },
        ingress: [
          { from: [{ podSelector: {} }], ports: [{ port: 'http' }, { port: 80, endPort: 90 }] },
          { _from: [] },
        ],
        egress: [{ to: [{ ipBlock: { cidr: '0.0.0.0/0', except: ['10.0.0.0/8'] } }] }],
      },
    },
  ],
  adminNetworkPolicies: [
    {
      metadata: { name: 'a' },
      spec: { priority: 1, subject: { namespaces: {} }, ingress: [{ action: 'Deny', from: [] }] },
    },
  ],
  clusterNetworkPolicies: [
    { metadata: { name: 'a' }, spec: { tier: 'Admin', priority: 1, subject: { namespaces: {} } } },
  ],
});

kube.createSpanTracker().apply([{ type: 'ADDED', object: { kind: 'Pod', spec: { containers: [] } } }]);
kube.createNotifier<number, symbol>().subscribe(1, Symbol(), () => {});
kube.ipBlockToCidrs([{ cidr: '0.0.0.0/0', except: ['10.0.0.0/8'] }, { cidr: '::/0' }]);
kube.AddressSet.from(new Set(['10.0.0.1'])).has('10.0.0.1');

kube.applyDefaults({ apiVersion: 'v1', kind: 'Service', spec: { ports: [{ port: 80 }] } }).spec.ports;
kube.planUpdate({ kind: 'ConfigMap', data: { a: 'b' } }, null, { stamp: false }).object?.data.a;

kube.validateListeners({
  kind: 'Gateway',
  metadata: { name: 'edge' },
  spec: {
    gatewayClassName: 'a',
    infrastructure: { labels: {} },
    listeners: [
      { name: 'https', port: 443, protocol: 'HTTPS', tls: { certificateRefs: [{ name: 'a' }], options: {} } },
    ],
  },
});
kube.attachRoutes(
  {
    listenerSets: [{ metadata: { name: 'a' }, spec: { parentRef: { name: 'edge' }, listeners: [] } }],
    routes: [
      {
        kind: 'HTTPRoute',
        spec: { parentRefs: [{ name: 'edge' }], rules: [{ timeouts: { request: '1s' } }] },
      },
    ],
    referenceGrants: [{ metadata: { name: 'a' }, spec: { from: [], to: [] } }],
  },
  { controllerName: 'example.com/a' },
);
