// Random valid Cilium objects, over the names, labels, ports and addresses of policy-clusters.ts.
import fc from 'fast-check';
import { cidrGroup, ciliumPolicy } from './cilium-objects.js';
import { merged, services, sparse } from './plugin-clusters.js';
import { cidr, ipBlock, labels, oneOf, some } from './policy-clusters.js';

const VALUES_BY_KEY: Record<string, string[]> = {
  app: ['a', 'b'],
  tier: ['a', 'b'],
  'io.kubernetes.pod.namespace': ['x', 'y'],
  'io.cilium.k8s.namespace.labels.app': ['a', 'b'],
  'io.cilium.k8s.policy.serviceaccount': ['one', 'default'],
  'io.cilium.k8s.policy.cluster': ['default', 'other'],
  'pod-template-hash': ['a'],
};

const label = fc
  .tuple(
    oneOf('', '', '', 'k8s:', 'k8s:', 'any:', 'container:'),
    oneOf('app', 'app', 'tier', ...Object.keys(VALUES_BY_KEY)),
    fc.nat(1),
  )
  .map(([source, key, index]) => ({ key: source + key, value: VALUES_BY_KEY[key]?.at(-index) as string }));
const reserved = oneOf('host', 'remote-node', 'world').map((name) => ({
  key: `reserved:${name}`,
  value: '',
}));

function selectorOver(entry: typeof label): fc.Arbitrary<object> {
  const expression = fc
    .tuple(entry, oneOf('In', 'NotIn', 'Exists', 'DoesNotExist'))
    .map(([{ key, value }, operator]) => ({
      key,
      operator,
      ...(operator.endsWith('In') && { values: [value] }),
    }));
  return sparse(3, {
    matchLabels: some(entry, 1, 2).map((list) =>
      Object.fromEntries(list.map(({ key, value }) => [key, value])),
    ),
    matchExpressions: some(expression, 1, 2),
  });
}

const peerSelector = selectorOver(fc.oneof({ weight: 6, arbitrary: label }, reserved));
const cidrRule = fc.oneof(
  ipBlock,
  fc.constant({ cidrGroupRef: 'two' }),
  merged(
    oneOf(
      { cidrGroupRef: 'one' },
      { cidrGroupSelector: {} },
      { cidrGroupSelector: { matchLabels: { own: 'yes' } } },
    ),
    sparse(2, { except: oneOf(['192.0.2.0/24'], ['10.0.0.200/32']) }),
  ),
);
const port = fc.oneof(
  merged(
    fc.record({ port: oneOf('80', '81', '0', 'http', 'DNS') }),
    sparse(2, { protocol: oneOf('TCP', 'UDP', 'SCTP', 'ANY') }),
  ),
  fc.record({ port: oneOf('80', '81'), endPort: oneOf(79, 82), protocol: oneOf('TCP', 'ANY') }),
);
const layer4 = fc.oneof(
  { weight: 4, arbitrary: fc.constant({}) },
  { weight: 5, arbitrary: fc.record({ toPorts: some(fc.record({ ports: some(port, 0, 2) }), 0, 2) }) },
  fc.constant({ icmps: [{ fields: [{ type: 8 }] }] }),
);
const entity = oneOf(
  'all',
  'world',
  'cluster',
  'host',
  'remote-node',
  'none',
  'init',
  'kube-apiserver',
  'ingress',
);
const toServices = some(
  oneOf(
    { k8sService: { namespace: 'x', serviceName: 'web' } },
    { k8sService: { serviceName: 'web' } },
    { k8sService: { serviceName: 'manual' } },
    { k8sServiceSelector: { namespace: 'x', selector: {} } },
  ),
  0,
  2,
);
const toFQDNs = some(
  oneOf(
    { matchName: 'A.example.com.' },
    ...['*', '*.example.com', '**.example.com', '*example.com', 'b.*.example.com'].map((matchPattern) => ({
      matchPattern,
    })),
  ),
  1,
  2,
);

function rules(prefix: 'from' | 'to', ...more: fc.Arbitrary<object>[]) {
  const endpoints = fc.record({ [`${prefix}Endpoints`]: some(peerSelector, 0, 2) });
  const peers = fc.oneof(
    { weight: 3, arbitrary: endpoints },
    fc.record({ [`${prefix}Entities`]: some(entity, 0, 2) }),
    fc.record({ [`${prefix}CIDR`]: some(cidr, 0, 2) }),
    fc.record({ [`${prefix}CIDRSet`]: some(cidrRule, 1, 2) }),
    fc.constant({}),
    ...more,
  );
  return some(merged(peers, layer4), 0, 3);
}

const spec = merged(
  fc.record({ endpointSelector: selectorOver(label) }),
  sparse(2, {
    ingress: rules('from'),
    egress: rules('to', fc.record({ toServices }), fc.record({ toServices }), fc.record({ toFQDNs })),
  }),
  sparse(3, {
    ingressDeny: rules('from'),
    egressDeny: rules('to', fc.record({ toServices })),
    enableDefaultDeny: sparse(2, { ingress: fc.boolean(), egress: fc.boolean() }),
  }),
).filter((one) =>
  [one.ingress, one.egress, one.ingressDeny, one.egressDeny].some((list) => list?.length > 0),
);

/** Policies of both kinds, with the CIDR groups and Services that they name. */
export const ciliumObjects: fc.Arbitrary<any[]> = fc
  .record({
    policies: some(fc.tuple(oneOf('x/', 'x/', 'y/', ''), fc.oneof(spec, some(spec, 1, 2))), 1, 3),
    one: some(cidr, 0, 2),
    two: fc.tuple(some(cidr, 1, 1), labels),
    services,
  })
  .map(({ policies, one, two, services }) => [
    ...policies.map(([scope, specs], index) => ciliumPolicy(`${scope}cilium-${index}`, specs)),
    cidrGroup('one', one, { own: 'yes' }),
    cidrGroup('two', ...two),
    ...services,
  ]);
