// Random valid Calico objects, over the names, labels, ports and addresses of policy-clusters.ts.
import fc from 'fast-check';
import { calicoSelectors } from './naive-calico-selectors.js';
import { merged, services, sparse } from './plugin-clusters.js';
import { CALICO_CRD, CALICO_V3, calicoPolicy, calicoTier, networkSet } from './plugin-objects.js';
import { cidr, labels, oneOf, some } from './policy-clusters.js';

const OWN_LABELS = { app: ['a', 'b'], tier: ['a', 'b'] };
const selector = fc.oneof(
  calicoSelectors(OWN_LABELS),
  calicoSelectors({
    ...OWN_LABELS,
    'projectcalico.org/namespace': ['x'],
    'projectcalico.org/serviceaccount': ['one', 'default'],
    'projectcalico.org/orchestrator': ['k8s'],
  }),
);
const NAMESPACE_LABELS = {
  app: ['a'],
  'projectcalico.org/name': ['x', 'y'],
  'kubernetes.io/metadata.name': ['y'],
};
const accountSelector = calicoSelectors({ app: ['a'], 'projectcalico.org/name': ['one', 'default'] });
const nets = some(fc.oneof(cidr, oneOf('10.0.0.1', '192.0.2.1')), 1, 2);

const entity = sparse(6, {
  selector,
  notSelector: selector,
  namespaceSelector: calicoSelectors(NAMESPACE_LABELS, ['all()', 'global()']),
  nets,
  notNets: nets,
  serviceAccounts: sparse(2, { names: oneOf(['one'], ['two', 'default']), selector: accountSelector }),
});
const serviceEntity = fc.record({
  services: oneOf(
    { namespace: 'x', name: 'web' },
    { namespace: 'y', name: 'web' },
    { namespace: 'x', name: 'manual' },
  ),
});
const peerEntity = fc.oneof({ weight: 5, arbitrary: entity }, serviceEntity);
const ownEntity = fc.oneof({ weight: 5, arbitrary: fc.constant({}) }, peerEntity);

const portName = oneOf('http', 'dns');
const portLists = (port: fc.Arbitrary<unknown>) =>
  sparse(2, { ports: some(port, 1, 2), notPorts: some(port, 1, 1) });
/** A rule's protocol fields, and the port fields of its `destination`. */
const layer4 = fc.oneof(
  fc.constant([{}, {}]),
  fc.tuple(
    sparse(2, { protocol: oneOf('TCP', 'ICMP', 1), notProtocol: oneOf('TCP', 'UDP', 'ICMP') }),
    fc.constant({}),
  ),
  fc.tuple(sparse(3, { notProtocol: oneOf('TCP', 17) }), portLists(portName)),
  fc.tuple(
    fc.record({ protocol: oneOf('TCP', 6, 'UDP', 'SCTP', 132) }),
    portLists(fc.oneof(portName, oneOf(80, 81, '82', '80:82', '1:80', '81:65535'))),
  ),
);

function rules(source: fc.Arbitrary<object>, destination: fc.Arbitrary<object>) {
  const head = merged(
    fc.record({ action: oneOf('Allow', 'Allow', 'Allow', 'Deny', 'Deny', 'Pass', 'Log') }),
    sparse(8, { ipVersion: oneOf(4, 6) }),
  );
  const rule = fc.tuple(head, layer4, source, destination).map(([fields, [protocols, ports], from, to]) => ({
    ...fields,
    ...protocols,
    source: from,
    destination: { ...to, ...ports },
  }));
  return some(rule, 0, 3);
}

const spec = merged(
  fc.record({ ingress: rules(peerEntity, ownEntity), egress: rules(ownEntity, peerEntity) }),
  sparse(2, {
    selector,
    tier: oneOf('default', 'early', 'late'),
    order: oneOf(1, 1, 999.5, 1000, 2000),
    types: oneOf([], ['Ingress'], ['Egress'], ['Ingress', 'Egress']),
  }),
  sparse(6, { serviceAccountSelector: accountSelector }),
);

const policy = fc.oneof(
  fc.tuple(oneOf('x/', 'x/', 'y/'), spec),
  fc.tuple(
    fc.constant(''),
    merged(spec, sparse(3, { namespaceSelector: calicoSelectors(NAMESPACE_LABELS) })),
  ),
);
const tier = (...orders: number[]) =>
  merged(
    fc.oneof(fc.record({ order: oneOf(...orders) }), sparse(2, { order: oneOf(...orders) })),
    sparse(2, { defaultAction: oneOf('Pass', 'Pass', 'Deny') }),
  );

/** Policies of both kinds and both API groups, with the Tiers, network sets and Services that they name. */
export const calicoObjects: fc.Arbitrary<any[]> = fc
  .record({
    policies: some(fc.tuple(policy, oneOf('a', 'z'), oneOf(CALICO_V3, CALICO_CRD)), 1, 4),
    early: tier(1, 1000, 5000),
    late: tier(5000, 1e6, 2e6, 2e7),
    sets: some(fc.tuple(oneOf('', 'x/', 'y/'), labels, nets), 0, 2),
    services,
  })
  .map(({ policies, early, late, sets, services }) => [
    ...policies.map(([[scope, spec], letter, apiVersion], index) =>
      calicoPolicy(`${scope}${letter}${index}`, spec, apiVersion),
    ),
    calicoTier('early', early),
    calicoTier('late', late),
    ...sets.map(([scope, labels, nets], index) => networkSet(`${scope}set-${index}`, labels, nets)),
    ...services,
  ]);
