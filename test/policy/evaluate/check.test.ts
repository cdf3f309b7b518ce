import { describe, expect, test } from 'vitest';
import type { Endpoint, PolicyOptions } from '../../../src/policy/index.js';
import { expectChecks } from '../../support/policy-checks.js';
import {
  ALL,
  adminPolicy,
  app,
  baselinePolicy,
  clusterPolicy,
  inNamespace,
  modelOf,
  NONE,
  networkPolicy,
  node,
  pod,
  tcp,
  workload,
} from '../../support/policy-objects.js';

const fromAll = (action: string, rest = {}) => ({
  ingress: [{ action, from: [{ namespaces: {} }], ...rest }],
});
const egressTo = (action: string, peer: object) => ({ action, to: [peer] });
const PAIR = [workload('x/a'), workload('x/b')];
const A_TO_B = { from: 'x/a', to: 'x/b', port: 80 };

test('blocks with holes, and a host in each hole, allow the hosts and deny their neighbours', () => {
  const to = [
    { ipBlock: { cidr: '0.0.0.0/0', except: ['10.125.0.0/19', '10.190.0.0/15'] } },
    { ipBlock: { cidr: '10.125.13.88/32' } },
    { ipBlock: { cidr: '10.190.4.36/32' } },
  ];
  const allowed = ['10.125.13.88', '10.190.4.36', '10.124.255.255', '10.125.32.0', '10.192.0.0'];
  const denied = [
    '10.125.13.87',
    '10.125.13.89',
    '10.190.4.35',
    '10.190.4.37',
    '10.191.255.255',
    '2001:db8::1',
  ];
  expectChecks(
    modelOf([workload('x/a'), networkPolicy('x/out', { egress: [{ to }] })]),
    [...allowed, ...denied].map((address) => ({
      from: 'x/a',
      to: address,
      port: 443,
      allowed: allowed.includes(address),
    })),
  );
});

describe('a decision says why', () => {
  const closed = networkPolicy('x/closed');
  const open = networkPolicy('x/open', { ingress: [{ ports: [{ port: 81 }] }, {}] });
  test.each([
    { name: 'no policy', objects: [], decision: { allowed: true, tier: 'default', isolatedBy: [] } },
    {
      name: 'isolation',
      objects: [closed],
      decision: { allowed: false, tier: 'namespace', isolatedBy: ['NetworkPolicy/x/closed'] },
    },
    {
      name: 'a NetworkPolicy rule',
      objects: [open, closed],
      decision: {
        allowed: true,
        tier: 'namespace',
        policy: 'NetworkPolicy/x/open',
        rule: 'spec.ingress[1]',
        isolatedBy: ['NetworkPolicy/x/closed', 'NetworkPolicy/x/open'],
      },
    },
    {
      name: 'an admin rule, over isolation',
      objects: [
        closed,
        adminPolicy('yes', 1, fromAll('Allow')),
        clusterPolicy('no', 'Admin', 2, fromAll('Deny')),
      ],
      decision: {
        allowed: true,
        tier: 'admin',
        policy: 'AdminNetworkPolicy/yes',
        rule: 'spec.ingress[0]',
        isolatedBy: ['NetworkPolicy/x/closed'],
      },
    },
    {
      name: 'a Pass, and then the last baseline ClusterNetworkPolicy before the v1alpha1 one',
      objects: [
        adminPolicy('on', 1, fromAll('Pass')),
        baselinePolicy(fromAll('Allow')),
        clusterPolicy('z', 'Baseline', 1000, fromAll('Deny')),
      ],
      decision: {
        allowed: false,
        tier: 'baseline',
        policy: 'ClusterNetworkPolicy/z',
        rule: 'spec.ingress[0]',
        isolatedBy: [],
        passedBy: [{ policy: 'AdminNetworkPolicy/on', rule: 'spec.ingress[0]' }],
      },
    },
  ])('$name', ({ objects, decision }) => {
    expect(modelOf([...PAIR, ...objects]).check(A_TO_B)).toStrictEqual({
      allowed: decision.allowed,
      egress: { allowed: true, tier: 'default', isolatedBy: [], caveats: [] },
      ingress: { ...decision, caveats: [] },
    });
  });

  test('an exemption', () => {
    const model = modelOf([pod('x/a', { status: { hostIP: '192.0.2.1' } }), closed]);
    expect(model.check({ from: 'x/a', to: 'x/a', port: 80 }).ingress.exemption).toBe('self');
    expect(model.check({ from: '192.0.2.1', to: 'x/a', port: 80 }).ingress.exemption).toBe('own-node');
  });

  test('in data that is the caller’s own', () => {
    const model = modelOf([...PAIR, closed]);
    (model.check(A_TO_B).ingress.isolatedBy as string[]).length = 0;
    expect(model.check(A_TO_B).ingress.isolatedBy).toEqual(['NetworkPolicy/x/closed']);
  });
});

describe('caveats', () => {
  const block = (cidr: string) => networkPolicy('x/in', { ingress: [{ from: [{ ipBlock: { cidr } }] }] });
  const named = networkPolicy('x/in', { ingress: [{ ports: [{ port: 'http' }] }] });
  const http = (containerPort: number) => [{ name: 'http', containerPort }];
  const hostNetwork = { spec: { hostNetwork: true } };
  const domains = adminPolicy('names', 1, {
    egress: [
      egressTo('Allow', { domainNames: ['*.example.com'] }),
      egressTo('Deny', { networks: ['0.0.0.0/0', '::/0'] }),
    ],
  });
  const rows: {
    name: string;
    objects: object[];
    to?: Endpoint;
    options?: PolicyOptions;
    allowed: boolean;
    caveats: string[];
  }[] = [
    {
      name: 'a block that holds a pod',
      objects: [pod('x/a', { ips: ['10.0.0.1'] }), pod('x/b'), block('10.0.0.0/8')],
      allowed: true,
      caveats: ['ip-block-on-pod'],
    },
    {
      name: 'the same, outside only',
      objects: [pod('x/a', { ips: ['10.0.0.1'] }), pod('x/b'), block('10.0.0.0/8')],
      options: { ipBlocks: 'outside-only' },
      allowed: false,
      caveats: ['ip-block-on-pod'],
    },
    {
      name: 'a block that misses a pod',
      objects: [pod('x/a', { ips: ['11.0.0.1'] }), pod('x/b'), block('10.0.0.0/8')],
      allowed: false,
      caveats: [],
    },
    {
      name: 'a block and a workload',
      objects: [...PAIR, block('10.0.0.0/8')],
      allowed: false,
      caveats: ['unknown-address'],
    },
    {
      name: 'a denial of all IPv4 and a workload',
      objects: [...PAIR, adminPolicy('no', 1, { egress: [egressTo('Deny', { networks: ['0.0.0.0/0'] })] })],
      allowed: false,
      caveats: ['address-family'],
    },
    {
      name: 'a denial of some IPv4 and a workload',
      objects: [...PAIR, adminPolicy('no', 1, { egress: [egressTo('Deny', { networks: ['10.0.0.0/8'] })] })],
      allowed: true,
      caveats: ['unknown-address'],
    },
    {
      name: 'dual stack, open in IPv6 alone',
      objects: [
        pod('x/a', { ips: ['10.0.0.1', 'fd00::1'] }),
        pod('x/b', { ips: ['10.0.0.2', 'fd00::2'] }),
        block('::/0'),
      ],
      allowed: true,
      caveats: ['address-family', 'ip-block-on-pod'],
    },
    {
      name: 'a host-network destination',
      objects: [workload('x/a'), workload('x/b', hostNetwork), networkPolicy('x/closed')],
      allowed: true,
      caveats: ['host-network'],
    },
    {
      name: 'the same, as a pod',
      objects: [workload('x/a'), workload('x/b', hostNetwork), networkPolicy('x/closed')],
      options: { hostNetwork: 'pod' },
      allowed: false,
      caveats: ['host-network'],
    },
    {
      name: 'a host-network source',
      objects: [
        workload('x/a', hostNetwork),
        workload('x/b'),
        networkPolicy('x/in', { ingress: [{ from: [{ podSelector: app('a') }] }] }),
      ],
      allowed: false,
      caveats: ['host-network'],
    },
    {
      name: 'a host-network pod and no policy',
      objects: [workload('x/a', hostNetwork), workload('x/b')],
      allowed: true,
      caveats: [],
    },
    {
      name: 'egress to the own node',
      objects: [
        node('one', ['192.0.2.1']),
        pod('x/a', { spec: { nodeName: 'one' } }),
        networkPolicy('x/out', { policyTypes: ['Egress'] }),
      ],
      to: '192.0.2.1',
      allowed: false,
      caveats: ['own-node'],
    },
    {
      name: "a sidecar's port",
      objects: [
        workload('x/a'),
        workload('x/b', { spec: { initContainers: [{ restartPolicy: 'Always', ports: http(80) }] } }),
        named,
      ],
      allowed: true,
      caveats: ['sidecar-port'],
    },
    {
      name: "an init container's port",
      objects: [workload('x/a'), workload('x/b', { spec: { initContainers: [{ ports: http(80) }] } }), named],
      allowed: false,
      caveats: [],
    },
    {
      name: 'a port name in two containers',
      objects: [
        workload('x/a'),
        workload('x/b', { spec: { containers: [{ ports: http(81) }, { ports: http(80) }] } }),
        named,
      ],
      allowed: false,
      caveats: ['duplicate-port-name'],
    },
    {
      name: 'a tie, settled by name',
      objects: [
        ...PAIR,
        adminPolicy('b', 5, fromAll('Allow')),
        clusterPolicy('a', 'Admin', 5, fromAll('Deny')),
      ],
      allowed: false,
      caveats: ['priority-tie'],
    },
    {
      name: 'a tie of rules that agree',
      objects: [...PAIR, adminPolicy('b', 5, fromAll('Deny')), adminPolicy('a', 5, fromAll('Deny'))],
      allowed: false,
      caveats: [],
    },
    {
      name: 'a host under a wildcard',
      objects: [...PAIR, domains],
      to: { host: 'A.b.Example.com.' },
      allowed: true,
      caveats: ['domain-name'],
    },
    {
      name: "the wildcard's bare domain",
      objects: [...PAIR, domains],
      to: { host: 'example.com', ip: '192.0.2.1' },
      allowed: false,
      caveats: [],
    },
    {
      name: 'a name that only ends alike',
      objects: [...PAIR, domains],
      to: { host: 'badexample.com' },
      allowed: false,
      caveats: [],
    },
    {
      name: 'an address that a name may have',
      objects: [...PAIR, domains],
      to: '192.0.2.1',
      allowed: false,
      caveats: ['domain-name'],
    },
  ];
  test.each(rows)('$name', ({ objects, to = 'x/b', options, allowed, caveats }) => {
    const verdict = modelOf(objects, options).check({ ...A_TO_B, to });
    expect([verdict.allowed, [...verdict.egress.caveats, ...verdict.ingress.caveats]]).toEqual([
      allowed,
      caveats,
    ]);
  });
});

test('one address family must pass both sides', () => {
  const model = modelOf([
    pod('x/a', { ips: ['10.0.0.1', 'fd00::1'] }),
    pod('y/b', { ips: ['10.0.0.2', 'fd00::2'] }),
    networkPolicy('x/out', {
      egress: [
        { to: [{ ipBlock: { cidr: '10.0.0.0/8' } }] },
        { to: [{ ipBlock: { cidr: '::/0' } }], ports: [{ port: 80 }] },
      ],
    }),
    networkPolicy('y/in', { ingress: [{ from: [{ ipBlock: { cidr: 'fd00::/8' } }] }] }),
  ]);
  expect(model.allowedPorts('x/a', 'y/b')).toEqual(tcp(80));
  expect(model.allowedPorts('x/a', '10.0.0.2')).toEqual(NONE);
  expect(model.allowedPorts('fd00::1', 'y/b')).toEqual(tcp(80));
});

test('a nodes peer matches the addresses of its nodes, and the host-network pods there', () => {
  const model = modelOf([
    node('one', ['192.0.2.1'], { role: 'control' }),
    node('two', ['192.0.2.2']),
    workload('x/a'),
    pod('x/api', { spec: { hostNetwork: true, nodeName: 'one' } }),
    pod('x/b', { ips: ['10.0.0.2'], spec: { nodeName: 'one' } }),
    adminPolicy('no', 1, { egress: [egressTo('Deny', { nodes: { matchLabels: { role: 'control' } } })] }),
  ]);
  expect(['192.0.2.1', 'x/api', '192.0.2.2', 'x/b'].map((to) => model.allowedPorts('x/a', to))).toEqual([
    NONE,
    NONE,
    ALL,
    ALL,
  ]);
});

test.each([
  'Deployment',
  'StatefulSet',
  'DaemonSet',
  'ReplicaSet',
  'ReplicationController',
  'Job',
  'CronJob',
])('a %s has the labels and ports of its template', (kind) => {
  const model = modelOf([
    workload('x/b', { kind, ports: [{ name: 'http', containerPort: 8080 }] }),
    networkPolicy('x/in', { podSelector: app('b'), ingress: [{ ports: [{ port: 'http' }] }] }),
  ]);
  expect(model.allowedPorts('192.0.2.1', `${kind}/x/b`)).toEqual(tcp(8080));
});

test.each(['job-name', 'batch.kubernetes.io/job-name'])(
  "a Job's pods have %s, unless its selector is manual",
  (key) => {
    const job = workload('x/load', { kind: 'Job' });
    const closed = networkPolicy('x/closed', { podSelector: { matchLabels: { [key]: 'load' } } });
    const manual = { ...job, spec: { ...job.spec, manualSelector: true } };
    expect(modelOf([job, closed]).allowedPorts('192.0.2.1', 'x/load')).toEqual(NONE);
    expect(modelOf([manual, closed]).allowedPorts('192.0.2.1', 'x/load')).toEqual(ALL);
  },
);

test('a described pod is evaluated by its namespace, labels, ports and address', () => {
  const from = [
    { namespaceSelector: inNamespace('ops'), podSelector: app('probe') },
    { ipBlock: { cidr: '10.9.0.0/16' } },
  ];
  const model = modelOf([networkPolicy('x/in', { ingress: [{ from, ports: [{ port: 'metrics' }] }] })]);
  const to = { namespace: 'x', ports: [{ name: 'metrics', containerPort: 9100 }] };
  expect(model.allowedPorts({ namespace: 'ops', labels: { app: 'probe' } }, to)).toEqual(tcp(9100));
  expect(model.allowedPorts({ namespace: 'dev', labels: { app: 'probe' } }, to)).toEqual(NONE);
  expect(model.allowedPorts({ namespace: 'dev', ip: '10.9.0.1' }, to)).toEqual(tcp(9100));
});

test('a long allowlist matches each of its blocks and selectors, and nothing between', () => {
  const blocks = Array.from({ length: 2000 }, (_, index) => ({
    ipBlock: { cidr: `10.${index >> 7}.${(index & 127) * 2}.0/24` },
  }));
  const model = modelOf([
    pod('x/a', { ips: ['11.0.0.1'] }),
    workload('x/b'),
    networkPolicy('x/in', {
      podSelector: app('b'),
      ingress: [{ from: [...blocks, { podSelector: app('a') }] }],
    }),
  ]);
  expect(['10.3.4.1', '10.3.5.1', 'x/a'].map((from) => model.allowedPorts(from, 'x/b'))).toEqual([
    ALL,
    NONE,
    ALL,
  ]);
  expect([...model.connections({ endpoint: 'x/b' })].filter(({ from }) => from.endsWith('/24'))).toHaveLength(
    2000,
  );
});

test('ranges are merged across rules, and cut by admin rules', () => {
  const model = modelOf([
    ...PAIR,
    networkPolicy('x/in', {
      ingress: [
        { ports: [{ port: 10, endPort: 20 }, { protocol: 'SCTP' }] },
        { ports: [{ port: 21 }, { port: 65535 }] },
      ],
    }),
    adminPolicy('no', 1, fromAll('Deny', { ports: [{ portRange: { start: 12, end: 13 } }] })),
  ]);
  expect(model.allowedPorts('x/a', 'x/b')).toEqual({
    TCP: [
      [10, 11],
      [14, 21],
      [65535, 65535],
    ],
    UDP: [],
    SCTP: [[1, 65535]],
  });
});
