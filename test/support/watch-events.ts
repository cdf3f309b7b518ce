import fc from 'fast-check';
import { anyLabels, anySelector } from './naive-selectors.js';

export function pod(name: string, nodeName: string | undefined, labels = {}, ip?: string) {
  const status = ip ? { podIP: ip } : {};
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { namespace: 'shop', name, labels },
    spec: { nodeName },
    status,
  };
}

export function networkPolicy(name: string, matchLabels: object, rest = {}) {
  const spec = { podSelector: { matchLabels }, ...rest };
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    metadata: { namespace: 'shop', name },
    spec,
  };
}

export const added = (object: any) => ({ type: 'ADDED', object });
export const modified = (object: any) => ({ type: 'MODIFIED', object });
export const deleted = (object: any) => ({ type: 'DELETED', object });

/** Random events over so few names that they collide. */
export function anyEvent({ namespaces = 3, pods = 4, nodes = 3, policies = 3 } = {}) {
  const named = (prefix: string, count: number) => fc.nat(count - 1).map((index) => `${prefix}${index}`);
  const fixed = fc.constant;
  const rarely = (value) => fc.oneof({ weight: 7, arbitrary: fixed(undefined) }, value);
  const object = (kind, metadata, rest = {}) =>
    fc.record({
      kind,
      metadata: fc.record({ ...metadata, uid: fc.constantFrom('u1', 'u1', 'u2', undefined) }),
      ...rest,
    });
  const namespace = named('ns', namespaces);
  const byName = namespace.map((name) => ({ matchLabels: { 'kubernetes.io/metadata.name': name } }));
  const namespaceSelector = fc.oneof(anySelector, anySelector, byName);
  const selection = fc.oneof(
    fc.record({ namespaces: namespaceSelector }),
    fc.record({ pods: fc.record({ namespaceSelector, podSelector: anySelector }) }),
  );
  const few = (item) => fc.array(item, { minLength: 1, maxLength: 2 });
  const adminSpec = {
    subject: selection,
    egress: fc.array(
      fc.record({ action: fixed('Deny'), to: few(fc.oneof(selection, fc.record({ nodes: anySelector }))) }),
      { maxLength: 1 },
    ),
  };
  const peer = fc.oneof(
    fc.record({ podSelector: anySelector }),
    fc.record({ namespaceSelector, podSelector: anySelector }),
  );
  const address = named('10.0.0.', 5);
  const policy = named('policy', policies);
  const anyPod = object(
    fixed('Pod'),
    { namespace, name: named('pod', pods), labels: anyLabels },
    {
      spec: fc.record({
        nodeName: fc.option(named('node', nodes), { nil: undefined, freq: 8 }),
        hostNetwork: rarely(fixed(true)),
      }),
      status: fc.record({
        phase: rarely(fc.constantFrom('Pending', 'Succeeded', 'Failed')),
        podIP: fc.option(address, { nil: undefined }),
      }),
    },
  );
  const anyNetworkPolicy = object(
    fixed('NetworkPolicy'),
    { namespace, name: policy },
    {
      spec: fc.record({
        podSelector: anySelector,
        ingress: fc.array(fc.record({ from: few(peer) }), { maxLength: 2 }),
      }),
    },
  );
  const objects = fc.oneof(
    { weight: 10, arbitrary: anyPod },
    { weight: 4, arbitrary: anyNetworkPolicy },
    { weight: 3, arbitrary: object(fixed('Namespace'), { name: namespace, labels: anyLabels }) },
    object(
      fixed('Node'),
      { name: named('node', nodes), labels: anyLabels },
      {
        status: fc.record({
          addresses: fc.array(fc.record({ type: fixed('InternalIP'), address }), { maxLength: 1 }),
        }),
      },
    ),
    object(
      fixed('AdminNetworkPolicy'),
      { name: policy },
      { spec: fc.record({ ...adminSpec, priority: fixed(1) }) },
    ),
    object(fixed('BaselineAdminNetworkPolicy'), { name: fixed('default') }, { spec: fc.record(adminSpec) }),
    object(
      fixed('ClusterNetworkPolicy'),
      { name: policy },
      { spec: fc.record({ ...adminSpec, tier: fixed('Admin'), priority: fc.nat(1) }) },
    ),
  );
  return fc.record({ type: fc.constantFrom('ADDED', 'MODIFIED', 'MODIFIED', 'DELETED'), object: objects });
}

/** A run of batches. */
export function anyBatches(event: fc.Arbitrary<any>, { batches = 15, events = 6 } = {}) {
  return fc.array(fc.array(event, { maxLength: events, size: 'max' }), {
    minLength: batches,
    maxLength: batches,
  });
}
