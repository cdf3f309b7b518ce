import fc from 'fast-check';
import { expect, test } from 'vitest';
import { collectResources } from '../../../src/core/index.js';
import { computeSpans, createSpanTracker } from '../../../src/span/index.js';
import { deepFreeze } from '../../support/inputs.js';
import { keyOf, NaiveCluster, naiveChanges } from '../../support/naive-spans.js';
import { anyBatches, anyEvent } from '../../support/watch-events.js';

const listed = (spans) => [...spans].map(([key, span]) => [key, [...span]]);

test.each([
  { size: 'a handful of names', names: {}, run: {}, numRuns: 250 },
  {
    size: 'namespaces large enough to be indexed',
    names: { namespaces: 2, pods: 60, nodes: 60, policies: 12 },
    run: { events: 80 },
    numRuns: 6,
  },
  {
    size: 'many namespaces',
    names: { namespaces: 70, pods: 2, nodes: 60, policies: 12 },
    run: { events: 80 },
    numRuns: 6,
  },
])('each batch gives exactly the net change, over $size', ({ names, run, numRuns }) => {
  const property = fc.property(anyBatches(anyEvent(names), run), (batches) => {
    const tracker = createSpanTracker();
    const cluster = new NaiveCluster();
    let spans = cluster.spans();
    for (const events of deepFreeze(batches)) {
      const before = spans;
      cluster.apply(events);
      spans = cluster.spans();
      expect(tracker.apply(events)).toEqual(naiveChanges(before, spans));
      const keys = [...before.keys(), ...spans.keys()];
      expect(keys.map((key) => tracker.spanOf(key) && [...tracker.spanOf(key)!])).toEqual(
        keys.map((key) => spans.get(key)),
      );
      expect(tracker.policiesOn('node0')).toEqual(
        [...spans.keys()].filter((key) => spans.get(key)!.includes('node0')),
      );
    }
    expect(listed(computeSpans(collectResources(cluster.objects)))).toEqual([...spans]);
    for (const policy of cluster.policies) {
      const pods = cluster.subjectsOf(policy).filter(({ spec }) => spec.nodeName === 'node1');
      expect(tracker.selectedPods(keyOf(policy), 'node1')).toEqual(pods.map(keyOf));
    }
  });
  fc.assert(property, { seed: 1, numRuns, endOnFailure: numRuns < 10 });
});

const KINDS = {
  pods: 'Pod',
  namespaces: 'Namespace',
  networkPolicies: 'NetworkPolicy',
  adminNetworkPolicies: 'AdminNetworkPolicy',
  clusterNetworkPolicies: 'ClusterNetworkPolicy',
};

test('a relist replaces the kinds that it gives, in any order and without their kind', () => {
  const property = fc.property(
    anyBatches(anyEvent(), { batches: 2, events: 40 }),
    fc.subarray(Object.keys(KINDS)),
    (batches, fields) => {
      const [old, fresh, mixed] = [new NaiveCluster(), new NaiveCluster(), new NaiveCluster()];
      old.apply(batches[0]);
      fresh.apply(batches[1]);
      const isRelisted = ({ kind }) => fields.some((field) => KINDS[field] === kind);
      const objects = [
        ...old.objects.filter((object) => !isRelisted(object)),
        ...fresh.objects.filter(isRelisted),
      ];
      mixed.apply(objects.map((object) => ({ type: 'ADDED', object })));
      const itemsOf = (field) =>
        fresh.objects.filter(({ kind }) => kind === KINDS[field]).map(({ kind: _, ...item }) => item);
      const relist = Object.fromEntries(fields.map((field) => [field, itemsOf(field).reverse()]));

      const tracker = createSpanTracker(collectResources(old.objects));
      expect(tracker.replace(relist)).toEqual(naiveChanges(old.spans(), mixed.spans()));
      expect(tracker.replace(relist)).toEqual([]);
    },
  );
  fc.assert(property, { seed: 2, numRuns: 150 });
});
