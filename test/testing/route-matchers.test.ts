import { expect as jestExpect } from 'expect';
import { describe, expect, test } from 'vitest';
import { routeMatchers } from '../../src/testing/route-matchers.js';
import { filter, prefix, routeModel, to, withRules } from '../support/routing-objects.js';

expect.extend(routeMatchers);
jestExpect.extend(routeMatchers);

const model = routeModel(
  withRules([
    { ...prefix('/a'), ...to('a', 'a') },
    { ...prefix('/split'), ...to('a', { name: 'b', weight: 2 }) },
    { ...prefix('/half'), ...to('a', 'gone') },
    { ...prefix('/old'), filters: [filter('RequestRedirect', { scheme: 'https' })] },
  ]),
);
const at = (path: string) => ({ host: 'shop.test', path });

describe.each<[string, (subject: unknown) => any]>([
  ['vitest', (subject) => expect(subject)],
  ['jest', (subject) => jestExpect(subject)],
])("with %s's expect", (_, check) => {
  test.each<[string, string, unknown[], boolean]>([
    ['toForward', '/a', ['infra/a'], true],
    ['toForward', '/a', ['Service/infra/a'], true],
    ['toForward', '/a', ['infra/b'], false],
    ['toForward', '/split', ['infra/a'], false],
    ['toForward', '/split', [{ 'infra/a': 1 / 3, 'infra/b': 1 - 1 / 3 }], true],
    ['toForward', '/split', [{ 'infra/a': 1 / 3 }], false],
    ['toForward', '/half', ['infra/a'], false],
    ['toForward', '/half', [{ 'infra/a': 0.5 }], true],
    ['toRespond', '/half', [500], false],
    ['toRespond', '/none', [404], true],
    ['toRespond', '/old', [302, 'https://shop.test/old'], true],
    ['toRespond', '/old', [302, 'https://shop.test/'], false],
  ])('%s of %s with %j passes: %s', (matcher, path, args, passes) => {
    const [right, wrong] = passes ? [check(model), check(model).not] : [check(model).not, check(model)];
    right[matcher](at(path), ...args);
    expect(() => wrong[matcher](at(path), ...args)).toThrow(model.explain(at(path)));
  });

  test.each<[string, unknown, string, unknown[]]>([
    ['expect(model)', {}, 'toForward', [at('/a'), 'infra/a']],
    ['request.gateway', model, 'toForward', [{ gateway: 'infra/typo' }, 'infra/a']],
    ['backend', model, 'toForward', [at('/a'), 'a']],
    ['backend', model, 'toForward', [at('/a'), {}]],
    ['backend["infra/a"]', model, 'toForward', [at('/a'), { 'infra/a': 90 }]],
    ['status', model, 'toRespond', [at('/a'), '404']],
  ])('a bad %s throws, also under not', (path, subject, matcher, args) => {
    expect(() => check(subject).not[matcher](...args)).toThrow(`${path}: `);
  });
});
