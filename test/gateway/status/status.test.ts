import { describe, expect, test } from 'vitest';
import { attachRoutes, computeGatewayStatus, resolveListeners } from '../../../src/gateway/index.js';
import {
  brief,
  cluster,
  controllerName,
  day,
  GROUP,
  gateway,
  LATER,
  listener,
  listenerSet,
  NOW,
  route,
  statusOf,
  tlsSecret,
  withStatus,
} from '../../support/gateway-objects.js';
import { deepFreeze, problemsOf } from '../../support/inputs.js';

const MAIN = 'Gateway/infra/main';
const SHOP = 'HTTPRoute/infra/shop';
const SET = 'ListenerSet/infra/set';
const web = listener('web', 'HTTP', 80);
const raw = listener('raw', 'TCP', 80);
const main = gateway('main', [web]);
const foreign = (type: string) => ({
  type,
  status: 'True',
  reason: 'Theirs',
  message: '',
  lastTransitionTime: NOW,
});
const foreignParent = (name: string) => ({
  parentRef: { name },
  controllerName: 'example.org/other',
  conditions: [foreign('Accepted')],
});

test('a first status, whole', () => {
  const condition = (type: string, status: string, reason: string, message: string) => ({
    type,
    status,
    reason,
    message,
    lastTransitionTime: NOW,
    observedGeneration: 1,
  });
  const accepted = (what: string) => condition('Accepted', 'True', 'Accepted', `the ${what} is accepted`);
  const pending = condition('Programmed', 'Unknown', 'Pending', 'waiting for the data plane');
  const resolved = condition('ResolvedRefs', 'True', 'ResolvedRefs', 'all references resolve');
  const supportedKinds = [
    { group: GROUP, kind: 'HTTPRoute' },
    { group: GROUP, kind: 'GRPCRoute' },
  ];
  const status = {
    conditions: [accepted('Gateway'), pending, resolved],
    listeners: [
      {
        name: 'web',
        supportedKinds,
        attachedRoutes: 1,
        conditions: [accepted('listener'), pending, resolved],
      },
    ],
    attachedListenerSets: 0,
  };
  const parents = [
    {
      parentRef: { group: GROUP, kind: 'Gateway', name: 'main' },
      controllerName,
      conditions: [accepted('route'), resolved],
    },
  ];
  expect(
    computeGatewayStatus(cluster(main, route('shop')), {
      controllerName,
      now: new Date(Date.parse(NOW) + 999),
    }),
  ).toStrictEqual([
    { key: MAIN, kind: 'Gateway', changed: true, status, object: { ...main, status } },
    {
      key: SHOP,
      kind: 'HTTPRoute',
      changed: true,
      status: { parents },
      object: { ...route('shop'), status: { parents } },
    },
  ]);
});

test('results share nothing with the input or with each other', () => {
  const [stored, shop] = withStatus([
    main,
    route('shop', { parentRefs: [{ name: 'main' }, { name: 'main', sectionName: 'web' }] }),
  ]);
  shop.status.parents.push(foreignParent('theirs'));
  stored.status.addresses = [{ value: '192.0.2.1' }];
  const results = computeGatewayStatus(deepFreeze(cluster(stored, shop)), { controllerName, now: NOW });
  const seen = new Set<object>();
  const visit = (value: unknown) => {
    if (typeof value !== 'object' || value === null) return;
    expect([seen.has(value), Object.isFrozen(value)]).toEqual([false, false]);
    seen.add(value);
    Object.values(value).forEach(visit);
  };
  for (const { object } of results) visit(object);
});

describe('status that never fights', () => {
  test('a time moves only on a flip', () => {
    const [stored] = withStatus([gateway('main', [web, listener('spare', 'TCP', 22)])]);
    stored.metadata.generation = 2;
    stored.spec.listeners.push(raw);
    const { status, changed } = statusOf([stored], { now: LATER })[MAIN];
    const times = ({ conditions }: any) =>
      conditions.map((c: any) => `${c.reason} ${c.lastTransitionTime} ${c.observedGeneration}`);
    expect(changed).toBe(true);
    expect(times(status)[0]).toBe(`ListenersNotValid ${NOW} 2`);
    expect(times(status.listeners[0])).toEqual([
      `ProtocolConflict ${LATER} 2`,
      `ProtocolConflict ${LATER} 2`,
      `ResolvedRefs ${NOW} 2`,
      `ProtocolConflict ${LATER} 2`,
    ]);
  });

  test.each<[string, (gateway: any, route: any) => unknown, string[]]>([
    ['nothing', () => {}, []],
    [
      'Dates for times',
      ({ status }) => Object.assign(status.conditions[0], { lastTransitionTime: new Date(NOW) }),
      [],
    ],
    [
      'milliseconds',
      ({ status }) => Object.assign(status.conditions[0], { lastTransitionTime: '2026-01-01T00:00:00.120Z' }),
      [],
    ],
    [
      'another order',
      ({ status }) =>
        [status.conditions, status.listeners, status.listeners[0].supportedKinds].map((list) =>
          list.reverse(),
        ),
      [],
    ],
    [
      'a parentRef without defaults',
      (_, { status }) => Object.assign(status.parents[0], { parentRef: { name: 'main' } }),
      [],
    ],
    ['another count', ({ status }) => status.listeners[0].attachedRoutes++, [MAIN]],
    ['another kind', ({ status }) => status.listeners[0].supportedKinds.pop(), [MAIN]],
    ['no count of sets', ({ status }) => delete status.attachedListenerSets, [MAIN]],
    [
      'a stale listener',
      ({ status }) => status.listeners.push({ ...status.listeners[0], name: 'gone' }),
      [MAIN],
    ],
    ['a stale condition', ({ status }) => status.listeners[0].conditions.push(foreign('Conflicted')), [MAIN]],
    [
      'another message',
      (_, { status }) => Object.assign(status.parents[0].conditions[0], { message: '' }),
      [SHOP],
    ],
    ['a repeated entry', (_, { status }) => status.parents.push(status.parents[0]), [SHOP]],
    ['a new generation', (_, { metadata }) => metadata.generation++, [SHOP]],
    [
      'a parent that narrows',
      ({ spec }) => Object.assign(spec.listeners[0], { allowedRoutes: { kinds: [{ kind: 'GRPCRoute' }] } }),
      [MAIN, SHOP],
    ],
  ])('%s in what is stored', (_, edit, expected) => {
    const [stored, shop] = withStatus([gateway('main', [web, listener('spare', 'TCP', 22)]), route('shop')]);
    edit(stored, shop);
    const results = computeGatewayStatus(
      { ...cluster(), gateways: [stored], routes: [shop] },
      { controllerName, now: LATER },
    );
    expect(results.filter(({ changed }) => changed).map(({ key }) => key)).toEqual(expected);
  });

  test("others' conditions, addresses and entries stay, in their places", () => {
    const addresses = [{ type: 'Hostname', value: 'lb.example.com' }];
    const status = {
      addresses,
      conditions: [foreign('example.org/A')],
      listeners: [{ name: 'web', conditions: [foreign('example.org/B')] }],
    };
    const parents = [
      foreignParent('main'),
      { ...foreignParent('main'), controllerName, conditions: [foreign('PartiallyInvalid')] },
      foreignParent('b'),
    ];
    const results = statusOf([
      { ...main, status },
      { ...route('shop'), status: { parents } },
    ]);
    expect(results[MAIN].status).toMatchObject({
      addresses,
      conditions: { 0: foreign('example.org/A') },
      listeners: [{ conditions: { 0: foreign('example.org/B') } }],
    });
    const [first, ours, last] = results[SHOP].status.parents;
    expect([first, Object.keys(brief(ours)), last]).toEqual([
      parents[0],
      ['PartiallyInvalid', 'Accepted', 'ResolvedRefs'],
      parents[2],
    ]);
  });

  test('a route whose parent is gone loses our entry, and then has no result', () => {
    const [, shop] = withStatus([main, route('shop')]);
    expect(statusOf([shop])[SHOP]).toMatchObject({ changed: true, status: { parents: [] } });
    expect(statusOf(withStatus([shop]))).toEqual({});
  });

  test('what was written for a later generation is left alone', () => {
    const newer = withStatus([
      gateway('main', [web, raw], {}, { generation: 2 }),
      route('shop', { parentRefs: [{ name: 'main', port: 1 }] }, 'HTTPRoute', { generation: 2 }),
    ]);
    const results = statusOf([
      { ...main, status: newer[0].status },
      { ...route('shop', { parentRefs: [] }), status: newer[1].status },
    ]);
    expect(results[MAIN].status).toMatchObject({
      conditions: newer[0].status.conditions,
      listeners: newer[0].status.listeners.map(({ conditions }: any) => ({ conditions })),
    });
    expect(results[SHOP]).toMatchObject({ changed: false, status: newer[1].status });
  });

  test("full lists keep others' entries, and take of ours what fits", () => {
    const conditions = [...'abcdefg'].map((name) => foreign(`example.org/${name}`));
    const parents = Array.from({ length: 32 }, (_, index) => foreignParent(`g${index}`));
    const objects = [
      { ...main, status: { conditions } },
      { ...route('shop'), status: { parents } },
    ];
    const results = statusOf(objects);
    expect(results[MAIN].status.conditions.slice(7)).toMatchObject([{ type: 'Accepted' }]);
    expect(results[SHOP]).toMatchObject({ changed: false, status: { parents } });
    expect(statusOf(withStatus(objects))[MAIN].changed).toBe(false);
  });
});

describe('what only the controller knows', () => {
  const programmed = () => ({ status: 'True' }) as const;
  const programmedOf = ({ status }: any) =>
    [status, ...status.listeners].map((part) => brief(part).Programmed);

  test('its Programmed answer is used where the listener can serve', () => {
    const asked: object[] = [];
    const results = statusOf([gateway('main', [web, listener('secure', 'HTTPS', 443)])], {
      programmed(subject) {
        asked.push(subject);
        return subject.name
          ? programmed()
          : { status: 'False', reason: 'AddressNotAssigned', message: '\u{1F600}'.repeat(20_000) };
      },
    });
    expect(programmedOf(results[MAIN])).toEqual([
      'False/AddressNotAssigned',
      'True/Programmed',
      'False/Invalid',
    ]);
    expect(results[MAIN].status.conditions[1].message).toHaveLength(32_768);
    expect(asked).toStrictEqual([{ owner: MAIN }, { owner: MAIN, name: 'web' }]);
  });

  test('a stored answer stays for its generation', () => {
    const [stored] = withStatus([main], { programmed });
    expect(statusOf([stored])[MAIN].changed).toBe(false);
    stored.metadata.generation++;
    expect(programmedOf(statusOf([stored])[MAIN])).toEqual(['Unknown/Pending', 'Unknown/Pending']);
  });

  test('our own False goes with its cause, though the generation stays', () => {
    const stored = withStatus([gateway('main', [listener('secure', 'HTTPS', 443)])]);
    expect(programmedOf(statusOf([stored, tlsSecret()])[MAIN])[1]).toBe('Unknown/Pending');
  });

  test('addresses replace the stored ones, and their order is no change', () => {
    const addresses = [{ value: '192.0.2.1' }, { type: 'Hostname', value: 'lb.example.com' }];
    const stored = withStatus([main], { addresses: () => addresses });
    expect(stored[0].status.addresses).toEqual([{ type: 'IPAddress', value: '192.0.2.1' }, addresses[1]]);
    expect(statusOf(stored, { addresses: () => [...addresses].reverse() })[MAIN].changed).toBe(false);
    expect(statusOf(stored, { addresses: () => [] })[MAIN]).toMatchObject({
      changed: true,
      status: { addresses: [] },
    });
  });

  test('route kinds narrow each listener', () => {
    const results = statusOf([main, route('rpc', {}, 'GRPCRoute')], { supportedRouteKinds: ['HTTPRoute'] });
    expect(results[MAIN].status.listeners[0].supportedKinds).toEqual([{ group: GROUP, kind: 'HTTPRoute' }]);
    expect(brief(results['GRPCRoute/infra/rpc'].status.parents[0]).Accepted).toBe(
      'False/NotAllowedByListeners',
    );
  });

  test('nothing of a Gateway that it refuses serves', () => {
    const objects = [main, listenerSet('set', [listener('more', 'HTTP', 81)])];
    const options = {
      controllerName,
      strategy: 'keep-serving',
      refusal: () => ({ reason: 'InvalidParameters' }),
    } as const;
    const results = statusOf(objects, options);
    expect([MAIN, SET].map((key) => brief(results[key].status).Accepted)).toEqual([
      'False/InvalidParameters',
      'False/ParentNotAccepted',
    ]);
    expect(attachRoutes(cluster(objects), options).map(({ serving }) => serving)).toEqual([false, false]);
  });

  test.each([
    [{ programmed: () => true }, 'options.programmed'],
    [{ programmed: () => ({ status: 'True', reason: 'not camel' }) }, 'options.programmed.reason'],
    [{ addresses: () => [{}] }, 'options.addresses[0].value'],
    [{ refusal: () => ({}) }, 'options.refusal.reason'],
    [{ addresses: [] }, 'options.addresses'],
    [{ now: 'today' }, 'options.now'],
    [{ controllerName: undefined }, 'options.controllerName'],
    [{ strategy: 'keep' }, 'options.strategy'],
    [{ strategy: 'keep-serving', previous: '[]' }, 'options.previous'],
    [{ supportedProtocols: ['QUIC'] }, 'options.supportedProtocols[0]'],
    [{ unchecked: ['Secret'] }, 'options.unchecked[0]'],
  ] as any[])('a bad option throws, even with onInvalid (%#)', (options, path) => {
    expect(problemsOf(() => statusOf([main], { ...options, onInvalid() {} }))).toMatchObject([{ path }]);
  });
});

describe('a Gateway with no accepted listener', () => {
  const set = listenerSet('set', [listener('more', 'HTTP', 81)]);
  const objects = [gateway('main', [web, raw]), set];

  test('takes its ListenerSets with it under reject-all', () => {
    const results = statusOf(objects);
    expect(brief(results[MAIN].status)).toMatchObject({
      Accepted: 'False/ListenersNotValid',
      Programmed: 'False/Invalid',
    });
    expect(brief(results[SET].status)).toEqual({
      Accepted: 'False/ParentNotAccepted',
      Programmed: 'False/Invalid',
    });
    expect(results[MAIN].status.attachedListenerSets).toBe(0);
  });

  test('leaves them serving under keep-serving', () => {
    const options = {
      controllerName,
      strategy: 'keep-serving',
      previous: resolveListeners(cluster(gateway('main', [listener('old', 'TCP', 22)]), set)),
    } as const;
    expect(attachRoutes(cluster(objects), options).map(({ serving }) => serving)).toEqual([
      false,
      false,
      true,
    ]);
    expect(brief(statusOf(objects, options)[SET].status).Accepted).toBe('True/Accepted');
  });
});

test("a ListenerSet's status names no other tenant", () => {
  const objects = [
    main,
    listenerSet('rival-team/rival-set', [listener('rival-listener', 'TCP', 22)], day(1)),
    listenerSet('set', [listener('ssh', 'TCP', 22)], day(2)),
  ];
  const { status } = statusOf(objects)[SET];
  expect(brief(status.listeners[0]).Conflicted).toBe('True/ProtocolConflict');
  expect(JSON.stringify(status)).not.toContain('rival');
});

test('a selector with no meaning admits nothing, and status says so', () => {
  const namespaces = { from: 'Selector', selector: { matchExpressions: [{ key: 'a', operator: 'Equals' }] } };
  const results = statusOf([
    gateway('main', [{ ...web, allowedRoutes: { namespaces } }], { allowedListeners: { namespaces } }),
    listenerSet('set', [raw]),
    route('shop'),
  ]);
  const parts = [
    results[MAIN].status,
    results[MAIN].status.listeners[0],
    results[SET].status,
    results[SHOP].status.parents[0],
  ];
  expect(parts.map((part) => brief(part).Accepted)).toEqual([
    'True/Accepted',
    'True/Accepted',
    'False/NotAllowed',
    'False/NotAllowedByListeners',
  ]);
  for (const { conditions } of parts) expect(conditions[0].message).toContain('invalid selector');
});

test('a data plane gets routes oldest first, with their effective hostnames', () => {
  const resources = cluster(
    gateway('main', [listener('web', 'HTTP', 80, '*.example.com'), listener('any', 'HTTP', 81)]),
    route('a', {}, 'HTTPRoute', day(2)),
    route('z', { hostnames: ['z.example.com', '*.com', 'example.com'] }, 'GRPCRoute', day(1)),
  );
  expect(attachRoutes(resources, { controllerName }).map(({ routes }) => routes)).toStrictEqual([
    [
      { route: 'GRPCRoute/infra/z', hostnames: ['*.example.com', 'z.example.com'] },
      { route: 'HTTPRoute/infra/a', hostnames: ['*.example.com'] },
    ],
    [
      { route: 'GRPCRoute/infra/z', hostnames: ['*.com', 'example.com', 'z.example.com'] },
      { route: 'HTTPRoute/infra/a', hostnames: [] },
    ],
  ]);
});
