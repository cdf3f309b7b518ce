import fc from 'fast-check';
import { expect, test } from 'vitest';
import { antrea, calico, cilium } from '../../../src/plugins/index.js';
import { ciliumPolicy } from '../../support/cilium-objects.js';
import { antreaPolicy, calicoPolicy, calicoTier } from '../../support/plugin-objects.js';
import { OUTSIDE, shopWith } from '../../support/plugin-shop.js';
import { app, clusterPolicy, modelOf, pod } from '../../support/policy-objects.js';

/** How a rule is written, and whether it then matches the query: certainly, never, or perhaps. */
const FORMS = {
  certain: {},
  never: { protocol: 'UDP' },
  http: { http: { methods: ['GET'] } },
  sourcePort: { protocol: 'TCP', source: { ports: [53] } },
  missingService: { source: { services: { namespace: 'shop', name: 'missing' } } },
};
type TierSketch = { end: string; rules: { action: string; form: keyof typeof FORMS }[] };

/** The answers of all readings, by trying each uncertain rule both ways. */
function answersOf([tier, ...later]: TierSketch[]): boolean[] {
  if (tier === undefined) return [true];
  const after = (action: string) => (action === 'Pass' ? answersOf(later) : [action === 'Allow']);
  const [rule, ...rules] = tier.rules;
  if (rule === undefined) return after(tier.end);
  return [
    ...(rule.form === 'never' ? [] : after(rule.action)),
    ...(rule.form === 'certain' ? [] : answersOf([{ ...tier, rules }, ...later])),
  ];
}

function decisionOf(tiers: TierSketch[]) {
  const objects = tiers.flatMap(({ end, rules }, order) => [
    calicoTier(`t${order}`, { order, defaultAction: end }),
    calicoPolicy(`p${order}`, {
      tier: `t${order}`,
      ingress: rules.map(({ action, form }) => ({ action, ...FORMS[form] })),
    }),
  ]);
  return shopWith(calico(), objects).toDb(OUTSIDE);
}

test('an answer that needs one uncertain Pass to match, and another not to, gives a caveat', () => {
  const pass = { action: 'Pass', form: 'http' } as const;
  const decision = decisionOf([
    { end: 'Deny', rules: [pass, { action: 'Allow', form: 'certain' }] },
    { end: 'Deny', rules: [pass] },
  ]);
  expect(decision).toMatchObject({ allowed: true, caveats: ['unmodelled'] });
});

test('a side has the caveat just if two readings of its uncertain rules differ', () => {
  const rule = fc.record({
    action: fc.constantFrom('Allow', 'Deny', 'Pass', 'Pass'),
    form: fc.constantFrom(...(Object.keys(FORMS) as (keyof typeof FORMS)[])),
  });
  const tier = fc.record({ end: fc.constantFrom('Deny', 'Pass'), rules: fc.array(rule, { maxLength: 3 }) });
  const property = fc.property(fc.array(tier, { minLength: 1, maxLength: 4 }), (tiers) => {
    const answers = new Set(answersOf(tiers));
    const { allowed, caveats } = decisionOf(tiers);
    expect(answers).toContain(allowed);
    expect(caveats).toEqual(answers.size > 1 ? ['unmodelled'] : []);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('explain names no uncertain rule that the connection cannot reach', () => {
  const ingress = [{ action: 'Deny', ...FORMS.http }, { action: 'Allow' }, { action: 'Deny', ...FORMS.http }];
  const { model } = shopWith(calico(), [calicoPolicy('p', { ingress })]);
  const text = model.explain({ from: OUTSIDE, to: 'shop/db', port: 80 });
  expect(text).toContain('spec.ingress[0].http');
  expect(text).not.toContain('spec.ingress[2].http');
});

test('an unknown address may be in the block of one Pass and not of another', () => {
  const passOr = (cidr: string, action: string) => ({
    egress: [
      { action: 'Pass', to: [{ networks: [cidr] }] },
      { action, to: [{ networks: ['0.0.0.0/0'] }] },
    ],
  });
  const model = modelOf([
    pod('shop/web', { ips: ['10.0.0.1'] }),
    clusterPolicy('a', 'Admin', 1, passOr('198.51.100.0/24', 'Accept')),
    clusterPolicy('b', 'Baseline', 1, passOr('203.0.113.0/24', 'Deny')),
  ]);
  const egressTo = (to: string | { host: string }) => model.check({ from: 'shop/web', to, port: 80 }).egress;
  expect(egressTo('198.51.100.1').allowed).toBe(false);
  expect(egressTo({ host: 'example.com' })).toMatchObject({ allowed: true, caveats: ['unknown-address'] });
});

test('an uncertain rule that needs another assumption too gives the caveat of that assumption', () => {
  const source = { nets: ['10.0.0.0/8'], ports: [53] };
  const byAddress = calicoPolicy('p', { ingress: [{ action: 'Allow', protocol: 'TCP', source }] });
  expect(shopWith(calico(), [byAddress]).toDb({ namespace: 'lab' })).toMatchObject({
    allowed: false,
    caveats: ['unknown-address'],
  });

  const byName = antreaPolicy('p', {
    appliedTo: [{ podSelector: app('web') }],
    egress: [
      { action: 'Allow', to: [{ fqdn: 'example.com' }], ports: [{ sourcePort: 53 }] },
      { action: 'Drop' },
    ],
  });
  const { egress } = shopWith(antrea(), [byName]).model.check({ from: 'shop/web', to: OUTSIDE, port: 80 });
  expect(egress).toMatchObject({ allowed: false, caveats: ['domain-name'] });
});

test('an uncertain rule can tie with the rule that decides', () => {
  const appliedTo = [{ podSelector: app('db') }];
  const given = shopWith(antrea(), [
    antreaPolicy('a', { appliedTo, ingress: [{ action: 'Allow' }] }),
    antreaPolicy('b', { appliedTo, ingress: [{ action: 'Drop', from: [{ group: 'missing' }] }] }),
  ]);
  expect(given.toDb(OUTSIDE)).toMatchObject({ allowed: true, caveats: ['priority-tie'] });
});

test.each([
  [`\${APP}`, ['unmodelled']],
  ['a b', []],
])('a policy that Cilium drops for the value %s gives the caveats %j', (value, caveats) => {
  const fromEndpoints = [{ matchExpressions: [{ key: 'app', operator: 'In', values: [value] }] }];
  const given = shopWith(cilium(), [ciliumPolicy('shop/p', { ingress: [{ fromEndpoints }] })]);
  expect(given.unmodelled).toEqual(['ignored-by-plugin spec']);
  expect(given.toDb(OUTSIDE)).toMatchObject({ allowed: true, caveats });
});
