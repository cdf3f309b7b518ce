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
import { controllerName, listeners, object, SHAPES, tenants, times } from './gateway-clusters.js';
import { bestTimes, report } from './measure.js';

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
