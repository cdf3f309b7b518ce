// Random valid clusters, over so few names, labels, ports and addresses that they collide.
import fc from 'fast-check';
import { namespace, node, pod, workload } from './policy-objects.js';

export const oneOf = fc.constantFrom;
export const some = <T>(item: fc.Arbitrary<T>, minLength: number, maxLength: number) =>
  fc.array(item, { minLength, maxLength });
export const partial = (fields: Record<string, fc.Arbitrary<unknown>>) =>
  fc.record(fields, { requiredKeys: [] });
const rarely = oneOf(false, false, false, false, true);

export const PORTS = [1, 79, 80, 81, 82, 83, 65535];
export const HOSTS = ['a.example.com', 'b.a.example.com', 'example.com'];
/** Pods' addresses, nodes', and some that are nobody's. */
export const ADDRESSES = [
  '10.0.0.1',
  '10.0.0.2',
  '10.0.0.7',
  '10.0.0.200',
  '10.0.1.1',
  '10.0.1.2',
  '192.0.2.1',
  'fd00::1',
  'fd00::3',
  'fd00::c8',
  'fd00::101',
];

export const namespaceName = oneOf('x', 'x', 'y');
export const labels = partial({ app: oneOf('a', 'b'), tier: oneOf('a', 'b') }) as fc.Arbitrary<
  Record<string, string>
>;
const key = oneOf('app', 'tier');
export const selector: fc.Arbitrary<object> = fc.oneof(
  fc.constant({}),
  fc.record({ matchLabels: labels.filter((given) => Object.keys(given).length > 0) }),
  fc.record({
    matchExpressions: some(
      fc.oneof(
        fc.record({ key, operator: oneOf('In', 'NotIn'), values: oneOf(['a'], ['b'], ['a', 'b']) }),
        fc.record({ key, operator: oneOf('Exists', 'DoesNotExist') }),
      ),
      1,
      2,
    ),
  }),
);
export const namespaceSelector = fc.oneof(
  selector,
  fc.constant({}),
  namespaceName.map((name) => ({ matchLabels: { 'kubernetes.io/metadata.name': name } })),
);

const protocol = oneOf('TCP', 'TCP', 'UDP', 'SCTP');
const number = oneOf(80, 81, 82);
const portName = oneOf('http', 'dns');
const containerPorts = some(
  fc.record({ name: portName, containerPort: number, protocol }, { requiredKeys: ['containerPort', 'name'] }),
  0,
  2,
);

export const cidr = oneOf(
  '0.0.0.0/0',
  '::/0',
  '10.0.0.0/8',
  '10.0.0.0/30',
  '10.0.0.2/32',
  '10.0.1.0/24',
  'fd00::/126',
);
export const ipBlock = fc.oneof(
  fc.record({ cidr }),
  fc.record({
    cidr: oneOf('0.0.0.0/0', '10.0.0.0/16'),
    except: oneOf(['10.0.0.0/30'], ['10.0.0.1/32', '10.0.1.0/24']),
  }),
);

const networkPeer = fc.oneof(
  fc.record({ podSelector: selector }),
  fc.record({ namespaceSelector, podSelector: selector }, { requiredKeys: ['namespaceSelector'] }),
  fc.record({ ipBlock }),
);
export const networkPort = fc.oneof(
  partial({ protocol, port: fc.oneof(number, portName) }),
  fc.record({ protocol, port: number, endPort: oneOf(82, 65535) }),
);
const networkRules = (field: string) =>
  some(partial({ [field]: some(networkPeer, 0, 2), ports: some(networkPort, 0, 2) }), 0, 2);
const networkPolicy = fc.record({
  namespace: namespaceName,
  spec: partial({
    podSelector: selector,
    policyTypes: oneOf([], ['Ingress'], ['Egress'], ['Ingress', 'Egress']),
    ingress: networkRules('from'),
    egress: networkRules('to'),
  }),
});

const adminSelection = fc.oneof(
  fc.record({ namespaces: namespaceSelector }),
  fc.record({ pods: fc.record({ namespaceSelector, podSelector: selector }) }),
);

function adminSpec(kind: string) {
  const isCluster = kind === 'ClusterNetworkPolicy';
  const isBaseline = kind === 'BaselineAdminNetworkPolicy';
  const action = oneOf('Deny', isCluster ? 'Accept' : 'Allow', isBaseline ? 'Deny' : 'Pass');
  const range = { start: oneOf(1, 80), end: oneOf(81, 82) };
  const destinationPort = fc.oneof(fc.record({ number }), fc.record({ range: fc.record(range) }));
  const numbered: fc.Arbitrary<object> = isCluster
    ? fc
        .tuple(protocol, destinationPort)
        .map(([name, port]) => ({ [name.toLowerCase()]: { destinationPort: port } }))
    : fc.oneof(
        fc.record({ portNumber: fc.record({ protocol, port: number }) }),
        fc.record({ portRange: fc.record(range) }),
      );
  const named = fc.record({ [isCluster ? 'destinationNamedPort' : 'namedPort']: portName });
  const rule = (field: string, peer: fc.Arbitrary<object>, port: fc.Arbitrary<object>) =>
    fc.record(
      { action, [field]: some(peer, 1, 2), [isCluster ? 'protocols' : 'ports']: some(port, 1, 2) },
      { requiredKeys: ['action', field] },
    );
  const outsidePeer = fc.oneof(
    fc.record({ networks: fc.uniqueArray(cidr, { minLength: 1, maxLength: 2 }) }),
    fc.record({ nodes: selector }),
    isBaseline ? adminSelection : fc.record({ domainNames: oneOf(['*.example.com'], ['a.example.com']) }),
  );
  return fc.record({
    ...(isCluster && { tier: oneOf('Admin', 'Baseline') }),
    ...(!isBaseline && { priority: fc.nat(2) }),
    subject: adminSelection,
    ingress: some(rule('from', adminSelection, fc.oneof(numbered, named)), 0, 2),
    egress: some(
      fc.oneof(rule('to', adminSelection, fc.oneof(numbered, named)), rule('to', outsidePeer, numbered)),
      0,
      2,
    ),
  });
}

const adminPolicy = fc.oneof(
  ...['AdminNetworkPolicy', 'ClusterNetworkPolicy'].map((kind) =>
    fc.record({ kind: fc.constant(kind), spec: adminSpec(kind) }),
  ),
);

/** Policies of all four kinds. */
export const policies: fc.Arbitrary<object[]> = fc
  .tuple(
    some(networkPolicy, 0, 4),
    some(adminPolicy, 0, 3),
    some(adminSpec('BaselineAdminNetworkPolicy'), 0, 1),
  )
  .map(([namespaced, admin, baseline]) => [
    ...namespaced.map(({ namespace, spec }, index) => ({
      kind: 'NetworkPolicy',
      metadata: { namespace, name: `policy-${index}` },
      spec,
    })),
    ...admin.map(({ kind, spec }, index) => ({ kind, metadata: { name: `admin-${index}` }, spec })),
    ...baseline.map((spec) => ({ kind: 'BaselineAdminNetworkPolicy', metadata: { name: 'default' }, spec })),
  ]);

const member = fc.record({
  namespace: namespaceName,
  form: oneOf('workload', 'ipv4', 'ipv4', 'dual', 'ipv6', 'pending', 'finished'),
  labels,
  ports: containerPorts,
  init: partial({ ports: containerPorts, restartPolicy: fc.constant('Always') }),
  hostNetwork: rarely,
  nodeName: oneOf('one', 'two', undefined),
  owner: oneOf(undefined, 'Deployment/m0', 'Deployment/m0', 'StatefulSet/absent'),
});

/** Namespaces, nodes, pods and workloads. With `replicas`, some pods have a controller. */
export function members({ replicas = false, fewest = 2 } = {}): fc.Arbitrary<object[]> {
  return fc
    .tuple(labels, labels, labels, some(member, fewest, fewest + (replicas ? 5 : 2)))
    .map(([ofX, ofOne, ofTwo, given]) => [
      namespace('x', ofX),
      node('one', ['10.0.1.1', 'fd00::101'], ofOne),
      node('two', ['10.0.1.2'], ofTwo),
      ...given.map(({ namespace, form, labels, ports, init, hostNetwork, nodeName, owner }, index) => {
        const id = `${namespace}/m${index}`;
        const spec = { hostNetwork, initContainers: [init] };
        if (form === 'workload') return workload(id, { labels, ports, spec });
        const [ipv4, ipv6] = [`10.0.0.${index + 1}`, `fd00::${index + 1}`];
        const ips = { ipv4: [ipv4], dual: [ipv4, ipv6], ipv6: [ipv6], pending: [], finished: ['10.0.0.1'] }[
          form
        ];
        return pod(id, {
          labels,
          ports,
          spec: { ...spec, nodeName },
          ips: hostNetwork ? [] : ips,
          status: { phase: form === 'finished' ? 'Succeeded' : 'Running' },
          ...(replicas && owner && { owner }),
        });
      }),
    ]);
}

export const policyOptions = fc.record(
  { hostNetwork: oneOf('node', 'pod'), ipBlocks: oneOf('any-address', 'outside-only') },
  { requiredKeys: [] },
);
