import { sortBy } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { AddedValues, distinctValues, isTested, MOST_ORDINALS } from '../cluster/added-values.js';
import type { Cluster } from '../cluster/cluster.js';
import { ordinalsOf, Replicas } from '../cluster/replicas.js';
import { nameOf, type PodOrWorkload, type ResolvedPod, type Workload } from '../model/endpoints.js';
import { AddressClasses } from './address-classes.js';
import { compareTemplates } from './compare-templates.js';

/** The pods and workloads that `connections` lists: by key, in the order of the keys. */
export type ListedEndpoints = ReadonlyMap<string, PodOrWorkload>;

/**
 * Lists each workload in place of its pods. A pod that policies treat differently from its workload is listed
 * too, so that every listed pair is exact.
 */
export function listEndpoints(cluster: Cluster): ListedEndpoints {
  const { workloads, barePods } = cluster.index(Replicas);
  const replicas = workloads.flatMap((workload) =>
    workload.pods.concat(impliedReplicas(cluster, workload)).map((pod) => ({ pod, workload })),
  );
  const relabelled = replicas.filter(({ pod, workload }) => pod.template !== workload.template);
  const areAlike = compareTemplates(
    cluster,
    relabelled.flatMap(({ pod, workload }) => [pod.template, workload.template]),
  );
  const others = replicas
    .filter(
      ({ pod, workload }) =>
        !areAlike(pod.template, workload.template) || !hasAddressOf(cluster, pod, workload),
    )
    .map(({ pod }) => pod);
  return byKey([...workloads, ...barePods, ...others]);
}

function byKey(endpoints: readonly PodOrWorkload[]): ListedEndpoints {
  const entries = endpoints.map((endpoint) => [nameOf(endpoint), endpoint] as const);
  return new Map(sortBy(entries, ([key]) => key));
}

/**
 * If blocks tell a workload's pods apart, it stands for those that are treated as an unknown address is. A pod
 * that has no address yet is assumed to get one like the others'.
 */
function hasAddressOf(cluster: Cluster, { addresses }: ResolvedPod, workload: Workload): boolean {
  const classes = cluster.index(AddressClasses);
  if (addresses.length === 0 || !classes.hasBlocks || classes.samplesOf(workload).length === 1) return true;
  return classes.classOf(addresses) === classes.classOf(NO_ITEMS);
}

/** The replicas of a StatefulSet that have no Pod object, and that policies may select by name or ordinal. */
function impliedReplicas(cluster: Cluster, set: Workload): ResolvedPod[] {
  const ordinals = ordinalsOf(set);
  const tests = ordinals ? cluster.index(AddedValues).testsFor(set.template) : NO_ITEMS;
  if (ordinals?.range === undefined || !isTested(ordinals, tests)) return [];
  const { first, count } = ordinals.range;
  const lowest = Array.from({ length: Math.min(count, MOST_ORDINALS) }, (_, step) => first + step);
  const named = distinctValues(ordinals, tests).map(Number);
  const replicas = cluster.index(Replicas);
  return [...new Set(lowest.concat(named))]
    .flatMap((ordinal) => replicas.statefulReplica(set, ordinal) ?? [])
    .filter((replica) => !replicas.isGiven(replica));
}
