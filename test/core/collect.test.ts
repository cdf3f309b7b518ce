import { runInNewContext } from 'node:vm';
import { dumpYaml, loadYaml } from '@kubernetes/client-node';
import { describe, expect, test } from 'vitest';
import { parse, parseDocument } from 'yaml';
import { collectResources, objectKey } from '../../src/core/index.js';
import { deepFreeze, problemsOf } from '../support/inputs.js';

const pod = (name, rest = {}) => ({ apiVersion: 'v1', kind: 'Pod', metadata: { name }, ...rest });
const policy = {
  apiVersion: 'networking.k8s.io/v1',
  kind: 'NetworkPolicy',
  metadata: { name: 'db', namespace: 'default', creationTimestamp: '2025-01-02T03:04:05Z' },
  spec: { podSelector: {}, ingress: [{ from: [{ podSelector: { matchLabels: { app: 'web' } } }] }] },
};
const keysOf = (resources) =>
  Object.values(resources)
    .flat()
    .map((object) => objectKey(object));

test('sorts by group and kind, and skips empty documents and other kinds', () => {
  const job = { apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'a' } };
  const others = [
    null,
    undefined,
    {},
    { replicaCount: 3 },
    { apiVersion: 'v1', kind: 'LimitRange', metadata: { name: 'a' } },
    { apiVersion: 'networking.istio.io/v1', kind: 'Gateway', metadata: { name: 'a' } },
    { apiVersion: 'example.com/v1', kind: 'AllowList', metadata: { name: 'a' }, items: ['x'] },
  ];
  expect(collectResources(deepFreeze([pod('b'), policy, ...others, job, pod('a')]))).toStrictEqual({
    pods: [pod('a'), pod('b')],
    workloads: [job],
    networkPolicies: [policy],
  });
});

test("unwraps lists and arrays, and gives a list's items its kind", () => {
  const list = { apiVersion: 'v1', kind: 'PodList', metadata: {}, items: [{ metadata: { name: 'a' } }] };
  const documents = new Set([
    { kind: 'List', items: [list, [[pod('b')]]] },
    { kind: 'PodList', items: null },
  ]);
  expect(collectResources(documents)).toStrictEqual({ pods: [pod('a'), pod('b')] });
});

test('what has items and no name is a list, as it is for kubectl', () => {
  expect(collectResources([{ apiVersion: 'v1', kind: 'list', items: [pod('a')] }])).toEqual({
    pods: [pod('a')],
  });
});

test.each(['NETWORKPOLICY', 'NetworkPolicy ', 'Network Policy', 'NetworkPolicy.', 'ＮetworkPolicy'])(
  'the kind %j is a typo, not another kind',
  (kind) => {
    expect(problemsOf(() => collectResources([{ ...policy, kind }]))).toMatchObject([
      { object: 'NetworkPolicy/default/db', path: 'kind' },
    ]);
  },
);

test('the namespace option is for namespaced objects that name none', () => {
  const documents = [
    pod('a'),
    { ...pod('b'), metadata: { name: 'b', namespace: '' } },
    policy,
    { kind: 'Node', metadata: { name: 'n' } },
  ];
  const resources = collectResources(deepFreeze(documents), { namespace: 'prod' });
  expect(keysOf(resources)).toEqual(['NetworkPolicy/default/db', 'Node/n', 'Pod/prod/a', 'Pod/prod/b']);
  expect(resources.nodes![0].metadata).toEqual({ name: 'n' });
});

test('one object in several forms counts once', () => {
  const model = loadYaml(JSON.stringify(policy));
  const loose = {
    ...policy,
    status: undefined,
    metadata: { ...policy.metadata, namespace: undefined, labels: null },
  };
  const foreign = runInNewContext(`(${JSON.stringify(policy)})`);
  expect(model.spec.ingress[0]._from).toHaveLength(1);
  expect(collectResources([model, policy, foreign])).toStrictEqual({ networkPolicies: [policy] });
  expect(collectResources([policy, loose]).networkPolicies).toHaveLength(1);
  expect(collectResources([policy, loose])).toStrictEqual(collectResources([loose, policy]));
});

test('what comes back is a copy that keeps its peers through client-node', () => {
  const [copy] = collectResources([deepFreeze(structuredClone(policy))]).networkPolicies!;
  copy.spec.ingress[0].from = [{ namespaceSelector: {} }];
  expect(parse(dumpYaml(copy)).spec.ingress).toEqual([{ from: [{ namespaceSelector: {} }] }]);
  expect(JSON.stringify(copy)).not.toContain('_from');
});

test('keys called __proto__, constructor or _from are plain data', () => {
  const text =
    '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"data":{"__proto__":"x","constructor":"y","_from":"z","toJSON":"w"}}';
  expect(JSON.stringify(collectResources([JSON.parse(text)]).configMaps![0])).toBe(text);
});

test('objects with generateName all stay', () => {
  const job = (spec) => ({
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { generateName: 'migrate-' },
    spec,
  });
  expect(collectResources([job({ a: 2 }), job({ a: 1 })])).toEqual({
    workloads: [job({ a: 1 }), job({ a: 2 })],
  });
});

describe('what would read as "all allowed" is a problem', () => {
  const { spec, ...head } = policy;
  test.each([
    { form: 'a string', document: 'kind: Pod', code: 'wrong-type', fix: 'parseManifests' },
    { form: 'a YAML Document', document: parseDocument('kind: Pod'), code: 'wrapper', fix: 'toJS' },
    { form: 'a cdk8s object', document: { ...head, toJson: () => policy }, code: 'wrapper', fix: 'toJson' },
    { form: 'a Headlamp object', document: { ...head, jsonData: policy }, code: 'wrapper', fix: 'jsonData' },
    { form: 'a watch event', document: { type: 'ADDED', object: policy }, code: 'wrapper', fix: '.object' },
    {
      form: 'a Pulumi resource',
      document: { kind: { apply() {} }, spec: { apply() {} } },
      code: 'wrong-type',
      fix: 'a string',
    },
    { form: 'a Promise', document: Promise.resolve(policy), code: 'wrong-type', fix: 'Promise' },
    { form: 'no kind', document: { metadata: policy.metadata }, code: 'missing-kind', fix: 'add it' },
    {
      form: 'a misspelt kind',
      document: { ...policy, kind: 'networkpolicy' },
      code: 'invalid-value',
      fix: '"NetworkPolicy"',
    },
    {
      form: 'a retired API',
      document: { ...policy, apiVersion: 'extensions/v1beta1' },
      code: 'invalid-value',
      fix: 'networking.k8s.io/v1',
    },
    { form: 'no name', document: { ...policy, metadata: {} }, code: 'required', fix: 'required' },
    {
      form: 'a name with a slash',
      document: { ...policy, metadata: { name: 'a/b' } },
      code: 'invalid-value',
      fix: 'lower-case',
    },
    {
      form: 'a numeric namespace',
      document: { ...policy, metadata: { name: 'a', namespace: 1 } },
      code: 'wrong-type',
      fix: 'quote it',
    },
    {
      form: 'from and _from that differ',
      document: { ...policy, spec: { ingress: [{ from: [], _from: [{}] }] } },
      code: 'conflicting-fields',
      fix: 'keep one',
    },
  ])('$form', ({ document, code, fix }) => {
    expect(problemsOf(() => collectResources([document]))).toMatchObject([
      { code, message: expect.stringContaining(fix) },
    ]);
  });

  test('text in place of the documents', () => {
    expect(problemsOf(() => collectResources('kind: Pod'))).toMatchObject([
      { code: 'wrong-type', path: 'documents' },
    ]);
  });

  test('two different objects with one key; under onInvalid the same one stays in either order', () => {
    const duplicates = [policy, { ...policy, spec: {} }];
    expect(problemsOf(() => collectResources(duplicates))).toMatchObject([
      { code: 'duplicate', object: 'NetworkPolicy/default/db' },
    ]);
    const options = { onInvalid() {} };
    expect(collectResources(duplicates, options).networkPolicies).toHaveLength(1);
    expect(collectResources(duplicates, options)).toEqual(
      collectResources([...duplicates].reverse(), options),
    );
  });
});

describe('limits', () => {
  const nested = (depth) => Array.from({ length: depth }).reduce((inner) => [inner], 1);
  const shared = (leaf) => Array.from({ length: 12 }).reduce((inner) => Array(10).fill(inner), leaf);
  const cycle = [];
  cycle.push(cycle, cycle);

  test.each([
    { form: 'a cycle in an object', documents: () => [pod('a', { extra: cycle })], code: 'too-deep' },
    { form: 'a cycle of lists', documents: () => [cycle], code: 'too-deep' },
    { form: 'a deep object', documents: () => [pod('a', { extra: nested(500) })], code: 'too-deep' },
    { form: 'deep lists', documents: () => [nested(100_000)], code: 'too-deep' },
    { form: '10^12 shared values', documents: () => [pod('a', { extra: shared(1) })], code: 'too-large' },
  ])('$form is refused', ({ documents, code }) => {
    expect(new Set(problemsOf(() => collectResources(documents())).map((problem) => problem.code))).toEqual(
      new Set([code]),
    );
  });

  test('500 deep is within the limit, and a shared list is read once', () => {
    expect(keysOf(collectResources([pod('a', { extra: nested(499) }), shared(pod('b'))]))).toEqual([
      'Pod/default/a',
      'Pod/default/b',
    ]);
  });

  test('a problem quotes only the start of a long name', () => {
    expect(
      JSON.stringify(problemsOf(() => collectResources([pod('x'.repeat(1_000_000))]))).length,
    ).toBeLessThan(600);
  });
});
