// Clusters of N pods and N more rules, drawn from every combination of a few choices. Many of the rules overlap
// on purpose: they select all pods but one, or their blocks nest.
import { seededRandom } from './measure.js';
import { admin, block, cidrsBelow, deployment, policy, times } from './policy-shapes.js';

/** Even addresses, so that no two pods are adjacent. */
const addressAt = (offset) => `10.0.${offset >> 8}.${offset & 255}`;
const podCidr = (index) => `${addressAt(2 * index)}/32`;
const app = (index) => ({ matchLabels: { app: `app-${index}` } });
const expression = (key, operator, values) => ({ matchExpressions: [{ key, operator, values }] });
const allBut = (index) => expression('app', 'NotIn', [`app-${index}`]);
const anywhere = (podSelector) => ({ namespaceSelector: {}, podSelector });

/** The CIDRs of the addresses of the pods up to this one. */
const cidrsUpTo = (index) => cidrsBelow(2 * index + 2);

/** The CIDRs of the first 4,096 addresses, less this pod's. */
function cidrsAround(index) {
  return times(12, (bit) => `${addressAt((((2 * index) >> bit) ^ 1) << bit)}/${32 - bit}`);
}

/** For the rule with an index: the pods that it selects. */
const SELECTORS = {
  'no pod': (index) => ({ matchLabels: { app: `absent-${index}` } }),
  'no pod, by NotIn': (index) => expression('zone', 'NotIn', ['main', `z${index}`]),
  'one pod': app,
  'all pods': () => ({}),
  'all pods, spelt apart': (index) => expression('zone', 'In', ['main', `z${index}`]),
  'all but one': allBut,
  'half but one': (index) => ({ matchLabels: { half: 'odd' }, ...allBut(index) }),
};

/** For the rule with an index: its addresses, as an ipBlock and as a list of CIDRs. */
const BLOCKS = {
  'a far block': (index) => [block(index).ipBlock, [block(index).ipBlock.cidr]],
  "a pod's address": (index) => [{ cidr: podCidr(index) }, [podCidr(index)]],
  'all addresses but one': (index) => [{ cidr: '10.0.0.0/8', except: [podCidr(index)] }, cidrsAround(index)],
  'nested blocks': (index) => [{ cidr: '10.0.0.0/8', except: cidrsUpTo(index) }, cidrsUpTo(index)],
};

const PORTS = {
  'all ports': () => undefined,
  'one port': () => ({ protocol: 'UDP', port: 53 }),
  'a port each': (index) => ({ protocol: 'TCP', port: 2 * index + 1 }),
};

/** What policies say apart from the N rules: the spec for each namespace, and a policy or admin policy for each pod. */
const BASES = {
  closed: {},
  'open egress': { shared: { egress: [{}] } },
  'open ingress': { shared: { ingress: [{}] } },
  'DNS and metrics': {
    shared: { egress: [{ ports: [PORTS['one port']()] }], ingress: [{ ports: [{ port: 9100 }] }] },
  },
  'own blocks': { own: (index, n) => ({ egress: [{ to: [block(n + index)] }] }) },
  'own admin policies': {
    ownAdmin: (index) => ({
      egress: [{ action: 'Deny', to: [{ pods: anywhere(app(`other-${index}`)) }] }],
      ingress: [{ action: 'Deny', from: [{ pods: anywhere(app(`other-${index}`)) }] }],
    }),
  },
  'a ring by label': {
    own: (index, n) => ({
      egress: [{ to: [anywhere(app((index + 1) % n))] }],
      ingress: [{ from: [anywhere(app((index + n - 1) % n))] }],
    }),
  },
  'a ring by port': {
    own: (index, n) => ({
      egress: [{ ports: [{ port: 20_000 + 2 * ((index + 1) % n) }] }],
      ingress: [{ ports: [{ port: 20_000 + 2 * index }] }],
    }),
  },
};

const CHOICES = {
  members: ['pods', 'tenants', 'replicas', 'workloads'],
  base: Object.keys(BASES),
  kind: ['one NetworkPolicy', 'NetworkPolicies', 'Allow', 'Deny', 'Pass', 'Allow and Deny'],
  subject: Object.keys(SELECTORS).slice(2),
  direction: ['ingress', 'egress'],
  peer: [...Object.keys(SELECTORS), ...Object.keys(BLOCKS)],
  ports: Object.keys(PORTS),
};

/** The shape of a seed. Its `make` is like those of policy-shapes.js, but does not know the number of rows. */
export function drawShape(seed) {
  const random = seededRandom(seed);
  const choice = Object.fromEntries(
    Object.entries(CHOICES).map(([name, options]) => [name, options[random(options.length)]]),
  );
  // Admin rules have no blocks on ingress.
  if (!choice.kind.includes('NetworkPolic') && choice.peer in BLOCKS) choice.direction = 'egress';
  return { name: Object.values(choice).join('; '), make: (n) => makeCluster(choice, n) };
}

function makeCluster(choice, n) {
  const namespaceOf = (index) => (choice.members === 'tenants' ? `tenant-${index}` : 'x');
  const { shared, own, ownAdmin } = BASES[choice.base];
  const ownPolicy = (index) =>
    policy(namespaceOf(index), `own-${index}`, { podSelector: app(index), ...own(index, n) });
  const ownAdminPolicy = (index) =>
    admin(`own-${index}`, { priority: 1000, subject: { pods: anywhere(app(index)) }, ...ownAdmin(index) });
  const { networkPolicies = [], adminNetworkPolicies = [] } = rulesOf(choice, n, namespaceOf(0));
  const members = times(n, (index) => memberOf(choice.members, namespaceOf(index), index, n));
  return {
    resources: {
      [choice.members === 'workloads' ? 'workloads' : 'pods']: members,
      networkPolicies: [
        ...[...new Set(times(n, namespaceOf))].map((namespace) => policy(namespace, 'base', shared)),
        ...(own ? times(n, ownPolicy) : []),
        ...networkPolicies,
      ],
      adminNetworkPolicies: [...adminNetworkPolicies, ...(ownAdmin ? times(n, ownAdminPolicy) : [])],
    },
    endpoint: `${namespaceOf(0)}/app-0`,
  };
}

function memberOf(members, namespace, index, n) {
  const name = `app-${index}`;
  const labels = { app: name, zone: 'main', half: index % 2 ? 'odd' : 'even' };
  if (members === 'workloads') {
    const workload = deployment(namespace, name);
    workload.spec.template.metadata.labels = labels;
    return workload;
  }
  const ownerReferences =
    members === 'replicas' ? [{ kind: 'StatefulSet', name: 'app', controller: true }] : [];
  // The order of the addresses is not that of the names.
  return {
    metadata: { namespace, name, labels, ownerReferences },
    status: { podIP: addressAt(2 * ((index * 37) % n)) },
  };
}

function rulesOf({ kind, subject, direction, peer, ports }, n, namespace) {
  const field = direction === 'ingress' ? 'from' : 'to';
  const podsOf = (index) => anywhere(SELECTORS[peer](index + 1));
  const networkRule = (index) => ({
    [field]: [peer in BLOCKS ? { ipBlock: BLOCKS[peer](index)[0] } : podsOf(index)],
    ports: PORTS[ports](index) && [PORTS[ports](index)],
  });
  const adminRule = (index) => ({
    action: kind.split(' and ').at(index % 2 === 0 ? 0 : -1),
    [field]: [peer in BLOCKS ? { networks: BLOCKS[peer](index)[1] } : { pods: podsOf(index) }],
    ports: PORTS[ports](index) && [{ portNumber: PORTS[ports](index) }],
  });
  const networkPolicy = (index, rules) =>
    policy(namespace, `p${index}`, { podSelector: SELECTORS[subject](index), [direction]: rules });
  if (kind === 'one NetworkPolicy') return { networkPolicies: [networkPolicy(0, times(n, networkRule))] };
  if (kind === 'NetworkPolicies')
    return { networkPolicies: times(n, (index) => networkPolicy(index, [networkRule(index)])) };
  const adminPolicy = (index) =>
    admin(`p${index}`, {
      priority: index,
      subject: { pods: anywhere(SELECTORS[subject](index)) },
      [direction]: [adminRule(index)],
    });
  return { adminNetworkPolicies: times(n, adminPolicy) };
}
