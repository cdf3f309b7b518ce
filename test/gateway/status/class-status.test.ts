import { expect, test } from 'vitest';
import { computeGatewayClassStatus } from '../../../src/gateway/index.js';
import { brief, controllerName, gatewayClass, LATER, NOW } from '../../support/gateway-objects.js';
import { problemsOf } from '../../support/inputs.js';

const compute = (gatewayClasses: any[], options: object = {}): any[] =>
  computeGatewayClassStatus({ gatewayClasses }, { controllerName, now: NOW, ...options });

test('our classes are accepted or refused, and others get no result', () => {
  const classRefusal = (key: string) =>
    key === 'GatewayClass/bad' ? { reason: 'InvalidParameters' } : undefined;
  const results = compute([gatewayClass(), gatewayClass('theirs', 'example.org/x'), gatewayClass('bad')], {
    classRefusal,
  });
  expect(results.map(({ key, status }) => [key, brief(status)])).toEqual([
    ['GatewayClass/bad', { Accepted: 'False/InvalidParameters' }],
    ['GatewayClass/ours', { Accepted: 'True/Accepted' }],
  ]);
});

test.each([
  [['b', 'a', 'B', 'a'], false, ['B', 'a', 'b']],
  [undefined, false, ['B', 'a', 'b']],
  [['a'], true, ['a']],
  [[], true, []],
])('the features %j, over stored ones, are a change: %s', (supportedFeatures, changed, names) => {
  const [{ object }] = compute([gatewayClass()], { supportedFeatures: ['a', 'b', 'B'] });
  object.status.conditions.push({ type: 'SupportedVersion', status: 'True' });
  const [result] = compute([object], { supportedFeatures, now: LATER });
  expect([result.changed, result.status]).toEqual([
    changed,
    { conditions: object.status.conditions, supportedFeatures: names.map((name) => ({ name })) },
  ]);
});

test('more features than the server stores are refused', () => {
  const supportedFeatures = Array.from({ length: 65 }, (_, n) => `F${n}`);
  expect(problemsOf(() => compute([], { supportedFeatures }))).toMatchObject([
    { path: 'options.supportedFeatures' },
  ]);
});
