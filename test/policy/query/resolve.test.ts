import { expect, test } from 'vitest';
import { compilePolicies, diffPolicies } from '../../../src/policy/index.js';
import { problemsOf } from '../../support/inputs.js';
import { inNamespace, modelOf, networkPolicy, pod, workload } from '../../support/policy-objects.js';

const model = modelOf([
  workload('shop/frontend'),
  workload('shop/db', { kind: 'StatefulSet' }),
  pod('shop/db', { ips: ['10.0.0.1'] }),
  pod('shop/worker-x7k2p', { ips: ['10.0.0.1'] }),
]);
const ask = (query: object) =>
  problemsOf(() => model.check({ from: 'shop/frontend', to: '192.0.2.1', port: 80, ...query }));

test.each([
  ['shop/fronted', 'Deployment/shop/frontend'],
  ['shpo/frontend', 'Deployment/shop/frontend'],
  ['default/frontend', 'Deployment/shop/frontend'],
  ['frontend', 'Deployment/shop/frontend'],
  ['deployment/shop/frontend', 'Deployment/shop/frontend'],
  ['Pod/shop/frontend', 'Deployment/shop/frontend'],
  ['shop/worker', 'Pod/shop/worker-x7k2p'],
])('%s is unknown, and near to %s', (to, key) => {
  expect(ask({ to })).toEqual([
    {
      code: 'unknown-endpoint',
      path: 'to',
      message: `"${to}" is no pod, workload or address; did you mean ${key}?`,
    },
  ]);
});

test.each([
  '',
  '/',
  'shop/',
  'a/b/c/d',
  '10.0.0.256',
  '10.0.0.0/8',
  'api.example.com',
  '__proto__',
  'constructor/valueOf',
])('%j is unknown', (from) =>
  expect(ask({ from })).toMatchObject([{ code: 'unknown-endpoint', path: 'from' }]),
);

test.each([
  ['shop/db', 'Pod/shop/db or StatefulSet/shop/db'],
  ['10.0.0.1', 'Pod/shop/db or Pod/shop/worker-x7k2p'],
])('%s is ambiguous', (to, keys) => {
  expect(ask({ to })).toEqual([
    { code: 'ambiguous-endpoint', path: 'to', message: `"${to}" could be ${keys}; give the whole key` },
  ]);
});

test.each([
  [{ port: undefined }, 'port'],
  [{ port: '80' }, 'port'],
  [{ port: 0 }, 'port'],
  [{ port: 80.5 }, 'port'],
  [{ protocol: 'udp' }, 'protocol'],
  [{ protocl: 'UDP' }, 'protocl'],
  [{ proto: 'UDP' }, 'proto'],
  [{ from: undefined }, 'from'],
  [{ from: ['shop/frontend'] }, 'from'],
  [{ from: {} }, 'from.namespace'],
  [{ from: { namespace: 'shpo' } }, 'from.namespace'],
  [{ from: { namespace: 'shop', lables: {} } }, 'from.lables'],
  [{ from: { namespace: 'shop', labels: { version: 2 } } }, 'from.labels.version'],
  [{ from: { namespace: 'shop', ip: 'x' } }, 'from.ip'],
  [{ to: { host: 'https://example.com' } }, 'to.host'],
  [{ to: { host: '' } }, 'to.host'],
])('the query %j is refused at %s', (query, path) => {
  expect(ask(query)).toMatchObject([{ path }]);
});

test('a described pod may be in a new namespace, a sibling of a known one, or one that a rule names', () => {
  const ingress = [{ from: [{ namespaceSelector: inNamespace('teams-a') }] }];
  const teams = modelOf([workload('team-a/web'), networkPolicy('team-a/in', { ingress })]);
  const allowed = (namespace: string) =>
    teams.check({ from: { namespace }, to: 'team-a/web', port: 80 }).allowed;
  expect(['lab', 'team-b', 'teams-a'].map(allowed)).toEqual([false, false, true]);
});

test('problems with both endpoints and the port are reported together', () => {
  expect(ask({ from: 'a', to: 'b', port: -1 }).map(({ path }) => path)).toEqual(['port', 'from', 'to']);
});

test.each<[string, () => unknown]>([
  ['query', () => model.check(null as never)],
  ['query', () => model.explain('shop/db' as never)],
  ['to', () => model.allowedPorts('shop/frontend', 'shop/nothing')],
  ['filter', () => model.connections('shop' as never)],
  ['endpoint', () => model.connections({ endpoint: 'shop/nothing' })],
  ['namespace', () => model.connections({ namespace: 'shpo' })],
  ['namespaces', () => model.connections({ namespaces: ['shop'] } as never)],
  ['port', () => model.connections({ port: 70_000 })],
  ['after', () => diffPolicies(model, {} as never)],
  ['resources', () => compilePolicies([] as never)],
  ['resources.policies', () => compilePolicies({ policies: [{ metadata: { name: 'db' } }] } as never)],
  ['options.hostNetwork', () => compilePolicies({}, { hostNetwork: true as never, onInvalid() {} })],
  ['options.ipBlocks', () => compilePolicies({}, { ipBlocks: 'outside' as never })],
])('a bad %s throws at once', (path, call) => {
  expect(problemsOf(call)).toMatchObject([{ path }]);
});
