// These policies tell so few pods and ports apart that every kind of connection can be tried.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { antrea, calico, cilium } from '../../../src/plugins/index.js';
import { diffAccess, findAllowed, findDenied } from '../../../src/policy/index.js';
import { ciliumPolicy, toPorts } from '../../support/cilium-objects.js';
import { antreaPolicy, calicoPolicy } from '../../support/plugin-objects.js';
import { oneOf, some } from '../../support/policy-clusters.js';
import {
  adminPolicy,
  app,
  baselinePolicy,
  clusterPolicy,
  inNamespace,
  modelOf,
  networkPolicy,
} from '../../support/policy-objects.js';

const PODS = ['x', 'y', 'z'].flatMap((namespace) =>
  [{}, { app: 'a' }].map((labels) => ({ namespace, namespaceLabels: {}, labels, ip: '10.0.0.1' })),
);
const ENDS = [...PODS, '192.0.2.1'];
const QUERIES = ENDS.flatMap((from) =>
  ENDS.flatMap((to) => [80, 81].map((port) => ({ from, to, port }))),
).filter(({ from, to }) => typeof from !== 'string' || typeof to !== 'string');

const sketch = fc.record({
  form: fc.nat(5),
  side: oneOf('ingress', 'egress'),
  action: fc.nat(2),
  own: oneOf('x', 'y'),
  far: oneOf('x', 'y'),
  ownPods: oneOf({}, app('a')),
  farPods: oneOf({}, app('a')),
  anyPort: fc.boolean(),
});

/** A policy with one rule. Forms 4 and 5 are the plugin's own kind. */
function policyOf(
  plugin: string | undefined,
  { form, side, action, own, far, ownPods, farPods, anyPort }: any,
  index: number,
) {
  const [name, field] = [`p${index}`, side === 'ingress' ? 'from' : 'to'];
  const pods = (namespace: string, podSelector: object) => ({
    namespaceSelector: inNamespace(namespace),
    podSelector,
  });
  const on = (ports: object) => (anyPort ? {} : ports);
  const admin = (actions: string[], ports: object) => ({
    subject: { pods: pods(own, ownPods) },
    [side]: [{ action: actions[action], [field]: [{ pods: pods(far, farPods) }], ...on(ports) }],
  });
  const numbered = { ports: [{ portNumber: { port: 80 } }] };
  const rule = { [field]: [pods(far, farPods)], ...on({ ports: [{ port: 80 }] }) };
  const text = (selector: any) => (selector.matchLabels ? "app == 'a'" : 'all()');
  if (form === 1) return adminPolicy(name, index, admin(['Allow', 'Deny', 'Pass'], numbered));
  if (form === 2) return baselinePolicy(admin(['Allow', 'Deny', 'Deny'], numbered));
  if (form === 3) {
    return clusterPolicy(
      name,
      index % 2 ? 'Admin' : 'Baseline',
      3,
      admin(['Accept', 'Deny', 'Pass'], { protocols: [{ tcp: { destinationPort: { number: 80 } } }] }),
    );
  }
  if (form === 0 || plugin === undefined)
    return networkPolicy(`${own}/${name}`, { podSelector: ownPods, [side]: [rule] });
  if (plugin === 'antrea') {
    return antreaPolicy(`${own}/${name}`, {
      appliedTo: [{ podSelector: ownPods }],
      [side]: [{ action: ['Allow', 'Drop', 'Pass'][action], ...rule }],
    });
  }
  if (plugin === 'cilium') {
    const peer = { matchLabels: { ...farPods.matchLabels, 'io.kubernetes.pod.namespace': far } };
    return ciliumPolicy(`${own}/${name}`, {
      endpointSelector: ownPods,
      [action === 1 ? `${side}Deny` : side]: [{ [`${field}Endpoints`]: [peer], ...on(toPorts('80', 'TCP')) }],
    });
  }
  const peer = {
    [side === 'ingress' ? 'source' : 'destination']: {
      selector: text(farPods),
      namespaceSelector: `projectcalico.org/name == '${far}'`,
    },
  };
  return calicoPolicy(`${own}/${name}`, {
    order: form * 220,
    selector: text(ownPods),
    [side]: [{ action: ['Allow', 'Deny', 'Pass'][action], ...peer }],
  });
}

test.each([undefined, cilium(), calico(), antrea()])(
  'with the plugin %o, every answer is that of trying all connections',
  (plugin) => {
    const seen = new Set<boolean>();
    const property = fc.property(some(sketch, 1, 7), (sketches) => {
      const objects = sketches.map((one, index) => policyOf(plugin?.name, one, index));
      const isLastOfName = (one: any, index: number) =>
        one.metadata.name !== 'default' ||
        objects.findLastIndex((other) => other.kind === one.kind) === index;
      const [before, after] = [objects.filter(isLastOfName).slice(1), objects.filter(isLastOfName)].map(
        (list) => modelOf(list, { plugin }),
      );
      const verdicts = QUERIES.map((query) => after!.check(query).allowed);
      const differs = QUERIES.some((query, index) => before!.check(query).allowed !== verdicts[index]);
      expect(diffAccess(before!, after!).length > 0).toBe(differs);
      seen.add(differs);

      const inSet = verdicts.filter((_, index) =>
        [QUERIES[index]!.from, QUERIES[index]!.to].every((end: any) => end.namespace === 'x'),
      );
      const set = { from: { namespace: 'x' }, to: { namespace: 'x' } };
      expect([findAllowed(after!, set) !== undefined, findDenied(after!, set) !== undefined]).toEqual([
        inSet.includes(true),
        inSet.includes(false),
      ]);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
    expect(seen.size).toBe(2);
  },
);
