import { describe, expect, test } from 'vitest';
import { collectResources } from '../../../src/core/index.js';
import { compilePolicies, formatPorts, lintPolicies } from '../../../src/policy/index.js';
import { problemsOf } from '../../support/inputs.js';
import {
  adminPolicy,
  app,
  modelOf,
  networkPolicy,
  pod,
  tcp,
  workload,
} from '../../support/policy-objects.js';
import { controller, POD_NAME, service } from '../../support/policy-services.js';

const WEB = workload('shop/web');
const DB = workload('shop/db', { ports: [{ name: 'sql', containerPort: 5432 }] });
const PORTS = [
  { name: 'main', port: 80, targetPort: 5432 },
  { name: 'stats', port: 9100 },
];
const SERVICE = service('shop/db', {
  clusterIP: '10.96.0.9',
  clusterIPs: ['10.96.0.9', 'fd00:96::9'],
  ports: PORTS,
});
const CLOSED = networkPolicy('shop/closed');
const opening = (podSelector: object, port: number | string) =>
  networkPolicy('shop/open', { podSelector, ingress: [{ ports: [{ port }] }] });
const SHOP = [WEB, DB, SERVICE, CLOSED, opening(app('db'), 5432)];

/** The verdict, and the caveats of the ingress side. */
function ask(objects: readonly unknown[], to: any, port: number, from: any = 'shop/web') {
  const { allowed, ingress } = modelOf(objects).check({ from, to, port });
  return [allowed ? 'allowed' : 'denied', ...ingress.caveats].join(' ');
}

test.each([
  'Service/shop/db',
  '10.96.0.9',
  'FD00:96:0::9',
  { host: 'db.shop.svc' },
  { host: 'DB.shop.svc.cluster.local.' },
  { host: 'db.example.com', ip: '10.96.0.9' },
])('%j is the Service, on its own ports', (to) => {
  expect([ask(SHOP, to, 80), ask(SHOP, to, 9100)]).toEqual(['allowed', 'denied']);
});

test('namespace/name is never the Service', () => {
  expect([ask(SHOP, 'shop/db', 80), ask(SHOP, 'shop/db', 5432)]).toEqual(['denied', 'allowed']);
});

test('allowedPorts has the ports that check allows', () => {
  const model = modelOf(SHOP);
  expect(model.allowedPorts('shop/web', 'Service/shop/db')).toEqual(tcp(80));
  // A port that the Service lacks is evaluated as outside the cluster.
  expect(formatPorts(model.allowedPorts('shop/web', '10.96.0.9'))).toBe('all ports except TCP 9100');
});

test('explain says where the Service leads', () => {
  expect(modelOf(SHOP).explain({ from: 'shop/web', to: '10.96.0.9', port: 80 }).split('\n')).toEqual([
    'Deployment/shop/web to Service/shop/db on TCP 80 is allowed.',
    'Egress is allowed: no policy isolates the source.',
    'Ingress is allowed by NetworkPolicy/shop/open spec.ingress[0].',
    'The Service leads to Deployment/shop/db on TCP 5432.',
  ]);
});

describe('backends', () => {
  const version = (v: string, parts = {}) => pod(`shop/db-${v}`, { labels: { app: 'db', v }, ...parts });
  const onlyOne = [WEB, SERVICE, CLOSED, opening({ matchLabels: { v: '1' } }, 5432)];

  test('that disagree give the caveat, and explain names one of each', () => {
    const objects = [...onlyOne, version('1'), version('0')];
    expect([ask(objects, 'Service/shop/db', 80), ask(objects, 'Service/shop/db', 9100)]).toEqual([
      'allowed service',
      'denied',
    ]);
    expect(modelOf(objects).explain({ from: 'shop/web', to: 'Service/shop/db', port: 80 })).toContain(
      'leads to Pod/shop/db-1 on TCP 5432, but also to Pod/shop/db-0 on TCP 5432, which is denied.',
    );
  });

  test('leave out a finished pod, an old ReplicaSet, and a workload whose pods are given', () => {
    const finished = version('1', { status: { phase: 'Succeeded' } });
    expect(ask([...onlyOne, version('0'), finished], 'Service/shop/db', 80)).toBe('denied');
    const old = workload('shop/db-old', {
      kind: 'ReplicaSet',
      labels: { app: 'db', v: '1' },
      owner: 'Deployment/db',
    });
    expect(ask([...onlyOne, DB, old], 'Service/shop/db', 80)).toBe('denied');
    expect(ask([...onlyOne, DB, version('1', { owner: 'Deployment/db' })], 'Service/shop/db', 80)).toBe(
      'allowed',
    );
  });

  test("are assumed from the selector if none is given, with a named target at the Service's number", () => {
    const named = service('shop/db', { ports: [{ port: 80, targetPort: 'sql' }] });
    expect(ask([WEB, named, opening(app('db'), 'sql')], 'Service/shop/db', 80)).toBe('allowed service');
    expect(ask([WEB, named, opening(app('db'), 5432)], 'Service/shop/db', 80)).toBe('denied service');
  });

  test("are a StatefulSet's replicas, where policies tell them apart", () => {
    const objects = [
      WEB,
      controller('StatefulSet', 'shop/db', { replicas: 3 }),
      CLOSED,
      opening({ matchLabels: { [POD_NAME]: 'db-2' } }, 5432),
    ];
    expect(ask([...objects, SERVICE], 'Service/shop/db', 80)).toBe('allowed service');
    const first = service('shop/first', { selector: { [POD_NAME]: 'db-0' }, ports: PORTS });
    expect(ask([...objects, first], 'Service/shop/first', 80)).toBe('denied');
    const headless = [...objects, service('shop/db', { clusterIP: 'None' })];
    const hosts = ['db-2', 'db-1', 'db-3'].map((name) =>
      ask(headless, { host: `${name}.db.shop.svc` }, 5432),
    );
    expect(hosts).toEqual(['allowed', 'denied', 'allowed service']);
  });

  test('are reached in the family of the cluster IP', () => {
    const egress = [{ to: [{ ipBlock: { cidr: 'fd00::/64' } }] }];
    const objects = [
      WEB,
      SERVICE,
      version('1', { ips: ['10.0.0.1', 'fd00::1'] }),
      networkPolicy('shop/out', { podSelector: app('web'), egress }),
    ];
    expect([ask(objects, '10.96.0.9', 80), ask(objects, 'fd00:96::9', 80)]).toEqual(['denied', 'allowed']);
  });

  test('may be the source, which only an admin policy surely stops', () => {
    const objects = [SERVICE, version('1'), CLOSED];
    expect(ask(objects, 'Service/shop/db', 80, 'shop/db-1')).toBe('allowed service');
    const deny = adminPolicy('deny', 1, { ingress: [{ action: 'Deny', from: [{ namespaces: {} }] }] });
    expect(ask([...objects, deny], 'Service/shop/db', 80, 'shop/db-1')).toBe('denied');
  });

  test("take the source's namespaceLabels", () => {
    const ingress = [{ from: [{ namespaceSelector: { matchLabels: { env: 'prod' } } }] }];
    const subject = { namespaces: { matchLabels: { env: 'prod' } } };
    const objects = [DB, SERVICE, networkPolicy('shop/in', { ingress })];
    const from = { namespace: 'shop', namespaceLabels: { env: 'prod' } };
    expect(ask(objects, 'Service/shop/db', 80, from)).toBe('allowed');
    const deny = adminPolicy('deny', 1, {
      subject,
      ingress: [{ action: 'Deny', from: [{ namespaces: {} }] }],
    });
    expect(ask([...objects, deny], 'Service/shop/db', 80, from)).toBe('denied');
  });
});

test('an ExternalName is its host, which may be another Service', () => {
  const alias = (name: string, externalName: string) =>
    service(`shop/${name}`, { type: 'ExternalName', externalName });
  const objects = [
    ...SHOP,
    alias('old', 'db.shop.svc.cluster.local'),
    alias('loop', 'loop.shop.svc'),
    alias('far', 'example.com'),
  ];
  expect(['old', 'loop', 'far'].map((name) => ask(objects, `Service/shop/${name}`, 9100))).toEqual([
    'denied',
    'allowed service',
    'allowed',
  ]);
});

describe('a Service that leads nowhere known', () => {
  const objects = [
    ...SHOP,
    service('shop/manual', { selector: {}, ports: PORTS }),
    service('shop/bad', { ports: [{ port: '80' }] }),
  ];

  test.each([
    ['Service/shop/bd', 80, 'unknown-endpoint', 'or Service/shop/db?'],
    ['Service/shop/manual', 80, 'unknown-endpoint', 'has no selector'],
    ['Service/shop/bad', 80, 'unknown-endpoint', 'spec.ports[0].port: expected a number'],
    ['Service/shop/db', 5432, 'unknown-port', 'TCP 80, 9100'],
  ])('throws for %s on %d, and has the caveat by host name', (to, port, code, text) => {
    expect(problemsOf(() => ask(objects, to, port))).toMatchObject([
      { code, message: expect.stringContaining(text) },
    ]);
    expect(ask(objects, { host: `${to.split('/')[2]}.shop.svc` }, port)).toBe('allowed service');
  });

  test('is no source', () => {
    expect(problemsOf(() => ask(SHOP, 'shop/web', 80, 'Service/shop/db'))).toMatchObject([
      { code: 'unknown-endpoint', path: 'from' },
    ]);
  });

  test.each<any>([
    [[null]],
    ['text'],
    [[{ metadata: { name: 'A' }, spec: [] }]],
    [[SERVICE, { ...SERVICE, spec: {} }]],
  ])('stops no model from being compiled, though the lint reports it (%#)', (services) => {
    expect(compilePolicies({ services }).endpoints()).toEqual([]);
    expect(lintPolicies({ services })).not.toEqual([]);
  });
});

test('connections lists who can reach a Service, and does not list its cluster IP as outside', () => {
  const egress = [{ to: [{ ipBlock: { cidr: '10.96.0.9/32' } }] }];
  const model = compilePolicies(
    collectResources([
      ...SHOP,
      workload('shop/job'),
      networkPolicy('shop/out', { podSelector: app('job'), egress }),
    ]),
  );
  expect([...model.connections({ endpoint: '10.96.0.9' })]).toEqual(
    ['db', 'web'].map((name) => ({ from: `Deployment/shop/${name}`, to: 'Service/shop/db', ports: tcp(80) })),
  );
  expect([...model.connections({ from: 'shop/job' })]).toEqual([]);
});

test("a Service's host name as a string is refused, with the form to use", () => {
  expect(() => modelOf(SHOP).check({ from: 'shop/web', to: 'db.shop.svc', port: 80 })).toThrow(
    'give it as { host }',
  );
});

describe('an external address of a Service', () => {
  const exposed = {
    ...service('shop/db', { ports: PORTS, externalIPs: ['192.0.2.7', 'not an address'] }),
    status: { loadBalancer: { ingress: [{ hostname: 'db.example.com' }, { ip: '2001:DB8::7' }] } },
  };
  const objects = [WEB, DB, CLOSED, exposed];

  test.each(['192.0.2.7', '2001:db8::7', { host: 'db.example.com', ip: '192.0.2.7' }])(
    '%j is outside, with a caveat on the ports of the Service',
    (to) => {
      expect([ask(objects, to, 80), ask(objects, to, 81)]).toEqual(['allowed service', 'allowed']);
    },
  );

  test('is named by explain', () => {
    expect(modelOf(objects).explain({ from: 'shop/web', to: '192.0.2.7', port: 80 })).toContain(
      'This is an external address of Service/shop/db',
    );
  });
});

test("a Pod that has a replica's name is the only backend of that name", () => {
  const model = modelOf([
    WEB,
    SERVICE,
    controller('StatefulSet', 'shop/db', { replicas: 1 }),
    pod('shop/db-0', { labels: { app: 'db' } }),
    networkPolicy('shop/closed', { podSelector: { matchLabels: { [POD_NAME]: 'db-0' } } }),
  ]);
  expect(model.check({ from: 'shop/web', to: 'Service/shop/db', port: 80 }).ingress).toMatchObject({
    allowed: true,
    caveats: [],
  });
});
