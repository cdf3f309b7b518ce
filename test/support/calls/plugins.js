const selector = { matchLabels: { app: 'db' } };
const metadata = { namespace: 'default', name: 'db' };

/** For each plugin, objects that use most of the fields that it reads. */
const OBJECTS = {
  cilium: [
    {
      apiVersion: 'cilium.io/v2',
      kind: 'CiliumNetworkPolicy',
      metadata,
      spec: {
        endpointSelector: selector,
        enableDefaultDeny: { egress: true },
        ingress: [
          { fromEndpoints: [{ matchExpressions: [{ key: 'k8s:app', operator: 'NotIn', values: ['x'] }] }] },
        ],
        ingressDeny: [
          { fromCIDRSet: [{ cidr: '10.0.0.0/8', except: ['10.1.0.0/16'] }, { cidrGroupRef: 'office' }] },
        ],
        egress: [
          { toFQDNs: [{ matchPattern: '*.example.com' }] },
          { toServices: [{ k8sService: { namespace: 'default', serviceName: 'absent' } }] },
          {
            toEntities: ['cluster'],
            toPorts: [
              { ports: [{ port: '80', endPort: 81, protocol: 'TCP' }], rules: { http: [{ method: 'GET' }] } },
            ],
          },
        ],
      },
    },
    {
      apiVersion: 'cilium.io/v2',
      kind: 'CiliumCIDRGroup',
      metadata: { name: 'office' },
      spec: { externalCIDRs: ['192.0.2.0/24'] },
    },
  ],
  calico: [
    {
      apiVersion: 'projectcalico.org/v3',
      kind: 'NetworkPolicy',
      metadata,
      spec: {
        tier: 'first',
        order: 1,
        selector: "app == 'db'",
        types: ['Ingress'],
        ingress: [
          {
            action: 'Allow',
            protocol: 'TCP',
            source: {
              selector: 'has(app)',
              notNets: ['10.1.0.0/16'],
              serviceAccounts: { names: ['default'] },
            },
            destination: { ports: [5432, '80:81'] },
          },
        ],
      },
    },
    {
      apiVersion: 'projectcalico.org/v3',
      kind: 'Tier',
      metadata: { name: 'first' },
      spec: { order: 1, defaultAction: 'Pass' },
    },
    {
      apiVersion: 'projectcalico.org/v3',
      kind: 'NetworkSet',
      metadata: { ...metadata, labels: { app: 'x' } },
      spec: { nets: ['192.0.2.0/24'] },
    },
  ],
  antrea: [
    {
      apiVersion: 'crd.antrea.io/v1beta1',
      kind: 'ClusterNetworkPolicy',
      metadata: { name: 'db' },
      spec: {
        tier: 'platform',
        priority: 1,
        appliedTo: [{ group: 'db' }],
        ingress: [{ action: 'Allow', from: [{ namespaces: { match: 'Self' } }], ports: [{ port: 5432 }] }],
        egress: [{ action: 'Drop', to: [{ ipBlock: { cidr: '192.0.2.0/24' } }, { fqdn: '*.example.com' }] }],
      },
    },
    {
      apiVersion: 'crd.antrea.io/v1beta1',
      kind: 'ClusterGroup',
      metadata: { name: 'db' },
      spec: { podSelector: selector },
    },
  ],
};

export default function addCalls({ api, call, network, query }) {
  call('cilium', [{ clusterName: 'east' }], (settings) => api.cilium(settings).name);
  for (const [name, vendorObjects] of Object.entries(OBJECTS)) {
    const options = { plugin: api[name]() };
    call(
      name,
      [{ namespaces: network.namespaces, pods: network.pods, workloads: network.workloads, vendorObjects }],
      (resources) => {
        const model = api.compilePolicies(resources, options);
        return [
          model.check({ ...query, to: query.from }),
          model.unmodelled(),
          api.lintPolicies(resources, options),
        ];
      },
    );
  }
}
