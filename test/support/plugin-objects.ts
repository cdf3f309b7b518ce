// Short ways to write Calico's and Antrea's objects. A name is `namespace/name`, or has no slash if the object is
// cluster-scoped.

function metadataOf(id: string) {
  const [first = '', second] = id.split('/');
  return second === undefined ? { name: first } : { namespace: first, name: second };
}

function resource(apiVersion: string, kind: string, id: string, spec: unknown, labels?: object) {
  return { apiVersion, kind, metadata: { ...metadataOf(id), ...(labels && { labels }) }, spec };
}

export const CALICO_V3 = 'projectcalico.org/v3';
export const CALICO_CRD = 'crd.projectcalico.org/v1';
const ANTREA = 'crd.antrea.io/v1beta1';

export function calicoPolicy(id: string, spec: unknown = {}, apiVersion = CALICO_V3) {
  return resource(apiVersion, id.includes('/') ? 'NetworkPolicy' : 'GlobalNetworkPolicy', id, spec);
}

export function calicoTier(name: string, spec: unknown = {}) {
  return resource(CALICO_V3, 'Tier', name, spec);
}

export function networkSet(id: string, labels: object, nets: unknown) {
  return resource(CALICO_V3, id.includes('/') ? 'NetworkSet' : 'GlobalNetworkSet', id, { nets }, labels);
}

/** Of priority 1, unless `spec` has another. */
export function antreaPolicy(id: string, spec: object) {
  return resource(ANTREA, id.includes('/') ? 'NetworkPolicy' : 'ClusterNetworkPolicy', id, {
    priority: 1,
    ...spec,
  });
}

export function antreaTier(name: string, priority: unknown) {
  return resource(ANTREA, 'Tier', name, { priority });
}

export function antreaGroup(id: string, spec: unknown) {
  return resource(ANTREA, id.includes('/') ? 'Group' : 'ClusterGroup', id, spec);
}

export function service(id: string, spec: object) {
  return resource('v1', 'Service', id, spec);
}

export function endpoints(id: string, subsets: object[]) {
  return { apiVersion: 'v1', kind: 'Endpoints', metadata: metadataOf(id), subsets };
}

export function serviceAccount(id: string, labels: object = {}) {
  return { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { ...metadataOf(id), labels } };
}
