import { formatPlan, type KubeObject, objectKey, planUpdate } from 'kube-primitives';

interface Pair {
  readonly desired: KubeObject;
  readonly live: KubeObject;
}

/**
 * Finds the manifests that come with their live object: one that has a `resourceVersion`, as from
 * `kubectl get -o yaml`. Those live objects are taken out of the documents.
 */
export function pairWithLive(
  given: readonly unknown[],
  namespace = 'default',
): { documents: KubeObject[]; pairs: Pair[] } {
  const objects = (given.flat(2) as KubeObject[]).flatMap((object): KubeObject[] =>
    /^list$/i.test(String(object?.kind)) && Array.isArray(object.items) ? object.items : [object],
  );
  const named = objects.filter(
    (object) => typeof object?.kind === 'string' && typeof object.metadata?.name === 'string',
  );
  const idOf = ({ apiVersion, kind, metadata }: KubeObject) =>
    JSON.stringify([apiVersion, kind, metadata?.namespace || namespace, metadata?.name]);
  const isLive = (object: KubeObject) => Boolean(object.metadata?.resourceVersion);
  const liveById = new Map(named.filter(isLive).map((object) => [idOf(object), object]));
  const pairs = named.flatMap((desired) => {
    const live = liveById.size === 0 || isLive(desired) ? undefined : liveById.get(idOf(desired));
    return live ? [{ desired, live }] : [];
  });
  const paired = new Set(pairs.map(({ live }) => live));
  return { documents: objects.filter((object) => !paired.has(object)), pairs };
}

export function writes(pairs: readonly Pair[], documents: readonly KubeObject[]): string[] {
  const crds = documents.filter((object) => object?.kind === 'CustomResourceDefinition');
  return pairs.flatMap(({ desired, live }) =>
    `${objectKey(desired)}: ${formatPlan(planUpdate(desired, live, { crds }))}`.split('\n'),
  );
}
