import type { InputObject } from '../../internal/read/input-object.js';
import { EVERYTHING } from '../../labels/internal.js';
import type { PodSelection } from '../../policy/internal.js';

/** Every pod that a policy could select: those of its namespace, or all pods if it is cluster-scoped. */
export function everyPodFor({ info, namespace }: InputObject): PodSelection {
  return { namespaces: info.namespaced ? namespace : EVERYTHING, pods: EVERYTHING };
}
