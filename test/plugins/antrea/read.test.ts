// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are unrendered variables
import { describe, expect, test } from 'vitest';
import { antrea } from '../../../src/plugins/index.js';
import { antreaGroup, antreaPolicy, antreaTier, service } from '../../support/plugin-objects.js';
import { OUTSIDE, shopWith } from '../../support/plugin-shop.js';
import { adminPolicy, app, clusterPolicy, networkPolicy } from '../../support/policy-objects.js';

const shop = (...objects: object[]) => shopWith(antrea(), objects);
const appliedTo = [{ podSelector: app('db') }];
const withIngress = (...ingress: unknown[]) => antreaPolicy('p', { appliedTo, ingress });
const ALLOW = { action: 'Allow' };
const DROP = { action: 'Drop' };
const WEB = { podSelector: app('web') };
const EVERYONE = ['shop/web', 'lab/job', OUTSIDE];
const CLOSED = networkPolicy('shop/closed');

describe('order', () => {
  test('tierName is in lower case, and a Tier goes by its priority', () => {
    const inTier = (tier: string, action: string) =>
      antreaPolicy(tier.toLowerCase(), { tier, appliedTo, ingress: [{ action }] });
    const policies = [inTier('SecurityOps', 'Reject'), inTier('ours', 'Allow')];
    expect(shop(...policies, antreaTier('ours', 101)).toDb(OUTSIDE)).toMatchObject({
      allowed: false,
      tier: 'admin',
      tierName: 'securityops',
    });
    expect(shop(...policies, antreaTier('ours', 99)).toDb(OUTSIDE)).toMatchObject({
      allowed: true,
      tierName: 'ours',
    });
  });

  test('only rules of equal tier, priority and index tie', () => {
    const other = (spec: object) => antreaPolicy('q', { appliedTo, ingress: [ALLOW], ...spec });
    expect(shop(withIngress(DROP), other({})).toDb(OUTSIDE)).toMatchObject({
      allowed: false,
      caveats: ['priority-tie'],
    });
    for (const spec of [
      { priority: 1.5 },
      { tier: 'baseline' },
      { ingress: [{ ...ALLOW, ports: [{ port: 1 }] }, ALLOW] },
    ]) {
      expect(shop(withIngress(DROP), other(spec)).toDb(OUTSIDE)).toMatchObject({
        allowed: false,
        caveats: [],
      });
    }
  });

  test("Kubernetes' two admin kinds lie before and after application", () => {
    const rules = (action: string) => ({ ingress: [{ action, from: [{ namespaces: {} }] }] });
    const given = shop(
      clusterPolicy('a', 'Admin', 1, rules('Accept')),
      withIngress(DROP),
      adminPolicy('b', 1, rules('Deny')),
    );
    expect(given.reachDb()).toEqual(['shop/web', 'lab/job']);
    expect(given.lint()).not.toContain('equal-priority spec.priority');
    expect(shop(withIngress(ALLOW), adminPolicy('b', 0, rules('Deny'))).reachDb()).toEqual(EVERYONE);
  });
});

describe('entries', () => {
  test('an empty entry is the namespace in a namespaced policy, and nothing in a cluster policy', () => {
    const ingress = [{ ...DROP, from: [{}] }];
    expect(shop(antreaPolicy('shop/p', { appliedTo: [{}], ingress })).reachDb()).toEqual([
      'lab/job',
      OUTSIDE,
    ]);
    expect(shop(antreaPolicy('p', { appliedTo, ingress })).reachDb()).toEqual(EVERYONE);
  });

  test('a namespaced policy never applies outside its namespace', () => {
    const given = shop(antreaPolicy('lab/p', { appliedTo: [{ namespaceSelector: {} }], ingress: [DROP] }));
    expect([given.reachDb(), given.ports(OUTSIDE, 'lab/job')]).toEqual([EVERYONE, 'no ports']);
    expect(given.lint()).toEqual(['unknown-field spec.appliedTo[0].namespaceSelector']);
  });

  test("client-node's _from is read", () => {
    expect(shop(withIngress({ ...DROP, _from: [WEB] })).reachDb()).toEqual(['lab/job', OUTSIDE]);
  });

  test.each([
    ['a cycle', { parent: ['parent', 'web'] }],
    ['two levels', { parent: ['middle', 'web'], middle: ['web'] }],
  ])('%s of groups gives no members, and a finding', (_, children) => {
    const parents = Object.entries(children).map(([name, childGroups]) => antreaGroup(name, { childGroups }));
    const given = shop(
      ...parents,
      antreaGroup('web', WEB),
      withIngress({ ...DROP, from: [{ group: 'parent' }] }),
    );
    expect([given.reachDb(), given.lint()]).toEqual([EVERYONE, ['nested-group spec.childGroups']]);
  });
});

describe('what Antrea refuses throws, and under onInvalid fails closed', () => {
  const spec = (fields: object) => antreaPolicy('p', { appliedTo, ingress: [ALLOW], ...fields });

  test.each([
    ['required spec.appliedTo', spec({ appliedTo: [] })],
    ['invalid-value spec.ingress[0].appliedTo', spec({ ingress: [{ ...ALLOW, appliedTo }] })],
    [
      'required spec.egress[0].appliedTo',
      spec({ appliedTo: null, ingress: [{ ...ALLOW, appliedTo }], egress: [ALLOW] }),
    ],
    ['invalid-value spec.appliedTo[0].group', spec({ appliedTo: [{ ...WEB, group: 'g' }] })],
    [
      'required spec.appliedTo[0].serviceAccount.namespace',
      spec({ appliedTo: [{ serviceAccount: { name: 'default' } }] }),
    ],
    ['required spec.priority', spec({ priority: null })],
    ['invalid-value spec.priority', spec({ priority: 10_001 })],
    [
      'wrong-type spec.ingress[0].from[0].ipBlock',
      antreaPolicy('shop/p', { appliedTo, ingress: [{ ...ALLOW, from: [{ ipBlock: [] }] }] }),
    ],
    ['wrong-type spec.tier', spec({ tier: 5 })],
    ['invalid-value spec.ingress[0].action', withIngress({ action: 'Deny' }, ALLOW)],
    [
      'invalid-value spec.ingress[0].from[0].serviceAccount',
      withIngress({ ...ALLOW, from: [{ ...WEB, serviceAccount: { namespace: 'shop', name: 'front' } }] }),
    ],
    [
      'invalid-value spec.ingress[0].from[0].nodeSelector',
      withIngress({ ...ALLOW, from: [{ ...WEB, nodeSelector: {} }] }),
    ],
    [
      'invalid-value spec.ingress[0].from[0].namespaces',
      withIngress({ ...ALLOW, from: [{ namespaces: { match: 'Self' }, namespaceSelector: {} }] }),
    ],
    [
      'invalid-value spec.ingress[0].from[0].namespaces',
      withIngress({ ...ALLOW, from: [{ namespaces: { match: 'Self', sameLabels: ['env'] } }] }),
    ],
    [
      'invalid-value spec.ingress[0].from[0].ipBlock.except[0]',
      withIngress({ ...ALLOW, from: [{ ipBlock: { cidr: '10.0.0.0/8', except: ['10.0.0.0/8'] } }] }),
    ],
    [
      'invalid-value spec.ingress[0].from[0].podSelector.matchExpressions[0].operator',
      withIngress({
        ...ALLOW,
        from: [{ podSelector: { matchExpressions: [{ key: 'a', operator: 'Gt' }] } }],
      }),
    ],
    [
      'invalid-value spec.ingress[0].ports[0].sourceEndPort',
      withIngress({ ...ALLOW, ports: [{ sourceEndPort: 1 }] }),
    ],
    [
      'invalid-value spec.ingress[0].l7Protocols',
      withIngress({ action: 'Pass', l7Protocols: [{ http: {} }] }, ALLOW),
    ],
    ['invalid-value spec.ingress[1].name', withIngress({ ...DROP, name: 'a' }, { ...ALLOW, name: 'a' })],
  ])('%s allows nothing', (problem, policy) => {
    const given = shop(policy, CLOSED);
    expect(given.throwsWithoutOnInvalid()).toBe(true);
    expect([given.problems, given.reachDb()]).toEqual([[problem], []]);
  });

  test('Pass in the baseline denies', () => {
    const given = shop(spec({ tier: 'Baseline', ingress: [{ action: 'Pass', from: [WEB] }] }));
    expect([given.problems, given.reachDb()]).toEqual([
      ['invalid-value spec.ingress[0].action'],
      ['lab/job', OUTSIDE],
    ]);
    expect(given.toDb('shop/web').caveats).toEqual(['failed-closed']);
  });

  test.each([
    ['toServices', { toServices: [{ name: 'db' }], ports: [{ port: 80 }] }],
    ['to[0].fqdn', { to: [{ fqdn: 'a_b.example.com' }] }],
  ])('an invalid %s in a Drop denies every peer', (path, fields) => {
    const given = shop(spec({ egress: [{ ...DROP, ...fields }] }));
    expect(given.problems).toEqual([`invalid-value spec.egress[0].${path}`]);
    expect(given.model.check({ from: 'shop/db', to: OUTSIDE, port: 80 }).allowed).toBe(false);
  });

  test('an Allow keeps its valid peers', () => {
    expect(
      shop(withIngress({ ...ALLOW, from: [{ ipBlock: { cidr: 'all' } }, WEB] }), CLOSED).reachDb(),
    ).toEqual(['shop/web']);
  });

  test('an invalid group is everything in a Drop, and nothing in an Allow', () => {
    const group = antreaGroup('g', { ...WEB, ipBlocks: [{ cidr: '0.0.0.0/0' }] });
    const dropping = shop(group, withIngress({ ...DROP, from: [{ group: 'g' }] }));
    expect([dropping.problems, dropping.reachDb()]).toEqual([['invalid-value spec.ipBlocks'], []]);
    expect(shop(group, spec({ appliedTo: [{ group: 'g' }] }), CLOSED).reachDb()).toEqual([]);
  });

  test('the denials of an invalid Tier come first', () => {
    const given = shop(
      antreaTier('t', 256),
      antreaPolicy('q', { tier: 't', appliedTo, ingress: [DROP] }),
      spec({ tier: 'emergency' }),
    );
    expect([given.problems, given.reachDb()]).toEqual([['invalid-value spec.priority'], []]);
  });

  test('a selector that is stored and has no meaning fails closed without throwing', () => {
    const given = shop(
      withIngress({ ...DROP, from: [{ podSelector: { matchExpressions: [{ key: 'a', operator: 'In' }] } }] }),
    );
    expect([given.problems, given.reachDb()]).toEqual([[], [OUTSIDE]]);
    expect(given.lint()).toEqual([
      'meaningless-selector spec.ingress[0].from[0].podSelector.matchExpressions[0].values',
    ]);
  });

  test.each([
    { podSelector: app('${VAR}') },
    { ipBlock: { cidr: '${VAR}' } },
    { group: '${VAR}' },
    { serviceAccount: { namespace: 'shop', name: '${VAR}' } },
  ])('an unrendered variable is named: %j', (peer) => {
    const messages = shop(withIngress({ ...DROP, from: [peer] }))
      .findings()
      .map(({ message }) => message);
    expect(messages).toContainEqual(expect.stringContaining('${VAR} is an unrendered variable'));
  });
});

describe('what is not modelled', () => {
  const UNSURE = { allowed: false, caveats: ['unmodelled'] };

  test('l7Protocols could deny, though a later rule allows', () => {
    const given = shop(withIngress({ ...ALLOW, from: [WEB], l7Protocols: [{ http: {} }] }, ALLOW));
    expect(given.toDb('shop/web')).toMatchObject({
      allowed: true,
      rule: 'spec.ingress[0]',
      caveats: ['unmodelled'],
    });
    expect(given.toDb(OUTSIDE)).toMatchObject({ allowed: true, caveats: [] });
  });

  test('an entry with a sourcePort is no match in an Allow, and a match in a Drop', () => {
    const ports = [{ port: 80, sourcePort: 1000 }, { port: 81 }];
    const [allowing, dropping] = [
      shop(withIngress({ ...ALLOW, ports }, DROP)),
      shop(withIngress({ ...DROP, ports })),
    ];
    expect(allowing.unmodelled).toEqual(['unmodelled-field spec.ingress[0].ports[0].sourcePort']);
    expect([80, 81].map((port) => allowing.toDb(OUTSIDE, port))).toMatchObject([
      UNSURE,
      { allowed: true, caveats: [] },
    ]);
    expect([80, 81].map((port) => dropping.toDb(OUTSIDE, port))).toMatchObject([
      UNSURE,
      { allowed: false, caveats: [] },
    ]);
  });

  test.each([
    ['externalEntitySelector', { externalEntitySelector: {}, namespaceSelector: {} }, true],
    ['scope', { ...WEB, scope: 'ClusterSet' }, false],
  ])('%s could match what is outside the cluster', (field, peer, allowsWeb) => {
    const dropping = shop(withIngress({ ...DROP, from: [peer] }));
    expect(dropping.unmodelled).toEqual([`unmodelled-field spec.ingress[0].from[0].${field}`]);
    expect([OUTSIDE, 'shop/web', 'lab/job', '192.168.0.2'].map((from) => dropping.toDb(from))).toMatchObject([
      UNSURE,
      { allowed: allowsWeb, caveats: [] },
      { allowed: true, caveats: [] },
      { allowed: true, caveats: [] },
    ]);
    expect(shop(withIngress({ ...ALLOW, from: [peer] }, DROP)).toDb(OUTSIDE)).toMatchObject(UNSURE);
  });

  test.each([
    ['service', { service: { namespace: 'shop', name: 'db' } }],
    ['externalEntitySelector', { externalEntitySelector: {} }],
    ['group', { group: 'nodes' }],
  ])('%s in appliedTo selects no pod, and could change any other end', (field, entry) => {
    const given = shop(
      antreaGroup('nodes', { nodeSelector: {} }),
      antreaPolicy('p', { appliedTo: [entry], ingress: [DROP] }),
    );
    expect(given.unmodelled).toEqual([`unmodelled-field spec.appliedTo[0].${field}`]);
    expect(given.toDb(OUTSIDE)).toMatchObject({ allowed: true, caveats: [] });
    expect(given.model.check({ from: 'shop/db', to: OUTSIDE, port: 80 }).ingress.caveats).toEqual([
      'unmodelled',
    ]);
  });

  test.each([
    ['ClusterGroup/g', []],
    ['ClusterGroup/child', [antreaGroup('g', { childGroups: ['child'] })]],
    ['Service/shop/db', [antreaGroup('g', { serviceReference: { namespace: 'shop', name: 'db' } })]],
  ])('without %s, the group could have any pod', (key, groups) => {
    for (const fields of [
      { appliedTo: [{ group: 'g' }], ingress: [DROP] },
      { appliedTo, ingress: [{ ...DROP, from: [{ group: 'g' }] }] },
    ]) {
      const given = shop(...groups, antreaPolicy('p', fields));
      expect(given.model.unmodelled()).toMatchObject([
        { code: 'unresolved-reference', message: expect.stringContaining(key) },
      ]);
      expect(given.toDb('shop/web')).toMatchObject({ allowed: true, caveats: ['unmodelled'] });
      expect(given.model.explain({ from: 'shop/web', to: 'shop/db', port: 80 })).toContain(key);
    }
  });

  test('a Service with no selector is given, and has no pods', () => {
    const group = antreaGroup('g', { serviceReference: { namespace: 'shop', name: 'db' } });
    const given = shop(group, service('shop/db', {}), withIngress({ ...DROP, from: [{ group: 'g' }] }));
    expect([given.unmodelled, given.reachDb()]).toEqual([[], EVERYONE]);
  });

  test('a Group in appliedTo that could reach into other namespaces stays in its own, with a caveat', () => {
    const given = shop(
      antreaGroup('shop/g', { namespaceSelector: {} }),
      antreaPolicy('shop/p', { appliedTo: [{ group: 'g' }], ingress: [DROP] }),
    );
    expect(given.unmodelled).toEqual(['unmodelled-field spec.appliedTo[0].group']);
    expect([given.toDb(OUTSIDE), given.ports(OUTSIDE, 'lab/job')]).toMatchObject([UNSURE, 'all ports']);
  });
});

test('the lint finds no blocked DNS where an Antrea policy opens it', () => {
  const closed = networkPolicy('shop/closed', { policyTypes: ['Egress'] });
  const ports = ['TCP', 'UDP'].map((protocol) => ({ protocol, port: 53 }));
  const opening = antreaPolicy('dns', {
    appliedTo: [{ namespaceSelector: {} }],
    egress: [{ ...ALLOW, ports }],
  });
  expect(shop(closed).lint()).toEqual([expect.stringContaining('dns-blocked')]);
  expect(shop(closed, opening).lint()).toEqual([]);
});
