import { expect, test } from 'vitest';
import { applyDefaults } from '../../../src/defaults/index.js';
import { formatPlan, planUpdate, updateToken } from '../../../src/update/index.js';
import { problemsOf } from '../../support/inputs.js';
import { edited } from '../../support/pointers.js';
import { sample } from '../../support/update-samples.js';

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** A Secret with its value in every place that can hold one. */
const secret = (value: string): any => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'keys', annotations: { [LAST_APPLIED]: `{"stringData":{"a":"${value}"}}` } },
  data: { b: btoa(value) },
  stringData: { a: value },
  stringdata: { misspelt: value },
});

test('changes name the keys and hide the values', () => {
  const plan = planUpdate(secret('new-password'), secret('old-password'));
  const paths = ['data.a', 'data.b', `metadata.annotations["${LAST_APPLIED}"]`, 'stringdata.misspelt'];
  expect(plan.changes).toEqual(paths.map((path) => ({ path, live: '(hidden)', desired: '(hidden)' })));
  expect(formatPlan(plan)).not.toMatch(/password|cGFzc3dv/);
  expect(plan.object.data).toEqual({ a: btoa('new-password'), b: btoa('new-password') });
});

test('no hash depends on a value', () => {
  const hashes = (value: string) => [
    planUpdate(secret(value), undefined).object.metadata.annotations['kube-primitives/stamp'],
    updateToken(secret(value), secret(`${value}, rewritten`)),
  ];
  expect(hashes('one')).toEqual(hashes('two'));
});

test('so a token never accepts a value', () => {
  const token = updateToken(secret('one'), secret('rewritten'));
  expect(planUpdate(secret('two'), secret('rewritten'), { token }).changes).toHaveLength(4);
});

test('a key that we no longer set is removed, and a changed value is written', () => {
  const { desired, stored } = sample('Secret/keys');
  const { changes, object } = planUpdate(
    edited(desired, { unset: ['/data/a'], set: { '/stringData/b': 'c' } }),
    stored,
  );
  expect(changes).toEqual([
    { path: 'data.a', live: '(hidden)', desired: undefined, manager: 'my-operator' },
    { path: 'data.b', live: '(hidden)', desired: '(hidden)', manager: 'my-operator' },
  ]);
  expect(object.data).toEqual({ b: btoa('c'), empty: '', unset: '' });
});

test('a value from stringData is enforced against a kept manager', () => {
  const { desired, stored } = sample('Secret/frozen');
  const live = edited(stored, { set: { '/data/a': btoa('other') } });
  expect(planUpdate(desired, live, { keep: { managers: ['my-operator'] } }).changes).toHaveLength(1);
});

test("a service account's token stays", () => {
  const desired = { kind: 'Secret', type: 'kubernetes.io/service-account-token' };
  expect(planUpdate(desired, { ...desired, data: { token: btoa('a') } }).action).toBe('none');
});

test.each([
  { data: { a: 'pass"; word' } },
  { stringData: { a: 314159 } },
  { stringData: 'password' },
  { data: ['password'] },
])('no problem quotes a value of %j', (fields) => {
  const bad = { kind: 'Secret', ...fields };
  const problems = [() => applyDefaults(bad), () => planUpdate({ kind: 'Secret' }, bad)].flatMap(problemsOf);
  expect(problems).toHaveLength(2);
  expect(JSON.stringify(problems)).not.toMatch(/pass|word|314159/);
});
