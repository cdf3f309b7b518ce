// Random clusters as the node `one` sees them, with documentation addresses, and what `check` says of them.
import fc from 'fast-check';
import { collectResources } from '../../src/core/index.js';
import { compilePolicies } from '../../src/policy/index.js';
import { pathsIn, replaceAt } from './every-call.js';
import { keyOf } from './naive-spans.js';
import { policies } from './policy-clusters.js';
import { namespace, node, pod } from './policy-objects.js';

/** Each host is `[ipv4, ipv6]`. */
const host = (last: number) => [`192.0.2.${last}`, `2001:db8::${last.toString(16)}`];
export const LOCAL_PODS = [1, 2, 4, 5].map(host);
export const REMOTE_PODS = [3, 6, 7].map(host);
export const OWN_NODE = host(129);
export const OTHER_NODE = host(130);
export const OUTSIDE = [
  ['198.51.100.1', '2001:db8:1::1'],
  ['203.0.113.1', '2001:db8:2::1'],
];
export const PORTS = [1, 79, 80, 81, 82, 83, 65535];

const oneOf = fc.constantFrom;
const labels = fc.record({ app: oneOf('a', 'b'), tier: oneOf('a', 'b') }, { requiredKeys: [] });
const PODS = [...LOCAL_PODS, ...REMOTE_PODS];

const containerPort = fc.record({
  name: oneOf('http', 'dns'),
  containerPort: oneOf(80, 81, 82),
  protocol: oneOf('TCP', 'TCP', 'UDP', 'SCTP'),
});

/** A pod usually has the addresses of its own number, and sometimes those of another pod. */
const anyPod = (index: number) =>
  fc
    .record({
      inNamespace: oneOf('x', 'x', 'y'),
      labels,
      ports: fc.array(containerPort, { maxLength: 3 }),
      slot: fc.oneof({ weight: 12, arbitrary: fc.constant(index) }, fc.nat(PODS.length - 1)),
      form: oneOf(...Array(8).fill('dual'), 'ipv4', 'ipv6', 'pending', 'finished'),
    })
    .map(({ inNamespace, slot, form, ...parts }) => {
      const [ipv4, ipv6] = PODS[slot];
      return pod(`${index < PODS.length - 1 ? 'xxyxxy'[index] : inNamespace}/p${index}`, {
        ...parts,
        ips: { ipv4: [ipv4], ipv6: [ipv6], pending: [] }[form] ?? [ipv4, ipv6],
        spec: { nodeName: slot < LOCAL_PODS.length ? 'one' : 'two' },
        status: { phase: form === 'finished' ? 'Succeeded' : 'Running' },
      });
    });

const BLOCKS = [
  ['10.0.0.0/8', '192.0.2.0/24'],
  ['10.0.0.0/16', '192.0.2.0/24'],
  ['10.0.1.0/24', '192.0.2.128/25'],
  ['10.0.0.', '192.0.2.'],
  ['fd00:', '2001:db8:'],
];

/** The admin kinds get names that order them differently from their keys. */
const validPolicies = fc
  .tuple(policies, fc.shuffledSubarray(['a', 'b', 'c'], { minLength: 3 }))
  .map(([list, names]) => {
    const text = BLOCKS.reduce((json, [from, to]) => json.replaceAll(from, to), JSON.stringify(list));
    return JSON.parse(text.replace(/admin-(\d)/g, (_, index) => names[index]));
  });

const JUNK = [null, '', 'http', 'Pass', -1, 1.5, true, [], {}, [{}]];
const PORT_NAMES = {
  ClusterNetworkPolicy: ['protocols', 'destinationNamedPort'],
  other: ['ports', 'namedPort'],
};

/** Puts junk in one field, or gives an admin policy's egress rules a named port, whatever their peers. */
function spoil(policy, choice: number) {
  if (choice % 2 === 0 && policy.kind !== 'NetworkPolicy') {
    const [list, field] = PORT_NAMES[policy.kind] ?? PORT_NAMES.other;
    const named = { [list]: [{ [field]: ['http', 'dns', 'http', ''][(choice >> 1) % 4] }] };
    return {
      ...policy,
      spec: { ...policy.spec, egress: policy.spec.egress.map((rule) => ({ ...rule, ...named })) },
    };
  }
  const paths = [['spec'], ...pathsIn(policy.spec, ['spec'])];
  return replaceAt(policy, paths[choice % paths.length], JUNK[(choice >> 8) % JUNK.length]);
}

const mixedPolicies = fc
  .tuple(validPolicies, fc.array(fc.noBias(fc.nat()), { minLength: 8, maxLength: 8 }))
  .map(([list, choices]) =>
    list.map((policy, index) => (choices[index] % 5 < 3 ? spoil(policy, choices[index]) : policy)),
  );

/** A cluster, and batches of events that follow. With `invalid`, more than half of the policies are spoilt. */
export function anyHistory({ batches = 5, invalid = false } = {}) {
  const somePolicies = invalid ? mixedPolicies : validPolicies;
  const namespaces = ['x', 'y'].map((name) => labels.map((given) => namespace(name, given)));
  const nodes = Object.entries({ one: OWN_NODE, two: OTHER_NODE }).map(([name, addresses]) =>
    labels.map((given) => node(name, addresses, given)),
  );
  const pods = PODS.map((_, index) => anyPod(index));
  const type = oneOf('MODIFIED', 'MODIFIED', 'MODIFIED', 'DELETED');
  const events = fc.oneof(
    {
      weight: 6,
      arbitrary: fc.record({ type, object: fc.oneof(...pods, ...namespaces) }).map((event) => [event]),
    },
    fc.oneof(...nodes).map((object) => [{ type: 'MODIFIED', object }]),
    {
      weight: 3,
      arbitrary: fc
        .tuple(type, somePolicies, fc.nat(4))
        .map(([type, list, first]) => list.slice(first, first + 3).map((object) => ({ type, object }))),
    },
  );
  return fc.record({
    objects: fc.tuple(somePolicies, ...namespaces, ...nodes, ...pods).map((parts) => parts.flat()),
    batches: fc.array(
      fc.array(events, { minLength: 1, maxLength: 4 }).map((lists) => lists.flat()),
      { minLength: batches, maxLength: batches },
    ),
  });
}

/** The objects before any batch and after each, with the events that led there. */
export function* stepsOf({ objects, batches }) {
  const byKey = new Map<string, any>(objects.map((object) => [keyOf(object), object]));
  for (const events of [[], ...batches]) {
    for (const { type, object } of events) {
      if (type === 'DELETED') byKey.delete(keyOf(object));
      else byKey.set(keyOf(object), object);
    }
    yield { events, objects: [...byKey.values()] };
  }
}

export const LENIENT = { onInvalid() {} };

const HOSTS = [...PODS, OWN_NODE, OTHER_NODE, ...OUTSIDE];
const isLocalPod = (address: string) => LOCAL_PODS.flat().includes(address);
const PAIRS = [0, 1]
  .flatMap((family) => HOSTS.flatMap((from) => HOSTS.map((to) => ({ from: from[family], to: to[family] }))))
  .filter(({ from, to }) => from !== to && (isLocalPod(from) || isLocalPod(to)));

/**
 * Random connections that pass the node `one`, each with what `check` says of the sides that it enforces.
 * Those with an address that two pods have are left out, since `check` has no answer for them.
 */
export function checkedProbes(objects: any[], count: number, random: (bound: number) => number) {
  const model = compilePolicies(collectResources(objects, LENIENT), LENIENT);
  const held = objects
    .filter(({ kind, status }) => kind === 'Pod' && status.phase === 'Running')
    .flatMap(({ status }) => status.podIPs.map(({ ip }) => ip));
  const pairs = PAIRS.filter(({ from, to }) =>
    [from, to].every((ip) => held.indexOf(ip) === held.lastIndexOf(ip)),
  );
  const pick = <T>(list: T[]) => list[random(list.length)];
  return Array.from({ length: count }, () => {
    const query = {
      ...pick(pairs),
      protocol: pick(['TCP', 'UDP', 'SCTP']),
      port: pick([...PORTS, 80, 81, 82]),
    };
    const decisions = model.check(query);
    const sides = [
      isLocalPod(query.from) && decisions.egress,
      isLocalPod(query.to) && decisions.ingress,
    ].filter(Boolean);
    return { ...query, allowed: sides.every(({ allowed }) => allowed), sides };
  });
}
