import { expect, test } from 'vitest';
import { objectKey, parseKey } from '../../src/core/index.js';
import { problemsOf } from '../support/inputs.js';

test.each([
  { kind: 'Pod', namespace: 'shop', key: 'Pod/shop/a' },
  { kind: 'Pod', namespace: '', key: 'Pod/default/a' },
  { kind: 'Pod', namespace: null, key: 'Pod/default/a' },
  { kind: 'Namespace', namespace: 'shop', key: 'Namespace/a' },
  { kind: 'ClusterRole', namespace: undefined, key: 'ClusterRole/a' },
  { kind: 'constructor', namespace: 'shop', key: 'constructor/shop/a' },
])('a $kind in $namespace is $key', ({ kind, namespace, key }) => {
  const metadata = { name: 'a', namespace };
  expect([objectKey({ kind, metadata }), objectKey({ metadata }, { kind })]).toEqual([key, key]);
});

test('an object with no kind and no name has both problems named', () => {
  expect(problemsOf(() => objectKey({})).map(({ path }) => path)).toEqual(['metadata.name', 'kind']);
});

test('a key is parsed back into its parts', () => {
  expect(['Pod/shop/a', 'Node/a'].map(parseKey)).toStrictEqual([
    { kind: 'Pod', namespace: 'shop', name: 'a' },
    { kind: 'Node', name: 'a' },
  ]);
});

test.each(['', 'Pod', 'Pod//a', 'Pod/a/', 'a/b/c/d', 7])('%j is no key', (key) => {
  expect(problemsOf(() => parseKey(key))).toMatchObject([{ path: 'key' }]);
});
