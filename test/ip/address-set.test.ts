import { expect, test } from 'vitest';
import { AddressSet } from '../../src/ip/index.js';
import { fixture } from '../support/fixtures.js';
import { problemsOf } from '../support/inputs.js';

test.each<any>(fixture('ip/sets.json'))('set case %#', ({ a, b, ...expected }) => {
  const [first, second] = [AddressSet.from(a), AddressSet.from(b)];
  expect(first.union(second).toCidrs()).toEqual(expected.union);
  expect(first.intersect(second).toCidrs()).toEqual(expected.intersect);
  expect(first.subtract(second).toCidrs()).toEqual(expected.subtract);
});

test.each<any>(fixture('ip/rules.json'))('$name', ({ blocks, cidrs, allowed, denied }) => {
  const set = AddressSet.fromIpBlocks(blocks);
  expect(set.toCidrs()).toEqual(cidrs);
  expect([...allowed, ...denied].filter((address) => set.has(address))).toEqual(allowed);
});

test.each<any>(fixture('ip/spellings.json'))('%j', ({ block, cidrs, problems }) => {
  if (cidrs) expect(AddressSet.fromIpBlocks(block).toCidrs()).toEqual(cidrs);
  else expect(problemsOf(() => AddressSet.fromIpBlocks(block)).map(({ path }) => path)).toEqual(problems);
});
