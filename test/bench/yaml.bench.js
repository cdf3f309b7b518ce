// parseManifests on 1,000 Deployments, against the parsers that it is built on: as YAML, on the fast
// path and off it, against the yaml package's parseAllDocuments and toJS, and as a JSON List against
// JSON.parse. Then each text of test/support/yaml-extremes.js, in a process with a 512 MB heap.
// Times are processor time.
import { deepStrictEqual, strictEqual } from 'node:assert';
import { spawnSync } from 'node:child_process';
import { parseManifests } from 'kube-primitives/yaml';
import { parseAllDocuments, stringify } from 'yaml';
import { ACCEPTED, REFUSED } from '../support/yaml-extremes.js';
import { bestTimes, cpuTime, report } from './measure.js';

if (process.argv[2] === 'limits') {
  measureLimits();
} else {
  measureSpeed();
  const flags = [...process.execArgv, '--max-old-space-size=512'];
  const run = spawnSync(process.execPath, [...flags, import.meta.filename, 'limits'], { stdio: 'inherit' });
  if (run.status !== 0) process.exitCode = 1;
}

function measureSpeed() {
  const items = Array.from({ length: 1000 }, (_, index) => deployment(`app-${index}`));
  const yaml = items.map((item) => stringify(item)).join('---\n');
  const json = JSON.stringify({ kind: 'List', items }, null, 2);
  deepStrictEqual(parseManifests(yaml), items);
  deepStrictEqual(parseManifests(json), [{ kind: 'List', items }]);
  const anchored = yaml.replaceAll('replicas: ', 'replicas: &count ');
  deepStrictEqual(parseManifests(anchored), items);
  const stockYaml = (text) => () => parseAllDocuments(text).map((document) => document.toJS());
  for (const [name, text, stock] of [
    ['simple YAML, against the yaml package', yaml, stockYaml(yaml)],
    ['YAML with anchors, against the yaml package', anchored, stockYaml(anchored)],
    ['JSON, against JSON.parse', json, () => JSON.parse(json)],
  ]) {
    const [ours, theirs] = bestTimes([() => parseManifests(text), stock]);
    report(name, ours / theirs, { detail: `${(text.length / 1000 / ours).toFixed(1)} MB/s` });
  }
}

function measureLimits() {
  for (const [name, expected, make] of [...REFUSED, ...ACCEPTED]) {
    const text = make();
    const time = cpuTime(() => strictEqual(outcomeOf(text), expected));
    report(name, time / 1000, { unit: 's', atMost: 2 });
  }
}

function outcomeOf(text) {
  try {
    return JSON.stringify(parseManifests(text)).length;
  } catch (error) {
    return error.problems[0].code;
  }
}

function deployment(name) {
  const container = {
    name,
    image: `example.com/${name}:1.2.3`,
    ports: [{ name: 'http', containerPort: 8080 }],
    env: ['A', 'B', 'C'].map((variable) => ({ name: variable, value: `value of ${variable}` })),
    resources: { requests: { cpu: '100m', memory: '128Mi' } },
  };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace: 'shop', labels: { app: name } },
    spec: {
      replicas: 2,
      selector: { matchLabels: { app: name } },
      template: { metadata: { labels: { app: name } }, spec: { containers: [container] } },
    },
  };
}
