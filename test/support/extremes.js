// Puts values beyond the limits into the arguments of every public function of the built package, and prints
// the worst outcome for each as JSON. Run it with a small heap: node extremes.js PLACES_PER_CALL
import { cpuUsage } from 'node:process';
import * as root from 'kube-primitives';
import * as ipNum from 'kube-primitives/ip-num';
import * as testing from 'kube-primitives/testing';
import * as yaml from 'kube-primitives/yaml';
import { everyCall, pathsIn, replaceAt } from './every-call.js';

const repeat = (count, wrap, leaf) => Array.from({ length: count }).reduce(wrap, leaf);
const cycle = { items: [] };
cycle.items.push(cycle);
cycle.properties = cycle;

const EXTREMES = {
  'a cycle': () => cycle,
  'lists 100,000 deep': () => repeat(100_000, (inner) => [inner], 1),
  'objects 100,000 deep': () => repeat(100_000, (inner) => ({ items: inner }), {}),
  '10^12 shared values': () => repeat(12, (inner) => Array(10).fill(inner), 'a'),
  'the quantity 1e900000000': () => '1e900000000',
  'a megabyte of digits': () => '1'.repeat(1_000_000),
  'a megabyte-long address': () => `${'0'.repeat(1_000_000)}10.0.0.0/8`,
  'a megabyte of letters and dots': () => 'a.'.repeat(500_000),
};

const calls = everyCall({ ...root, ...ipNum, ...testing, ...yaml });
const placesPerCall = Number(process.argv[2]);

const outcomes = Object.entries(EXTREMES).map(([extreme, make], offset) => {
  const value = make();
  const outcome = {
    extreme,
    calls: 0,
    refused: 0,
    crashes: [],
    slowest: { ms: 0 },
    longestMessage: { length: 0 },
  };
  for (const { name, args, run } of calls) {
    const paths = pathsIn(args);
    const stride = Math.ceil(paths.length / placesPerCall);
    for (const path of paths.filter((_, index) => (index + offset) % stride === 0)) {
      const where = `${name} at ${path.join('.')}`;
      const start = cpuUsage();
      try {
        outcome.calls++;
        run(...replaceAt(args, path, value));
      } catch (error) {
        if (error.name === 'InvalidInputError') outcome.refused++;
        else outcome.crashes.push(`${where}: ${String(error).slice(0, 200)}`);
        for (const { length } of (error.problems ?? []).map(root.formatProblem)) {
          if (length > outcome.longestMessage.length) outcome.longestMessage = { length, where };
        }
      }
      const { user, system } = cpuUsage(start);
      if ((user + system) / 1000 > outcome.slowest.ms)
        outcome.slowest = { ms: (user + system) / 1000, where };
    }
  }
  return outcome;
});
console.log(JSON.stringify(outcomes));
