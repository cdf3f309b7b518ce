import { expect, test } from 'vitest';
import { brief, gateway, route, statusOf, withStatus } from '../../support/gateway-objects.js';
import { problemsOf } from '../../support/inputs.js';
import { filter, service, to, WEB, withRules } from '../../support/routing-objects.js';

const KEY = 'HTTPRoute/infra/shop';
const checkRules = { checkRules: true };
const badPattern = { matches: [{ headers: [{ type: 'RegularExpression', name: 'a', value: '(' }] }] };
const parentOf = (objects: unknown[], options = {}) => statusOf(objects, options)[KEY].status.parents[0];
const HEALTHY = { Accepted: 'True/Accepted', ResolvedRefs: 'True/ResolvedRefs' };

test('without checkRules, status neither checks nor refuses a match or a port', () => {
  const objects = withRules([badPattern, to({ name: 'a', port: 81 }), { matches: [{ method: 'get' }] }]);
  expect(brief(parentOf(objects))).toEqual(HEALTHY);
  expect(problemsOf(() => parentOf(objects, checkRules))).toMatchObject([
    { path: 'spec.rules[2].matches[0].method' },
  ]);
});

test('a dropped rule is named, by the engine that the caller gives', () => {
  const objects = withRules([to('a'), badPattern]);
  expect(parentOf(objects, checkRules).conditions[2]).toMatchObject({
    type: 'PartiallyInvalid',
    status: 'True',
    reason: 'UnsupportedValue',
    message: 'Dropped Rule spec.rules[1]: the pattern "(" does not compile',
  });
  expect(brief(parentOf(objects, { ...checkRules, regex: () => () => true }))).toEqual(HEALTHY);
});

test("PartiallyInvalid goes with its cause, but is the caller's without checkRules", () => {
  const stored = withStatus(withRules([to('a'), badPattern]), checkRules);
  stored[3].spec.rules.pop();
  expect(brief(parentOf(stored, checkRules))).toEqual(HEALTHY);
  expect(statusOf(stored)[KEY].changed).toBe(false);
});

test('a parent that refuses the route does not say PartiallyInvalid', () => {
  const objects = [
    gateway('main', [WEB]),
    route('shop', { parentRefs: [{ name: 'main', port: 1 }], rules: [{}, badPattern] }),
  ];
  expect(brief(parentOf(objects, checkRules))).toEqual({ ...HEALTHY, Accepted: 'False/NoMatchingParent' });
});

test.each([
  [{ name: 'a' }, 'True/ResolvedRefs'],
  [{ name: 'gone' }, 'False/BackendNotFound'],
  [{ name: 'sso', namespace: 'auth' }, 'False/RefNotPermitted'],
])('the ExternalAuth backend %j is %s, on a rule or a backend', (ref, ResolvedRefs) => {
  const filters = [filter('ExternalAuth', { protocol: 'GRPC', grpc: {}, backendRef: { ...ref, port: 80 } })];
  for (const rule of [{ filters, ...to('a') }, to({ name: 'a', filters })]) {
    for (const options of [{}, checkRules]) {
      expect(brief(parentOf(withRules([rule], service('auth/sso')), options))).toEqual({
        ...HEALTHY,
        ResolvedRefs,
      });
    }
  }
});
