import { isFields } from '../internal/data/values.js';
import { badArgument, readOptions, refuseUnknownFields } from '../internal/read/arguments.js';
import { InvalidInputError } from '../internal/read/errors.js';
import {
  type AccessChange,
  accessToMarkdown,
  type ConnectionSet,
  diffAccess,
  type EndpointSet,
  findAllowed,
  findDenied,
  findUndecided,
  type PolicyModel,
  type PolicyQuery,
  type PolicyVerdict,
} from '../policy/internal.js';

/** Options of `toAllow` and `toDeny`. */
export interface VerdictOptions {
  /** Throws `uncertain`, also under `.not`, if a caveat could turn the verdict. */
  readonly certain?: boolean | undefined;
}

/**
 * The types of `policyMatchers` on `expect(model)`. Add them to your test runner's types:
 *
 *     declare module 'vitest' { interface Matchers extends PolicyMatchers {} }
 *     declare module 'expect' { interface Matchers<R> extends PolicyMatchers<R> {} } // @jest/globals
 */
export interface PolicyMatchers<R = void> {
  /** The model allows this connection. An unknown endpoint throws, also under `.not`. */
  toAllow(query: PolicyQuery, options?: VerdictOptions): R;
  /** The model denies this connection, on either side. An unknown endpoint throws, also under `.not`. */
  toDeny(query: PolicyQuery, options?: VerdictOptions): R;
  /** The model allows every possible connection of the set. It throws where `findDenied` does. */
  toAllowAll(set: ConnectionSet): R;
  /** The model denies every possible connection of the set. It throws where `findAllowed` does. */
  toDenyAll(set: ConnectionSet): R;
  /** No possible connection gets another verdict from the other model. It throws where `diffAccess` does. */
  toAllowSameAs(other: PolicyModel): R;
  /**
   * On this side, a policy decides every possible connection of the pods, so none is allowed for lack of one.
   * By default it asks about every namespace that the resources mention.
   */
  toDenyByDefault(side: 'ingress' | 'egress', pods?: EndpointSet | readonly EndpointSet[]): R;
}

/** What a matcher gives to its test runner. */
export interface MatcherResult {
  /** Whether the expectation holds, before any `.not`. */
  readonly pass: boolean;
  /** What the runner prints on a failure: what was expected, and the model's explanation. */
  readonly message: () => string;
}

/** The most rows that a failure of `toAllowSameAs` prints. */
const MOST_ROWS = 10;

/**
 * Matchers for a `PolicyModel`, to hand to vitest's or jest's `expect.extend`. A test then reads
 * `expect(model).toAllow({ from, to, port })`, and a failure prints why the model answered as it did.
 */
export const policyMatchers = {
  /** Passes if the model allows the connection. */
  toAllow: (model: unknown, query: PolicyQuery, options?: VerdictOptions): MatcherResult =>
    matchVerdict(requireModel(model), query, 'allowed', options),
  /** Passes if the model denies the connection. */
  toDeny: (model: unknown, query: PolicyQuery, options?: VerdictOptions): MatcherResult =>
    matchVerdict(requireModel(model), query, 'denied', options),
  /** Passes if the model allows every possible connection of the set. */
  toAllowAll(given: unknown, set: ConnectionSet): MatcherResult {
    const model = requireModel(given);
    return matchProof(model, findDenied(model, set), 'connection of the set to be allowed');
  },
  /** Passes if the model denies every possible connection of the set. */
  toDenyAll(given: unknown, set: ConnectionSet): MatcherResult {
    const model = requireModel(given);
    return matchProof(model, findAllowed(model, set), 'connection of the set to be denied');
  },
  /** Passes if no possible verdict differs between the two models. */
  toAllowSameAs: (model: unknown, other: PolicyModel): MatcherResult =>
    matchModels(requireModel(model), requireModel(other, 'other')),
  /** Passes if a policy decides every possible connection of the pods on that side. */
  toDenyByDefault(
    given: unknown,
    side: 'ingress' | 'egress',
    pods?: EndpointSet | readonly EndpointSet[],
  ): MatcherResult {
    const model = requireModel(given);
    const witness = findUndecided(model, side, pods);
    return matchProof(model, witness, `connection of the pods to be decided by a policy on ${side}`);
  },
};

function matchVerdict(
  model: PolicyModel,
  query: PolicyQuery,
  expected: 'allowed' | 'denied',
  options: unknown,
): MatcherResult {
  const verdict = model.check(query);
  if (readCertain(options) && !isCertain(verdict)) {
    const message = `a caveat could turn this verdict\n\n${model.explain(query)}`;
    throw new InvalidInputError([{ code: 'uncertain', path: '', message }]);
  }
  const { allowed } = verdict;
  // The runner prints the message only if the test fails, so the test expected the opposite of `allowed`.
  const message = () =>
    `Expected the connection to be ${allowed ? 'denied' : 'allowed'}.\n\n${model.explain(query)}`;
  return { pass: allowed === (expected === 'allowed'), message };
}

function readCertain(options: unknown): boolean {
  return readOptions(options, (fields, at) => {
    refuseUnknownFields(fields, ['certain'], at);
    return at.boolean(fields.certain, 'certain') ?? false;
  });
}

/** An allow needs both sides to be free of caveats, and a denial only one side that denies. */
function isCertain({ allowed, egress, ingress }: PolicyVerdict): boolean {
  const certain = [egress, ingress].filter(({ caveats }) => caveats.length === 0);
  return allowed ? certain.length === 2 : certain.some((side) => !side.allowed);
}

function matchProof(model: PolicyModel, witness: PolicyQuery | undefined, claim: string): MatcherResult {
  const message = () =>
    witness
      ? `Expected every ${claim}, but this one is not:\n\n${JSON.stringify(witness)}\n\n${model.explain(witness)}`
      : `Did not expect every ${claim}, but each one is.`;
  return { pass: witness === undefined, message };
}

function matchModels(model: PolicyModel, other: PolicyModel): MatcherResult {
  const rows = diffAccess(other, model);
  const explain = ({ witness }: AccessChange): string =>
    [
      'Expected the same verdicts as the other model. Compared with it, this one has these changes:',
      accessToMarkdown(rows.slice(0, MOST_ROWS)).trimEnd(),
      ...(rows.length > MOST_ROWS ? [`diffAccess(other, model) gives all ${rows.length} rows.`] : []),
      `For example:\n${JSON.stringify(witness)}`,
      `In this model: ${model.explain(witness)}`,
      `In the other: ${other.explain(witness)}`,
    ].join('\n\n');
  const [first] = rows;
  const message = () =>
    first ? explain(first) : 'Expected some verdict to differ from the other model, but none does.';
  return { pass: first === undefined, message };
}

/** A bad model or query throws. If it only failed the matcher, `.not` would turn it into a pass. */
function requireModel(value: unknown, path = 'expect(model)'): PolicyModel {
  const isModel = isFields(value) && typeof value.check === 'function' && typeof value.explain === 'function';
  if (!isModel) throw badArgument(path, 'a model, as compilePolicies returns', value);
  return value as unknown as PolicyModel;
}
