// planBundle for a settled bundle, against JSON.parse of its live objects.
//
// The bundle repeats an application of eight objects under new names. They are from test/fixtures/update, as
// kube-apiserver stored them, with managedFields. Growth is the time for an object at ten times the size,
// so linear is 1.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { planBundle } from 'kube-primitives';
import { parseManifests } from 'kube-primitives/yaml';
import { bestTimes, report } from './measure.js';

const APPLICATION = [
  'Deployment typical',
  'Service plain',
  'ConfigMap settings',
  'Secret keys',
  'ServiceAccount builder',
  'RoleBinding readers',
  'NetworkPolicy shop',
  'Ingress shop',
];
const OPTIONS = { name: 'shop', fieldManager: 'my-operator' };

const read = (name) => readFileSync(new URL(`../fixtures/update/${name}`, import.meta.url), 'utf8');
const pick = (objects) =>
  APPLICATION.map((id) => objects.find(({ kind, metadata }) => `${kind} ${metadata.name}` === id));
const manifests = pick(parseManifests(read('objects.yaml'))[0].objects);
const records = pick(JSON.parse(read('stored.json')));

function settledBundle(size) {
  const desired = [];
  const live = [];
  for (let index = 0; index < size; index++) {
    const [manifest, record] = [manifests, records].map((list) => list[index % APPLICATION.length]);
    const address = { name: `app-${index}`, namespace: 'default' };
    desired.push({ ...manifest, metadata: { ...manifest.metadata, ...address } });
    const stored = { ...record, metadata: { ...record.metadata, ...address } };
    // The record lacks the bundle's annotation, so the bundle adopts it.
    const [{ object }] = planBundle([desired.at(-1)], [stored], OPTIONS).steps;
    live.push({ ...object, metadata: { ...object.metadata, managedFields: record.metadata.managedFields } });
  }
  return { desired: JSON.parse(JSON.stringify(desired)), text: JSON.stringify(live) };
}

function timesFor(size, rounds) {
  const { desired, text } = settledBundle(size);
  const live = JSON.parse(text);
  const options = { ...OPTIONS, inventory: planBundle(desired, live, OPTIONS).inventory };
  assert.deepEqual(planBundle(desired, live, options).steps, []);
  return bestTimes([() => planBundle(desired, live, options), () => JSON.parse(text)], rounds);
}

const [plan, parse] = timesFor(1000, 15);
report('1,000 settled objects / JSON.parse', plan / parse, {
  atMost: 4,
  target: true,
  detail: `${plan.toFixed(1)} ms`,
});
const [large] = timesFor(10_000, 5);
report('growth', large / 10 / plan, { atMost: 2, target: true, detail: `${large.toFixed(0)} ms` });
