import { objectAt, valueAt } from '../../internal/data/reach.js';
import type { Fields } from '../../internal/data/values.js';
import { ANY, parsePathPattern } from '../fields/path-pattern.js';

/** Names the bundle that an object belongs to. It is a stored format, and must never change. */
export const BUNDLE_ANNOTATION = 'kube-primitives/bundle';

/** The annotations by which other tools' users say that an object must never be pruned. */
const KEEP_ANNOTATIONS: readonly (readonly [annotation: string, value: string])[] = [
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
  return KEEP_ANNOTATIONS.some(([name, value]) => {
    const text = annotations?.[name];
    return typeof text === 'string' && text.split(',').some((part) => part.trim().toLowerCase() === value);
  });
}

/**
 * The option `ignore`, with a path that covers all annotations replaced by one for each annotation of
 * `objects`. The bundle's is left out: an adopted object that did not get it would never be pruned.
 */
export function exceptBundleAnnotation(
  ignore: readonly string[] | undefined,
  objects: readonly Fields[],
): readonly string[] | undefined {
  if (!Array.isArray(ignore) || !ignore.some(coversAnnotations)) return ignore;
  const paths = objects
    .flatMap((object) => Object.keys(objectAt(object, 'metadata', 'annotations') ?? {}))
    .filter((name) => name !== BUNDLE_ANNOTATION)
    .map((name) => `metadata.annotations[${JSON.stringify(name)}]`);
  return [...ignore.filter((path) => !coversAnnotations(path)), ...paths];
}

function coversAnnotations(path: unknown): boolean {
  const [first, second, third = ANY] = (typeof path === 'string' && parsePathPattern(path)) || [];
  return first === 'metadata' && second === 'annotations' && third === ANY;
}
