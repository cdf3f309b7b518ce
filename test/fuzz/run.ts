// npm run fuzz -- [--seconds 60] [--seed N] [part of a fuzzer's name]
import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { loadFuzzers, runBatch } from './fuzzers.js';

const BATCH = 500;

const { values, positionals } = parseArgs({
  options: { seconds: { type: 'string', default: '60' }, seed: { type: 'string' } },
  allowPositionals: true,
});
const seconds = Number(values.seconds);
const firstSeed = values.seed === undefined ? randomInt(2 ** 30) : Number(values.seed);
const fuzzers = (await loadFuzzers()).filter(({ name }) => name.includes(positionals.join(' ')));
if (!(seconds > 0) || !Number.isInteger(firstSeed) || fuzzers.length === 0) {
  console.error("usage: npm run fuzz -- [--seconds 60] [--seed N] [part of a fuzzer's name]");
  process.exit(2);
}

console.log(`seed ${firstSeed}, ${seconds} s`);
for (const fuzzer of fuzzers) {
  const end = performance.now() + (seconds * 1000) / fuzzers.length;
  let seed = firstSeed;
  try {
    for (; seed === firstSeed || performance.now() < end; seed++) runBatch(fuzzer, seed, BATCH);
    console.log(`${fuzzer.name}: ${(seed - firstSeed) * BATCH} inputs, no failure`);
  } catch (error) {
    console.error(`${fuzzer.name}: FAILED\n${(error as Error).message}`);
    console.error(`To repeat: npm run fuzz -- --seed ${seed} ${JSON.stringify(fuzzer.name)}\n`);
    process.exitCode = 1;
  }
}
