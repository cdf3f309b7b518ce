import { expect, test } from 'vitest';
import { parseManifests } from '../../src/yaml/index.js';
import { problemsOf } from '../support/inputs.js';
import { ACCEPTED, REFUSED } from '../support/yaml-extremes.js';

test.each(REFUSED as [string, string, () => string][])('%s: %s', (_name, code, text) => {
  const problems = problemsOf(() => parseManifests(text()));
  expect(problems[0]?.code).toBe(code);
  expect(problems.length).toBeLessThanOrEqual(1001);
  expect(problems.filter(({ message }) => message.length > 300)).toEqual([]);
});

test.each(ACCEPTED as [string, number, () => string][])('%s: read whole', (_name, length, text) => {
  expect(JSON.stringify(parseManifests(text())).length).toBe(length);
});

test.each(['', ' # YAML'])('nesting 501 deep is one too many%s', (comment) => {
  const text = '['.repeat(501) + ']'.repeat(501) + comment;
  expect(problemsOf(() => parseManifests(text))).toMatchObject([{ code: 'too-deep' }]);
});
