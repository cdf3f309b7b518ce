import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatSelector, matchesSelector, parseSelector } from '../../src/labels/index.js';
import { problemsOf } from '../support/inputs.js';
import { anyLabels, anySelector, naiveSelects } from '../support/naive-selectors.js';

test('a selector, its text and its parsed text select the same labels', () => {
  const property = fc.property(anySelector, anyLabels, (selector, labels) => {
    const text = formatSelector(selector);
    const expected = naiveSelects(selector, labels);
    expect([selector, text, parseSelector(text)].map((form) => matchesSelector(form, labels))).toEqual([
      expected,
      expected,
      expected,
    ]);
    expect(formatSelector(parseSelector(text))).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('a long list of values is searched whole', () => {
  const values = Array.from({ length: 41 }, (_, index) => `v${index * 2}`);
  const selector = { matchExpressions: [{ key: 'app', operator: 'In', values }] };
  for (let index = 0; index < 82; index++)
    expect(matchesSelector(selector, { app: `v${index}` })).toBe(index % 2 === 0);
});

test.each([
  ['app=web,tier notin (db)', 'app=web,tier notin (db)'],
  [' tier != db , app == web ', 'app=web,tier notin (db)'],
  ['a in (z, y, z)', 'a in (y,z)'],
  ['a in (x)', 'a=x'],
  ['!b,a', 'a,!b'],
  ['a=', 'a='],
  ['a in ()', 'a='],
  ['a notin (x,)', 'a notin (,x)'],
  ['in in (in,notin)', 'in in (in,notin)'],
  ['a=x,a=y,a=x', 'a=x,a=y'],
  ['', ''],
])('%j prints as %j', (text, printed) => {
  expect(formatSelector(parseSelector(text))).toBe(printed);
});

test('parsing gives the object form', () => {
  expect(parseSelector('app=web,tier notin (db)')).toStrictEqual({
    matchLabels: { app: 'web' },
    matchExpressions: [{ key: 'tier', operator: 'NotIn', values: ['db'] }],
  });
  expect(parseSelector('')).toStrictEqual({});
});

test.each([
  'a,',
  ',a',
  'a b',
  '!a=b',
  'a in x',
  'a in (x',
  'a in (x y)',
  'a=b=c',
  'a>1',
  '=b',
  'a=*',
  '-a',
  'a/b/c',
])('%j is refused', (text) => {
  expect(problemsOf(() => parseSelector(text))).toMatchObject([{ path: 'selector' }]);
});

test('an empty selector selects everything, and an absent one nothing', () => {
  expect(
    [{}, '', { matchLabels: null }, null, undefined].map((selector) => matchesSelector(selector, null)),
  ).toEqual([true, true, true, false, false]);
});

test.each(['constructor', 'valueOf', '__proto__'])('a label called %s is plain data', (key) => {
  const labels = JSON.parse(`{"${key}": "x"}`);
  expect([
    matchesSelector(key, {}),
    matchesSelector(key, labels),
    matchesSelector({ matchLabels: labels }, {}),
  ]).toEqual([false, true, false]);
  expect(Object.entries(parseSelector(`${key}=x`).matchLabels!)).toEqual([[key, 'x']]);
});

test('a null value is empty, and an undefined one is absent', () => {
  expect(matchesSelector('a=,!b', { a: null, b: undefined })).toBe(true);
});

test('every problem of a selector comes at once', () => {
  const selector = {
    matchLabels: { version: 1.1 },
    matchExpressions: [
      { key: 'a', operator: 'Equals' },
      { key: 'a', operator: 'In' },
      { key: 'a', operator: 'In', values: 'x' },
    ],
  };
  expect(
    problemsOf(() => formatSelector(selector)).map(({ path, message }) => `${path}: ${message}`),
  ).toEqual([
    'selector.matchLabels.version: expected a string; got the number 1.1; quote it',
    'selector.matchExpressions[0].operator: expected In, NotIn, Exists, DoesNotExist; got "Equals"',
    'selector.matchExpressions[1].values: In takes one value or more',
    'selector.matchExpressions[2].values: expected a list; got "x"; write it as a list, in [ ] or after "- "',
  ]);
});

test('a Map is not taken for an empty selector, nor labels for a selector', () => {
  expect(problemsOf(() => matchesSelector({ matchLabels: new Map([['a', 'b']]) }, {}))).toMatchObject([
    { code: 'wrong-type' },
  ]);
  expect(problemsOf(() => matchesSelector({ app: 'web' }, {}))).toMatchObject([
    { code: 'unknown-field', path: 'selector.app' },
  ]);
});
