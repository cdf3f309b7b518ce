import type { InputObject } from '../../internal/read/input-object.js';
import { EVERYTHING } from '../../labels/internal.js';
import { DIRECTIONS, type PodSelection, type UnknownSides } from '../../policy/internal.js';

/** An object's namespace, or `undefined` if it is cluster-scoped. */
export function namespaceOf({ info, namespace }: InputObject): string | undefined {
  return info.namespaced ? namespace : undefined;
}

/** Every pod that a policy could select: those of its namespace, or all pods if it is cluster-scoped. */
export function everyPodFor(object: InputObject): PodSelection {
  return { namespaces: namespaceOf(object) ?? EVERYTHING, pods: EVERYTHING };
}

/** The details of an entry of `unmodelled()`, for a policy that could change any side of any of those pods. */
export function anyEffectOf(object: InputObject): { value: unknown; sides: UnknownSides } {
  const { spec, specs } = object.fields;
  return { value: { spec, specs }, sides: { ends: [everyPodFor(object)], directions: DIRECTIONS } };
}
