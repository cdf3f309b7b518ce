// Spans, as ratios to JSON.parse of the same input in the same process; all times are processor time.
//   load    computeSpans, and createSpanTracker with spanOf of every policy; each walks every distinct set
//   first   the first computeSpans in a fresh process, against that process's first parse
//   events  one event for each call of apply on a loaded, warm tracker; again in a cluster a tenth the size
//   heap    what a tracker keeps once its input is dropped, and what 40,000 add-and-delete cycles leave
//   feed    the node feed's time for each message that it makes, at two sizes of cluster
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { execPath, memoryUsage } from 'node:process';
import { fileURLToPath } from 'node:url';
import { antrea } from 'kube-primitives/plugins';
import { computeSpans, createNodeFeed, createSpanTracker } from 'kube-primitives/span';
import { clusterPolicy, clusterText, namespace, networkPolicy, pod } from './clusters.js';
import { bestTimes, cpuTime, report } from './measure.js';
import { eventsFor } from './span-events.js';

const LOAD_LIMITS = {
  'kubernetes-max': 1.8,
  'small-namespaces': 2.5,
  'large-namespaces': 1.5,
  'one-selector': 3,
  'policy-per-pod': 7,
  'huge-namespace': 2,
  'negative-only': 3.5,
  'cluster-wide': 2.5,
};

const EVENT_LIMITS = [
  ['kubernetes-max', 'pod', 3.5],
  ['kubernetes-max', 'status', 1.2],
  ['kubernetes-max', 'policy', 6],
  ['kubernetes-max', 'namespace', 180],
  ['huge-namespace', 'pod', 2.5],
  ['huge-namespace', 'policy', 6],
  ['one-selector', 'pod', 1],
];

const [part, onlyShape] = process.argv.slice(2);
const wanted = (shape) => onlyShape === undefined || shape === onlyShape;

function walk(spans) {
  let letters = 0;
  for (const span of new Set(spans)) for (const node of span) letters += node.length;
  return letters;
}

function load() {
  for (const [shape, atMost] of Object.entries(LOAD_LIMITS).filter(([shape]) => wanted(shape))) {
    const text = clusterText(shape);
    const resources = JSON.parse(text);
    const keys = [...computeSpans(resources).keys()];
    const letters = new Set();
    const [parse, compute, track] = bestTimes([
      () => JSON.parse(text),
      () => letters.add(walk(computeSpans(resources).values())),
      () => letters.add(walk(keys.map(createSpanTracker(resources).spanOf))),
    ]);
    assert(letters.size === 1 && !letters.has(0));
    const detail = `parse ${parse.toFixed(0)} ms`;
    report(`load ${shape}, computeSpans`, compute / parse, { atMost, detail });
    report(`load ${shape}, tracker`, track / parse, { atMost });
  }
}

function first() {
  const program = fileURLToPath(new URL('span-first-call.js', import.meta.url));
  for (const shape of Object.keys(LOAD_LIMITS).filter(wanted)) {
    const output = execFileSync(execPath, ['--single-threaded-gc', program], { input: clusterText(shape) });
    const { parse, compute } = JSON.parse(output);
    report(`first call ${shape}, computeSpans`, compute / parse, { detail: `${compute.toFixed(0)} ms` });
  }
}

/** Microseconds for one event: to parse it, and to apply it. Every round ends where it began. */
function timeEvents(shape, kind, scale, create) {
  const resources = JSON.parse(clusterText(shape, { scale }));
  const texts = eventsFor(kind, resources).map((event) => JSON.stringify(event));
  const target = create(resources);
  const best = { parse: Number.POSITIVE_INFINITY, apply: Number.POSITIVE_INFINITY, results: [] };
  for (let round = 0; round < 5; round++) {
    const parse = cpuTime(() => {
      for (const text of texts) JSON.parse(text);
    });
    const events = texts.map((text) => JSON.parse(text));
    let results = 0;
    const apply = cpuTime(() => {
      for (const event of events) results += target.apply([event]).length;
    });
    best.parse = Math.min(best.parse, (parse * 1000) / texts.length);
    best.apply = Math.min(best.apply, (apply * 1000) / texts.length);
    best.results = results / texts.length;
  }
  return best;
}

function events() {
  for (const [shape, kind, atMost] of EVENT_LIMITS.filter(([shape]) => wanted(shape))) {
    const full = timeEvents(shape, kind, 1, createSpanTracker);
    assert.equal(full.results === 0, kind === 'status' || shape === 'one-selector');
    report(`event ${shape}, ${kind}`, full.apply / full.parse, {
      atMost,
      detail: `${full.apply.toFixed(2)} µs`,
    });
    if (kind !== 'pod' && kind !== 'policy') continue;
    report(
      '  against a tenth of the cluster',
      full.apply / timeEvents(shape, kind, 0.1, createSpanTracker).apply,
      { atMost: 3.5 },
    );
  }
}

function heapInUse() {
  for (let pass = 0; pass < 3; pass++) globalThis.gc();
  const { heapUsed, arrayBuffers } = memoryUsage();
  return heapUsed + arrayBuffers;
}

function usedTracker(shape) {
  const resources = JSON.parse(clusterText(shape));
  const tracker = createSpanTracker(resources);
  for (const key of computeSpans(resources).keys()) tracker.spanOf(key);
  for (const [, kind] of EVENT_LIMITS.filter(([name]) => name === shape)) {
    for (const event of JSON.parse(JSON.stringify(eventsFor(kind, resources)))) tracker.apply([event]);
  }
  return { tracker, pods: resources.pods.length };
}

/** A policy whose subjects are a service account, and a group that refers to a Service. */
function antreaObjects(namespace, name, selector) {
  const object = (kind, spec) => ({ apiVersion: 'crd.antrea.io/v1beta1', kind, metadata: { name }, spec });
  const appliedTo = [{ group: name }, { serviceAccount: { namespace, name } }];
  return [
    object('ClusterNetworkPolicy', { priority: 1, appliedTo }),
    object('ClusterGroup', { serviceReference: { namespace, name } }),
    { kind: 'Service', metadata: { namespace, name }, spec: { selector } },
  ];
}

function churn(target, first, cycles) {
  for (let cycle = first; cycle < first + cycles; cycle++) {
    const ns = cycle % 2 ? 'ns-0' : `churn-${cycle}`;
    const labels = { [`key-${cycle}`]: `value-${cycle}` };
    const objects = [
      pod(ns, `pod-${cycle}`, labels, `churn-${cycle}`),
      networkPolicy(ns, `churn-${cycle}`, { matchLabels: labels }),
    ];
    if (cycle % 2 === 0)
      objects.push(namespace(ns, labels), clusterPolicy(ns, { namespaces: { matchLabels: labels } }, 'Deny'));
    objects.push(...antreaObjects(ns, `churn-${cycle}`, labels));
    for (const type of ['ADDED', 'DELETED']) for (const object of objects) target.apply([{ type, object }]);
  }
}

function bytesPerPod(shape) {
  const before = heapInUse();
  const { tracker, pods } = usedTracker(shape);
  const bytes = (heapInUse() - before) / pods;
  assert(tracker.policiesOn('node-1').length > 0);
  return bytes;
}

function heap() {
  report('heap kubernetes-max, for each pod', bytesPerPod('kubernetes-max'), { unit: 'B', atMost: 750 });
  report('heap huge-namespace, for each pod', bytesPerPod('huge-namespace'), { unit: 'B', atMost: 900 });
  const trackerUnderAntrea = (resources) => createSpanTracker(resources, { plugin: antrea() });
  for (const create of [createSpanTracker, trackerUnderAntrea, createNodeFeed]) {
    const { networkPolicies, pods } = JSON.parse(clusterText('kubernetes-max', { scale: 0.01 }));
    const target = create({ networkPolicies, pods });
    churn(target, 0, 10_000);
    const before = heapInUse();
    churn(target, 10_000, 40_000);
    report(`heap left by a churn cycle, ${create.name}`, (heapInUse() - before) / 40_000, {
      unit: 'B',
      atMost: 8,
    });
    assert.deepEqual(target.apply([]), []);
  }
}

function feed() {
  for (const kind of ['pod', 'policy', 'status']) {
    const [full, tenth] = [1, 0.1].map((scale) => timeEvents('huge-namespace', kind, scale, createNodeFeed));
    const detail = `${full.apply.toFixed(1)} µs for ${full.results.toFixed(1)} nodes`;
    report(`feed huge-namespace, ${kind}, against a tenth`, full.apply / tenth.apply, {
      atMost: 3.5,
      detail,
    });
  }
  // Here an admin rule has every pod as a peer, so each new address goes to every node.
  const [full, tenth] = [1, 0.1].map((scale) => timeEvents('kubernetes-max', 'peer', scale, createNodeFeed));
  const detail = `${full.apply.toFixed(0)} µs for ${full.results.toFixed(0)} nodes`;
  const growth = full.apply / full.results / (tenth.apply / tenth.results);
  report('feed kubernetes-max, for each node told, against a tenth', growth, { atMost: 3.5, detail });
}

for (const run of [load, first, events, heap, feed]) if (part === undefined || part === run.name) run();
