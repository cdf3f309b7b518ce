import { expect, test } from 'vitest';
import { previewGatewayEdit } from '../../../src/gateway/index.js';
import {
  cluster,
  controllerName,
  day,
  gateway,
  listener,
  listenerSet,
  route,
  tlsSecret,
} from '../../support/gateway-objects.js';

const owner = 'Gateway/infra/main';
const web = listener('web', 'HTTP', 80, '*.example.com');
const raw = listener('raw', 'TCP', 80);
const shop = route('shop', { hostnames: ['a.example.com', 'b.example.com'] });
const NOTHING = { listeners: [], routes: [] };
const before = cluster(gateway('main', [web]), shop);

test('a clash takes a listener and its routes offline, and undoing it brings them back', () => {
  const after = cluster(gateway('main', [web, raw]), shop);
  const changes = {
    listeners: [
      {
        owner,
        ...web,
        reason: 'ProtocolConflict',
        message: 'HTTP cannot share port 80 with TCP listener "raw"; use another port',
      },
    ],
    routes: [
      {
        route: 'HTTPRoute/infra/shop',
        entirely: true,
        listeners: [{ owner, name: 'web', hostnames: ['a.example.com', 'b.example.com'] }],
      },
    ],
  };
  expect(previewGatewayEdit(before, after)).toStrictEqual({ offline: changes, online: NOTHING });
  expect(previewGatewayEdit(after, before)).toStrictEqual({ offline: NOTHING, online: changes });
  expect(previewGatewayEdit(before, after, { strategy: 'keep-serving' })).toEqual({
    offline: NOTHING,
    online: NOTHING,
  });
});

test('a narrower hostname costs a route only what it no longer covers', () => {
  const { offline, online } = previewGatewayEdit(
    before,
    cluster(gateway('main', [{ ...web, hostname: 'a.example.com' }]), shop),
  );
  expect([offline.listeners[0]?.reason, online.listeners[0]?.hostname]).toEqual(['Edited', 'a.example.com']);
  expect(offline.routes).toEqual([
    {
      route: 'HTTPRoute/infra/shop',
      entirely: false,
      listeners: [{ owner, name: 'web', hostnames: ['b.example.com'] }],
    },
  ]);
  expect(online.routes).toEqual([]);
});

test.each([
  { from: ['a.example.com'], to: ['*.example.com'], lost: undefined },
  { from: ['a.example.com'], to: [], lost: undefined },
  { from: ['*.example.com'], to: ['a.example.com'], lost: ['*.example.com'] },
  { from: [], to: ['a.example.com'], lost: [] },
])('a route that goes from $from to $to loses $lost', ({ from, to, lost }) => {
  const side = (hostnames: string[]) =>
    cluster(gateway('main', [listener('web', 'HTTP', 80)]), route('shop', { hostnames }));
  expect(previewGatewayEdit(side(from), side(to)).offline.routes[0]?.listeners[0]?.hostnames).toEqual(lost);
});

test('deleting a Secret takes its listener offline', () => {
  const secure = gateway('main', [listener('secure', 'HTTPS', 443)]);
  expect(previewGatewayEdit(cluster(secure, tlsSecret()), cluster(secure)).offline.listeners).toMatchObject([
    { name: 'secure', reason: 'InvalidCertificateRef' },
  ]);
});

test('an edited manifest keeps the age of the stored object', () => {
  const others = [gateway('main', [listener('spare', 'TCP', 22)]), listenerSet('new', [web], day(2))];
  const preview = previewGatewayEdit(
    cluster(others, listenerSet('old', [web], day(1))),
    cluster(others, listenerSet('old', [web])),
  );
  expect(preview).toEqual({ offline: NOTHING, online: NOTHING });
});

test('with a controllerName, a Gateway that changes hands goes offline', () => {
  const after = cluster(gateway('main', [web], { gatewayClassName: 'other' }), shop);
  expect(previewGatewayEdit(before, after).offline).toEqual(NOTHING);
  expect(previewGatewayEdit(before, after, { controllerName }).offline.listeners).toMatchObject([
    { reason: 'Absent' },
  ]);
});

test('a problem on both sides is told once', () => {
  const paths: string[] = [];
  const broken = cluster(gateway('main', 7));
  previewGatewayEdit(broken, broken, { onInvalid: ({ path }) => paths.push(path) });
  expect(paths).toEqual(['spec.listeners']);
});

test.each([
  { hostnames: ['a.example.com'], added: 'a.example.com', lost: ['a.example.com'], entirely: true },
  { hostnames: [], added: 'a.example.com', lost: ['a.example.com'], entirely: false },
  {
    hostnames: ['a.eu.example.com', 'b.example.com'],
    added: '*.eu.example.com',
    lost: ['a.eu.example.com'],
    entirely: false,
  },
])(
  'a listener for $added takes $lost from a route for $hostnames',
  ({ hostnames, added, lost, entirely }) => {
    const onWeb = route('shop', { parentRefs: [{ name: 'main', sectionName: 'web' }], hostnames });
    const [old, next] = [[web], [web, listener('new', 'HTTP', 80, added)]].map((all) =>
      cluster(gateway('main', all), onWeb),
    );
    const routes = [
      { route: 'HTTPRoute/infra/shop', entirely, listeners: [{ owner, name: 'web', hostnames: lost }] },
    ];
    expect(previewGatewayEdit(old, next, { strategy: 'keep-serving' }).offline).toEqual({
      listeners: [],
      routes,
    });
    expect(previewGatewayEdit(next, old).online).toEqual({ listeners: [], routes });
  },
);
