import { expect, test } from 'vitest';
import { InvalidInputError } from '../../src/core/index.js';
import { computeSpans } from '../../src/span/index.js';
import { problemsOf } from '../support/inputs.js';

const badPod = (name, labels = { 'example.com/v': 1 }) => ({ metadata: { name, labels } });

test('the message names object, field and cause, for the first ten problems', () => {
  const problem = { code: 'required', object: 'Pod/shop/a', path: 'spec', message: 'is required' };
  const error = new InvalidInputError(Array(12).fill(problem));
  expect(error).toMatchObject({
    name: 'InvalidInputError',
    message: `${'Pod/shop/a: spec: is required\n'.repeat(10)}and 2 more`,
  });
  expect(error.problems).toHaveLength(12);
});

test('onInvalid gets what would have been thrown, in an order that the input does not change', () => {
  const thrown = problemsOf(() => computeSpans({ pods: [badPod('b'), badPod('a')] }));
  const reported = [];
  computeSpans({ pods: [badPod('a'), badPod('b')] }, { onInvalid: (problem) => reported.push(problem) });
  const rest = {
    code: 'wrong-type',
    path: 'metadata.labels["example.com/v"]',
    message: 'expected a string; got the number 1; quote it',
  };
  expect(thrown).toEqual([
    { object: 'Pod/default/a', ...rest },
    { object: 'Pod/default/b', ...rest },
  ]);
  expect(reported).toEqual(thrown);
});

test('one object has at most 1,000 problems, and one more that says so', () => {
  const labels = Object.fromEntries(Array.from({ length: 5000 }, (_, index) => [`k${index}`, index]));
  const problems = problemsOf(() => computeSpans({ pods: [badPod('a', labels)] }));
  expect([problems.length, problems.at(-1)!.code]).toEqual([1001, 'too-many-problems']);
});

test.each([
  { resources: [], code: 'wrong-type', path: 'resources' },
  { resources: { policies: [badPod('a')], note: 'mine' }, code: 'unknown-field', path: 'resources.policies' },
  { resources: { kind: 'Pod', ...badPod('a') }, code: 'unknown-field', path: 'resources.metadata' },
  { resources: { pods: [null] }, code: 'wrong-type', path: 'pods[0]' },
  { resources: { pods: [{ kind: 'Node', metadata: { name: 'a' } }] }, code: 'wrong-kind', path: 'kind' },
  {
    resources: { pods: [{ kind: 'Widget', metadata: { name: 'a' } }] },
    code: 'wrong-kind',
    path: 'pods[0].kind',
  },
  { resources: { pods: [badPod('a', {}), badPod('a', { a: 'b' })] }, code: 'duplicate', path: '' },
])('Resources with $code at "$path" are refused', ({ resources, code, path }) => {
  expect(problemsOf(() => computeSpans(resources))).toMatchObject([{ code, path }]);
});

test('shared parts cannot make a small object endless to read', () => {
  const matchExpressions = Array(1_000_000).fill({
    key: 'a',
    operator: 'In',
    values: Array(1_000_000).fill('b'),
  });
  const networkPolicies = [{ metadata: { name: 'a' }, spec: { podSelector: { matchExpressions } } }];
  expect(problemsOf(() => computeSpans({ networkPolicies }))).toMatchObject([{ code: 'too-large' }]);
});
