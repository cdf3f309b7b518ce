import { expect, test } from 'vitest';
import { formatPlan } from '../../../src/update/index.js';
import { problemsOf } from '../../support/inputs.js';

const update = (changes: any[]) => formatPlan({ action: 'update', changes, object: {} });

test('a plan is its action, then a line for each change', () => {
  const changes = [
    { path: 'spec.a', live: undefined, desired: { b: [0] } },
    { path: 'spec.b', live: false, desired: undefined, manager: 'kubectl-edit' },
    { path: 'spec.c', live: '1', desired: 1 },
  ];
  expect(
    formatPlan({ action: 'recreate', changes, object: {}, immutable: ['spec.c'], losesData: true }).split(
      '\n',
    ),
  ).toEqual([
    'recreate, since spec.c cannot change; this loses data',
    '  + spec.a: {"b":[0]}',
    '  - spec.b: false (set by "kubectl-edit")',
    '  ~ spec.c: "1" -> 1',
  ]);
  expect(formatPlan({ action: 'none', changes: [] })).toBe('none');
});

test("others' text cannot start a line or steer a terminal", () => {
  const text = 'a\n\u001b[2J\u009b\u2028\u202e';
  expect(update([{ path: text, live: text, manager: text }])).toMatch(/^update\n[ -~]+$/);
});

test('long values and long lists are cut', () => {
  const lines = update(Array(150).fill({ path: 'a', desired: 'x'.repeat(10_000) })).split('\n');
  expect([lines.length, lines[1]!.length, lines.at(-1)]).toEqual([102, 128, '  and 50 more']);
});

test.each<[any, string]>([
  [undefined, 'plan'],
  [{ action: 'patch' }, 'plan.action'],
  [{ action: 'update', changes: [{ path: 'a', live: 1n }] }, 'plan.changes[0].live'],
])('what is no plan is a problem: %#', (plan, path) => {
  expect(problemsOf(() => formatPlan(plan))).toMatchObject([{ path }]);
});
