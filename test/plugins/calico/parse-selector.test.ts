import { expect, test } from 'vitest';
import { calico } from '../../../src/plugins/index.js';
import { calicoMatch } from '../../support/calico-match.js';
import { calicoPolicy } from '../../support/plugin-objects.js';
import { shopWith } from '../../support/plugin-shop.js';

const LABELS = { app: 'web-1', in: 'x', has: '' };

test.each([
  ["app == 'web-1' || app == 'x' && has(none)", true],
  ["(app == 'web-1' || app == 'x') && has(none)", false],
  ["!app == 'x'", true],
  ['!!!has(app)', false],
  ["none != 'x' && none not in {'x'} && none notin {}", true],
  ["none contains '' || none starts with '' || none in {}", false],
  ["app contains 'b-' && app startswith 'we' && app ends\twith \"1\"", true],
  ["in in {'x',} && has == '' && has( has )", true],
  ["app != 'it\"s' && app != \"it's\" && app != 'a\\'", true],
  ['all( ) && global()', true],
  ["projectcalico.org/namespace == 'x' && projectcalico.org/orchestrator == 'k8s'", true],
  ["projectcalico.org/serviceaccount starts with 'def' && pcns.projectcalico.org/name == 'x'", true],
  ['!has(projectcalico.org/serviceaccount) || has(projectcalico.org/name)', false],
  [`!has(${'k'.repeat(512)})`, true],
])('%s is %s', (selector, expected) => {
  expect(calicoMatch(selector, LABELS)).toBe(expected);
});

test.each([
  [
    "app = 'x'",
    'expected ==, !=, in, not in, contains, starts with or ends with at character 5; got "= \'x\'"',
  ],
  ['app == web', 'expected a value in quotes at character 8; got "web"'],
  ["app == 'web", 'expected a value with a closing quote at character 8'],
  ["app inside {'x'}", 'at character 5; got "inside'],
  ['app in {,}', 'expected a value in quotes at character 9'],
  ["app in {'a' 'b'}", 'expected "," or "}" at character 13'],
  ['has (app)', 'at character 5; got "(app)"'],
  ['(has(app)', 'expected ")" at character 10; got the end'],
  ['has(a) & has(b)', 'expected "&&", "||" or the end at character 8'],
  ['has(app)\n', 'a selector cannot have a line break'],
  [`has(${'k'.repeat(513)})`, 'expected a label key of at most 512 characters at character 5'],
])('%j does not parse, and the message says where', (selector, message) => {
  expect(shopWith(calico(), [calicoPolicy('shop/p', { selector })]).model.unmodelled()).toEqual([
    {
      code: 'ignored-by-plugin',
      object: 'NetworkPolicy.projectcalico.org/shop/p',
      path: 'spec.selector',
      message: expect.stringContaining(message),
    },
  ]);
});

const nested = (depth: number) => `${'!(has(a) && has(b) || '.repeat(depth)}has(c)${')'.repeat(depth)}`;

test('500 levels of parentheses are read, in a subject and in a peer', () => {
  expect([calicoMatch(nested(500), { c: '' }), calicoMatch(nested(499), { c: '' })]).toEqual([true, false]);
  const ingress = [{ action: 'Allow', source: { namespaceSelector: 'all()', notSelector: nested(500) } }];
  const shop = shopWith(calico(), [calicoPolicy('p', { ingress })]);
  expect(shop.reachDb()).toEqual(['shop/web', 'lab/job']);
  expect(shop.lint()).toEqual([]);
  expect([...shop.model.connections({ endpoint: 'shop/db' })]).not.toEqual([]);
  expect(shop.model.explain({ from: '203.0.113.1', to: 'shop/db', port: 80 }).length).toBeLessThan(2000);
});

test.each([
  ['501 levels', nested(501)],
  ['a million open parentheses', '('.repeat(1e6)],
])('%s are refused, and the policy fails closed', (_, selector) => {
  const shop = shopWith(calico(), [calicoPolicy('shop/p', { selector, ingress: [{ action: 'Allow' }] })]);
  expect(shop.problems).toEqual(['too-deep spec.selector']);
  expect(shop.reachDb()).toEqual([]);
});

test('a long selector that is not deep is read', () => {
  const alternatives = Array.from({ length: 5000 }, (_, index) => `app == 'web-${index}'`);
  expect(calicoMatch(alternatives.join(' || '), LABELS)).toBe(true);
  expect(calicoMatch(`${'!'.repeat(100_001)}has(app)`, LABELS)).toBe(false);
});

test('a long selector that every rule repeats is refused before it is parsed', () => {
  const rule = { action: 'Allow', source: { selector: Array(5000).fill('has(app)').join(' || ') } };
  const shop = shopWith(calico(), [calicoPolicy('shop/p', { ingress: Array(100_000).fill(rule) })]);
  expect([shop.problems, shop.reachDb()]).toEqual([['too-large spec.ingress'], []]);
});
