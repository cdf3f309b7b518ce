import { describe, expect, test } from 'vitest';
import { applyDefaults } from '../../src/defaults/index.js';
import { problemsOf } from '../support/inputs.js';
import { edited, pointerValue } from '../support/pointers.js';
import { unexplained } from '../support/stored-content.js';
import { CRDS, SAMPLES, sample } from '../support/update-samples.js';

test.each(SAMPLES)(
  '$name gets its recorded form, and a second pass changes nothing',
  ({ desired, stored }) => {
    const defaulted = applyDefaults(desired, { crds: CRDS });
    expect(unexplained(defaulted, stored, 34)).toEqual([]);
    expect(applyDefaults(defaulted, { crds: CRDS })).toEqual(defaulted);
  },
);

test.each([
  ['shop', 'Always'],
  ['host:5000/shop', 'Always'],
  [`shop:latest@sha256:${'a'.repeat(64)}`, 'Always'],
  [`shop@sha256:${'a'.repeat(64)}`, 'IfNotPresent'],
  ['shop:3', 'IfNotPresent'],
  ['Shop', 'IfNotPresent'],
  ['a'.repeat(1_000_000), 'IfNotPresent'],
  [undefined, 'IfNotPresent'],
])('image %# has the pull policy that its tag asks for', (image, policy) => {
  const pod = applyDefaults({ kind: 'Pod', spec: { containers: [{ image }] } });
  expect(pointerValue(pod, '/spec/containers/0/imagePullPolicy')).toBe(policy);
});

describe('what we do not know', () => {
  test('a kind passes through, even one with the name of a built-in kind', () => {
    const object = {
      apiVersion: 'serving.knative.dev/v1',
      kind: 'Service',
      metadata: { name: 'a' },
      spec: { a: '', b: [], c: null },
    };
    expect(applyDefaults(object)).toStrictEqual(object);
  });

  test('a field passes through, and counts as the source of a volume', () => {
    const set = {
      '/spec/newer': { a: false },
      '/metadata/newer': 0,
      '/spec/volumes': [{ name: 'a', newer: {} }],
    };
    const pod = applyDefaults(edited(sample('Pod/plain').desired, { set }));
    for (const [pointer, value] of Object.entries(set)) expect(pointerValue(pod, pointer)).toEqual(value);
  });
});

test('an apiVersion is filled in only where the kind leaves no doubt', () => {
  expect(applyDefaults({ kind: 'Role' })).toEqual({
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'Role',
    metadata: {},
    rules: null,
  });
  expect(problemsOf(() => applyDefaults({ kind: 'HorizontalPodAutoscaler' }))).toMatchObject([
    { code: 'required', path: 'apiVersion' },
  ]);
  expect(problemsOf(() => applyDefaults({ metadata: {} }))).toMatchObject([
    { code: 'missing-kind', path: 'kind' },
  ]);
});

test('times become UTC, in seconds or with the six decimals that the server demands', () => {
  const renewTime = new Date('2025-01-02T03:04:05.6Z');
  const lease = {
    kind: 'Lease',
    metadata: { creationTimestamp: '2025-01-02T03:04:05.6+01:00' },
    spec: { renewTime },
  };
  expect(applyDefaults(lease)).toMatchObject({
    metadata: { creationTimestamp: '2025-01-02T02:04:05Z' },
    spec: { renewTime: '2025-01-02T03:04:05.600000Z' },
  });
});

test('all that cannot be decoded is told at once, with the fix', () => {
  const spec = {
    hostNetwork: 'no',
    priority: 2 ** 31,
    volumes: 'a',
    containers: [{ env: [{ value: 1 }], ports: [7] }],
  };
  const problems = problemsOf(() => applyDefaults({ kind: 'Pod', metadata: { name: 'web' }, spec }));
  expect(problems.map(({ code, object, path }) => [code, object, path])).toEqual([
    ['wrong-type', 'Pod/default/web', 'spec.hostNetwork'],
    ['invalid-value', 'Pod/default/web', 'spec.priority'],
    ['wrong-type', 'Pod/default/web', 'spec.volumes'],
    ['wrong-type', 'Pod/default/web', 'spec.containers[0].env[0].value'],
    ['wrong-type', 'Pod/default/web', 'spec.containers[0].ports[0]'],
  ]);
  expect(problems[3]!.message).toBe('expected a string; got the number 1; quote it');
});

test('what only fails validation is no problem', () => {
  expect(applyDefaults({ kind: 'ConfigMap', metadata: { name: 'Not A Name' } }).metadata).toEqual({
    name: 'Not A Name',
  });
});
