// parseManifests against js-yaml: on the shared YAML files, a bundle of CRDs, a dump with managedFields, and
// KYAML. Then, each in a process with a 512 MB heap: 20 MB in each form, and the texts of yaml-extremes.js.
// Times are processor time.
import { deepStrictEqual, strictEqual } from 'node:assert';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { loadAll } from 'js-yaml';
import { collectResources, createSpanTracker } from 'kube-primitives';
import { parseManifests } from 'kube-primitives/yaml';
import { FORMS, podList } from '../support/yaml-dumps.js';
import { ACCEPTED, REFUSED } from '../support/yaml-extremes.js';
import { bestTimes, cpuTime, report } from './measure.js';

const CASES = process.env.KUBE_PRIMITIVES_CASES ?? resolve(import.meta.dirname, '../../../shared/cases');
const MEGABYTE = 1_000_000;

/** Valid texts with the most values for their size. */
const DENSE = {
  'short lists': () => `- [${'[a],'.repeat(5 * MEGABYTE)}]`,
  'small maps': () => '- a: b\n'.repeat(2.9 * MEGABYTE),
  escapes: () => `"${'\\n'.repeat(10 * MEGABYTE)}"`,
  'a block of short lines': () => `|\n${' ab\n'.repeat(5 * MEGABYTE)}`,
};

const [mode, ...modeArguments] = process.argv.slice(2);
if (mode === 'extremes') measureExtremes();
else if (mode === 'large') measureLarge(...modeArguments);
else {
  measureSpeed();
  measureLargeTexts();
  runWithSmallHeap('extremes');
}

function measureSpeed() {
  const names = readdirSync(CASES, { recursive: true }).filter((name) => /\.ya?ml$/.test(name));
  const read = (name) => readFileSync(join(CASES, name), 'utf8');
  const list = podList(2000);
  const textOf = (form) => Buffer.from(FORMS[form](list).text).toString();
  for (const form of ['a List', 'KYAML', 'JSON']) deepStrictEqual(parseManifests(textOf(form)), [list]);

  const shared = compare(names.map(read));
  report('the shared YAML files, against js-yaml', shared.ratio, { atMost: 1.2, detail: shared.detail });
  for (const [name, { ratio, detail }] of [
    ['the same', shared],
    [
      'a bundle of CRDs',
      compare([
        names
          .filter((file) => file.includes('crds'))
          .map(read)
          .join('\n---\n'),
      ]),
    ],
    ['a dump with managedFields', compare([textOf('a List')])],
    ['KYAML', compare([textOf('KYAML')])],
  ]) {
    report(name, ratio, { atMost: 0.5, target: true, detail });
  }
  const { ratio, detail } = compare([textOf('JSON')], JSON.parse);
  report('JSON, against JSON.parse', ratio, { detail });
}

/** The option `json` makes js-yaml take repeated keys, as we do. */
function compare(texts, other = (text) => loadAll(text, { json: true })) {
  const [ours, theirs] = bestTimes(
    [(text) => parseManifests(text), other].map((parse) => () => texts.map((text) => parse(text))),
    9,
  );
  const size = texts.reduce((sum, text) => sum + text.length, 0) / MEGABYTE;
  return {
    ratio: ours / theirs,
    detail: `${size.toFixed(1)} MB at ${((size * 1000) / ours).toFixed(0)} MB/s`,
  };
}

function measureLargeTexts() {
  const folder = mkdtempSync(join(tmpdir(), 'yaml-bench-'));
  const file = join(folder, 'text');
  try {
    for (const [name, write] of Object.entries(FORMS)) {
      const count = Math.ceil((20 * MEGABYTE * 100) / write(podList(100)).text.length);
      const { text, line } = write(podList(count));
      writeFileSync(file, text);
      runWithSmallHeap('large', name, file, line ? `line ${line}` : `${count} pods`);
    }
    for (const [name, make] of Object.entries(DENSE)) {
      writeFileSync(file, make());
      runWithSmallHeap('large', name, file, 'read');
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function runWithSmallHeap(...modeAndArguments) {
  const flags = ['--expose-gc', '--max-old-space-size=512'];
  const run = spawnSync(process.execPath, [...flags, import.meta.filename, ...modeAndArguments], {
    stdio: 'inherit',
  });
  if (run.status !== 0) process.exitCode = 1;
}

function measureLarge(name, file, expected) {
  const [rssBefore, heapBefore] = [process.memoryUsage.rss(), liveHeap()];
  const { outcome, pod } = readLarge(file, expected === 'read');
  strictEqual(outcome, expected);
  const peak = (process.resourceUsage().maxRSS * 1024 - rssBefore) / MEGABYTE;
  report(`20 MB, ${name}: peak memory`, peak, { unit: 'MB', detail: outcome });
  if (name !== 'a List') return;
  const tracker = createSpanTracker();
  tracker.apply([{ type: 'ADDED', object: pod }]);
  // Most of this figure is compiled code. The text would be 20,000 kB.
  report('  heap kept with one pod in a tracker', (liveHeap() - heapBefore) / 1000, {
    unit: 'kB',
    atMost: 1000,
  });
  tracker.apply([]);
}

function readLarge(file, isDense) {
  try {
    const documents = parseManifests(readFileSync(file, 'utf8'));
    if (isDense) return { outcome: 'read' };
    const pods = documents.flatMap((document) => document.items ?? document);
    return { outcome: `${pods.length} pods`, pod: collectResources([pods[0]]).pods[0] };
  } catch (error) {
    return { outcome: error.problems.map(({ message }) => message.split(':')[0]).join() };
  }
}

function liveHeap() {
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

function measureExtremes() {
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
