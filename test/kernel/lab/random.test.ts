import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { collectResources } from '../../../src/core/index.js';
import { createNftRuleset } from '../../../src/nftables/index.js';
import { createNodeFeed } from '../../../src/span/index.js';
import { seededRandom } from '../../bench/measure.js';
import { anyHistory, checkedProbes, LENIENT, stepsOf } from '../../support/node-clusters.js';
import { type Lab, startLab } from './lab.js';

let lab: Lab;
beforeAll(async () => {
  lab = await startLab();
});
afterAll(() => lab?.stop());

const feedOf = (objects) => createNodeFeed(collectResources(objects, LENIENT), LENIENT);

test.each([
  { policies: 'valid policies', invalid: false, established: 'keep', seed: 1, clusters: 30 },
  { policies: 'valid policies', invalid: false, established: 'recheck', seed: 2, clusters: 15 },
  { policies: 'invalid policies', invalid: true, established: 'keep', seed: 3, clusters: 15 },
])('packets do what check says after each batch, for $policies under $established', async (run) => {
  const { invalid, established, seed, clusters } = run;
  const random = seededRandom(seed);
  const [outcomes, reasons] = [new Set(), new Set()];
  let sent = 0;
  for (const history of fc.sample(anyHistory({ invalid }), { seed, numRuns: clusters })) {
    const feed = feedOf(history.objects);
    const ruleset = createNftRuleset(feed.snapshot('one'), { established });
    await lab.load(ruleset.script());
    await lab.forgetNeighbours();
    for (const { events, objects } of stepsOf(history)) {
      const update = feed.apply(events).find(({ node }) => node === 'one');
      await lab.load(ruleset.apply(JSON.parse(JSON.stringify(update?.messages ?? []))));
      const probes = checkedProbes(objects, 300, random);
      expect(await lab.mismatches(probes.map(({ sides: _, ...probe }) => probe))).toEqual([]);
      sent += probes.length;
      for (const { from, protocol, allowed, sides } of probes) {
        outcomes.add([from.includes(':'), protocol, allowed].join());
        for (const side of sides)
          reasons.add(side.exemption ?? `${side.tier} ${side.allowed}`).add(side.passedBy && 'pass');
      }
    }
    await lab.load(createNftRuleset(feed.snapshot('one'), { established }).script(), 'spare');
    expect(await lab.list()).toEqual(await lab.list('spare'));
  }
  expect(sent).toBeGreaterThan(20_000);
  // Both families and all three protocols were both allowed and denied, and for every sort of reason.
  expect(outcomes.size).toBe(12);
  const tiers = ['admin', 'namespace', 'baseline'].flatMap((tier) => [`${tier} true`, `${tier} false`]);
  expect([...reasons]).toEqual(expect.arrayContaining([...tiers, 'own-node', 'pass']));
});

test.each([
  {
    defect: 'isolation that lets everything pass',
    from: /counter drop\n/g,
    to: 'counter accept\n',
    outcome: 'answered',
  },
  { defect: 'no rule for replies', from: /^.*ct state established.*\n/gm, to: '', outcome: 'arrived' },
  {
    defect: 'rules that never allow',
    from: /counter accept comment/g,
    to: 'counter drop comment',
    outcome: 'lost',
  },
])('the lab notices $defect', async ({ from, to, outcome }) => {
  const outcomes = new Set();
  for (const { objects } of fc.sample(anyHistory(), { seed: 4, numRuns: 12 })) {
    await lab.load(createNftRuleset(feedOf(objects).snapshot('one')).script().replace(from, to));
    for (const probe of await lab.mismatches(checkedProbes(objects, 200, seededRandom(4)), 0))
      outcomes.add(probe.outcome);
  }
  expect(outcomes).toContain(outcome);
});
