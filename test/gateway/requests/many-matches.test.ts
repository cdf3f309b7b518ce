import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gateway, route } from '../../support/gateway-objects.js';
import { routeModel, WEB, withRules } from '../../support/routing-objects.js';
import { entryFits } from '../../support/routing-oracle.js';

const pick = fc.constantFrom;
const pattern = (value: string) => ({ path: { type: 'RegularExpression', value } });
const named = (...names: string[]) =>
  fc
    .subarray(names)
    .chain((chosen) => fc.tuple(...chosen.map((name) => pick({ name, value: '1' }, { name, value: '2' }))));

test('among many matches that share conditions, the first in the table that fits wins', () => {
  const match = fc.record({
    path: pick<object>(
      ...['/', '/a', '/a/b'].map((value) => ({ value })),
      { type: 'Exact', value: '/a/b' },
      pattern('/a/[bc]').path,
      pattern('/a/b/?c?').path,
    ),
    method: pick(undefined, 'GET'),
    headers: named('x', 'y'),
    queryParams: named('q'),
  });
  const request = fc.record({
    method: pick('GET', 'POST'),
    path: fc
      .tuple(pick('/', '/a', '/a/b', '/a/c', '/a/bc'), pick('', '?q=1', '?q=2'))
      .map((parts) => parts.join('')),
    headers: fc.record({ x: pick(undefined, '1', '2'), y: pick(undefined, '1', '2') }),
  });
  const requests = fc.sample(request, { seed: 1, numRuns: 100 });
  const property = fc.property(fc.array(match, { minLength: 60, maxLength: 64 }), (matches) => {
    const model = routeModel(withRules([{ matches }]));
    const entries = model.table()[0]?.entries ?? [];
    expect(requests.map((sent) => model.route(sent).match)).toEqual(
      requests.map((sent) => entries.find((entry) => entryFits(entry, '', sent))?.match),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test.each([
  ['/a/b', '/a/b'],
  ['^/a/b$', '/a/b'],
  ['/a/b?', '/a/'],
  ['/a/?b', '/ab'],
  ['/a/*b', '/ab'],
  ['/a/{0}b', '/ab'],
  ['/a.b/c', '/axb/c'],
  ['/a/b|/c', '/c'],
])('the pattern %s fits %s', (value, path) => {
  expect(routeModel(withRules([{ matches: [pattern(value)] }])).route({ path }).match).toBe(0);
});

test("the caller's engine alone says what a pattern fits", () => {
  const regex = (value: string) => (text: string) => new RegExp(`^${value}$`, 'i').test(text);
  const model = routeModel(withRules([{ matches: [pattern('/a/.*')] }]), { regex });
  expect(model.route({ path: '/A/b' }).match).toBe(0);
});

test.each([
  { kind: 'HTTPRoute', last: { matches: [] }, problems: 0 },
  { kind: 'GRPCRoute', last: {}, problems: 0 },
  { kind: 'HTTPRoute', last: {}, problems: 1 },
])('a $kind with 128 matches and the rule $last has $problems problems', ({ kind, last, problems }) => {
  const full = { matches: Array.from({ length: 64 }, () => ({})) };
  const found: unknown[] = [];
  routeModel([gateway('main', [WEB]), route('shop', { rules: [full, full, last] }, kind)], {
    onInvalid: (problem: unknown) => found.push(problem),
  });
  expect(found).toHaveLength(problems);
});
