import { expect, test } from 'vitest';
import {
  adminPolicy,
  app,
  baselinePolicy,
  inNamespace,
  modelOf,
  networkPolicy,
  pod,
  workload,
} from '../../support/policy-objects.js';

const WORKLOADS = [workload('shop/web'), workload('shop/db'), workload('ops/backup')];
const db = (...ingress: object[]) => networkPolicy('shop/db', { podSelector: app('db'), ingress });
const from = (name: string, ...ports: (number | string)[]) => ({
  from: [{ podSelector: app(name) }],
  ports: ports.map((port) => ({ port })),
});
const admin = (action: string) => ({ ingress: [{ name: 'rule one', action, from: [{ namespaces: {} }] }] });
const ISOLATED = 'denied: NetworkPolicy/shop/db isolates the destination, and no rule matches. Nearest miss:';

test('gives the verdict, and then each side', () => {
  expect(
    modelOf([...WORKLOADS, db(from('web', 5432))]).explain({ from: 'shop/web', to: 'shop/db', port: 80 }),
  ).toBe(
    [
      'Deployment/shop/web to Deployment/shop/db on TCP 80 is denied.',
      'Egress is allowed: no policy isolates the source.',
      `Ingress is ${ISOLATED} in NetworkPolicy/shop/db spec.ingress[0] the peer matches, but only on TCP 5432.`,
    ].join('\n'),
  );
});

test.each([
  { objects: [db(from('web', 80))], text: 'allowed by NetworkPolicy/shop/db spec.ingress[0].' },
  { objects: [db()], text: 'denied: NetworkPolicy/shop/db isolates the destination, with no ingress rule.' },
  {
    objects: [db(from('api', 80), from('web', 81), from('web', 83))],
    text: `${ISOLATED} in NetworkPolicy/shop/db spec.ingress[1] the peer matches, but only on TCP 81 (with other rules, on TCP 81, 83).`,
  },
  {
    objects: [db(from('web', 'http'))],
    text: `${ISOLATED} in NetworkPolicy/shop/db spec.ingress[0] the peer matches, but the destination has no TCP port named "http".`,
  },
  {
    objects: [db(from('api', 80), from('backup', 80))],
    source: 'ops/backup',
    text: `${ISOLATED} in NetworkPolicy/shop/db spec.ingress[1] the port matches, but only from pods with app=backup in namespace shop.`,
  },
  {
    objects: [db(from('api', 80), { from: [{ ipBlock: { cidr: '10.0.0.0/8', except: ['10.1.0.0/16'] } }] })],
    source: '10.1.0.1',
    text: `${ISOLATED} in NetworkPolicy/shop/db spec.ingress[1] the port matches, but only from 10.0.0.0/8 except 10.1.0.0/16.`,
  },
  {
    objects: [db({ from: [{ namespaceSelector: inNamespace('ops') }], ports: [{ port: 81 }] })],
    text: `${ISOLATED} NetworkPolicy/shop/db spec.ingress[0] allows only TCP 81, and only from all pods in namespace ops.`,
  },
  {
    objects: [db(from('web', 80)), adminPolicy('no', 1, admin('Deny'))],
    text: 'denied by AdminNetworkPolicy/no spec.ingress[0] ("rule one"). Nearest miss: NetworkPolicy/shop/db spec.ingress[0] would allow it, but is never reached.',
  },
  {
    objects: [adminPolicy('on', 1, admin('Pass')), baselinePolicy(admin('Deny'))],
    text: 'denied by BaselineAdminNetworkPolicy/default spec.ingress[0] ("rule one"), after a Pass by AdminNetworkPolicy/on spec.ingress[0] ("rule one").',
  },
])('ingress is $text', ({ objects, source = 'shop/web', text }) => {
  expect(
    modelOf([...WORKLOADS, ...objects])
      .explain({ from: source, to: 'shop/db', port: 80 })
      .split('\n')[2],
  ).toBe(`Ingress is ${text}`);
});

test('names endpoints that are no ordinary pods, and spells out caveats', () => {
  const model = modelOf([pod('x/agent', { spec: { hostNetwork: true } }), networkPolicy('x/closed')]);
  expect(
    model.explain({ from: '::ffff:192.0.2.1', to: 'x/agent', port: 53, protocol: 'UDP' }).split('\n'),
  ).toEqual([
    '192.0.2.1 to Pod/x/agent on UDP 53 is allowed.',
    'Egress is allowed: the source is not a pod, so it has no policies.',
    'Ingress is allowed: the destination is on the host network, where policies do not apply.',
    'Caveat (host-network): plugins differ on whether a host-network pod is a pod or just its node.',
  ]);
  expect(
    model.explain({
      from: { namespace: 'x', labels: { b: '2', a: '1' } },
      to: { host: 'Example.com' },
      port: 443,
    }),
  ).toMatch(/^x\/\{a=1,b=2\} to example\.com on TCP 443 is allowed/);
});
