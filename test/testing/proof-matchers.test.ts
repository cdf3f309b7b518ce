import { expect as jestExpect } from 'expect';
import { describe, expect, test } from 'vitest';
import { findAllowed } from '../../src/policy/index.js';
import { type PolicyMatchers, policyMatchers } from '../../src/testing/index.js';
import { ciliumPolicy } from '../support/cilium-objects.js';
import { problemsOf } from '../support/inputs.js';
import { service } from '../support/plugin-objects.js';
import {
  app,
  baselinePolicy,
  modelOf,
  namespace,
  networkPolicy,
  pod,
  workload,
} from '../support/policy-objects.js';

expect.extend(policyMatchers);
jestExpect.extend(policyMatchers);

const db = (port: number) =>
  networkPolicy('shop/db', {
    podSelector: app('db'),
    ingress: [{ from: [{ podSelector: app('web') }], ports: [{ port }] }],
  });
const WORKLOADS = [workload('shop/web'), workload('shop/db')];
const model = modelOf([...WORKLOADS, db(5432)]);
const ONLY_WEB = { to: 'shop/db', except: [{ from: 'shop/web' }] };

type Runner = (subject: unknown) => PolicyMatchers<unknown> & { not: PolicyMatchers<unknown> };
const codesOf = (call: () => unknown) => problemsOf(call).map(({ code }) => code);

describe.each([
  ['vitest', expect],
  ['jest', jestExpect],
] as unknown as [string, Runner][])("with %s's expect", (_, check) => {
  test('a true claim passes', () => {
    expect(() => {
      check(model).toDenyAll(ONLY_WEB);
      check(model).toAllowAll({ from: 'shop/web', to: 'shop/db', ports: [{ port: 5432 }] });
      check(model).not.toAllowAll({ to: 'shop/db' });
      check(model).toAllowSameAs(modelOf([db(5432)]));
      check(model).not.toAllowSameAs(modelOf([db(80)]));
      check(model).toDenyByDefault('ingress', 'shop/db');
      check(model).not.toDenyByDefault('ingress');
    }).not.toThrow();
  });

  test('a false claim prints the witness and its explanation', () => {
    const witness = findAllowed(model, { to: 'shop/db' })!;
    expect(() => check(model).toDenyAll({ to: 'shop/db' })).toThrow(
      `Expected every connection of the set to be denied, but this one is not:\n\n${JSON.stringify(witness)}\n\n${model.explain(witness)}`,
    );
    expect(() => check(model).toAllowAll({ to: 'shop/db' })).toThrow('NetworkPolicy/shop/db isolates');
    expect(() => check(model).toDenyByDefault('egress')).toThrow('no policy isolates the source');
    expect(() => check(model).not.toDenyAll(ONLY_WEB)).toThrow('but each one is');
    expect(() => check(model).not.toAllowSameAs(model)).toThrow('but none does');
  });

  test('models that differ print the rows, and a witness in both', () => {
    expect(() => check(model).toAllowSameAs(modelOf([db(80)]))).toThrow(
      /### Opened.*TCP 5432.*### Closed.*TCP 80.*In this model: [^\n]*is allowed.*In the other: [^\n]*is denied/s,
    );
  });

  test('a mistake throws, also under .not', () => {
    expect(codesOf(() => check(model).not.toDenyAll({ to: 'shop/bd' }))).toEqual(['unknown-endpoint']);
    expect(codesOf(() => check(model).not.toAllowAll({ from: [] }))).toEqual(['empty-set']);
    expect(codesOf(() => check(model).not.toAllowSameAs({} as any))).toEqual(['wrong-type']);
    expect(codesOf(() => check(model).not.toDenyByDefault('Ingress' as any))).toEqual(['invalid-value']);
    expect(codesOf(() => check(modelOf([])).not.toDenyByDefault('ingress'))).toEqual(['empty-set']);
  });

  describe('with certain', () => {
    const blocks = networkPolicy('shop/db', {
      podSelector: app('db'),
      ingress: [{ from: [{ ipBlock: { cidr: '10.0.0.0/8' } }] }],
    });
    const query = { from: 'shop/web', to: 'shop/db', port: 80 };
    const certain = { certain: true };

    test('a caveat that could turn the verdict throws, also under .not', () => {
      const denies = modelOf([...WORKLOADS, blocks]);
      const allows = modelOf([pod('shop/web', { ips: ['10.0.0.1'] }), workload('shop/db'), blocks]);
      check(denies).toDeny(query);
      check(allows).toAllow(query, { certain: false });
      expect(codesOf(() => check(denies).toDeny(query, certain))).toEqual(['uncertain']);
      expect(codesOf(() => check(allows).not.toDeny(query, certain))).toEqual(['uncertain']);
    });

    test('one side that denies with no caveat is enough', () => {
      const mute = networkPolicy('shop/mute', { policyTypes: ['Egress'] });
      expect(() => check(modelOf([...WORKLOADS, blocks, mute])).toDeny(query, certain)).not.toThrow();
    });

    test('a misspelt option throws', () => {
      expect(codesOf(() => check(model).toDeny(query, { certian: true } as any))).toEqual(['unknown-field']);
    });
  });
});

test('a baseline policy can deny all egress by default, but not ingress from outside', () => {
  const rule = { action: 'Deny', from: [{ namespaces: {} }] };
  const egress = [{ action: 'Deny', to: [{ networks: ['0.0.0.0/0', '::/0'] }] }];
  const guarded = modelOf([namespace('shop'), baselinePolicy({ ingress: [rule], egress })]);
  expect(policyMatchers.toDenyByDefault(guarded, 'egress').pass).toBe(true);
  expect(policyMatchers.toDenyByDefault(guarded, 'ingress').message()).toContain('"from":"203.0.113.1"');
});

test('toDenyByDefault asks about a namespace that only a Service or an unread policy mentions', () => {
  const ask = (object: object) =>
    policyMatchers.toDenyByDefault(modelOf([networkPolicy('shop/deny'), object]), 'ingress');
  expect(ask(namespace('shop')).pass).toBe(true);
  expect(ask(service('shops/db', { ports: [{ port: 80 }] })).message()).toContain('"namespace":"shops"');
  expect(codesOf(() => ask(ciliumPolicy('lab/out', { egress: [{}] })))).toEqual(['unmodelled']);
});
