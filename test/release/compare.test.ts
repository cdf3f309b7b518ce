import { expect, test } from 'vitest';
import { findSurprises } from './compare.js';

const passed = { file: 'a.test.ts', test: 'keys', failure: undefined };
const failed = { ...passed, failure: 'expected 1 to be 2' };
const entry = { file: 'a.test.ts', test: 'keys', failsWith: 'to be 2', reason: 'It was wrong.' };
const broken = expect.stringContaining("fails with today's package");
const stale = expect.stringContaining('but does not fail');

test.each([
  ['a test that passes', [passed], [], []],
  ['a listed failure', [failed], [entry], []],
  ['a failure that is not listed', [failed], [], [broken]],
  ['a listed test that passes', [passed], [entry], [stale]],
  [
    'a listed test that fails in another way',
    [{ ...failed, failure: 'TypeError' }],
    [entry],
    [broken, stale],
  ],
  ['an entry for another file', [failed], [{ ...entry, file: 'b.test.ts' }], [broken, stale]],
  ['no test at all', [], [], ['No test of the release ran.']],
])('%s', (_name, outcomes, corrections, surprises) => {
  expect(findSurprises(outcomes, corrections)).toEqual(surprises);
});
