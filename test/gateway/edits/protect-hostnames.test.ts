import { expect, test } from 'vitest';
import { validateListeners } from '../../../src/gateway/index.js';
import { cluster, gateway, listener, listenerSet, route, tlsSecret } from '../../support/gateway-objects.js';

const wild = listener('wild', 'HTTPS', 443, '*.example.com');
const mine = (hostname: string, port = 443) => listener(hostname.replace('*', 'any'), 'TLS', port, hostname);
const shop = route('shop', {
  parentRefs: [{ name: 'main', sectionName: 'wild' }],
  hostnames: ['a.example.com', 'b.eu.example.com'],
});
const objects = [gateway('main', [wild]), shop, tlsSecret()];
const check = (candidate: any, existing: unknown[], options: object = {}) =>
  validateListeners(candidate, { existing: cluster(existing), protectHostnames: true, ...options });

test('each listener that takes a served host is refused, without the name of the route', () => {
  const candidate = listenerSet('tenant/new', [
    mine('a.example.com'),
    mine('free.example.com'),
    mine('*.eu.example.com'),
    mine('b.eu.example.com', 8443),
  ]);
  const problems = check(candidate, objects);
  expect(problems.map(({ code, path }) => `${code} ${path}`)).toEqual([
    'takes-hostname spec.listeners[0].hostname',
    'takes-hostname spec.listeners[2].hostname',
  ]);
  expect(problems[0]?.message).toBe(
    'would take "a.example.com" on port 443 from a route that a listener of the parent Gateway serves; use another hostname, or first attach that route here too',
  );
});

test('an object may take a host from itself, and keep one that it has', () => {
  expect(check(gateway('main', [wild, mine('a.example.com')]), objects)).toEqual([]);
  const set = listenerSet('tenant/new', [mine('a.example.com')]);
  expect(check(set, [objects, set])).toEqual([]);
});

test('HTTPS listeners are protected by a webhook that reads no Secrets', () => {
  const candidate = listenerSet('tenant/new', [mine('a.example.com')]);
  expect(check(candidate, objects.slice(0, 2))).toMatchObject([{ code: 'takes-hostname' }]);
});

test('a problem in a route that exists is told once, and only under protectHostnames', () => {
  for (const protectHostnames of [true, false]) {
    const paths: string[] = [];
    check(gateway('main', [wild]), [objects, route('bad', { hostnames: [7] })], {
      protectHostnames,
      onInvalid: ({ path }: any) => paths.push(path),
    });
    expect(paths).toEqual(protectHostnames ? ['spec.hostnames[0]'] : []);
  }
});
