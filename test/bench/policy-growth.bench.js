// How connections, diffs and the lint grow, on the shapes of policy-shapes.js. Each part has a process of its own.
//
// - steps: the sum of V8's block counters at N = 1,000 over that at N = 100. It is the same on every run.
// - combinations: the same, on shapes drawn by policy-combinations.js. It names each case that is over 20.
// - time: processor time of `connections` at N = 9,000, and of the lint on the shapes made for it.
// - memory: a first default deny over 1,000 workloads, with its Markdown and its diagram, in a 512 MB heap.
import { spawnSync } from 'node:child_process';
import { Session } from 'node:inspector/promises';
import { fileURLToPath } from 'node:url';
import { getHeapStatistics } from 'node:v8';
import { cpuTime, report } from './measure.js';

const SEEDS = { first: Number(process.env.SEED ?? 1), count: 60 * Number(process.env.SCALE ?? 1) };

/** Returns a function that gives a case's steps at N = 1,000 over those at N = 100. */
async function startCounting() {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  // Only code that is compiled after this gets block counters, so the library is imported later.
  await session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  const stepsOf = async (work) => {
    await session.post('Profiler.takePreciseCoverage');
    work();
    const { result } = await session.post('Profiler.takePreciseCoverage');
    const ranges = result.flatMap(({ functions }) => functions.flatMap((one) => one.ranges));
    return ranges.reduce((total, { count }) => total + count, 0);
  };
  return async (prepare) => {
    const small = await stepsOf(prepare(100));
    return (await stepsOf(prepare(1000))) / small;
  };
}

async function benchSteps() {
  const growthOf = await startCounting();
  const { CASES } = await import('./policy-shapes.js');
  for (const [name, prepare] of CASES) report(`steps, ${name}`, await growthOf(prepare), { atMost: 20 });
}

/** Each row and each range of ports counts. */
function sizeOf(rows) {
  const rangesOf = ({ ports, opened, closed }) =>
    [ports, opened, closed].flatMap((one) => Object.values(one ?? {}));
  return rows.length + rows.flatMap(rangesOf).flat().length;
}

async function benchCombinations() {
  const growthOf = await startCounting();
  const { casesOf } = await import('./policy-shapes.js');
  const { drawShape } = await import('./policy-combinations.js');
  const shapes = Array.from({ length: SEEDS.count }, (_, index) => drawShape(SEEDS.first + index));
  const ratios = [];
  for (const [name, prepare] of shapes.flatMap((shape) => casesOf(shape.name, shape.make))) {
    // An answer that grows with the square would be 9 times the size here.
    if (sizeOf(prepare(90)()) > 3.5 * sizeOf(prepare(30)()) + 30) continue;
    ratios.push(await growthOf(prepare));
    if (ratios.at(-1) > 20) report(`steps, ${name}`, ratios.at(-1));
  }
  ratios.sort((a, b) => a - b);
  const over = ratios.filter((ratio) => ratio > 20).length;
  report(`steps, the median of ${ratios.length} drawn cases`, ratios[ratios.length >> 1], {
    atMost: 20,
    detail: `${over} are over 20`,
  });
}

async function benchTime() {
  const { CASES } = await import('./policy-shapes.js');
  for (const [name, prepare] of CASES.filter(([one]) => /^connections|absent|priority/.test(one))) {
    report(`time, ${name}`, cpuTime(prepare(9000)), { unit: 'ms' });
  }
}

async function benchMemory() {
  const { compilePolicies, diffPolicies, diffToMarkdown, diffToMermaid } = await import('kube-primitives');
  const { deployment, policy } = await import('./policy-shapes.js');
  const namespaces = Array.from({ length: 50 }, (_, index) => `payments-production-${index}`);
  const workloads = namespaces.flatMap((namespace) =>
    Array.from({ length: 20 }, (_, index) => deployment(namespace, `transaction-worker-${index}`)),
  );
  const networkPolicies = namespaces.map((namespace) => policy(namespace, 'default-deny'));
  let changes;
  let markdown;
  const times = [
    () =>
      (changes = diffPolicies(
        compilePolicies({ workloads }),
        compilePolicies({ workloads, networkPolicies }),
      )),
    () => (markdown = diffToMarkdown(changes)),
    () => diffToMermaid(changes),
  ].map((work) => cpuTime(work).toFixed(0));
  // Splitting flattens the text, as writing it out would.
  const lines = markdown.split('\n').length;
  if (changes.length !== 1_004_000 || lines !== 1_002_003)
    throw new Error(`${changes.length} rows, ${lines} lines`);
  report(
    'heap after a diff of a million rows, and its Markdown',
    getHeapStatistics().used_heap_size / 2 ** 20,
    {
      unit: 'MB',
      atMost: 512,
      detail: `diff, Markdown, diagram: ${times.join(', ')} ms`,
    },
  );
}

const PARTS = {
  steps: { run: benchSteps, flags: ['--no-opt'] },
  combinations: { run: benchCombinations, flags: ['--no-opt'] },
  time: { run: benchTime, flags: [] },
  memory: { run: benchMemory, flags: ['--max-old-space-size=512'] },
};

const [only, isChild] = process.argv.slice(2);
if (isChild) await PARTS[only].run();
else {
  for (const part of only ? [only] : Object.keys(PARTS)) {
    const args = [...PARTS[part].flags, fileURLToPath(import.meta.url), part, 'child'];
    if (spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
  }
}
