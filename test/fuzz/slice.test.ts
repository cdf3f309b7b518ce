import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadFuzzers, runBatch } from './fuzzers.js';

test.each(await loadFuzzers())('$name', (fuzzer) => {
  expect(() => runBatch(fuzzer, 1, 300)).not.toThrow();
});

test('a failure is reported with its smallest input', () => {
  const property = fc.property(fc.nat(), (number) => number < 17);
  expect(() => runBatch({ name: 'failing', property }, 1, 300)).toThrow('Counterexample: [17]');
});
