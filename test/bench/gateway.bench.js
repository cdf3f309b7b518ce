// Times `computeGatewayStatus` against `JSON.parse` of the same input, in processor time, best of several
// turns. The input is parsed text, as a controller gets it, and every result's `object` is a full copy.
// Each shape runs with no stored status ("first") and with its own result stored ("at rest"), then at ten
// times the size, where "growth" is that of the time per object. Results are checked each time.
//
// `pairs` times two crowds that a pass over all pairs would make a hundred times slower at ten times the size.
//
// `npm run bench -- gateway sets` runs one shape; add `small` to leave out the larger size.
import assert from 'node:assert/strict';
import { computeGatewayStatus, resolveListeners } from 'kube-primitives';
import { bestTimes, report } from './measure.js';

const controllerName = 'example.com/gateway';
const apiVersion = 'gateway.networking.k8s.io/v1';
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const pem = (label) =>
  btoa(`-----BEGIN ${label}-----\n${`${'A'.repeat(64)}\n`.repeat(20)}-----END ${label}-----\n`);

function object(kind, namespace, name, serial, spec) {
  const creationTimestamp = `${new Date(1.7e12 + serial * 1000).toISOString().slice(0, 19)}Z`;
  return { apiVersion, kind, metadata: { name, namespace, generation: 1, creationTimestamp }, spec };
}

const listeners = (tenant) => [
  { name: 'http', port: 80, protocol: 'HTTP', hostname: `*.t${tenant}.example.com` },
  {
    name: 'https',
    port: 443,
    protocol: 'HTTPS',
    hostname: `*.t${tenant}.example.com`,
    tls: { certificateRefs: [{ name: 'cert' }] },
  },
];

/** Ten routes, a Service and a Secret for each tenant, whose routes name `parentRef`. */
function tenants(count, parentRef) {
  const metadata = (name, tenant) => ({ name, namespace: `t${tenant}` });
  const data = { 'tls.crt': pem('CERTIFICATE'), 'tls.key': pem('PRIVATE KEY') };
  return {
    gatewayClasses: [{ metadata: { name: 'ours' }, spec: { controllerName } }],
    namespaces: times(count, (t) => ({ metadata: { name: `t${t}` } })),
    services: times(count, (t) => ({ metadata: metadata('app', t), spec: { ports: [{ port: 80 }] } })),
    secrets: times(count, (t) => ({ metadata: metadata('cert', t), type: 'kubernetes.io/tls', data })),
    routes: times(count * 10, (r) =>
      object('HTTPRoute', `t${r % count}`, `route-${r}`, r, {
        parentRefs: [parentRef],
        hostnames: [`r${r}.t${r % count}.example.com`],
        rules: [{ backendRefs: [{ name: 'app', port: 80 }] }],
      }),
    ),
  };
}

const SHAPES = {
  gateways: (count) => ({
    ...tenants(count, { name: 'main' }),
    gateways: times(count, (t) =>
      object('Gateway', `t${t}`, 'main', t, { gatewayClassName: 'ours', listeners: listeners(t) }),
    ),
  }),
  sets: (count) => ({
    ...tenants(count, { kind: 'ListenerSet', name: 'main' }),
    gateways: [
      object('Gateway', 'infra', 'main', 0, {
        gatewayClassName: 'ours',
        allowedListeners: { namespaces: { from: 'All' } },
        listeners: [{ name: 'http', port: 80, protocol: 'HTTP' }],
      }),
    ],
    listenerSets: times(count, (t) =>
      object('ListenerSet', `t${t}`, 'main', t, {
        parentRef: { namespace: 'infra', name: 'main' },
        listeners: listeners(t),
      }),
    ),
  }),
};

/** The milliseconds of `JSON.parse` and of the status, and the cluster with that status stored. */
function measure(cluster, { atRest, rounds }) {
  const text = JSON.stringify(cluster);
  const resources = JSON.parse(text);
  const previous = atRest ? resolveListeners(resources) : undefined;
  const options = { controllerName, now: '2026-01-01T00:00:00Z', strategy: 'keep-serving', previous };
  const [parse, status] = bestTimes(
    [() => JSON.parse(text), () => computeGatewayStatus(resources, options)],
    rounds,
  );

  const results = computeGatewayStatus(resources, options);
  const all = results.flatMap((result) => result.status.listeners ?? []);
  assert.equal(
    all.reduce((sum, { attachedRoutes }) => sum + attachedRoutes, 0),
    2 * resources.routes.length,
  );
  assert.ok(
    all.every(({ conditions }) => conditions[0].status === 'True' && conditions[2].status === 'True'),
  );
  assert.ok(results.every(({ changed }) => changed !== atRest));
  const stored = (kind) => results.filter((result) => result.kind === kind).map((result) => result.object);
  const next = {
    ...cluster,
    gateways: stored('Gateway'),
    listenerSets: stored('ListenerSet'),
    routes: stored('HTTPRoute'),
  };
  return { parse, status, next };
}

/** For scale: what the engine's own parser takes to build just the objects that a first status returns. */
function parseOfResult(cluster, { next: { gateways, listenerSets, routes } }) {
  const texts = [cluster, [gateways, listenerSets, routes]].map((value) => JSON.stringify(value));
  const [input, result] = bestTimes(
    texts.map((text) => () => JSON.parse(text)),
    9,
  );
  return result / input;
}

const wanted = process.argv.slice(2);
const chosen = Object.entries(SHAPES).filter(([name]) => wanted.includes(name));
const runsAll = chosen.length === 0 && !wanted.includes('pairs');
for (const [name, build] of runsAll ? Object.entries(SHAPES) : chosen) {
  let clusters = [build(1000), wanted.includes('small') ? undefined : build(10_000)];
  for (const atRest of [false, true]) {
    const label = `${name}, ${atRest ? 'at rest' : 'first'}`;
    const small = measure(clusters[0], { atRest, rounds: 9 });
    const detail = `${small.status.toFixed(0)} ms, JSON.parse ${small.parse.toFixed(0)} ms`;
    report(`${label}: status / JSON.parse`, small.status / small.parse, { atMost: 5, target: true, detail });
    if (!atRest)
      report(`${label}: JSON.parse of the result / of the input`, parseOfResult(clusters[0], small));
    const large = clusters[1] && measure(clusters[1], { atRest, rounds: 3 });
    if (large) {
      const growth = large.status / small.status / 10;
      const detail = `${large.status.toFixed(0)} ms, JSON.parse ${large.parse.toFixed(0)} ms`;
      report(`${label}: growth`, growth, { atMost: 2, target: true, detail });
    }
    clusters = [small.next, large?.next];
  }
}

/** Each has `count` listeners on one port, and gives how many routes should attach to each. */
const CROWDS = {
  'one Gateway, routes with no sectionName': (count) => {
    const allowedRoutes = { namespaces: { from: 'All' } };
    const all = times(count, (t) => ({ ...listeners(t)[0], name: `l${t}`, allowedRoutes }));
    const gateways = [object('Gateway', 'infra', 'main', 0, { gatewayClassName: 'ours', listeners: all })];
    return { resources: { ...tenants(count, { namespace: 'infra', name: 'main' }), gateways }, attached: 10 };
  },
  'merged Gateways that all tie': (count) => {
    const spec = { gatewayClassName: 'ours', listeners: listeners(0) };
    const gateways = times(count, (t) => object('Gateway', `t${t}`, 'main', t, spec));
    return { resources: { ...tenants(count, {}), routes: [], gateways }, attached: 0 };
  },
};

for (const [name, build] of runsAll || wanted.includes('pairs') ? Object.entries(CROWDS) : []) {
  const options = { controllerName, now: '2026-01-01T00:00:00Z', mergeGateways: true };
  const works = [build(1000), build(10_000)].map(({ resources, attached }) => () => {
    const all = computeGatewayStatus(resources, options).flatMap(({ status }) => status.listeners ?? []);
    assert.ok(all.length >= 1000 && all.every(({ attachedRoutes }) => attachedRoutes === attached));
  });
  const [small, large] = bestTimes(works, 3);
  const detail = `${small.toFixed(0)} ms, then ${large.toFixed(0)} ms`;
  report(`${name}: growth`, large / small / 10, { atMost: 2, target: true, detail });
}
