// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are unrendered variables
import { describe, expect, test } from 'vitest';
import { calico } from '../../../src/plugins/index.js';
import {
  CALICO_CRD,
  calicoPolicy,
  calicoTier,
  endpoints,
  networkSet,
  service,
} from '../../support/plugin-objects.js';
import { OUTSIDE, shopWith } from '../../support/plugin-shop.js';
import { adminPolicy, networkPolicy, pod } from '../../support/policy-objects.js';

const shop = (...objects: object[]) => shopWith(calico(), objects);
const withIngress = (...ingress: unknown[]) => calicoPolicy('shop/p', { types: ['Ingress'], ingress });
const ALLOW = { action: 'Allow' };
const DENY = { action: 'Deny' };
const FROM_WEB = { source: { selector: "app == 'web'" } };
const EVERYONE = ['shop/web', 'lab/job', OUTSIDE];

describe('order', () => {
  test.each([
    ['shop/deny', 'deny-not'],
    ['deny', 'shop/deny-not'],
    ['deny', 'shop/deny'],
  ])('of equal orders, %s comes before %s, with no caveat', (first, second) => {
    const given = shop(calicoPolicy(second, { ingress: [ALLOW] }), calicoPolicy(first, { ingress: [DENY] }));
    expect(given.toDb(OUTSIDE)).toMatchObject({ allowed: false, caveats: [] });
  });

  test('admin policies of equal priority go by name, with no caveat or finding', () => {
    const rules = (action: string) => ({ ingress: [{ action, from: [{ namespaces: {} }] }] });
    const given = shop(adminPolicy('b', 1, rules('Allow')), adminPolicy('a', 1, rules('Deny')));
    expect(given.toDb('shop/web')).toMatchObject({ allowed: false, tierName: 'kube-admin', caveats: [] });
    expect(given.lint()).not.toContain('equal-priority spec.priority');
  });

  test('isolatedBy has the policies of every tier that ends in Deny', () => {
    const given = shop(
      calicoTier('strict', { order: 1 }),
      calicoTier('open', { order: 2, defaultAction: 'Pass' }),
      calicoPolicy('a', { tier: 'strict', ingress: [{ action: 'Pass' }] }),
      calicoPolicy('b', { tier: 'open' }),
      networkPolicy('shop/c'),
    );
    expect(given.toDb(OUTSIDE)).toEqual({
      allowed: false,
      tier: 'namespace',
      tierName: 'default',
      passedBy: [{ policy: 'GlobalNetworkPolicy/a', rule: 'spec.ingress[0]' }],
      isolatedBy: ['GlobalNetworkPolicy/a', 'NetworkPolicy/shop/c'],
      caveats: [],
    });
  });

  test('if the default tier ends in Pass, a NetworkPolicy isolates nothing', () => {
    expect(shop(calicoTier('default', { defaultAction: 'Pass' }), networkPolicy('shop/c')).reachDb()).toEqual(
      EVERYONE,
    );
  });

  test('of an object in both API groups, the v3 view is read', () => {
    const spec = { ingress: [ALLOW] };
    const given = shop(calicoPolicy('shop/p', spec, CALICO_CRD), calicoPolicy('shop/p', spec));
    expect([given.problems, given.ports('shop/db', OUTSIDE)]).toEqual([[], 'all ports']);
  });
});

describe('services', () => {
  const toService = (namespace: string, name: string, rest = {}) =>
    calicoPolicy('shop/p', {
      selector: "app == 'web'",
      egress: [{ ...ALLOW, ...rest, destination: { services: { namespace, name } } }],
    });
  const ports = [
    { name: 'a', port: 1, targetPort: 'sql' },
    { name: 'b', port: 53, protocol: 'UDP' },
  ];

  test("a destination is the Service's pods on its target ports, narrowed by the rule's protocol", () => {
    const db = service('shop/db', { selector: { app: 'db' }, ports });
    expect(shop(db, toService('shop', 'db')).ports('shop/web', 'shop/db')).toBe('TCP 5432; UDP 53');
    expect(shop(db, toService('shop', 'db', { protocol: 'UDP' })).ports('shop/web', 'shop/db')).toBe(
      'UDP 53',
    );
  });

  test("a host-network pod is a backend by its node's address", () => {
    const spec = { hostNetwork: true, nodeName: 'two' };
    const given = shop(
      pod('lab/agent', { spec, ports: [{ name: 'sql', containerPort: 9100 }] }),
      service('lab/agent', { selector: { app: 'agent' }, ports }),
      toService('lab', 'agent'),
    );
    expect(['lab/agent', '192.168.0.2', '192.168.0.1'].map((to) => given.ports('shop/web', to))).toEqual([
      'TCP 9100; UDP 53',
      'TCP 9100; UDP 53',
      'no ports',
    ]);
  });

  test('default/kubernetes is the API server: on the ports of its endpoints, or on any if they are not given', () => {
    const apiServer = { entity: 'kube-apiserver' };
    const without = shop(toService('default', 'kubernetes'));
    expect(without.ports('shop/web', apiServer)).toBe('all ports');
    expect(without.unmodelled).toEqual(['unresolved-reference spec.egress[0].destination.services']);
    const subsets = [{ addresses: [{ ip: '192.0.2.1' }], ports: [{ port: 6443 }] }];
    const given = shop(toService('default', 'kubernetes'), endpoints('default/kubernetes', subsets));
    expect([apiServer, '192.0.2.1', OUTSIDE].map((to) => given.ports('shop/web', to))).toEqual([
      'TCP 6443',
      'TCP 6443',
      'no ports',
    ]);
    expect(given.unmodelled).toEqual([]);
  });

  test('a missing Service matches nothing, even in a Deny, and gives a caveat where the rest of the rule holds', () => {
    const given = shop(
      withIngress(
        { ...DENY, protocol: 'TCP', source: { services: { name: 'gone' } }, destination: { ports: [80] } },
        ALLOW,
      ),
    );
    expect(given.toDb(OUTSIDE, 80)).toMatchObject({ allowed: true, caveats: ['unmodelled'] });
    expect(given.toDb(OUTSIDE, 81)).toMatchObject({ allowed: true, caveats: [] });
  });
});

describe('a policy that Calico drops neither isolates nor denies', () => {
  test.each([
    ['action', { action: 'Accept' }],
    ['protocol', { protocol: 'HTTP' }],
    ['notProtocol', { notProtocol: 0 }],
    ['ipVersion', { ipVersion: 5 }],
    ['destination.ports[0]', { destination: { ports: [80] } }],
    ['destination.ports[0]', { protocol: 'ICMP', destination: { ports: ['sql'] } }],
    ['destination.notPorts[1]', { protocol: 'TCP', destination: { notPorts: [1, '90:80'] } }],
    ['destination.ports[0]', { protocol: 'TCP', destination: { ports: [65536] } }],
    ['source.ports[0]', { source: { ports: [53] } }],
    ['source.notSelector', { source: { notSelector: 'app' } }],
    ['source.namespaceSelector', { source: { namespaceSelector: 'env=prod' } }],
    ['source.serviceAccounts.selector', { source: { serviceAccounts: { selector: '!' } } }],
  ])('for %s in %j', (path, fields) => {
    const given = shop(withIngress({ ...DENY, http: {} }, { ...DENY, ...fields }));
    expect([given.problems, given.unmodelled]).toEqual([[], [`ignored-by-plugin spec.ingress[1].${path}`]]);
    expect(given.toDb(OUTSIDE)).toEqual({ allowed: true, tier: 'default', isolatedBy: [], caveats: [] });
  });

  test('but it reads lower case, and numbers in quotes', () => {
    const given = shop(
      calicoPolicy('shop/p', {
        types: ['ingress'],
        ingress: [
          { action: 'allow', protocol: 'tcp', destination: { ports: ['80'] } },
          { ...ALLOW, protocol: '17' },
        ],
      }),
    );
    expect([given.unmodelled, given.ports(OUTSIDE, 'shop/db')]).toEqual([[], 'TCP 80; all UDP']);
  });
});

describe('a value of the wrong type throws, and under onInvalid fails closed', () => {
  test.each([
    [
      'an Allow allows nothing',
      'wrong-type spec.ingress[0].source.nets',
      withIngress({ ...ALLOW, source: { nets: '0.0.0.0/0' } }, { ...ALLOW, ...FROM_WEB }),
      ['shop/web'],
    ],
    [
      'a Deny keeps its other fields',
      'wrong-type spec.ingress[0].protocol',
      withIngress({ ...DENY, ...FROM_WEB, protocol: [] }, ALLOW),
      ['lab/job', OUTSIDE],
    ],
    [
      'a Pass denies',
      'wrong-type spec.ingress[0].source.selector',
      withIngress({ action: 'Pass', source: { selector: {} } }, ALLOW),
      [],
    ],
    [
      'a rule with no action denies',
      'required spec.ingress[0].action',
      withIngress(FROM_WEB, ALLOW),
      ['lab/job', OUTSIDE],
    ],
    [
      'a subject is the whole namespace',
      'wrong-type spec.selector',
      calicoPolicy('shop/p', { selector: { app: 'web' }, ingress: [ALLOW] }),
      [],
    ],
    [
      'an order allows nothing',
      'wrong-type spec.order',
      calicoPolicy('shop/p', { order: '1', ingress: [ALLOW] }),
      [],
    ],
    [
      'types govern both directions',
      'wrong-type spec.types',
      calicoPolicy('shop/p', { types: 'Egress', ingress: [ALLOW] }),
      [],
    ],
    ['a spec isolates', 'wrong-type spec', calicoPolicy('p', []), []],
  ])('%s', (_, problem, policy, reaching) => {
    const given = shop(policy);
    expect(given.throwsWithoutOnInvalid()).toBe(true);
    expect([given.problems, given.reachDb()]).toEqual([[problem], reaching]);
  });

  test('the policies of an invalid Tier come first, and allow nothing', () => {
    const given = shop(
      calicoTier('t', { order: 'last' }),
      calicoPolicy('a', { tier: 't', ingress: [ALLOW] }),
      withIngress(ALLOW),
    );
    expect([given.problems, given.reachDb()]).toEqual([['wrong-type spec.order'], []]);
  });
});

describe('what is not modelled', () => {
  test.each([
    ['source.ports', { protocol: 'TCP', source: { ports: [53] } }],
    ['source.nets[1]', { source: { nets: ['0.0.0.0/0', '10.0.0.0/33'] } }],
    ['source.notNets[0]', { source: { notNets: ['010.0.0.1'] } }],
    ['source.domains', { source: { domains: ['example.com'] } }],
    ['source.selector', { source: { selector: "app == '${APP}'" } }],
    ['source.serviceAccounts.names', { source: { serviceAccounts: { names: ['${NAME}'] } } }],
  ])('%s is no match in an Allow, and a match in a Deny', (path, fields) => {
    for (const given of [
      shop(withIngress({ ...ALLOW, ...fields })),
      shop(withIngress({ ...DENY, ...fields }, ALLOW)),
    ]) {
      expect([given.problems, given.unmodelled]).toEqual([[], [`unmodelled-field spec.ingress[0].${path}`]]);
      expect(given.toDb('lab/job')).toMatchObject({ allowed: false, caveats: ['unmodelled'] });
    }
  });

  test.each(['doNotTrack', 'preDNAT'])(
    "a policy with %s selects no pod, and could change a node's side",
    (flag) => {
      const given = shop(calicoPolicy('p', { [flag]: true, applyOnForward: true, ingress: [DENY] }));
      expect(given.unmodelled).toEqual([`unmodelled-field spec.${flag}`]);
      expect(given.toDb(OUTSIDE)).toMatchObject({ allowed: true, caveats: [] });
      expect(given.model.check({ from: OUTSIDE, to: '192.168.0.1', port: 22 }).ingress.caveats).toEqual([
        'unmodelled',
      ]);
    },
  );

  test('a network set that cannot be read leaves the others in force', () => {
    const given = shop(
      networkSet('shop/good', { role: 'office' }, [OUTSIDE]),
      networkSet('shop/bad', { role: 'office' }, ['${OFFICE}']),
      withIngress({ ...ALLOW, source: { selector: "role == 'office'" } }),
    );
    expect(given.unmodelled).toEqual([
      'unresolved-reference spec.ingress[0].source',
      'unmodelled-field spec.nets[0]',
    ]);
    expect(given.toDb(OUTSIDE)).toMatchObject({ allowed: true, caveats: [] });
    expect(given.toDb('192.0.2.1')).toMatchObject({ allowed: false, caveats: ['unmodelled'] });
  });

  test('a Pass for an invalid network set denies', () => {
    const given = shop(
      networkSet('shop/bad', {}, OUTSIDE),
      withIngress({ action: 'Pass', source: { selector: 'all()' } }, ALLOW),
    );
    expect([given.problems, given.reachDb()]).toEqual([['wrong-type spec.nets'], ['shop/web']]);
    expect(given.toDb(OUTSIDE).caveats).toEqual(['failed-closed', 'unmodelled']);
  });

  test.each([
    { selector: '${VAR}' },
    { selector: `has(${'a'.repeat(100)}) && app == '\${VAR}'` },
    { tier: '${VAR}', ingress: [ALLOW] },
    { types: ['${VAR}'] },
    { ingress: [{ ...ALLOW, source: { nets: ['${VAR}'] } }] },
    { ingress: [{ ...ALLOW, source: { services: { name: '${VAR}' } } }] },
    { ingress: [{ ...ALLOW, protocol: 'TCP', destination: { ports: ['${VAR}'] } }] },
  ])('an unrendered variable is named, and gives a caveat: %j', (spec) => {
    const given = shop(calicoPolicy('shop/p', spec));
    expect(given.model.unmodelled().map(({ message }) => message)).toEqual([
      expect.stringContaining('${VAR} is an unrendered variable'),
    ]);
    expect(given.toDb(OUTSIDE).caveats).toEqual(['unmodelled']);
  });
});

describe('the lint', () => {
  const types = ['Ingress'];
  test.each([
    [['lone-deny spec.ingress[0]'], { ingress: [{ ...DENY, ...FROM_WEB }] }],
    [['lone-deny spec.ingress[0]'], { ingress: [{ action: 'Log' }] }],
    [[], { ingress: [{ action: 'Log' }, { ...DENY, ...FROM_WEB }, ALLOW] }],
    [['unlisted-policy-type spec.egress'], { types, egress: [ALLOW] }],
    [['unknown-field spec.ingress[0].from'], { ingress: [{ ...ALLOW, from: [] }] }],
    [['unknown-field spec.namespaceSelector'], { namespaceSelector: 'all()' }],
    [['selects-nothing spec.selector'], { selector: "has(app) && app starts with 'x'" }],
    [[], { selector: "app == 'db' || app == 'none'" }],
    [
      ['selects-nothing spec.ingress[0].source'],
      { ingress: [{ ...ALLOW, source: { namespaceSelector: 'global()' } }] },
    ],
    [['hidden-rule spec.ingress[1]'], { ingress: [ALLOW, { ...DENY, ...FROM_WEB }] }],
    [['dns-blocked spec.egress'], { egress: [{ ...ALLOW, protocol: 'TCP', destination: { ports: [443] } }] }],
  ])('gives %j for %j', (findings, spec) => {
    expect(shop(calicoPolicy('shop/p', spec)).lint()).toEqual(findings);
  });

  test('a peer that selects only a network set is no finding', () => {
    const policy = withIngress({ ...ALLOW, source: { selector: 'has(office)' } });
    expect(shop(policy, networkSet('shop/office', { office: '' }, [OUTSIDE])).lint()).toEqual([]);
  });

  test('missing types in the CRD group is a finding where v3 would have left a direction open', () => {
    const lint = (spec: object) => shop(calicoPolicy('shop/p', spec, CALICO_CRD)).findings();
    expect(lint({ egress: [ALLOW] })).toMatchObject([
      {
        code: 'missing-types',
        path: 'spec.types',
        message: expect.stringContaining('shuts all ingress; write types: [Egress]'),
      },
    ]);
    expect(lint({ ingress: [ALLOW], egress: [ALLOW] })).toEqual([]);
    expect(lint({ types, ingress: [ALLOW] })).toEqual([]);
  });

  test('DNS that a Calico policy opens by its Service is not blocked', () => {
    const dns = [
      pod('kube-system/dns', { labels: { 'k8s-app': 'kube-dns' } }),
      service('kube-system/kube-dns', {
        selector: { 'k8s-app': 'kube-dns' },
        ports: [
          { name: 'a', port: 53 },
          { name: 'b', port: 53, protocol: 'UDP' },
        ],
      }),
      networkPolicy('shop/closed', { policyTypes: ['Egress'] }),
    ];
    const egress = [{ ...ALLOW, destination: { services: { namespace: 'kube-system', name: 'kube-dns' } } }];
    expect(shop(...dns).lint()).toEqual([expect.stringContaining('dns-blocked')]);
    expect(shop(...dns, calicoPolicy('dns', { egress })).lint()).toEqual([]);
  });
});
