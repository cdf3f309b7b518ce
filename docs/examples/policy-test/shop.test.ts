// Unit tests for network policies, with no cluster: npx vitest run
import { readFileSync } from 'node:fs';
import { collectResources, compilePolicies, lintPolicies } from 'kube-primitives';
import { type PolicyMatchers, policyMatchers } from 'kube-primitives/testing';
import { parseManifests } from 'kube-primitives/yaml';
import { expect, test } from 'vitest';

expect.extend(policyMatchers);
declare module 'vitest' {
  interface Matchers<T> extends PolicyMatchers<T> {}
}

const resources = collectResources(
  ['pods.yaml', 'policies.yaml'].map((source) =>
    parseManifests(readFileSync(new URL(`../report/cluster/${source}`, import.meta.url), 'utf8'), { source }),
  ),
);
const model = compilePolicies(resources);

test('only the API reaches the database', () => {
  expect(model).toAllow({ from: 'shop/api', to: 'shop/db', port: 5432 });
  expect(model).toDeny({ from: 'shop/web', to: 'shop/db', port: 5432 });
});

test('a label is no key to the database from another namespace', () => {
  expect(model).toDeny({ from: { namespace: 'lab', labels: { app: 'api' } }, to: 'shop/db', port: 5432 });
});

test('one office host reaches the shop, and its neighbour does not', () => {
  expect(model).toAllow({ from: '10.125.13.88', to: 'shop/web', port: 8080 });
  expect(model).toDeny({ from: '10.125.13.89', to: 'shop/web', port: 8080 });
});

test('the policies have no likely mistakes', () => {
  expect(lintPolicies(resources)).toEqual([]);
});
