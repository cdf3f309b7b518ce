import { isFields } from '../internal/data/values.js';
import { badArgument } from '../internal/read/arguments.js';
import type { PolicyModel, PolicyQuery } from '../policy/internal.js';

/**
 * The types of `policyMatchers` on `expect(model)`. Add them to your test runner's types:
 *
 *     declare module 'vitest' { interface Matchers<T> extends PolicyMatchers<T> {} }
 *     declare module 'expect' { interface Matchers<R> extends PolicyMatchers<R> {} } // @jest/globals
 */
export interface PolicyMatchers<R = void> {
  /** The model allows this connection. An unknown endpoint throws, also under `.not`. */
  toAllow(query: PolicyQuery): R;
  /** The model denies this connection, on either side. An unknown endpoint throws, also under `.not`. */
  toDeny(query: PolicyQuery): R;
}

/** What a matcher gives to its test runner. */
export interface MatcherResult {
  /** Whether the expectation holds, before any `.not`. */
  readonly pass: boolean;
  /** What the runner prints on a failure: what was expected, and the model's explanation. */
  readonly message: () => string;
}

/**
 * Matchers for a `PolicyModel`, to hand to vitest's or jest's `expect.extend`. A test then reads
 * `expect(model).toAllow({ from, to, port })`, and a failure prints why the model answered as it did.
 */
export const policyMatchers = {
  /** Passes if the model allows the connection. */
  toAllow: (model: unknown, query: PolicyQuery): MatcherResult => match(model, query, 'allowed'),
  /** Passes if the model denies the connection. */
  toDeny: (model: unknown, query: PolicyQuery): MatcherResult => match(model, query, 'denied'),
};

/** A bad model or query throws. If it only failed the matcher, `.not` would turn it into a pass. */
function match(model: unknown, query: PolicyQuery, expected: 'allowed' | 'denied'): MatcherResult {
  if (!isModel(model)) throw badArgument('expect(model)', 'a model, as compilePolicies returns', model);
  const { allowed } = model.check(query);
  // The runner prints the message only if the test fails, so the test expected the opposite of `allowed`.
  const message = () =>
    `Expected the connection to be ${allowed ? 'denied' : 'allowed'}.\n\n${model.explain(query)}`;
  return { pass: allowed === (expected === 'allowed'), message };
}

function isModel(value: unknown): value is PolicyModel {
  return isFields(value) && typeof value.check === 'function' && typeof value.explain === 'function';
}
