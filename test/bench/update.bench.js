// planUpdate against JSON.parse of the live object, which every client pays before it can plan.
//
// The typical Deployment is the one of that name in test/fixtures/update, as kube-apiserver stored it, with
// the annotation and status that its controller adds. It is also timed without managedFields, as some caches
// hold it: that halves the text to parse and none of the plan's work.
//
// Growth is the time for an item at full size over the time for one at a tenth of it, so linear is 1.
// Each plan is checked before it is timed.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { applyDefaults, planUpdate } from 'kube-primitives';
import { parse } from 'yaml';
import { bestTimes, report } from './measure.js';

const read = (name) => readFileSync(new URL(`../fixtures/update/${name}`, import.meta.url), 'utf8');
const viaJson = (value) => JSON.parse(JSON.stringify(value));
const isTypical = ({ metadata }) => metadata.name === 'typical';
const range = (length, make) => Array.from({ length }, (_, index) => make(index));
const repeat = (times, work) => () => {
  for (let count = 0; count < times; count++) work();
};

const typical = viaJson(
  parse(read('objects.yaml'), { merge: true, maxAliasCount: -1 }).objects.find(isTypical),
);
const stored = JSON.parse(read('stored.json')).find(isTypical);
const time = '2025-01-02T03:04:05Z';
stored.metadata.annotations['deployment.kubernetes.io/revision'] = '1';
stored.status = {
  observedGeneration: 1,
  replicas: 3,
  updatedReplicas: 3,
  readyReplicas: 3,
  availableReplicas: 3,
  conditions: [
    ['Available', 'MinimumReplicasAvailable', 'Deployment has minimum availability.'],
    ['Progressing', 'NewReplicaSetAvailable', 'ReplicaSet "typical-5d4f8b9c7" has successfully progressed.'],
  ].map(([type, reason, message]) => ({
    type,
    status: 'True',
    lastUpdateTime: time,
    lastTransitionTime: time,
    reason,
    message,
  })),
};

function againstParse(name, desired, live, calls, bounds) {
  const text = JSON.stringify(live);
  const parsed = JSON.parse(text);
  assert.equal(planUpdate(desired, parsed).action, 'none');
  const [plan, baseline] = bestTimes(
    [repeat(calls, () => planUpdate(desired, parsed)), repeat(calls, () => JSON.parse(text))],
    5,
  );
  const detail = `${((plan / calls) * 1000).toFixed(1)} µs for ${text.length} bytes`;
  report(name, plan / baseline, { ...bounds, detail });
}

againstParse('none, typical Deployment / JSON.parse', typical, stored, 20_000, { atMost: 4, target: true });
const stripped = { ...stored, metadata: { ...stored.metadata, managedFields: undefined } };
againstParse('none, the same without managedFields / JSON.parse', typical, stripped, 20_000);

/** A live object for a desired one, with every given field set owned by the manager that wrote the stamp. */
function liveOf(desired, fields = {}) {
  const live = viaJson(planUpdate(desired, undefined).object);
  const fieldsV1 = { 'f:metadata': { 'f:annotations': { 'f:kube-primitives/stamp': {} } }, ...fields };
  live.metadata.managedFields = [{ manager: 'my-operator', operation: 'Update', fieldsV1 }];
  return live;
}

/** About 100 bytes for each field. */
function definition(fields) {
  const field = (index) => [
    `field${index}`,
    { type: 'string', description: `Sets how the part numbered ${index} behaves.`, default: 'on' },
  ];
  const group = (index) => [
    `group${index}`,
    { type: 'object', properties: Object.fromEntries(range(20, field)) },
  ];
  const openAPIV3Schema = { type: 'object', properties: Object.fromEntries(range(fields / 20, group)) };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'things.example.com' },
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: 'Thing', plural: 'things' },
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  };
}

function withEnv(env) {
  const desired = viaJson(typical);
  desired.spec.template.spec.containers[0].env = env;
  return desired;
}

function ownedEnv(env) {
  const items = env.map(({ name }) => [
    `k:${JSON.stringify({ name })}`,
    { '.': {}, 'f:name': {}, 'f:value': {} },
  ]);
  const containers = { 'k:{"name":"shop"}': { 'f:env': Object.fromEntries(items) } };
  return { 'f:spec': { 'f:template': { 'f:spec': { 'f:containers': containers } } } };
}

const variables = (count, prefix) => range(count, (index) => ({ name: `${prefix}${index}`, value: 'a' }));
const role = (count, verb) => ({
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'ClusterRole',
  metadata: { name: 'large' },
  rules: range(count, (index) => ({ apiGroups: [''], resources: [`things${index}`], verbs: [verb] })),
});

/** Each gives a desired object, a live one and the number of changes, for a size. */
const GROWING = {
  'CRD of 1 MB, none': (size) => [definition(size * 1.2), liveOf(definition(size * 1.2)), 0],
  'CRD of 1 MB, every default changed': (size) => {
    const desired = JSON.parse(JSON.stringify(definition(size * 1.2)).replaceAll('"on"', '"off"'));
    return [desired, liveOf(definition(size * 1.2)), size * 1.2];
  },
  '10,000 variables, none': (size) => [
    withEnv(variables(size, 'A')),
    liveOf(withEnv(variables(size, 'A'))),
    0,
  ],
  '10,000 variables, reversed': (size) => [
    withEnv(variables(size, 'A').reverse()),
    liveOf(withEnv(variables(size, 'A'))),
    1,
  ],
  '10,000 variables, all replaced': (size) => {
    const old = variables(size, 'A');
    return [withEnv(variables(size, 'B')), liveOf(withEnv(old), ownedEnv(old)), 2 * size];
  },
  '10,000 rules, all changed': (size) => [role(size, 'get'), liveOf(role(size, 'list')), size],
};

for (const [name, build] of Object.entries(GROWING)) {
  const works = [1000, 10_000].map((size) => {
    const [desired, live, changes] = build(size);
    assert.equal(planUpdate(desired, live).changes.length, changes, name);
    return repeat(50_000 / size, () => planUpdate(desired, live));
  });
  const [small, large] = bestTimes(works, 3);
  report(`growth: ${name}`, large / small, {
    atMost: 2,
    target: true,
    detail: `${(large / 5).toFixed(1)} ms`,
  });
}

const large = definition(12_000);
assert.ok(JSON.stringify(large).length > 1_000_000);
againstParse('none, CRD of 1 MB / JSON.parse', large, applyDefaults(large), 3);
