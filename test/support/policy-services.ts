// Short ways to write Services and StatefulSets for a policy test. Names are `namespace/name`.
import { workload } from './policy-objects.js';

/** It selects `{ app: name }`, unless `spec` says otherwise. */
export function service(id: string, spec: object = {}) {
  const [namespace = '', name = ''] = id.split('/');
  return {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { namespace, name },
    spec: { selector: { app: name }, ...spec },
  };
}

/** A workload with more fields in the spec that holds its pod template. */
export function controller(
  kind: string,
  id: string,
  more: object = {},
  parts: Parameters<typeof workload>[1] = {},
) {
  const object: any = workload(id, { ...parts, kind });
  Object.assign(object.spec.jobTemplate?.spec ?? object.spec, more);
  return object;
}

export const POD_NAME = 'statefulset.kubernetes.io/pod-name';
export const POD_INDEX = 'apps.kubernetes.io/pod-index';
