// planUpdate and planApply against JSON.parse of the live object, which every client pays before it can plan.
//
// The typical Deployment is the one of that name in test/fixtures/update, as kube-apiserver stored it, with
// the annotation and status that its controller adds. It is also timed without managedFields, as some caches
// hold it: that halves the text to parse and none of the plan's work.
//
// Growth is the time for an item at full size over the time for one at a tenth of it, so linear is 1.
// Each plan is checked before it is timed.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { applyDefaults, planApply, planUpdate, updatePatch, updateToken } from 'kube-primitives';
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

const apply = (desired, live) => planApply(desired, live, { fieldManager: 'my-operator' });

function againstParse(name, desired, live, calls, bounds, planner = planUpdate) {
  const text = JSON.stringify(live);
  const parsed = JSON.parse(text);
  assert.equal(planner(desired, parsed).action, 'none');
  const [plan, baseline] = bestTimes(
    [repeat(calls, () => planner(desired, parsed)), repeat(calls, () => JSON.parse(text))],
    5,
  );
  const detail = `${((plan / calls) * 1000).toFixed(1)} µs for ${text.length} bytes`;
  report(name, plan / baseline, { ...bounds, detail });
}

againstParse('none, typical Deployment / JSON.parse', typical, stored, 10_000, { atMost: 4, target: true });
const stripped = { ...stored, metadata: { ...stored.metadata, managedFields: undefined } };
againstParse('none, the same without managedFields / JSON.parse', typical, stripped, 10_000);

// The same Deployment as the server stored it after an apply. `rich` has many values that the server stores in
// another form, such as atomic lists with defaults inside.
for (const name of ['typical', 'rich']) {
  const applied = JSON.parse(read('applied.json')).find(
    ({ stored }) => stored.kind === 'Deployment' && stored.metadata.name === name,
  );
  const live = { ...applied.stored, status: stored.status };
  againstParse(
    `planApply none, ${name} Deployment / JSON.parse`,
    applied.desired,
    live,
    4000,
    { atMost: 4, target: true },
    apply,
  );
}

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

/** A Deployment with these variables, and what the server stores when it is applied. */
function appliedEnv(env) {
  const desired = viaJson({
    ...typical,
    metadata: { name: 'large' },
    spec: { template: { spec: { containers: [{ name: 'shop', env }] } } },
  });
  const fieldsV1 = ownedEnv(env);
  Object.assign(Object.values(fieldsV1['f:spec']['f:template']['f:spec']['f:containers'])[0], {
    '.': {},
    'f:name': {},
  });
  const managedFields = [{ manager: 'my-operator', operation: 'Apply', apiVersion: 'apps/v1', fieldsV1 }];
  return [desired, viaJson({ ...applyDefaults(desired), metadata: { name: 'large', managedFields } })];
}

function nodePorts(size) {
  const service = (port) => ({ kind: 'Service', spec: { type: 'NodePort', ports: range(size, port) } });
  const live = applyDefaults(service((index) => ({ port: index + 1, nodePort: 30_000 + index })));
  return [service((index) => ({ port: index + 1 })), live];
}

const countChanges = (planner) => (desired, live) => planner(desired, live).changes.length;

/** Each gives a desired object, a live one, the number of changes, and how to count them if not by `planUpdate`. */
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
  '10,000 node ports kept': (size) => [...nodePorts(size), 0],
  'updateToken, 10,000 node ports': (size) => [
    ...nodePorts(size),
    0,
    (desired, live) => updateToken(desired, live).split('.').length - 1,
  ],
  'planApply, 10,000 variables, none': (size) => [
    ...appliedEnv(variables(size, 'A')),
    0,
    countChanges(apply),
  ],
  'planApply, 10,000 variables, all replaced': (size) => [
    appliedEnv(variables(size, 'B'))[0],
    appliedEnv(variables(size, 'A'))[1],
    2 * size,
    countChanges(apply),
  ],
  'updatePatch, 5,000 rules, all changed': (size) => [
    role(size / 2, 'get'),
    role(size / 2, 'list'),
    size / 2,
    (body, live) => updatePatch(live, body).length,
  ],
};

for (const [name, build] of Object.entries(GROWING)) {
  const works = [1000, 10_000].map((size) => {
    const [desired, live, changes, count = countChanges(planUpdate)] = build(size);
    assert.equal(count(desired, live), changes, name);
    return repeat(30_000 / size, () => count(desired, live));
  });
  const [small, large] = bestTimes(works, 3);
  report(`growth: ${name}`, large / small, {
    atMost: 2,
    target: true,
    detail: `${(large / 3).toFixed(1)} ms`,
  });
}

const large = definition(12_000);
assert.ok(JSON.stringify(large).length > 1_000_000);
againstParse('none, CRD of 1 MB / JSON.parse', large, applyDefaults(large), 3);
