import fc from 'fast-check';
import { expect, test } from 'vitest';
import { everyCall, pathsIn, replaceAt } from '../support/every-call.js';
import { deepFreeze } from '../support/inputs.js';
import * as api from '../support/whole-api.js';

const calls = everyCall(api);

const JUNK = deepFreeze([
  ...[
    undefined,
    null,
    true,
    false,
    0,
    -1,
    1.5,
    65_536,
    Number.NaN,
    Number.POSITIVE_INFINITY,
    7n,
    Symbol('junk'),
  ],
  ...['', 'no', '*', '80', 'constructor', '__proto__', 'a/b/c', '\n'],
  ...[
    [],
    [null],
    [undefined],
    ['a'],
    [1],
    [[]],
    [{}],
    {},
    { a: 1 },
    { length: 1 },
    { constructor: null, toString: 1, valueOf: 1 },
  ],
  ...[
    Object.create(null),
    new Map([['a', 'b']]),
    new Set(['a']),
    new Date(0),
    new Date(Number.NaN),
    /a/,
    () => 1,
  ],
]);

test('the calls cover every public function', () => {
  expect(new Set([...calls.map(({ name }) => name), 'InvalidInputError'])).toEqual(new Set(Object.keys(api)));
});

test.each(calls)('$name returns or throws InvalidInputError, whatever is spoilt (%#)', ({ args, run }) => {
  run(...deepFreeze(args));
  const paths = pathsIn(args);
  const mutation = fc.tuple(fc.constantFrom(...paths), fc.constantFrom(...JUNK));
  const property = fc.property(fc.array(mutation, { minLength: 1, maxLength: 2 }), (mutations) => {
    try {
      run(...mutations.reduce((spoilt, [path, junk]) => replaceAt(spoilt, path, junk), args));
    } catch (error) {
      if (!(error instanceof api.InvalidInputError)) throw error;
      expect(error.problems.length).toBeGreaterThan(0);
      for (const { code, message } of error.problems) expect(code && message).toMatch(/\w/);
    }
  });
  fc.assert(property, { seed: 1, unbiased: true, numRuns: Number(process.env.MUTATIONS ?? 200) });
});
