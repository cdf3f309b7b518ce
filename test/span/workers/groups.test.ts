import fc from 'fast-check';
import { expect, test } from 'vitest';
import { collectResources } from '../../../src/core/index.js';
import {
  appliedToGroupSpan,
  computeGroupSpans,
  groupsOfPolicy,
  uniteSpans,
} from '../../../src/span/index.js';
import { problemsOf } from '../../support/inputs.js';
import { NaiveCluster } from '../../support/naive-spans.js';
import { anyBatches, anyEvent, networkPolicy } from '../../support/watch-events.js';

test('groups are shared by normalised selector', () => {
  const web = { matchExpressions: [{ key: 'app', operator: 'In', values: ['web', 'web'] }] };
  const from = [
    { podSelector: { matchLabels: { app: 'web' } } },
    { podSelector: web, namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'shop' } } },
    { namespaceSelector: { matchLabels: { team: 'a' } } },
    { ipBlock: { cidr: '10.0.0.0/8' } },
  ];
  const { kind, ...kindless } = networkPolicy('a', {}, { podSelector: web, ingress: [{ _from: from }] });
  const podSelector = { matchLabels: { app: 'web' } };
  expect(groupsOfPolicy(kindless, { kind })).toStrictEqual({
    policy: 'NetworkPolicy/shop/a',
    appliedToGroups: [{ name: 'AppliedToGroup/shop/pods(app=web)', namespace: 'shop', podSelector }],
    addressGroups: [
      {
        name: 'AddressGroup/namespaces(team=a)/pods()',
        namespaceSelector: { matchLabels: { team: 'a' } },
        podSelector: {},
      },
      { name: 'AddressGroup/shop/pods(app=web)', namespace: 'shop', podSelector },
    ],
  });
});

test("a policy's span is its applied-to groups', and an address group's is its policies'", () => {
  const property = fc.property(
    anyBatches(anyEvent({ namespaces: 2 }), { batches: 1, events: 60 }),
    ([events]) => {
      const cluster = new NaiveCluster();
      cluster.apply(events);
      const resources = collectResources(cluster.objects);
      const expected = cluster.spans();
      for (const { policy, appliedToGroups, addressGroups } of cluster.policies.map((object) =>
        groupsOfPolicy(object),
      )) {
        const span = expected.get(policy)!;
        expect([...uniteSpans(appliedToGroups.map((group) => appliedToGroupSpan(group, resources)))]).toEqual(
          span,
        );
        for (const { name } of [...appliedToGroups, ...addressGroups]) {
          expected.set(name, [...new Set([...(expected.get(name) ?? []), ...span])].sort());
        }
      }
      expect([...computeGroupSpans(resources)].map(([name, span]) => [name, [...span]])).toEqual(
        [...expected.keys()].sort().map((name) => [name, expected.get(name)]),
      );
    },
  );
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test.each([
  { call: () => groupsOfPolicy({ kind: 'Pod', metadata: { name: 'a' } }), code: 'wrong-kind' },
  {
    call: () => groupsOfPolicy({ ...networkPolicy('a', {}), apiVersion: 'crd.antrea.io/v1beta1' }),
    code: 'wrong-kind',
  },
  { call: () => groupsOfPolicy({ metadata: { name: 'a' } }), code: 'missing-kind' },
  { call: () => appliedToGroupSpan({ nodeSelector: {} }, {}), code: 'invalid-value' },
  { call: () => uniteSpans(['node']), code: 'wrong-type' },
])('a bad argument is $code', ({ call, code }) => {
  expect(problemsOf(call)).toMatchObject([{ code }]);
});
