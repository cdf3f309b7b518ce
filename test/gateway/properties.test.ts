import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  attachRoutes,
  previewGatewayEdit,
  recoverListeners,
  resolveListeners,
} from '../../src/gateway/index.js';
import {
  brief,
  cluster,
  controllerName,
  day,
  gateway,
  LATER,
  listener,
  listenerSet,
  namespace,
  route,
  statusOf,
  tlsSecret,
  withStatus,
} from '../support/gateway-objects.js';
import { type Bid, clash, naiveLosers, takesHost } from '../support/gateway-oracle.js';

const HOSTNAMES = ['a.x.com', 'b.a.x.com', 'x.com', 'ax.com', '*.x.com', '*.a.x.com', '*.com'];
/** A request for each hostname above, and one that only each wildcard takes. */
const HOSTS = [...HOSTNAMES.map((hostname) => hostname.replace('*', 'q')), 'q.org'];
const maybe = <T>(...values: T[]) => fc.constantFrom<T | undefined>(undefined, ...values);

const shapes = (hostnames: string[]) =>
  fc.record({
    protocol: fc.constantFrom('HTTP', 'HTTP', 'HTTPS', 'TLS', 'TCP', 'UDP'),
    port: fc.constantFrom(80, 80, 81),
    hostname: maybe(...hostnames),
  });
const toListener = (name: string, { protocol, port, hostname }: any, rest = {}) =>
  listener(name, protocol, port, protocol === 'TCP' || protocol === 'UDP' ? undefined : hostname, rest);

/** Oldest first within each kind. The last two sets are of one age, so their names decide. */
const OWNERS = [
  { kind: 'Gateway', name: 'z', parent: 'z', created: 2 },
  { kind: 'Gateway', name: 'y', parent: 'y', created: 3 },
  { kind: 'ListenerSet', name: 's', parent: 'z', created: 1 },
  { kind: 'ListenerSet', name: 'p', parent: 'y', created: 4 },
  { kind: 'ListenerSet', name: 'q', parent: 'z', created: 4 },
];

/** Each step is a batch that sets or removes some listeners. */
const edit = fc.record({
  owner: fc.nat(OWNERS.length - 1),
  name: fc.constantFrom('a', 'b', 'c'),
  shape: fc.option(shapes(['a.x.com', '*.x.com'])),
});
const histories = fc.array(fc.array(edit, { minLength: 1, maxLength: 5 }), { minLength: 3, maxLength: 7 });

function* statesOf(history: any[][]) {
  // A listener on a port of its own keeps every object valid.
  const specs = OWNERS.map((_, index) => new Map([['spare', listener('spare', 'TCP', 9000 + index)]]));
  for (const batch of history) {
    for (const { owner, name, shape } of batch) {
      if (shape) specs[owner]!.set(name, toListener(name, shape));
      else specs[owner]!.delete(name);
    }
    yield OWNERS.map(({ kind, name, parent, created }, index) => {
      const listeners = [...specs[index]!.values()];
      return kind === 'Gateway'
        ? gateway(name, listeners, {}, day(created))
        : listenerSet(name, listeners, day(created), parent);
    });
  }
}

const idOf = ({ owner, name, port, protocol, hostname }: any) =>
  [owner, name, port, protocol, hostname].join(' ');
const ownerOf = (key: string) => OWNERS.find(({ name }) => key.endsWith(`/${name}`))!;

describe.each([
  { strategy: 'reject-all', mergeGateways: false },
  { strategy: 'reject-all', mergeGateways: true },
  { strategy: 'keep-serving', mergeGateways: false },
  { strategy: 'keep-serving', mergeGateways: true },
] as const)('over random edits under $strategy, merged: $mergeGateways', (options) => {
  const keepServing = options.strategy === 'keep-serving';
  const planeOf = (key: string) => (options.mergeGateways ? '' : ownerOf(key).parent);

  /** Runs `check` after each batch, with each result stored as JSON for the next. */
  function afterEachEdit(numRuns: number, check: (step: any) => void) {
    const property = fc.property(histories, (history) => {
      let previous: any[] = [];
      for (const objects of statesOf(history)) {
        const result = resolveListeners(cluster(objects), { ...options, previous });
        check({ objects, previous, result });
        previous = JSON.parse(JSON.stringify(result));
      }
    });
    fc.assert(property, { seed: 7, numRuns });
  }

  test('accepted listeners never clash, and the losers are those of the naive procedure', () => {
    afterEachEdit(100, ({ previous, result }) => {
      for (const plane of new Set(result.map(({ owner }: any) => planeOf(owner)))) {
        const entries: any[] = result.filter(({ owner }: any) => planeOf(owner) === plane);
        const accepted = entries.filter((entry) => entry.accepted);
        expect(accepted.filter((a) => accepted.some((b) => a !== b && clash(a, b)))).toEqual([]);

        const bids: (Bid & { owner: string; name: string })[] = entries.map((entry) => {
          const inGateway = entry.owner.startsWith('Gateway');
          const rank = inGateway && !keepServing ? 0 : OWNERS.indexOf(ownerOf(entry.owner));
          return { ...entry, id: idOf(entry), rank, inGateway };
        });
        const losers = naiveLosers(
          bids,
          keepServing ? previous.filter((entry: any) => entry.accepted).map(idOf) : undefined,
        );
        const expected = bids.map((bid) => {
          const rivals: any[] | undefined = losers.get(bid);
          const isProtocol = rivals?.some((rival) => clash(bid, rival) === 'ProtocolConflict');
          const names = rivals?.map(({ owner, name }) => `${owner} ${name}`).sort();
          return rivals ? [isProtocol ? 'ProtocolConflict' : 'HostnameConflict', names] : 'accepted';
        });
        const actual = entries.map(({ accepted, conflict }) =>
          accepted
            ? 'accepted'
            : [conflict.reason, conflict.with.map(({ owner, name }: any) => `${owner} ${name}`)],
        );
        expect(actual).toEqual(expected);
      }
    });
  });

  test('feeding a result back changes nothing, whole or with only the required fields', () => {
    afterEachEdit(30, ({ objects, result }) => {
      const bare = result.map(({ owner, name, port, protocol, hostname, accepted }: any) => ({
        owner,
        name,
        port,
        protocol,
        hostname,
        accepted,
      }));
      for (const previous of [result, bare])
        expect(resolveListeners(cluster(objects), { ...options, previous })).toEqual(result);
    });
  });

  test('a restart after status is stored changes nothing', () => {
    afterEachEdit(15, ({ objects, previous, result }) => {
      const stored = withStatus(objects, { ...options, previous });
      const recovered = recoverListeners(cluster(stored), options);
      expect(recovered).toEqual(result.filter(({ accepted }: any) => accepted));
      const again = Object.values(statusOf(stored, { ...options, previous: recovered, now: LATER }));
      expect(again.map(({ changed }) => changed)).toEqual(OWNERS.map(() => false));
    });
  });

  test(
    keepServing
      ? 'no serving, unedited listener is displaced'
      : 'serving, unedited listeners do get displaced',
    () => {
      let displaced = 0;
      afterEachEdit(100, ({ previous, result }) => {
        const serving = new Set(previous.filter(({ accepted }: any) => accepted).map(idOf));
        displaced += result.filter((entry: any) => serving.has(idOf(entry)) && !entry.accepted).length;
      });
      expect(displaced === 0).toBe(keepServing);
    },
  );

  test('the preview names the listeners that serve on one side only', () => {
    const property = fc.property(histories, (history) => {
      const [before, after] = [...statesOf(history)]
        .slice(-2)
        .map((objects) => cluster(objects, tlsSecret()));
      const serving = (resources: any, previous: any) =>
        attachRoutes(resources, { ...options, controllerName, previous })
          .filter(({ serving }) => serving)
          .map(({ listener }) => idOf(listener));
      const old = serving(before, []);
      const next = serving(after, resolveListeners(before!, options));
      const { offline, online } = previewGatewayEdit(before!, after!, options);
      expect(offline.listeners.map(idOf)).toEqual(old.filter((id) => !next.includes(id)));
      expect(online.listeners.map(idOf)).toEqual(next.filter((id) => !old.includes(id)));
    });
    fc.assert(property, { seed: 7, numRuns: 40 });
  });
});

test('routes attach, and hostnames overlap, as a look at every pair says', () => {
  const TEAMS: Record<string, string | undefined> = { infra: undefined, red: 'red', blue: 'blue' };
  const KINDS: Record<string, string[]> = {
    HTTP: ['HTTPRoute', 'GRPCRoute'],
    HTTPS: ['HTTPRoute', 'GRPCRoute'],
    TLS: ['TLSRoute'],
    TCP: ['TCPRoute'],
    UDP: ['UDPRoute'],
  };
  const listeners = fc.array(
    fc.record({
      shape: shapes(HOSTNAMES),
      from: fc.constantFrom('Same', 'All', 'red', 'blue'),
      only: maybe('HTTPRoute'),
    }),
    // Past six, indexes take over from a scan.
    { minLength: 1, maxLength: 24, size: 'max' },
  );
  const routes = fc.array(
    fc.record({
      kind: fc.constantFrom('HTTPRoute', 'HTTPRoute', 'GRPCRoute', 'TLSRoute', 'TCPRoute', 'UDPRoute'),
      home: fc.constantFrom(...Object.keys(TEAMS)),
      hostnames: fc.uniqueArray(fc.constantFrom(...HOSTNAMES), { maxLength: 2 }),
      refs: fc.uniqueArray(
        fc.record({ sectionName: maybe(undefined, 'l0', 'l9'), port: maybe(80, 81, 82) }),
        { minLength: 1, maxLength: 2, selector: (ref) => JSON.stringify(ref) },
      ),
    }),
    { maxLength: 9 },
  );
  const property = fc.property(listeners, routes, (listeners, routes) => {
    const specs = listeners.map(({ shape, from, only }, index) => {
      const namespaces =
        from in TEAMS ? { from: 'Selector', selector: { matchLabels: { team: from } } } : { from };
      return {
        ...toListener(`l${index}`, shape, { allowedRoutes: { namespaces, kinds: only && [{ kind: only }] } }),
      };
    });
    const objects = [
      gateway('main', specs),
      Object.entries(TEAMS).map(([name, team]) => namespace(name, { team })),
      routes.map(({ kind, home, hostnames, refs }, index) =>
        route(
          `${home}/r${index}`,
          { hostnames, parentRefs: refs.map((ref) => ({ ...ref, namespace: 'infra', name: 'main' })) },
          kind,
        ),
      ),
    ];
    const results = statusOf(objects);
    const expected = specs.map((): Record<string, string[]> => ({}));
    for (const [index, { kind, home, hostnames, refs }] of routes.entries()) {
      const key = `${kind}/${home}/r${index}`;
      const own =
        kind === 'TCPRoute' || kind === 'UDPRoute' || hostnames.length === 0 ? [undefined] : hostnames;
      const hostsOn = (l: number) =>
        HOSTS.filter(
          (host) => takesHost(specs[l].hostname, host) && own.some((name) => takesHost(name, host)),
        );
      const reasons = refs.map(({ sectionName, port }) => {
        const named = [...specs.keys()].filter(
          (l) => (sectionName ?? `l${l}`) === `l${l}` && (port ?? specs[l].port) === specs[l].port,
        );
        const allowed = named.filter((l) => {
          const { from, only, shape } = listeners[l]!;
          return (
            KINDS[shape.protocol]!.includes(kind) &&
            (only ?? kind) === kind &&
            ['All', TEAMS[home] ?? 'Same'].includes(from)
          );
        });
        const matched = allowed.filter((l) => hostsOn(l).length > 0);
        for (const l of matched) expected[l]![key] = hostsOn(l);
        if (named.length === 0) return 'False/NoMatchingParent';
        if (allowed.length === 0) return 'False/NotAllowedByListeners';
        return matched.length === 0 ? 'False/NoMatchingListenerHostname' : 'True/Accepted';
      });
      expect(results[key].status.parents.map((entry: any) => brief(entry).Accepted)).toEqual(reasons);
    }
    const served = (hostnames: readonly string[]) =>
      HOSTS.filter((host) => hostnames.length === 0 || hostnames.some((name) => takesHost(name, host)));
    const actual = attachRoutes(cluster(objects), { controllerName }).map(({ routes }) =>
      Object.fromEntries(routes.map(({ route, hostnames }) => [route, served(hostnames)])),
    );
    expect(actual).toEqual(expected);

    const bearers = specs.filter(({ tls }) => tls);
    const overlaps = (a: any) =>
      bearers.includes(a) &&
      bearers.some(
        (b) =>
          b !== a &&
          b.port === a.port &&
          HOSTS.some((host) => takesHost(a.hostname, host) && takesHost(b.hostname, host)),
      );
    expect(
      results['Gateway/infra/main'].status.listeners.map((entry: any) => [
        entry.attachedRoutes,
        'OverlappingTLSConfig' in brief(entry),
      ]),
    ).toEqual(specs.map((spec, l) => [Object.keys(expected[l]!).length, overlaps(spec)]));
  });
  fc.assert(property, { seed: 7, numRuns: 200 });
});
