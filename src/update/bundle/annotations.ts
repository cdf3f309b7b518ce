import { objectAt, valueAt } from '../../internal/data/reach.js';
import type { Fields } from '../../internal/data/values.js';

/** Names the bundle that an object belongs to. It is a stored format, and must never change. */
export const BUNDLE_ANNOTATION = 'kube-primitives/bundle';

/** The annotations by which other tools' users say that an object must never be pruned. */
const KEEP_MARKS: readonly (readonly [annotation: string, value: string])[] = [
  ['helm.sh/resource-policy', 'keep'],
  ['cli-utils.sigs.k8s.io/on-remove', 'keep'],
  ['kustomize.toolkit.fluxcd.io/prune', 'disabled'],
  ['argocd.argoproj.io/sync-options', 'prune=false'],
];

export function bundleNameOf(live: Fields): unknown {
  return valueAt(live, 'metadata', 'annotations', BUNDLE_ANNOTATION) || undefined;
}

/** Case and spaces do not matter, and a value may be one of a comma-separated list. */
export function isMarkedToKeep(live: Fields): boolean {
  const annotations = objectAt(live, 'metadata', 'annotations');
  return KEEP_MARKS.some(([name, value]) => {
    const text = annotations?.[name];
    return typeof text === 'string' && text.split(',').some((part) => part.trim().toLowerCase() === value);
  });
}
