// Inputs of size N whose answer is at most linear in N. Policies shut all that a shape does not name.
import { compilePolicies, diffPolicies, lintPolicies } from 'kube-primitives';

export const times = (n, make) => Array.from({ length: n }, (_, index) => make(index));
const named = (name) => ({ matchLabels: { 'kubernetes.io/metadata.name': name } });
/** Every other /24, so that no two blocks are adjacent. */
export const block = (index) => ({
  ipBlock: { cidr: `${20 + (index >> 15)}.${(index >> 7) & 255}.${(index & 127) * 2}.0/24` },
});
const podIp = (index) => `10.${index >> 16}.${(index >> 8) & 255}.${index & 255}`;
/** The CIDRs of the first `count` addresses of 10.0.0.0/16. */
export const cidrsBelow = (count) =>
  times(16, (bit) => bit)
    .filter((bit) => count & (1 << bit))
    .map((bit) => `${podIp((count >> (bit + 1)) << (bit + 1))}/${32 - bit}`);
const on = (port) => [{ port }];

export const deployment = (namespace, name, ports) => ({
  kind: 'Deployment',
  metadata: { namespace, name },
  spec: {
    template: { metadata: { labels: { app: name } }, spec: { containers: [{ name: 'main', ports }] } },
  },
});
const replica = (index) => ({
  metadata: {
    namespace: 'x',
    name: `web-${index}`,
    labels: { app: 'web', 'statefulset.kubernetes.io/pod-name': `web-${index}` },
    ownerReferences: [{ kind: 'StatefulSet', name: 'web', controller: true }],
  },
  status: { podIP: podIp(index) },
});
const barePod = (index) => ({
  metadata: { namespace: 'x', name: `app-${index}`, labels: { app: `app-${index}` } },
  status: { podIP: podIp(index) },
});
export const policy = (namespace, name, spec) => ({
  metadata: { namespace, name },
  spec: { policyTypes: ['Ingress', 'Egress'], ...spec },
});
export const admin = (name, spec) => ({
  metadata: { name },
  spec: { priority: 5, subject: { namespaces: {} }, ...spec },
});
const tenant = (index) => ({ metadata: { name: `tenant-${index}`, labels: { tenant: `t${index}` } } });
const tenantApp = (index) => deployment(`tenant-${index}`, 'app');

const web = [deployment('x', 'web')];
const clientsOf = (n, server) => ({
  workloads: [deployment('x', 'server'), ...times(n, tenantApp)],
  networkPolicies: [...times(n, (index) => policy(`tenant-${index}`, 'out', { egress: [{}] })), ...server],
});
const tenantPeer = (index) => ({ namespaceSelector: named(`tenant-${index}`) });

/** Each workload has a policy of its own, and all may send to N namespaces that have no pods. */
function sharing(n, policiesOf) {
  const own = (index) =>
    policy('x', `own-${index}`, {
      podSelector: { matchLabels: { app: `app-${index}` } },
      egress: [{ to: [block(index)] }],
    });
  const workloads = times(n, (index) => deployment('x', `app-${index}`));
  return {
    resources: { workloads, networkPolicies: [...times(n, own), ...policiesOf(times(n, tenantPeer))] },
    rows: n,
    endpoint: 'x/app-0',
  };
}

/** For each shape: its resources, how many rows it has, and one of its endpoints. */
const CLUSTERS = {
  'N rules, a block each': (n) => ({
    resources: {
      workloads: web,
      networkPolicies: [policy('x', 'p', { egress: times(n, (index) => ({ to: [block(index)] })) })],
    },
    rows: n,
    endpoint: 'x/web',
  }),
  'N policies, a block and a port each': (n) => ({
    resources: {
      workloads: web,
      networkPolicies: times(n, (index) =>
        policy('x', `p${index}`, { ingress: [{ from: [block(index)], ports: on(index + 1) }] }),
      ),
    },
    rows: n,
    endpoint: 'x/web',
  }),
  'N replicas, N blocks in one rule': (n) => ({
    resources: {
      pods: times(n, replica),
      networkPolicies: [policy('x', 'p', { egress: [{ to: times(n, block) }] })],
    },
    rows: n,
    endpoint: 'x/web-0',
  }),
  'N replicas, N policies': (n) => ({
    resources: {
      pods: times(n, replica),
      networkPolicies: times(n, (index) => policy('x', `p${index}`, { egress: [{ to: [block(index)] }] })),
    },
    rows: n,
    endpoint: 'x/web',
  }),
  'N clients, a policy for each': (n) => ({
    resources: clientsOf(
      n,
      times(n, (index) => policy('x', `p${index}`, { ingress: [{ from: [tenantPeer(index)] }] })),
    ),
    rows: 3 * n,
    endpoint: 'x/server',
  }),
  'N clients, a peer for each': (n) => ({
    resources: clientsOf(n, [policy('x', 'p', { ingress: [{ from: times(n, tenantPeer) }] })]),
    rows: 3 * n,
    endpoint: 'x/server',
  }),
  'N workloads, a port each': (n) => ({
    resources: {
      workloads: times(n, tenantApp),
      networkPolicies: times(n, (index) =>
        policy(`tenant-${index}`, 'p', {
          ingress: [{ ports: on(index + 1) }],
          egress: [{ ports: on(((index + 1) % n) + 1) }],
        }),
      ),
    },
    rows: 5 * n,
    endpoint: 'tenant-0/app',
  }),
  'N workloads, named ports and DNS': (n) => ({
    resources: {
      workloads: times(n, (index) =>
        deployment(`tenant-${index}`, 'app', [{ name: 'http', containerPort: 8080 }]),
      ),
      networkPolicies: times(n, (index) =>
        policy(`tenant-${index}`, 'p', {
          ingress: [{ ports: on('http') }],
          egress: [{ ports: [{ protocol: 'UDP', port: 53 }] }],
        }),
      ),
    },
    rows: 4 * n,
    endpoint: 'tenant-0/app',
  }),
  'N workloads that share N idle peers': (n) =>
    sharing(n, (peers) => [policy('x', 'all', { egress: [{ to: peers }] })]),
  'N workloads that share N idle policies': (n) =>
    sharing(n, (peers) =>
      peers.map((peer, index) => policy('x', `all-${index}`, { egress: [{ to: [peer] }] })),
    ),
  'N pods, each in N blocks': (n) => ({
    resources: {
      pods: times(n, (index) => ({
        metadata: { namespace: `tenant-${index}`, name: 'app' },
        status: { podIP: podIp(index) },
      })),
      networkPolicies: times(n, (index) => {
        const ipBlock = { cidr: '0.0.0.0/0', except: [block(index).ipBlock.cidr] };
        return policy(`tenant-${index}`, 'p', { egress: [{ to: [{ ipBlock }] }] });
      }),
    },
    rows: 2 * n,
    endpoint: 'tenant-0/app',
  }),
  'N pods, and N blocks that each lack one': (n) => ({
    resources: {
      pods: times(n, barePod),
      networkPolicies: [
        policy('x', 'p', {
          ingress: times(n, (index) => ({
            from: [{ ipBlock: { cidr: '10.0.0.0/8', except: [`${podIp(index)}/32`] } }],
          })),
        }),
      ],
    },
    rows: n,
    endpoint: 'x/app-0',
  }),
  'N shared admin rules that allow or deny, and one for each pod': (n) => {
    const from = (index) => [{ namespaces: named(`absent-${index}`) }];
    const shared = (index) =>
      admin(`shared-${index}`, {
        priority: index % 1000,
        ingress: [{ action: index % 2 ? 'Allow' : 'Deny', from: from(index) }],
      });
    const own = (index) =>
      admin(`own-${index}`, {
        priority: index % 1000,
        subject: { pods: { namespaceSelector: {}, podSelector: { matchLabels: { app: `app-${index}` } } } },
        ingress: [{ action: 'Deny', from: from(n + index) }],
      });
    return {
      resources: {
        pods: times(n, barePod),
        networkPolicies: [policy('x', 'closed')],
        adminNetworkPolicies: [...times(n, shared), ...times(n, own)],
      },
      rows: 0,
      endpoint: 'x/app-0',
    };
  },
  'N rules for every other pod, and their blocks nest': (n) => {
    const pods = times(n, barePod);
    for (const [index, { metadata }] of pods.entries()) metadata.labels.half = index % 2 ? 'odd' : 'even';
    const egress = times(n, (index) => ({
      to: [{ ipBlock: { cidr: '10.0.0.0/8', except: cidrsBelow(index + 1) } }],
    }));
    const odd = policy('x', 'odd', { podSelector: { matchLabels: { half: 'odd' } }, egress });
    return {
      resources: { pods, networkPolicies: [policy('x', 'closed'), odd] },
      rows: n / 2,
      endpoint: 'x/app-1',
    };
  },
  'N admin rules that allow what is open, with nested blocks and a port each': (n) => {
    const allow = (index) => {
      const others = { matchExpressions: [{ key: 'app', operator: 'NotIn', values: [`app-${index}`] }] };
      const ports = [{ portNumber: { protocol: 'TCP', port: 2 * index + 1 } }];
      return admin(`p${index}`, {
        priority: index % 1000,
        subject: { pods: { namespaceSelector: {}, podSelector: others } },
        egress: [{ action: 'Allow', to: [{ networks: cidrsBelow(index + 1) }], ports }],
      });
    };
    const resources = {
      workloads: times(n, (index) => deployment('x', `app-${index}`)),
      networkPolicies: [policy('x', 'out', { egress: [{}] })],
      adminNetworkPolicies: times(n, allow),
    };
    return { resources, rows: 2 * n, endpoint: 'x/app-0' };
  },
  'N workloads that share N denied blocks': (n) => {
    const { resources, ...shape } = sharing(n, () => []);
    const deny = (index) =>
      admin(`p${index}`, {
        egress: [{ action: 'Deny', to: [{ networks: [block(n + index).ipBlock.cidr] }] }],
      });
    return { resources: { ...resources, adminNetworkPolicies: times(n, deny) }, ...shape };
  },
  'N tenants that deny the others': (n) => ({
    resources: {
      namespaces: times(n, tenant),
      workloads: times(n, tenantApp),
      adminNetworkPolicies: times(n, (index) => {
        const others = { matchExpressions: [{ key: 'tenant', operator: 'NotIn', values: [`t${index}`] }] };
        const subject = { namespaces: { matchLabels: { tenant: `t${index}` } } };
        return admin(`p${index}`, { subject, ingress: [{ action: 'Deny', from: [{ namespaces: others }] }] });
      }),
    },
    rows: 5 * n,
    endpoint: 'tenant-0/app',
  }),
};

const selectingAbsent = (selectorOf) => (n) => ({
  namespaces: times(n, tenant),
  networkPolicies: times(n, (index) =>
    policy(`tenant-${index}`, 'p', { ingress: [{ from: [{ namespaceSelector: selectorOf(index) }] }] }),
  ),
});

const LINTED = {
  'N absent namespaces, by name': selectingAbsent((index) => named(`absent-${index}`)),
  'N absent namespaces, by label': selectingAbsent((index) => ({
    matchLabels: { tenant: `absent${index}` },
  })),
  'N admin policies of one priority': (n) => ({
    namespaces: times(n, tenant),
    adminNetworkPolicies: times(n, (index) =>
      admin(`p${index}`, {
        subject: { namespaces: named(`tenant-${index}`) },
        ingress: [{ action: 'Deny', from: [{ namespaces: {} }] }],
      }),
    ),
  }),
  'N admin rules for all tenants but one, a port each, then one for each tenant': (n) => {
    const deny = (name, priority, operator, index, ports) =>
      admin(name, {
        priority,
        subject: { namespaces: { matchExpressions: [{ key: 'tenant', operator, values: [`t${index}`] }] } },
        ingress: [{ action: 'Deny', from: [{ namespaces: {} }], ports }],
      });
    const portOf = (index) => [{ portNumber: { protocol: 'TCP', port: 2 * index + 1 } }];
    return {
      namespaces: times(n, tenant),
      adminNetworkPolicies: [
        ...times(n, (index) => deny(`shared-${index}`, index % 1000, 'NotIn', index, portOf(index))),
        ...times(n, (index) => deny(`own-${index}`, 1000, 'In', index)),
      ],
    };
  },
  'N blocks with one except, a port each': (n) => {
    const rule = (index) => ({
      from: [{ ipBlock: { cidr: '10.0.0.0/8', except: [`${podIp(index)}/32`] } }],
      ports: on(2 * index + 1),
    });
    return { networkPolicies: [policy('x', 'p', { ingress: times(n, rule) })] };
  },
};

function counting(rows, run) {
  return () => {
    const found = [...run()];
    if (rows !== undefined && found.length !== rows)
      throw new Error(`expected ${rows} rows, got ${found.length}`);
    return found;
  };
}

/** The four cases of a shape. Each takes N, does the work that is not measured, and returns the work that is. */
export function casesOf(name, make) {
  const withModel = (work) => (n) => {
    const shape = make(n);
    return work(compilePolicies(shape.resources), shape);
  };
  return [
    [`connections: ${name}`, withModel((model, { rows }) => counting(rows, () => model.connections()))],
    [
      `filtered: ${name}`,
      withModel((model, { endpoint }) => {
        const filters = [{ endpoint }, { namespace: endpoint.split('/')[0] }, { port: 1 }];
        return counting(undefined, () => filters.flatMap((filter) => [...model.connections(filter)]));
      }),
    ],
    [
      `diff: ${name}`,
      withModel((model, { resources: { namespaces, pods, workloads }, rows }) => {
        const names = new Set(
          [...(pods ?? []), ...(workloads ?? [])].map(({ metadata }) => metadata.namespace),
        );
        const networkPolicies = [...names].map((namespace) => policy(namespace, 'closed'));
        const closed = compilePolicies({ namespaces, pods, workloads, networkPolicies });
        return counting(rows, () => diffPolicies(closed, model));
      }),
    ],
    [`lint: ${name}`, (n) => lintOf(make(n).resources)],
  ];
}

export const CASES = [
  ...Object.entries(CLUSTERS).flatMap(([name, make]) => casesOf(name, make)),
  [
    'diff: an open cluster loses one address',
    (n) => {
      const workloads = times(n, tenantApp);
      const networkPolicies = times(n, (index) =>
        policy(`tenant-${index}`, 'p', { ingress: [{}], egress: [{}] }),
      );
      const adminNetworkPolicies = [
        admin('p', { egress: [{ action: 'Deny', to: [{ networks: ['192.0.2.1/32'] }] }] }),
      ];
      const before = compilePolicies({ workloads, networkPolicies });
      const after = compilePolicies({ workloads, networkPolicies, adminNetworkPolicies });
      return counting(n, () => diffPolicies(before, after));
    },
  ],
  ...Object.entries(LINTED).map(([name, make]) => [`lint: ${name}`, (n) => lintOf(make(n))]),
];

function lintOf(resources) {
  return () => lintPolicies(resources);
}
