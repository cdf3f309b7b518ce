// Short ways to write Cilium's objects. A name is `namespace/name`, or has no slash if the object is cluster-scoped.

/** For every pod, unless `spec` has a selector. A list is written as `specs`. */
export function ciliumPolicy(id: string, spec: object | object[]) {
  const [first = '', second] = id.split('/');
  const complete = (one: object) => ({ endpointSelector: {}, ...one });
  return {
    apiVersion: 'cilium.io/v2',
    kind: second === undefined ? 'CiliumClusterwideNetworkPolicy' : 'CiliumNetworkPolicy',
    metadata: second === undefined ? { name: first } : { namespace: first, name: second },
    ...(Array.isArray(spec) ? { specs: spec.map(complete) } : { spec: complete(spec) }),
  };
}

export function cidrGroup(name: string, externalCIDRs: unknown, labels: object = {}) {
  return {
    apiVersion: 'cilium.io/v2',
    kind: 'CiliumCIDRGroup',
    metadata: { name, labels },
    spec: { externalCIDRs },
  };
}

/** `toPorts` with one entry. */
export function toPorts(port: unknown, protocol?: string, more: object = {}) {
  return { toPorts: [{ ports: [{ port, ...(protocol && { protocol }) }], ...more }] };
}
