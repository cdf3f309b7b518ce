import { describe, expect, test } from 'vitest';
import { antrea, calico, cilium } from '../../../src/plugins/index.js';
import {
  type Access,
  accessToMarkdown,
  diffAccess,
  exposureOf,
  findAllowed,
  type PolicyOptions,
  ruleCoverage,
} from '../../../src/policy/index.js';
import { grants, tenants } from '../../bench/proof-models.js';
import { cidrGroup, ciliumPolicy, toPorts } from '../../support/cilium-objects.js';
import { problemsOf } from '../../support/inputs.js';
import { antreaPolicy, calicoPolicy, service } from '../../support/plugin-objects.js';
import {
  adminPolicy,
  app,
  baselinePolicy,
  clusterPolicy,
  inNamespace,
  modelOf,
  namespace,
  networkPolicy,
  workload,
} from '../../support/policy-objects.js';

const setsOf = (rows: readonly Access[]) =>
  rows.map(({ side, tier, policy, rule, witness, action, ...set }: any) => set);
const diff = (before: object[], after: object[], options?: PolicyOptions) =>
  diffAccess(modelOf(before, options), modelOf(after, options));
const codesOf = (call: () => unknown) => problemsOf(call).map(({ code }) => code);
const db = (...ingress: object[]) => networkPolicy('shop/db', { podSelector: app('db'), ingress });
const FROM_WEB = { from: [{ podSelector: app('web') }], ports: [{ port: 5432 }] };
const [WEB, DB] = ['web', 'db'].map((name) => ({ namespace: 'shop', pods: `app=${name}` }));
const SQL = [{ protocol: 'TCP', port: 5432 }];

describe('exposureOf', () => {
  test('gives a row for each peer, and one for each side that no policy decides', () => {
    const rule = { ...FROM_WEB, from: [...FROM_WEB.from, { ipBlock: { cidr: '10.0.0.0/8' } }] };
    const rows = exposureOf(modelOf([db(rule)]));
    expect(setsOf(rows)).toEqual([
      { from: WEB, to: DB, ports: SQL },
      { from: { cidrs: ['10.0.0.0/8'] }, to: DB, ports: SQL },
      { to: { pods: {} }, except: [{ to: DB }] },
      { from: { pods: {} } },
    ]);
    expect(rows[0]).toMatchObject({
      side: 'ingress',
      tier: 'namespace',
      policy: 'NetworkPolicy/shop/db',
      rule: 'spec.ingress[0]',
    });
  });

  test('keeps a key as it was given, and leaves out what the other side stops', () => {
    const mute = networkPolicy('shop/mute', { policyTypes: ['Egress'] });
    expect(setsOf(exposureOf(modelOf([workload('shop/db'), db(FROM_WEB)]), 'shop/db'))).toEqual([
      { from: WEB, to: 'shop/db', ports: SQL },
      { from: 'shop/db' },
    ]);
    expect(exposureOf(modelOf([workload('shop/db'), db(FROM_WEB), mute]), 'shop/db')).toEqual([]);
  });

  test('says with exceptions which replicas of a key a rule is for', () => {
    const first = { matchLabels: { 'apps.kubernetes.io/pod-index': '0' } };
    const model = modelOf([
      workload('shop/db', { kind: 'StatefulSet' }),
      db(),
      networkPolicy('shop/first', { podSelector: first, ingress: [{}] }),
    ]);
    const [row] = exposureOf(model, 'shop/db');
    expect(setsOf([row!])).toEqual([
      { to: 'shop/db', except: [{ except: [{ to: { pods: 'apps.kubernetes.io/pod-index=0' } }] }] },
    ]);
    expect(accessToMarkdown([row!])).toContain(
      'everything (but not to pods with `apps.kubernetes.io/pod-index=0` in any namespace)',
    );
  });

  test('takes a Service for its pods, and refuses what has none', () => {
    const model = modelOf([
      db(FROM_WEB),
      service('shop/db', { selector: { app: 'db' }, ports: [{ port: 1 }] }),
    ]);
    expect(setsOf(exposureOf(model, 'Service/shop/db'))).toEqual([
      { from: WEB, to: DB, ports: SQL },
      { from: DB },
    ]);
    expect(codesOf(() => exposureOf(model, { outside: true }))).toEqual(['empty-set']);
  });

  test("has rows for a plugin's entities, names, accounts and patterns", () => {
    const egress = [{ toEntities: ['kube-apiserver'] }, { toFQDNs: [{ matchPattern: '*.example.com' }] }];
    const ofCilium = exposureOf(modelOf([ciliumPolicy('shop/out', { egress })], { plugin: cilium() }), {
      namespace: 'shop',
    });
    expect(ofCilium.filter(({ side }) => side === 'egress').map(({ to }) => to)).toEqual([
      { entities: ['kube-apiserver'] },
      { hostPatterns: ['*.example.com'] },
    ]);
    const source = { selector: "app starts with 'web'", serviceAccounts: { names: ['ci'] } };
    const [row] = exposureOf(
      modelOf([calicoPolicy('shop/in', { ingress: [{ action: 'Allow', source }] })], { plugin: calico() }),
    );
    expect(row?.from).toEqual({
      namespace: 'shop',
      podLabelPatterns: { app: 'web*' },
      serviceAccounts: ['ci'],
    });
  });

  test('throws if a policy that is not read could change the rows', () => {
    const model = modelOf([
      ciliumPolicy('shop/extra', { ingress: [{}] }),
      networkPolicy('lab/deny', { policyTypes: ['Ingress', 'Egress'] }),
    ]);
    expect(codesOf(() => exposureOf(model))).toEqual(['unmodelled']);
    expect(exposureOf(model, { namespace: 'lab' })).toEqual([]);
  });
});

describe('diffAccess', () => {
  test('a first policy closes all but what it allows', () => {
    expect(diff([], [db(FROM_WEB)])).toEqual([
      {
        change: 'closed',
        action: 'deny',
        side: 'ingress',
        tier: 'namespace',
        policy: 'NetworkPolicy/shop/db',
        to: DB,
        except: [{ from: WEB, ports: SQL }],
        witness: expect.anything(),
      },
    ]);
  });

  test('an edit shows only the ports or addresses that it adds or takes, openings first', () => {
    const rule = (ports: number[], cidrs: string[]) =>
      db({ from: cidrs.map((cidr) => ({ ipBlock: { cidr } })), ports: ports.map((port) => ({ port })) });
    const [one, two] = ['10.0.0.0/24', '10.0.9.0/24'] as const;
    expect(setsOf(diff([rule([80, 22], [one])], [rule([80, 443], [one])]))).toEqual([
      { change: 'opened', from: { cidrs: [one] }, to: DB, ports: [{ protocol: 'TCP', port: 443 }] },
      { change: 'closed', from: { cidrs: [one] }, to: DB, ports: [{ protocol: 'TCP', port: 22 }] },
    ]);
    expect(diff([rule([80], [one])], [rule([80], [one, two])])).toMatchObject([
      { change: 'opened', from: { cidrs: [two] } },
    ]);
  });

  test('a namespace that gains or loses a label is named', () => {
    const policy = db({ from: [{ namespaceSelector: { matchLabels: { env: 'prod' } } }] });
    const [plain, labelled] = [
      [policy, namespace('front')],
      [policy, namespace('front', { env: 'prod' })],
    ];
    expect(setsOf(diff(plain, labelled))).toEqual([
      { change: 'opened', from: { namespace: 'front' }, to: DB },
    ]);
    expect(setsOf(diff(labelled, [policy]))).toEqual([
      { change: 'closed', from: { namespace: 'front' }, to: DB },
    ]);
  });

  test('a row is a valid set even if its namespace looks like a typo in the other model', () => {
    const after = modelOf([networkPolicy('shop/deny')]);
    const rows = diffAccess(modelOf([networkPolicy('shops/deny')]), after);
    expect(rows.map((row) => findAllowed(after, row) !== undefined)).toEqual([true, false]);
  });

  test('swapped priorities show, though no rule is edited', () => {
    const rule = (action: string) => ({ ingress: [{ action, from: [{ namespaces: inNamespace('lab') }] }] });
    const state = (priority: number) => [
      adminPolicy('allow', 5, rule('Allow')),
      adminPolicy('deny', priority, rule('Deny')),
    ];
    expect(setsOf(diff(state(9), state(1)))).toEqual([
      { change: 'closed', from: { namespace: 'lab' }, to: { pods: {} } },
    ]);
  });

  test('one admin rule is one row, however many namespaces it touches', () => {
    const objects = tenants().slice(0, 110);
    const rows = diff(objects, [
      ...objects,
      adminPolicy('stop', 1, { ingress: [{ action: 'Deny', from: [{ namespaces: {} }] }] }),
    ]);
    expect(rows).toMatchObject([{ change: 'closed', tier: 'admin', policy: 'AdminNetworkPolicy/stop' }]);
  });

  test('the order of the objects changes nothing', () => {
    const [before, after] = [grants().slice(0, 6), [...tenants().slice(0, 5), ...grants().slice(3, 9)]];
    expect(diff([...before].reverse(), [...after].reverse())).toEqual(diff(before, after));
  });

  describe('a migration', () => {
    test('from AdminNetworkPolicy to ClusterNetworkPolicy', () => {
      const from = [{ namespaces: inNamespace('watch') }];
      const old = [
        adminPolicy('watch', 1, {
          ingress: [{ action: 'Allow', from, ports: [{ portNumber: { port: 9100 } }] }],
        }),
        baselinePolicy({ ingress: [{ action: 'Deny', from: [{ namespaces: {} }] }] }),
      ];
      const moved = (ports: object) => [
        clusterPolicy('watch', 'Admin', 1, { ingress: [{ action: 'Accept', from, ...ports }] }),
        clusterPolicy('rest', 'Baseline', 1, { ingress: [{ action: 'Deny', from: [{ namespaces: {} }] }] }),
      ];
      expect(diff(old, moved({ protocols: [{ tcp: { destinationPort: { number: 9100 } } }] }))).toEqual([]);
      // The new kind has no field `ports`, so the server drops it.
      expect(diff(old, moved({ ports: [{ portNumber: { port: 9100 } }] }))).toMatchObject([
        { change: 'opened', from: { namespace: 'watch' } },
      ]);
    });

    test("from NetworkPolicy to Cilium's kind, where a port with no protocol is more than TCP", () => {
      const moved = (protocol?: string) =>
        modelOf(
          [
            ciliumPolicy('shop/db', {
              endpointSelector: app('db'),
              ingress: [{ fromEndpoints: [app('web')], ...toPorts('5432', protocol) }],
            }),
          ],
          { plugin: cilium() },
        );
      for (const before of [modelOf([db(FROM_WEB)], { plugin: cilium() }), modelOf([db(FROM_WEB)])]) {
        expect(diffAccess(before, moved('TCP'))).toEqual([]);
        expect(setsOf(diffAccess(before, moved()))).toEqual([
          {
            change: 'opened',
            from: WEB,
            to: DB,
            ports: [
              { protocol: 'UDP', port: 5432 },
              { protocol: 'SCTP', port: 5432 },
            ],
          },
        ]);
      }
    });
  });

  test('both models accept a witness in a new namespace whose name is close to an old one', () => {
    const few = modelOf([namespace('shop')]);
    const more = modelOf([namespace('shop'), namespace('shops', { team: 'a' }), networkPolicy('shops/deny')]);
    const witnesses = [...diffAccess(few, more), ...diffAccess(more, few)].map(({ witness }) => witness);
    expect(witnesses.map((one) => [few.check(one).allowed, more.check(one).allowed])).toEqual([
      [true, false],
      [true, false],
    ]);
  });

  describe('what is not read', () => {
    const unread = (port: string, more?: object) =>
      ciliumPolicy('lab/extra', { ingress: [toPorts(port, 'TCP', more)] });

    test('throws only if it differs', () => {
      expect(diff([unread('80')], [unread('80'), db()])).toHaveLength(1);
      for (const after of [[unread('81')], []])
        expect(codesOf(() => diff([unread('80')], after))).toEqual(['unmodelled']);
    });

    test('throws in place of an empty diff, if it could give an edit an effect', () => {
      const mute = networkPolicy('shop/mute', { policyTypes: ['Egress'] });
      const opener = ciliumPolicy('shop/out', { egress: [{ toEndpoints: [{}] }] });
      expect(diff([mute, unread('80'), db()], [mute, unread('80'), db(FROM_WEB)])).toEqual([]);
      expect(codesOf(() => diff([mute, opener, db()], [mute, opener, db(FROM_WEB)]))).toEqual(['unmodelled']);
      const http = unread('80', { rules: { http: [{ method: 'GET' }] } });
      const plain = networkPolicy('lab/plain', { ingress: [{ ports: [{ port: 80 }] }] });
      expect(codesOf(() => diff([http, plain], [http], { plugin: cilium() }))).toEqual(['unmodelled']);
    });

    test('throws if an edit gives the same verdict another cause, which the unread policy could tell apart', () => {
      const open = networkPolicy('lab/open', { ingress: [{}] });
      const closed = networkPolicy('lab/closed');
      const denied = adminPolicy('lab', 1, {
        subject: { namespaces: { matchLabels: { 'kubernetes.io/metadata.name': 'lab' } } },
        ingress: [{ action: 'Deny', from: [{ namespaces: {} }] }],
      });
      for (const [before, after] of [
        [[], [open]],
        [[open], []],
        [[closed], [closed, denied]],
      ] as [object[], object[]][]) {
        expect(diff(before, after)).toEqual([]);
        expect(codesOf(() => diff([unread('80'), ...before], [unread('80'), ...after]))).toEqual([
          'unmodelled',
        ]);
      }
    });

    test('throws if a group that an unread policy could use differs', () => {
      const [narrow, wide] = [cidrGroup('office', ['192.0.2.0/24']), cidrGroup('office', ['0.0.0.0/0'])];
      expect(codesOf(() => diff([unread('80'), narrow], [unread('80'), wide]))).toEqual(['unmodelled']);
      expect(diff([unread('80'), narrow], [unread('80'), narrow])).toEqual([]);
      expect(diff([narrow], [wide])).toEqual([]);
    });

    test('throws if a rule for a missing group moves past another', () => {
      const appliedTo = [{ podSelector: {} }];
      const dropAt = (priority: number) => [
        antreaPolicy('all', { priority: 5, appliedTo, ingress: [{ action: 'Allow' }] }),
        antreaPolicy('group', {
          priority,
          appliedTo,
          ingress: [{ action: 'Drop', from: [{ group: 'missing' }] }],
        }),
      ];
      expect(codesOf(() => diff(dropAt(9), dropAt(1), { plugin: antrea() }))).toEqual(['unmodelled']);
      expect(diff(dropAt(1), dropAt(2), { plugin: antrea() })).toEqual([]);
    });

    test('lets a rule be split in two', () => {
      const on = (...rules: number[][]) =>
        networkPolicy('lab/in', {
          ingress: rules.map((ports) => ({ ports: ports.map((port) => ({ port })) })),
        });
      expect(diff([unread('80'), on([1, 3])], [unread('80'), on([1], [3])])).toEqual([]);
    });

    test("throws in place of an empty diff if a namespace's labels change", () => {
      const labelled = (labels: Record<string, string>) => [unread('80'), namespace('shop', labels)];
      expect(codesOf(() => diff(labelled({}), labelled({ team: 'a' })))).toEqual(['unmodelled']);
      expect(diff(labelled({ team: 'a' }), [...labelled({ team: 'a' }), namespace('new')])).toEqual([]);
    });

    test('an HTTP rule throws where it would hide a change', () => {
      const options = { plugin: cilium() };
      const http = (method: string) => unread('80', { rules: { http: [{ method }] } });
      for (const before of [unread('80'), http('PUT')])
        expect(codesOf(() => diff([before], [http('GET')], options))).toEqual(['unmodelled']);
      expect(diff([http('GET')], [http('GET')], options)).toEqual([]);
      expect(diff([unread('22')], [http('GET')], options).map(({ change }) => change)).toEqual([
        'opened',
        'closed',
      ]);
    });
  });
});

describe('accessToMarkdown', () => {
  test('has a table for openings, and then one for closings', () => {
    const before = [db({ from: [{ podSelector: app('job') }] })];
    const after = [
      db(FROM_WEB),
      networkPolicy('shop/out', {
        podSelector: app('db'),
        policyTypes: ['Egress'],
        egress: [{ to: [{ ipBlock: { cidr: '10.0.0.0/8' } }], ports: [{ port: 53, protocol: 'UDP' }] }],
      }),
    ];
    expect(accessToMarkdown(diff(before, after)).split('\n')).toEqual([
      '### Opened',
      '',
      '| From | To | Ports | Why |',
      '| --- | --- | --- | --- |',
      '| pods with `app=web` in `shop` | pods with `app=db` in `shop` | TCP 5432 | ingress is now allowed by `NetworkPolicy/shop/db` `spec.ingress[0]` |',
      '',
      '### Closed',
      '',
      '| From | To | Ports | Except | Why |',
      '| --- | --- | --- | --- | --- |',
      '| pods with `app=job` in `shop` | pods with `app=db` in `shop` | all ports |  | ingress is no longer allowed by `NetworkPolicy/shop/db` `spec.ingress[0]` |',
      '| pods with `app=db` in `shop` | anywhere | all ports | UDP 53 to `10.0.0.0/8` | egress is now isolated by `NetworkPolicy/shop/out` |',
      '',
    ]);
  });

  test.each([undefined, 40, 99, 100, 700])(
    'stays within a maxLength of %s, and counts the rest',
    (maxLength) => {
      const [opened, closed] = diff([db({ ports: [{ port: 1 }] })], [db({ ports: [{ port: 2 }] })]);
      const text = accessToMarkdown([...Array(500).fill(closed), ...Array(400).fill(opened)], { maxLength });
      const leftOut = [...text.matchAll(/(\d+) rows? (?:is|are) left out/g)].reduce(
        (sum, [, count]) => sum + Number(count),
        0,
      );
      expect(text.length).toBeLessThanOrEqual(maxLength ?? 65_536);
      expect((text.match(/ingress is/g)?.length ?? 0) + leftOut).toBe(900);
      if (maxLength === undefined) expect(text.match(/is now/g)).toHaveLength(400);
    },
  );

  test.each([
    [
      { to: { outside: true, cidrs: ['0.0.0.0/1', '128.0.0.0/2', '192.0.0.0/3', '::/0'] } },
      'outside the cluster at any IPv4 address (except `224.0.0.0/3`) or any IPv6 address',
    ],
    [
      { to: [WEB, DB, { entities: ['host'] }] },
      'pods with `app=web` or `app=db` in `shop`<br>or entity `host`',
    ],
    [
      { to: { namespaces: 'kubernetes.io/metadata.name notin (a,b)' } },
      'all pods in any namespace other than `a`, `b`',
    ],
    [
      { to: DB, except: [{ to: { namespace: 'shop', pods: 'public' } }] },
      '| to those that also have `public` |',
    ],
    [{ ports: [{ port: 'dns', protocol: 'UDP' }, { port: 53 }] }, '| TCP 53 and UDP port named `dns` |'],
    [{ sameNamespaceLabels: ['team'] }, 'anywhere, where both namespaces have the same `team`'],
  ])('says %j in words', (set, words) => {
    expect(accessToMarkdown([{ side: 'egress', ...set } as Access])).toContain(words);
  });

  test('no name can leave its cell or become a mention', () => {
    const row = { side: 'ingress', to: 'a|b` @me', policy: '<b>|\n', rule: '[x](y)' } as Access;
    const line = accessToMarkdown([row]).split('\n')[4];
    expect(line?.replace(/<\/?code>/g, '')).toMatch(/^(\|[^|`@<[]*){4}\|$/);
  });

  test('a bad row is named', () => {
    expect(
      problemsOf(() => accessToMarkdown([{ side: 'egress' }, { side: 'up' }] as Access[])),
    ).toMatchObject([{ path: 'rows[1].side' }]);
  });
});

describe('ruleCoverage', () => {
  const query = { from: 'shop/web', to: 'Service/shop/db', port: 80 };
  const objects = [
    workload('shop/web'),
    workload('shop/db'),
    service('shop/db', { selector: { app: 'db' }, ports: [{ port: 80, targetPort: 5432 }] }),
  ];
  const summary = (more: object[], options?: PolicyOptions) =>
    ruleCoverage(modelOf([...objects, ...more], options), [query, query].values()).map(
      ({ rule, hits, witness }) => [rule, hits, witness?.port],
    );

  test('counts the queries that a rule decides alone, and offers a test for the others', () => {
    expect(summary([db(FROM_WEB, { ports: [{ port: 9100 }] })])).toEqual([
      ['spec.ingress[0]', 2, 5432],
      ['spec.ingress[1]', 0, 9100],
    ]);
  });

  test('a rule that another covers has no witness', () => {
    expect(summary([db(FROM_WEB, { from: FROM_WEB.from })])).toEqual([
      ['spec.ingress[0]', 0, undefined],
      ['spec.ingress[1]', 0, 80],
    ]);
  });

  test("under Cilium, a spec's only rule also holds its isolation", () => {
    expect(
      summary([ciliumPolicy('shop/db', { ingress: [toPorts('22', 'TCP')] })], { plugin: cilium() }),
    ).toEqual([['spec.ingress[0]', 2, 80]]);
  });

  test('throws rather than say that a rule can go which an unread policy could need', () => {
    const mute = networkPolicy('shop/mute', { policyTypes: ['Egress'] });
    expect(summary([db(FROM_WEB), mute])).toEqual([['spec.ingress[0]', 0, undefined]]);
    expect(codesOf(() => summary([db(FROM_WEB), mute, ciliumPolicy('shop/out', { egress: [{}] })]))).toEqual([
      'unmodelled',
    ]);
  });

  test('a rule that only a host-network pod needs has that query as its witness', () => {
    const admin = adminPolicy('pods', 1, { ingress: [{ action: 'Allow', from: [{ namespaces: {} }] }] });
    const onHost = workload('shop/web', { spec: { hostNetwork: true } });
    const model = modelOf([onHost, workload('shop/db'), db(FROM_WEB), admin], { hostNetwork: 'pod' });
    const asked = { from: 'shop/web', to: 'shop/db', port: 5432 };
    expect(ruleCoverage(model, [asked])[1]).toMatchObject({ hits: 1, witness: asked });
  });

  test('a typo in a query throws', () => {
    expect(codesOf(() => ruleCoverage(modelOf(objects), [{ ...query, from: 'shop/wbe' }]))).toEqual([
      'unknown-endpoint',
    ]);
  });
});
