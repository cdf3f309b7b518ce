// Unit tests for network policies and routes, with no cluster: npx vitest run
import { readFileSync } from 'node:fs';
import { cilium, collectResources, compilePolicies, compileRoutes, lintPolicies } from 'kube-primitives';
import {
  type PolicyMatchers,
  policyMatchers,
  type RouteMatchers,
  routeMatchers,
} from 'kube-primitives/testing';
import { parseManifests } from 'kube-primitives/yaml';
import { expect, test } from 'vitest';

expect.extend({ ...policyMatchers, ...routeMatchers });
declare module 'vitest' {
  interface Matchers extends PolicyMatchers, RouteMatchers {}
}

const read = (source: string) =>
  parseManifests(readFileSync(new URL(source, import.meta.url), 'utf8'), { source });
const shop = ['pods', 'policies', 'desired', 'gateway'].map((name) => read(`../report/cluster/${name}.yaml`));
const resources = collectResources(shop);
const model = compilePolicies(resources);

test('the API reaches the database, and the web server does not', () => {
  expect(model).toAllow({ from: 'shop/api', to: 'shop/db', port: 5432 });
  expect(model).toDeny({ from: 'shop/web', to: 'shop/db', port: 5432 });
});

// A proof covers every pod and address that could exist. A failure prints a connection that breaks it.
test('nothing but the API can ever reach the database', () => {
  expect(model).toDenyAll({ to: 'shop/db', except: [{ from: 'shop/api' }] });
  expect(model).toDenyByDefault('ingress', { namespace: 'shop' });
});

test('one office host reaches the shop, and its neighbour does not', () => {
  expect(model).toAllow({ from: '10.125.13.88', to: 'shop/web', port: 8080 });
  expect(model).toDeny({ from: '10.125.13.89', to: 'shop/web', port: 8080 });
});

test('under Cilium, the API calls the payment provider and no other host', () => {
  const withCilium = compilePolicies(collectResources([shop, read('egress.yaml')]), { plugin: cilium() });
  expect(withCilium).toAllow({ from: 'shop/api', to: { host: 'pay.example.com' }, port: 443 });
  expect(withCilium).toDeny({ from: 'shop/api', to: { host: 'example.org' }, port: 443 });
});

test('the status listener serves only the health check', () => {
  const routes = compileRoutes(resources);
  expect(routes).toForward({ host: 'status.example.com', port: 8080, path: '/health' }, 'shop/web');
  expect(routes).toRespond({ host: 'status.example.com', port: 8080, path: '/admin' }, 404);
});

test('the policies have no likely mistakes', () => {
  expect(lintPolicies(resources)).toEqual([]);
});
