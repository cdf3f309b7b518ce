import fc from 'fast-check';
import { expect, test } from 'vitest';
import { collectResources, objectKey } from '../../../src/core/index.js';
import { antrea, calico, cilium } from '../../../src/plugins/index.js';
import { computeSpans, createSpanTracker } from '../../../src/span/index.js';
import { seededRandom } from '../../bench/measure.js';
import { antreaObjects } from '../../support/antrea-clusters.js';
import { antreaAppliesTo } from '../../support/antrea-oracle.js';
import { calicoObjects } from '../../support/calico-clusters.js';
import { calicoAppliesTo } from '../../support/calico-oracle.js';
import { ciliumObjects } from '../../support/cilium-clusters.js';
import { ciliumPolicy } from '../../support/cilium-objects.js';
import { ciliumAppliesTo } from '../../support/cilium-oracle.js';
import { deepFreeze } from '../../support/inputs.js';
import { NaiveCluster, naiveChanges } from '../../support/naive-spans.js';
import { serviceAccount } from '../../support/plugin-objects.js';
import { labels, oneOf, policies } from '../../support/policy-clusters.js';
import { namespace, pod } from '../../support/policy-objects.js';

const anyPod = fc.record({
  labels,
  nodeName: oneOf('n0', 'n1', 'n2', 'n3', 'n4', undefined),
  serviceAccountName: oneOf(undefined, 'one', 'two'),
});
const members = fc
  .tuple(fc.array(anyPod, { minLength: 8, maxLength: 8 }), labels, labels, labels, labels)
  .map(([pods, ...of]) => [
    ...pods.map(({ labels, ...spec }, index) => pod(`${'xxy'[index % 3]}/p${index}`, { labels, spec })),
    namespace('x', of[0]),
    namespace('y', of[1]),
    serviceAccount('x/one', of[2]),
    serviceAccount('y/default', of[3]),
  ]);

const byNamespaceAndAccount = fc
  .tuple(oneOf('', 'x/'), oneOf('a', 'b'), oneOf('one', 'default'))
  .map(([scope, app, account]) =>
    ciliumPolicy(
      `${scope}by-identity`,
      [
        { 'io.cilium.k8s.namespace.labels.app': app },
        { app, 'io.cilium.k8s.policy.serviceaccount': account },
      ].map((matchLabels) => ({ endpointSelector: { matchLabels }, ingress: [{}] })),
    ),
  );

/** Calico's two API groups are two views of one object, and the one that comes last here counts. */
const identityOf = (object) => `${objectKey(object)} ${object.apiVersion}`;

/** The pods that each policy selects, by nested loops over the objects. */
function naiveSubjects(byIdentity: Map<string, any>, { appliesTo, drops }) {
  const objects = [...byIdentity.keys()].sort().map((identity) => byIdentity.get(identity));
  const cluster = new NaiveCluster();
  cluster.apply(
    objects
      .filter(({ kind }) => kind === 'Pod' || kind === 'Namespace')
      .map((object) => ({ type: 'ADDED', object })),
  );
  const bound = cluster.objects.filter(({ spec }) => spec?.nodeName);
  const podsOf = (policy) => {
    if (!/cilium|calico|antrea/.test(policy.apiVersion))
      return drops.includes(policy.kind) ? [] : cluster.subjectsOf(policy);
    return bound.filter(({ metadata, spec }) =>
      appliesTo(policy, { ...metadata, serviceAccount: spec.serviceAccountName }, objects),
    );
  };
  return new Map<string, any[]>(
    objects
      .filter(({ kind }) => kind.endsWith('Policy'))
      .map((policy) => [objectKey(policy), podsOf(policy)]),
  );
}

const spansOf = (subjects: Map<string, any[]>) =>
  new Map(
    [...subjects.keys()]
      .sort()
      .map((key) => [key, [...new Set(subjects.get(key)!.map(({ spec }) => spec.nodeName))].sort()]),
  );

test.each([
  {
    make: cilium,
    own: fc.tuple(ciliumObjects, byNamespaceAndAccount),
    appliesTo: ciliumAppliesTo,
    drops: ['AdminNetworkPolicy', 'BaselineAdminNetworkPolicy'],
    causes: ['Namespace'],
  },
  {
    make: calico,
    own: calicoObjects,
    appliesTo: calicoAppliesTo,
    drops: [],
    causes: ['Namespace', 'ServiceAccount'],
  },
  {
    make: antrea,
    own: antreaObjects,
    appliesTo: antreaAppliesTo,
    drops: [],
    causes: ['Namespace', 'Group', 'ClusterGroup', 'Service'],
  },
])('under $make.name, each batch and relist gives exactly the net change', (row) => {
  const options = { plugin: row.make() };
  const random = seededRandom(1);
  const clusters = fc
    .sample(fc.tuple(members, row.own, policies), { seed: 1, numRuns: 80 })
    .map((parts) => deepFreeze(parts.flat(2)));
  const tracker = createSpanTracker({}, options);
  const current = new Map<string, any>();
  const causes = new Set();
  let spans = new Map<string, string[]>();

  function expectChanges(changes) {
    const subjects = naiveSubjects(current, row);
    const before = spans;
    spans = spansOf(subjects);
    expect(changes).toEqual(naiveChanges(before, spans));
    const keys = [...new Set([...before.keys(), ...spans.keys()])];
    expect(keys.map((key) => tracker.spanOf(key) && [...tracker.spanOf(key)!])).toEqual(
      keys.map((key) => spans.get(key)),
    );
    expect(tracker.policiesOn('n0')).toEqual(
      [...spans.keys()].filter((key) => spans.get(key)!.includes('n0')),
    );
    expect([...subjects.keys()].map((key) => tracker.selectedPods(key, 'n1'))).toEqual(
      [...subjects.values()].map((pods) =>
        pods.filter(({ spec }) => spec.nodeName === 'n1').map((one) => objectKey(one)),
      ),
    );
  }

  for (const [round, objects] of clusters.entries()) {
    const pending = [
      ...objects.map((object) => ({ type: 'MODIFIED', object })),
      ...[...current.values()].filter(() => random(3) === 0).map((object) => ({ type: 'DELETED', object })),
    ];
    while (pending.length > 0) {
      const size = Math.min(pending.length, [1, 1, 1, 6, 12][random(5)]);
      const events = Array.from({ length: size }, () => pending.splice(random(pending.length), 1)[0]);
      for (const { type, object } of events) {
        if (type === 'DELETED') current.delete(identityOf(object));
        else current.set(identityOf(object), object);
      }
      const changes = tracker.apply(events);
      expectChanges(changes);
      if (size === 1 && changes.some(({ policy }) => /cilium|calico|antrea|Global/.test(policy)))
        causes.add(events[0].object.kind);
    }
    const resources = collectResources(current.values());
    expect([...computeSpans(resources, options)].map(([key, span]) => [key, [...span]])).toEqual([...spans]);
    expect(tracker.unmodelled()).toEqual(createSpanTracker(resources, options).unmodelled());
    if (round % 4 > 0) continue;
    current.clear();
    for (const object of objects) current.set(identityOf(object), object);
    const emptied = Object.fromEntries(Object.keys(resources).map((field) => [field, []]));
    expectChanges(tracker.replace({ ...emptied, ...collectResources(objects) }));
  }
  // An event of each of these kinds, alone, changed the span of one of the plugin's policies.
  expect([...causes]).toEqual(expect.arrayContaining(['Pod', ...row.causes]));
});
