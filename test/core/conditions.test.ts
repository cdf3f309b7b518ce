import { expect, test } from 'vitest';
import { findCondition, removeCondition, setCondition, withDates } from '../../src/core/index.js';
import { deepFreeze, problemsOf } from '../support/inputs.js';

const THEN = '2025-01-01T00:00:00Z';
const NOW = '2025-06-07T08:09:10Z';
const ready = {
  type: 'Ready',
  status: 'True',
  reason: 'Up',
  message: '',
  lastTransitionTime: THEN,
  observedGeneration: 2,
};
const other = { type: 'example.com/Other', status: 'False', lastTransitionTime: THEN, severity: 'Info' };
const stored = deepFreeze([ready, other]);

test('a new condition goes last, at now in whole seconds', () => {
  expect(
    setCondition(
      [other],
      { type: 'Ready', status: 'True', reason: 'Up' },
      new Date('2025-06-07T10:09:10.999+02:00'),
    ),
  ).toStrictEqual([
    other,
    { type: 'Ready', status: 'True', reason: 'Up', message: '', lastTransitionTime: NOW },
  ]);
});

test.each([
  { status: 'True', lastTransitionTime: THEN },
  { status: 'False', lastTransitionTime: NOW },
])('a new reason with status $status has the time $lastTransitionTime', ({ status, lastTransitionTime }) => {
  const update = { type: 'Ready', status, reason: 'Other', message: 'why', observedGeneration: 3 };
  expect(setCondition(stored, update, NOW)).toStrictEqual([{ ...update, lastTransitionTime }, other]);
});

test("a client's Dates come back as the server's text", () => {
  const models = stored.map((condition) => ({ ...condition, lastTransitionTime: new Date(THEN) }));
  expect(setCondition(models, ready, NOW)).toStrictEqual(stored);
});

test('a condition of a later generation is left alone', () => {
  expect(setCondition(stored, { ...ready, status: 'False', observedGeneration: 1 }, NOW)).toStrictEqual(
    stored,
  );
});

test('conditions are found and removed by type', () => {
  expect([
    findCondition(stored, 'Ready'),
    findCondition(null, 'Ready'),
    removeCondition(stored, 'Ready'),
  ]).toEqual([ready, undefined, [other]]);
});

test.each(['yesterday', '2025-02-30T00:00:00Z', '2025-01-01', new Date(Number.NaN), undefined])(
  '%s is no time',
  (now) => {
    expect(
      problemsOf(() => setCondition([], { ...ready, status: true }, now)).map(({ path }) => path),
    ).toEqual(['update.status', 'now']);
  },
);

test('withDates gives copies whose times are Dates', () => {
  const ready = { type: 'Ready', status: 'True', reason: 'Up', message: '', observedGeneration: 2 };
  expect(
    withDates(deepFreeze([{ ...ready, lastTransitionTime: '2025-01-02T04:04:05+01:00' }])),
  ).toStrictEqual([{ ...ready, lastTransitionTime: new Date(Date.UTC(2025, 0, 2, 3, 4, 5)) }]);
  expect(problemsOf(() => withDates([ready, { ...ready, lastTransitionTime: 'today' }]))).toMatchObject([
    { code: 'required', path: 'conditions[0].lastTransitionTime' },
    { code: 'invalid-value', path: 'conditions[1].lastTransitionTime' },
  ]);
});
