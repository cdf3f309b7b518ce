// Times `compileRoutes` and `route`, in processor time, best of several turns. Every answer is checked.
//
// compile: 1,000 Gateways or ListenerSets and 10,000 routes with stored status, against `JSON.parse` of the same
//   input. A listener is compiled at its first request, so a second figure adds one request to each listener.
// scale: the same 100 requests among 10,000 routes and among 100, for each way in which routes can differ.
// lookup: `route` against find-my-way's `find`, on the same paths. `route` also checks the request, chooses the
//   listener and the hostname, and builds the answer; `find` returns a stored handler.
//
// `npm run bench -- routing scale` runs one part.
import assert from 'node:assert/strict';
import FindMyWay from 'find-my-way';
import { compileRoutes, computeGatewayStatus } from 'kube-primitives';
import { controllerName, object, SHAPES, times } from './gateway-clusters.js';
import { bestTimes, report } from './measure.js';

function withStoredStatus(cluster) {
  const results = computeGatewayStatus(cluster, { controllerName, now: '2026-01-01T00:00:00Z' });
  const stored = (kind) => results.filter((result) => result.kind === kind).map((result) => result.object);
  return {
    ...cluster,
    gateways: stored('Gateway'),
    listenerSets: stored('ListenerSet'),
    routes: stored('HTTPRoute'),
  };
}

function compile() {
  for (const [name, build] of Object.entries(SHAPES)) {
    const text = JSON.stringify(withStoredStatus(build(1000)));
    const resources = JSON.parse(text);
    const requests = times(2000, (index) => {
      const tenant = index >> 1;
      const gateway = name === 'sets' ? 'infra/main' : `t${tenant}/main`;
      return { gateway, protocol: index % 2 ? 'HTTPS' : 'HTTP', host: `r${tenant}.t${tenant}.example.com` };
    });
    const compileAndAsk = () => {
      const model = compileRoutes(resources, { controllerName });
      assert.ok(requests.every((request) => model.route(request).outcomes[0].action === 'forward'));
    };
    const [parse, alone, asked] = bestTimes(
      [() => JSON.parse(text), () => compileRoutes(resources, { controllerName }), compileAndAsk],
      15,
    );
    const detail = (time) => `${time.toFixed(0)} ms, JSON.parse ${parse.toFixed(0)} ms`;
    report(`${name}: compile / JSON.parse`, alone / parse, { atMost: 5, detail: detail(alone) });
    report(`${name}: compile / JSON.parse`, alone / parse, { atMost: 2.5, target: true });
    report(`${name}: compile, and ask each listener / JSON.parse`, asked / parse, {
      atMost: 5,
      detail: detail(asked),
    });
  }
}

const pathOf = (n) => `/api/v${n % 3}/team-${n % 50}/service-${n}`;

/** For each way in which routes can differ: the nth route, and a request that only it takes. */
const DIFFERENCES = {
  hostname: (n) => [{ hostnames: [`r${n}.example.com`] }, { host: `r${n}.example.com` }],
  wildcard: (n) => [{ hostnames: [`*.r${n}.example.com`] }, { host: `a.b.r${n}.example.com` }],
  'exact path': (n) => [{ match: { path: { type: 'Exact', value: pathOf(n) } } }, { path: pathOf(n) }],
  'path prefix': (n) => [{ match: { path: { value: pathOf(n) } } }, { path: `${pathOf(n)}/items/7` }],
  header: (n) => [
    {
      match: {
        headers: [
          { name: 'env', value: 'prod' },
          { name: 'tenant', value: `t${n}` },
        ],
      },
    },
    { headers: { env: 'prod', tenant: `t${n}` } },
  ],
  'header name': (n) => [
    { match: { headers: [{ name: `x-${n}`, value: '1' }] } },
    { headers: { [`x-${n}`]: '1' } },
  ],
  query: (n) => [
    { match: { queryParams: [{ name: 'tenant', value: `t${n}` }] } },
    { path: `/?tenant=t${n}` },
  ],
  'path and header': (n) => {
    const [path, tenant] = [pathOf(n % 100), `t${Math.floor(n / 100)}`];
    return [
      { match: { path: { value: path }, headers: [{ name: 'tenant', value: tenant }] } },
      { path, headers: { tenant } },
    ];
  },
  'path pattern': (n) => [
    { match: { path: { type: 'RegularExpression', value: `${pathOf(n)}/items/\\d+` } } },
    { path: `${pathOf(n)}/items/7` },
  ],
  'gRPC service and method': (n) => {
    const [service, method] = [`shop.S${n % 100}`, `M${Math.floor(n / 100)}`];
    return [{ kind: 'GRPCRoute', match: { method: { service, method } } }, { grpc: `${service}/${method}` }];
  },
  'gRPC service': (n) => [
    { kind: 'GRPCRoute', match: { method: { service: `shop.S${n}`, method: 'Get' } } },
    { grpc: `shop.S${n}/Get` },
  ],
};

/** A model of `count` routes on one listener. The routes from 0 to 99 are the newest, so they rank last. */
function modelOf(count, differ) {
  const listeners = [{ name: 'http', port: 80, protocol: 'HTTP' }];
  const routes = times(count, (n) => {
    const [{ kind = 'HTTPRoute', hostnames, match = {} }] = differ(n);
    const rules = [{ matches: [match], backendRefs: [{ name: 'app', port: 80 }] }];
    return object(kind, 'shop', `route-${n}`, count - n, {
      parentRefs: [{ name: 'main' }],
      hostnames,
      rules,
    });
  });
  const gateways = [object('Gateway', 'shop', 'main', 0, { gatewayClassName: 'ours', listeners })];
  return compileRoutes(
    JSON.parse(
      JSON.stringify({ gateways, routes, services: [{ metadata: { name: 'app', namespace: 'shop' } }] }),
    ),
  );
}

function requestsOf(count, differ) {
  return JSON.parse(JSON.stringify(times(count, (n) => ({ host: 'shop.example.com', ...differ(n)[1] }))));
}

const CALLS = 50_000;
const nanoseconds = (time) => `${((time * 1e6) / CALLS).toFixed(0)} ns`;

/** Work of `CALLS` look-ups. `find` gives the name or key of the route that it finds. */
function lookUps(requests, find) {
  for (const [n, request] of requests.entries()) assert.ok(find(request).endsWith(`route-${n}`));
  return () => {
    let found = 0;
    for (let call = 0; call < CALLS; call++) if (find(requests[call % requests.length])) found++;
    assert.equal(found, CALLS);
  };
}

function scale() {
  for (const [name, differ] of Object.entries(DIFFERENCES)) {
    const requests = requestsOf(100, differ);
    const models = [modelOf(100, differ), modelOf(10_000, differ)];
    const [few, many] = bestTimes(
      models.map((model) => lookUps(requests, (request) => model.route(request).route)),
    );
    report(`by ${name}: among 10,000 / among 100`, many / few, {
      atMost: 3,
      detail: `${nanoseconds(many)}, ${nanoseconds(few)}`,
    });
  }
}

function lookup() {
  for (const [name, suffix] of [
    ['exact path', ''],
    ['path prefix', '/*'],
  ]) {
    const requests = requestsOf(1000, DIFFERENCES[name]);
    const model = modelOf(1000, DIFFERENCES[name]);
    const router = FindMyWay();
    for (let n = 0; n < 1000; n++) router.on('GET', pathOf(n) + suffix, () => {}, `route-${n}`);
    const [ours, theirs] = bestTimes(
      [
        lookUps(requests, (request) => model.route(request).route),
        lookUps(requests, ({ path }) => router.find('GET', path).store),
      ],
      15,
    );
    report(`by ${name}: route / find-my-way`, ours / theirs, {
      atMost: 2,
      target: true,
      detail: `${nanoseconds(ours)}, ${nanoseconds(theirs)}`,
    });
  }
}

const wanted = process.argv.slice(2);
for (const part of [compile, scale, lookup]) if (wanted.length === 0 || wanted.includes(part.name)) part();
