import type { Fields } from '../../internal/data/values.js';
import { DNS_SUBDOMAIN } from '../../internal/kube/formats.js';
import type { FieldPath } from '../../internal/read/field-path.js';

/** The node to which the pod spec at `at` is bound, if any. */
export function readNodeName(spec: Fields, at: FieldPath): string | undefined {
  return spec.nodeName === '' ? undefined : at.string(spec.nodeName, 'nodeName', DNS_SUBDOMAIN);
}

/** Whether the pod spec at `at` shares its node's network. An invalid value is false, so policies apply. */
export function readHostNetwork(spec: Fields, at: FieldPath): boolean {
  return at.boolean(spec.hostNetwork, 'hostNetwork') === true;
}

/** Whether the status at `at` says that the pod has finished. Another pod may then reuse its `podIP`. */
export function readFinished(status: Fields, at: FieldPath): boolean {
  const phase = at.string(status.phase, 'phase');
  return phase === 'Succeeded' || phase === 'Failed';
}
