import fc from 'fast-check';
import { expect, test } from 'vitest';
import { objectKey } from '../../../src/core/index.js';
import {
  attachRoutes,
  compileRoutes,
  lintRoutes,
  previewGatewayEdit,
  validateListeners,
} from '../../../src/gateway/index.js';
import {
  cluster,
  controllerName,
  day,
  gateway,
  listener,
  listenerSet,
  route,
  tlsSecret,
} from '../../support/gateway-objects.js';
import { deepFreeze } from '../../support/inputs.js';
import { service, to } from '../../support/routing-objects.js';
import { chooseListener, entryFits, hostOn, listEntries, naiveShares } from '../../support/routing-oracle.js';

const pick = fc.constantFrom;
const some = <T>(item: fc.Arbitrary<T>, maxLength: number, minLength = 0) =>
  fc.array(item, { minLength, maxLength, size: 'max' });
const partial = (fields: Record<string, fc.Arbitrary<unknown>>) =>
  fc.record(fields, { requiredKeys: [], noNullPrototype: true });

const HOSTNAMES = ['a.x.com', 'b.x.com', 'a.e.x.com', '*.x.com', '*.e.x.com', '*.com'];
/** Each hostname has a host here that no narrower one takes. */
const HOSTS = ['a.x.com', 'b.x.com', 'c.x.com', 'a.e.x.com', 'b.e.x.com', 'x.com', 'x.org'];

const valueMatches = (names: string[]) =>
  fc.uniqueArray(
    fc
      .tuple(
        pick(...names),
        pick<object>({ value: '1' }, { value: '2' }, { type: 'RegularExpression', value: '1|22' }),
      )
      .map(([name, rest]) => ({ name, ...rest })),
    { selector: ({ name }) => name, maxLength: 2 },
  );
const paths = (type: string, ...values: string[]) => values.map((value) => ({ type, value }));
const MATCHES: Record<string, fc.Arbitrary<unknown>> = {
  HTTPRoute: partial({
    path: pick(
      ...paths('PathPrefix', '/', '/a', '/a/', '/a/b', '/ab'),
      ...paths('Exact', '/a', '/a/', '/a/b'),
      ...paths('RegularExpression', '/a.*', '/[ab]/b', '('),
    ),
    method: pick(undefined, 'GET', 'POST'),
    headers: valueMatches(['x', 'X', 'constructor']),
    queryParams: pick(0, 1).chain((has) => (has ? valueMatches(['q', 'Q']) : fc.constant(undefined))),
  }),
  GRPCRoute: partial({
    method: pick<object>(
      { service: 'a' },
      { method: 'b' },
      { service: 'a', method: 'b' },
      { type: 'RegularExpression', service: 'a|ab' },
    ),
    headers: valueMatches(['x', 'X']),
  }),
};
const backends = some(fc.record({ name: pick('a', 'b', 'gone'), weight: pick(undefined, 0, 3) }), 2).map(
  (refs) => to(...refs),
);

function routeOf(kind: string) {
  const matches = MATCHES[kind] ? some(MATCHES[kind], 3) : fc.constant(undefined);
  const parent = fc.record({
    name: fc.constant('main'),
    kind: pick('Gateway', 'Gateway', 'ListenerSet'),
    sectionName: pick(undefined, undefined, 'l0', 'l1'),
  });
  return fc.record({
    kind: fc.constant(kind),
    age: pick(1, 2),
    parentRefs: some(parent, 2, 1),
    hostnames: some(pick(...HOSTNAMES), 2),
    rules: some(
      fc.tuple(matches, backends).map(([matches, refs]) => ({ matches, ...refs })),
      MATCHES[kind] ? 3 : 1,
      1,
    ),
  });
}

const SOCKETS: [string, number][] = [
  ['HTTP', 80],
  ['HTTP', 80],
  ['HTTP', 80],
  ['HTTPS', 443],
  ['HTTPS', 443],
  ['TLS', 443],
  ['TCP', 53],
  ['UDP', 53],
];
const listeners = some(
  fc.tuple(pick(...SOCKETS), pick(undefined, ...HOSTNAMES), pick('cert', 'cert', 'gone')),
  5,
  1,
).map((rows) =>
  rows.map(([[protocol, port], hostname, name], index) =>
    listener(
      `l${index}`,
      protocol,
      port,
      port === 53 ? undefined : hostname,
      protocol === 'HTTPS' ? { tls: { certificateRefs: [{ name }] } } : {},
    ),
  ),
);
const routes = some(
  pick('HTTPRoute', 'HTTPRoute', 'HTTPRoute', 'GRPCRoute', 'TLSRoute', 'TCPRoute', 'UDPRoute').chain(routeOf),
  10,
  2,
).map((specs) =>
  specs.map(({ kind, age, ...spec }, index) => route(`r${(index * 7) % 10}`, spec, kind, day(age))),
);
const FIXED = [service('a', {}), service('b', {}), tlsSecret()];
const clusterOf = (own: object[], ofSet: object[] | undefined, all: object[]) =>
  deepFreeze(cluster(gateway('main', own), ofSet ? listenerSet('main', ofSet) : [], all, FIXED));

const request = fc
  .record({
    socket: pick(...SOCKETS),
    host: pick(...HOSTS),
    sni: pick(undefined, undefined, 'a.x.com'),
    method: pick('GET', 'POST'),
    path: pick('/', '/a', '/a/', '/a/b', '/a/b', '/ab', '/ab/b', '/a/b/c', '/b/b'),
    query: pick('', '?q=1', '?Q=2&q=22&q=1'),
    headers: fc.record({
      x: pick(undefined, '1', '2', '22'),
      constructor: pick(undefined, '1'),
      'content-type': pick(undefined, 'application/grpc'),
    }),
  })
  .map(({ socket: [protocol, port], path, query, sni, ...rest }): any => ({
    ...rest,
    protocol,
    port,
    path: path + query,
    sni: port === 443 ? sni : undefined,
  }));
const REQUESTS = fc.sample(request, { seed: 1, numRuns: 120 });

/** The listener, match and shares of a request, from rows and a way to list a row's entries. */
function decide(
  rows: readonly any[],
  entriesOf: (row: any) => any[],
  sharesOf: (entry: any) => unknown,
  sent: any,
) {
  const { row, failure } = chooseListener(rows, sent);
  const entry = failure
    ? undefined
    : entriesOf(row).find((candidate) => entryFits(candidate, hostOn(row, sent), sent));
  const miss = failure ?? (row.listener.protocol.startsWith('HTTP') ? 404 : 'reject');
  return JSON.stringify([
    row?.listener.owner,
    row?.listener.name,
    entry?.route,
    entry?.rule,
    entry?.match,
    entry ? sharesOf(entry) : [[miss, 1]],
  ]);
}

function sharesInTable({ route: key, backends: listed }: any) {
  const failure = /^(HTTP|GRPC)/.test(key) ? 500 : 'reject';
  return listed.length > 0
    ? listed.map(({ backend, share }: any) => [backend ?? failure, share])
    : [[failure, 1]];
}

test('route, a scan of the table and the naive oracle agree', () => {
  const seen = new Set<unknown>();
  const property = fc.property(listeners, listeners, routes, (own, ofSet, all) => {
    const resources = clusterOf(own, ofSet, all);
    const model = compileRoutes(resources);
    const [attached, table] = [attachRoutes(resources, { controllerName }), model.table()];
    const routesByKey = new Map(all.map((object) => [objectKey(object), object]));
    const entries = new Map(attached.map((row) => [row, listEntries(row, routesByKey)]));
    const actual = REQUESTS.map((sent) => {
      const { listener: id, route: key, rule, match, outcomes, caveats } = model.route(sent);
      const shares = outcomes.map((outcome: any) => [
        outcome.backend ?? outcome.status ?? 'reject',
        outcome.share,
      ]);
      for (const trait of [key?.split('/')[0], shares[0]?.[0], ...caveats]) seen.add(trait);
      return JSON.stringify([id?.owner, id?.name, key, rule, match, shares]);
    });
    expect(actual).toEqual(
      REQUESTS.map((sent) =>
        decide(
          attached,
          (row) => entries.get(row) ?? [],
          (entry) => naiveShares(entry, ['a', 'b']),
          sent,
        ),
      ),
    );
    expect(actual).toEqual(REQUESTS.map((sent) => decide(table, (row) => row.entries, sharesInTable, sent)));
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
  const kinds = ['HTTPRoute', 'GRPCRoute', 'TLSRoute', 'TCPRoute', 'UDPRoute'];
  expect([...seen]).toEqual(
    expect.arrayContaining([...kinds, 404, 421, 500, 'reject', 'regex', 'host-fallthrough']),
  );
});

/** `route host` for each route that is attached, for a host, to the serving listener that gets the host. */
function listServed(resources: any): Map<string, string> {
  const rows = attachRoutes(resources, { controllerName });
  const served = new Map<string, string>();
  for (const host of HOSTS) {
    const { row, failure } = chooseListener(rows, { protocol: 'HTTP', port: 80, host });
    for (const { route: key, hostnames } of failure ? [] : row.routes) {
      if (coversAny(hostnames, host)) served.set(`${key} ${host}`, row.listener.owner);
    }
  }
  return served;
}

const coversAny = (hostnames: readonly string[], host: string) =>
  hostnames.length === 0 ||
  hostnames.some((hostname) => entryFits({ route: '', hostname, when: {} }, host, { path: '' }));

test('the preview and protectHostnames name just the routes from which a new ListenerSet takes a host', () => {
  const http = fc
    .uniqueArray(pick(undefined, ...HOSTNAMES), { minLength: 1, maxLength: 3 })
    .map((names) => names.map((name, index) => listener(`l${index}`, 'HTTP', 80, name)));
  const counts = { refused: 0, admitted: 0 };
  const property = fc.property(http, http, routes, (own, added, all) => {
    const [before, after] = [clusterOf(own, undefined, all), clusterOf(own, added, all)];
    const [old, next] = [listServed(before), listServed(after)];
    const lost = [...old.keys()].filter((pair) => !next.has(pair));
    const { offline } = previewGatewayEdit(before, after);
    for (const pair of lost) {
      const [key, host = ''] = pair.split(' ');
      const named = offline.routes.find((change) => change.route === key)?.listeners ?? [];
      expect(
        named.some(({ hostnames }) => coversAny(hostnames, host)),
        pair,
      ).toBe(true);
    }
    for (const change of offline.routes) {
      expect(change.entirely).toBe(![...next.keys()].some((pair) => pair.startsWith(`${change.route} `)));
      expect(
        lost.some((pair) => pair.startsWith(`${change.route} `)),
        change.route,
      ).toBe(true);
    }
    expect(previewGatewayEdit(after, before).online).toEqual(offline);
    const problems = validateListeners(listenerSet('main', added), {
      existing: before,
      protectHostnames: true,
    });
    expect(problems.some(({ code }) => code === 'takes-hostname')).toBe(lost.length > 0);
    counts[lost.length > 0 ? 'refused' : 'admitted']++;
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
  expect(Math.min(counts.refused, counts.admitted)).toBeGreaterThan(15);
});

test('a match is reported as shadowed just if the table has an equal one before it', () => {
  const describeValues = (list: any[] = [], fold: boolean) =>
    list.map(({ type, name, value }) => `${type} ${fold ? name.toLowerCase() : name} ${value}`).sort();
  const conditionsOf = ({ hostname, route: key, when: { path, method, headers, queryParams } }: any) =>
    JSON.stringify([
      hostname,
      key.startsWith('GRPC'),
      path?.type,
      path?.type === 'PathPrefix' ? path.value.replace(/\/$/, '') : path?.value,
      method,
      describeValues(headers, true),
      describeValues(queryParams, false),
    ]);
  let count = 0;
  const property = fc.property(listeners, routes, (own, all) => {
    const resources = clusterOf(own, undefined, all);
    const shadowed = compileRoutes(resources)
      .table()
      .filter(({ serving }) => serving)
      .flatMap(({ entries }) =>
        entries.filter((entry, index) => entries.map(conditionsOf).indexOf(conditionsOf(entry)) < index),
      );
    const found = lintRoutes(resources).filter(({ code }) => code === 'shadowed-match');
    expect(
      found.map(({ object, path }) => `${object} ${path.match(/\d+/g)?.concat('0').slice(0, 2)}`).sort(),
    ).toEqual([...new Set(shadowed.map(({ route: key, rule, match }) => `${key} ${rule},${match}`))].sort());
    count += found.length;
  });
  fc.assert(property, { seed: 1, numRuns: 80 });
  expect(count).toBeGreaterThan(20);
});
