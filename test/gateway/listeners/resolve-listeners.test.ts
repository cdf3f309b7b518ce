import { describe, expect, test } from 'vitest';
import { recoverListeners, resolveListeners, validateListeners } from '../../../src/gateway/index.js';
import {
  cluster,
  day,
  gateway,
  listener,
  listenerSet,
  outcomes,
  withStatus,
} from '../../support/gateway-objects.js';

const strategy = 'keep-serving';
const web = listener('web', 'HTTP', 80, 'a.example.com');
const twin = { ...web, name: 'twin' };
const owner = 'Gateway/infra/main';

describe('two listeners with one port and hostname', () => {
  const clashing = gateway('main', [web, twin]);

  test('reject-all refuses both of two listeners on one port and hostname', () => {
    const refused = (name: string, rival: string) => ({
      owner,
      name,
      port: 80,
      protocol: 'HTTP',
      hostname: 'a.example.com',
      accepted: false,
      conflict: { reason: 'HostnameConflict', with: [{ owner, name: rival }] },
      reason: 'HostnameConflict',
      message: `hostname "a.example.com" on port 80 is also claimed by HTTP listener "${rival}"; use another hostname or port`,
    });
    expect(resolveListeners({ gateways: [clashing] })).toStrictEqual([
      refused('web', 'twin'),
      refused('twin', 'web'),
    ]);
  });

  test('keep-serving keeps the one that was serving', () => {
    const previous = resolveListeners(cluster(gateway('main', [twin])));
    expect(outcomes(resolveListeners(cluster(clashing), { strategy, previous }))).toEqual({
      web: 'HostnameConflict',
      twin: 'accepted',
    });
  });

  test('one whose port was edited counts as new', () => {
    const previous = resolveListeners(cluster(gateway('main', [web, { ...twin, port: 81 }])));
    expect(outcomes(resolveListeners(cluster(clashing), { strategy, previous }))).toEqual({
      web: 'accepted',
      twin: 'HostnameConflict',
    });
  });

  test('of merged Gateways the older wins under keep-serving', () => {
    const resources = cluster(gateway('a', [web], {}, day(2)), gateway('b', [twin], {}, day(1)));
    expect(outcomes(resolveListeners(resources, { strategy, mergeGateways: true }))).toEqual({
      web: 'HostnameConflict',
      twin: 'accepted',
    });
  });

  test('validateListeners refuses the clash', () => {
    expect(validateListeners(clashing).map(({ code, object, path }) => [code, object, path])).toEqual([
      ['hostname-conflict', owner, 'spec.listeners[0].hostname'],
      ['hostname-conflict', owner, 'spec.listeners[1].hostname'],
    ]);
  });
});

describe('the stored format of previous', () => {
  // Users hold text like this. It must be written, and be understood, by every later version.
  const STORED =
    '[{"owner":"ListenerSet/team/set","name":"twin","port":80,"protocol":"HTTP","hostname":"a.example.com",' +
    '"accepted":true,"uid":"u1","parent":"Gateway/infra/main","gatewayClassName":"ours"}]';
  const set = listenerSet('team/set', [twin], { uid: 'u1' });
  const options = { strategy, mergeGateways: true } as const;

  test('is written', () => {
    const result = resolveListeners(cluster(gateway('main', [{ ...web, port: 81 }]), set), options);
    expect(JSON.stringify(result.slice(1))).toBe(STORED);
  });

  test.each([
    [{}, true],
    [{ uid: undefined, parent: undefined, gatewayClassName: undefined }, true],
    [{ uid: null, parent: null, gatewayClassName: null }, true],
    [{ conflict: 1, reason: 2, message: 3, addedLater: 4 }, true],
    [{ accepted: false }, false],
    [{ owner: 'ListenerSet/team/other' }, false],
    [{ name: 'other' }, false],
    [{ port: 81 }, false],
    [{ protocol: 'HTTPS' }, false],
    [{ hostname: 'b.example.com' }, false],
    [{ hostname: undefined }, false],
    [{ uid: 'u0' }, false],
    [{ parent: 'Gateway/infra/other' }, false],
    [{ gatewayClassName: 'other' }, false],
  ])('is read: with %o, incumbent: %s', (change, isIncumbent) => {
    const previous = [{ ...JSON.parse(STORED)[0], ...change }];
    const result = resolveListeners(cluster(gateway('main', [web]), set), { ...options, previous });
    expect(result.map(({ accepted }) => accepted)).toEqual([!isIncumbent, isIncumbent]);
  });
});

describe('keep-serving', () => {
  test('a Gateway that is made again inherits nothing', () => {
    const previous = resolveListeners(cluster(gateway('main', [web], {}, { uid: 'u1' })));
    const again = (uid: string) =>
      outcomes(resolveListeners(cluster(gateway('main', [web, twin], {}, { uid })), { strategy, previous }));
    expect([again('u1').web, again('u2').web]).toEqual(['accepted', 'HostnameConflict']);
  });

  test('an older ListenerSet that moves to another Gateway displaces nobody there', () => {
    const others = [gateway('main', [web]), gateway('other', [listener('spare', 'TCP', 22)])];
    const previous = resolveListeners(
      cluster(
        others,
        listenerSet('old', [{ ...twin, port: 8 }], day(1), 'other'),
        listenerSet('new', [{ ...web, name: 'held', port: 8 }], day(2)),
      ),
    );
    const moved = cluster(
      others,
      listenerSet('old', [{ ...twin, port: 8 }], day(1)),
      listenerSet('new', [{ ...web, name: 'held', port: 8 }], day(2)),
    );
    expect(outcomes(resolveListeners(moved, { strategy, previous }))).toMatchObject({
      held: 'accepted',
      twin: 'HostnameConflict',
    });
  });

  test('editing tls or allowedRoutes keeps a listener an incumbent', () => {
    const secure = listener('secure', 'HTTPS', 443);
    const previous = resolveListeners(cluster(gateway('main', [secure])));
    const edited = {
      ...secure,
      tls: { certificateRefs: [{ name: 'next' }] },
      allowedRoutes: { namespaces: { from: 'All' } },
    };
    const result = resolveListeners(cluster(gateway('main', [edited, listener('raw', 'TCP', 443)])), {
      strategy,
      previous,
    });
    expect(outcomes(result)).toEqual({ secure: 'accepted', raw: 'ProtocolConflict' });
  });
});

test.each([
  { rule: 'no timestamp is the newest', first: ['z/z', day(9)], second: ['a/a', {}] },
  { rule: 'the slash takes part in a tie', first: ['a-b/x', day(1)], second: ['a/x', day(1)] },
  {
    rule: 'times are instants',
    first: ['z/z', { creationTimestamp: '2026-01-01T01:00:00+02:00' }],
    second: ['a/a', day(1)],
  },
  {
    rule: 'times are whole seconds',
    first: ['a/a', { creationTimestamp: new Date(900) }],
    second: ['z/z', { creationTimestamp: new Date(100) }],
  },
] as any[])('of two ListenerSets, $rule', ({ first, second }) => {
  const resources = cluster(
    gateway('main', [listener('spare', 'TCP', 22)]),
    listenerSet(first[0], [web], first[1]),
    listenerSet(second[0], [twin], second[1]),
  );
  expect(outcomes(resolveListeners(resources))).toMatchObject({ web: 'accepted', twin: 'HostnameConflict' });
});

test('only Gateways of one class are merged', () => {
  const resources = cluster(gateway('a', [web]), gateway('b', [twin], { gatewayClassName: 'other' }));
  expect(outcomes(resolveListeners(resources, { mergeGateways: true }))).toEqual({
    web: 'accepted',
    twin: 'accepted',
  });
});

test('a conflict names at most 64 rivals', () => {
  const gateways = Array.from({ length: 100 }, (_, index) => gateway(`g${index}`, [web]));
  const sizes = resolveListeners({ gateways }, { mergeGateways: true }).map(
    ({ conflict }) => conflict?.with.length,
  );
  expect(sizes).toEqual(gateways.map(() => 64));
});

test('an unsupported protocol says so, and blocks nobody', () => {
  const resources = cluster(gateway('main', [web, listener('raw', 'TCP', 80)]));
  expect(resolveListeners(resources, { supportedProtocols: ['HTTP', 'HTTPS'] })).toMatchObject([
    { accepted: true },
    {
      accepted: false,
      reason: 'UnsupportedProtocol',
      message: 'protocol "TCP" is not supported; use one of HTTP, HTTPS',
    },
  ]);
});

test("a protocol of the controller's own follows the one that it is like", () => {
  const resources = cluster(
    gateway('main', [web, listener('quic', 'example.com/quic', 80), listener('dns', 'UDP', 80)]),
  );
  const supportedProtocols = ['HTTP', 'UDP', { name: 'example.com/quic', like: 'UDP' } as const];
  expect(outcomes(resolveListeners(resources, { supportedProtocols }))).toEqual({
    web: 'accepted',
    quic: 'ProtocolConflict',
    dns: 'ProtocolConflict',
  });
});

describe('recoverListeners', () => {
  const [stored] = withStatus([gateway('main', [web, listener('odd', 'SCTP', 9)], {}, { uid: 'u1' })]);

  test('gives the listeners that status accepts', () => {
    expect(recoverListeners({ gateways: [stored] })).toStrictEqual([
      {
        owner,
        name: 'web',
        port: 80,
        protocol: 'HTTP',
        hostname: 'a.example.com',
        accepted: true,
        uid: 'u1',
      },
    ]);
  });

  test.each([2, 0, undefined])('trusts nothing at generation %s', (generation) => {
    expect(
      recoverListeners({ gateways: [{ ...stored, metadata: { ...stored.metadata, generation } }] }),
    ).toEqual([]);
  });
});

test('previous may be larger than any one object', () => {
  const rivals = Array.from({ length: 64 }, () => ({ owner, name: 'web' }));
  const loser = { owner, ...twin, accepted: false, conflict: { reason: 'HostnameConflict', with: rivals } };
  const previous = Array(30_000)
    .fill(loser)
    .concat({ owner, ...web, accepted: true });
  expect(resolveListeners(cluster(gateway('main', [web, twin])), { strategy, previous })[0]?.accepted).toBe(
    true,
  );
});
