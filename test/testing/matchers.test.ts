import { expect as jestExpect } from 'expect';
import { describe, expect, test } from 'vitest';
import { type PolicyMatchers, policyMatchers } from '../../src/testing/index.js';
import { problemsOf } from '../support/inputs.js';
import { app, modelOf, networkPolicy, workload } from '../support/policy-objects.js';

declare module 'vitest' {
  interface Matchers extends PolicyMatchers {}
}
declare module 'expect' {
  interface Matchers<R> extends PolicyMatchers<R> {}
}

expect.extend(policyMatchers);
jestExpect.extend(policyMatchers);

const model = modelOf([
  workload('shop/web'),
  workload('shop/db'),
  networkPolicy('shop/db', {
    podSelector: app('db'),
    ingress: [{ from: [{ podSelector: app('web') }], ports: [{ port: 5432 }] }],
  }),
]);
const OPEN = { from: 'shop/web', to: 'shop/db', port: 5432 };
const SHUT = { ...OPEN, port: 80 };

type Runner = (subject: unknown) => PolicyMatchers<unknown> & { not: PolicyMatchers<unknown> };

describe.each<[string, Runner]>([
  ['vitest', (subject) => expect(subject)],
  ['jest', (subject) => jestExpect(subject)],
])("with %s's expect", (_, check) => {
  test('a true claim passes', () => {
    expect(() => {
      check(model).toAllow(OPEN);
      check(model).toDeny(SHUT);
      check(model).not.toAllow(SHUT);
      check(model).not.toDeny(OPEN);
    }).not.toThrow();
  });

  test('a false claim fails with the explanation', () => {
    const wronglyShut = `Expected the connection to be allowed.\n\n${model.explain(SHUT)}`;
    const wronglyOpen = `Expected the connection to be denied.\n\n${model.explain(OPEN)}`;
    expect(() => check(model).toAllow(SHUT)).toThrow(wronglyShut);
    expect(() => check(model).not.toDeny(SHUT)).toThrow(wronglyShut);
    expect(() => check(model).toDeny(OPEN)).toThrow(wronglyOpen);
    expect(() => check(model).not.toAllow(OPEN)).toThrow(wronglyOpen);
  });

  test.each(['toAllow', 'toDeny'] as const)(
    'a typo or a wrong subject throws from %s, also under .not',
    (matcher) => {
      const typo = { ...OPEN, to: 'shop/bd' };
      expect(problemsOf(() => check(model)[matcher](typo))).toMatchObject([{ code: 'unknown-endpoint' }]);
      expect(problemsOf(() => check(model).not[matcher](typo))).toMatchObject([{ code: 'unknown-endpoint' }]);
      expect(problemsOf(() => check({ pods: [] }).not[matcher](OPEN))).toMatchObject([
        { path: 'expect(model)' },
      ]);
    },
  );
});
