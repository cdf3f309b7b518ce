import type { Cluster } from '../cluster/cluster.js';
import { Replicas } from '../cluster/replicas.js';
import { nameOf, type PodOrWorkload, type ResolvedPod } from '../model/endpoints.js';
import type { Compiled } from './compiled.js';
import type { NamedEndpoints } from './layout.js';

/**
 * For each model, the endpoints that a diff compares. A replica that one model lists may stand as
 * its workload in the other. It has not come or gone, so it is added to that one too.
 */
export function comparedEndpoints(earlier: Compiled, later: Compiled): NamedEndpoints[] {
  const keys = new Set([
    ...earlier.endpoints.keys(),
    ...later.endpoints.keys(),
    ...adoptedPods(earlier, later),
  ]);
  return [earlier, later].map((context) => {
    const endpoints = new Map(context.endpoints);
    for (const key of keys) {
      const added = endpoints.has(key) ? undefined : findByKey(context.cluster, key);
      if (added) endpoints.set(key, added);
    }
    return { context, endpoints };
  });
}

/** The keys of the pods that belong to another workload in the later model. Neither workload stands for them. */
function adoptedPods({ cluster: earlier }: Compiled, { cluster: later }: Compiled): string[] {
  const replicas = later.index(Replicas);
  return earlier.index(Replicas).workloads.flatMap((workload) => {
    const kept = new Set(replicas.workload(nameOf(workload))?.pods.map(({ name }) => name));
    const gone = workload.pods.filter(({ name }) => !kept.has(name)).map(nameOf);
    return gone.filter((key) => givenPod(later, key)?.finished === false);
  });
}

/** The endpoint that `check` finds by this key, unless it is a pod that has finished. */
function findByKey(cluster: Cluster, key: string): PodOrWorkload | undefined {
  const replicas = cluster.index(Replicas);
  if (!key.startsWith(POD_PREFIX)) return replicas.workload(key);
  const pod = givenPod(cluster, key) ?? replicas.statefulReplicaNamed(key.slice(POD_PREFIX.length));
  return pod?.finished ? undefined : pod;
}

const POD_PREFIX = 'Pod/';

function givenPod(cluster: Cluster, key: string): ResolvedPod | undefined {
  return cluster.podNamed(key.slice(POD_PREFIX.length));
}
