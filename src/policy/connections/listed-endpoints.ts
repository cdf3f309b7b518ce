import { append, compareText } from '../../internal/data/collections.js';
import { joinKey } from '../../internal/kube/kinds.js';
import { labelValue } from '../../internal/read/label-list.js';
import type { Cluster } from '../cluster/cluster.js';
import {
  makeWorkload,
  nameOf,
  type OwnerReference,
  type Pod,
  type PodOrWorkload,
  type Workload,
} from '../model/endpoints.js';
import type { PodClasses } from './pod-classes.js';

/** The pods and workloads that `connections` lists. */
export interface ListedEndpoints {
  /** By key, in the order of the keys. */
  readonly listed: ReadonlyMap<string, PodOrWorkload>;
  /** The listed workload that stands for each unlisted pod, ReplicaSet or Job, by that object's key. */
  readonly workloadsByReplica: ReadonlyMap<string, PodOrWorkload>;
}

/**
 * Lists each workload in place of its pods. A pod that policies treat differently from its workload is listed
 * too, so that every listed pair is exact.
 */
export function listEndpoints(cluster: Cluster, podClasses: PodClasses): ListedEndpoints {
  const listed: [string, PodOrWorkload][] = [];
  const workloadsByReplica = new Map<string, PodOrWorkload>();
  const replicasByKey = new Map<string, Pod[]>();
  for (const pod of cluster.content.pods) {
    if (pod.finished) continue;
    const key = topOwnerKey(cluster, pod);
    if (key === undefined) listed.push([nameOf(pod), pod]);
    else append(replicasByKey, key, pod);
  }

  const workloadsByKey = new Map<string, Workload>();
  const controlled = new Map<Workload, string>();
  for (const workload of cluster.content.workloads) {
    const key = topOwnerKey(cluster, workload);
    if (key === undefined) workloadsByKey.set(nameOf(workload), workload);
    else controlled.set(workload, key);
  }
  for (const [key, replicas] of replicasByKey) {
    replicas.sort((a, b) => compareText(a.name, b.name));
    const workload = withReplicas(
      workloadsByKey.get(key) ?? impliedWorkload(key, replicas),
      replicas,
      podClasses,
    );
    workloadsByKey.set(key, workload);
    for (const pod of replicas) {
      if (isAlike(pod, workload, podClasses)) workloadsByReplica.set(nameOf(pod), workload);
      else listed.push([nameOf(pod), pod]);
    }
  }
  for (const [workload, key] of controlled) {
    const top = workloadsByKey.get(key);
    if (top) workloadsByReplica.set(nameOf(workload), top);
    else listed.push([nameOf(workload), workload]);
  }
  for (const entry of workloadsByKey) listed.push(entry);
  return { listed: new Map(listed.sort(([a], [b]) => compareText(a, b))), workloadsByReplica };
}

/** The kinds that control other workloads. A fixed list also keeps a loop of owners from being followed. */
const CONTROLLER_OF: Readonly<Record<string, string>> = { ReplicaSet: 'Deployment', Job: 'CronJob' };

function topOwnerKey(cluster: Cluster, owned: PodOrWorkload): string | undefined {
  const top = owned.kind === 'Pod' ? topOwnerOfPod(cluster, owned) : controllerOf(owned);
  return top && joinKey(top.kind, owned.template.namespace.name, top.name);
}

function controllerOf({ kind, owner }: PodOrWorkload): OwnerReference | undefined {
  return owner && owner.kind === CONTROLLER_OF[kind] ? owner : undefined;
}

function topOwnerOfPod(cluster: Cluster, { owner, template }: PodOrWorkload): OwnerReference | undefined {
  if (owner === undefined) return undefined;
  const given = cluster
    .named(`${template.namespace.name}/${owner.name}`)
    .find(({ kind }) => kind === owner.kind);
  if (given) return controllerOf(given) ?? owner;
  // A Deployment names each of its ReplicaSets after itself and the hash that it puts on the pods.
  const hash = labelValue(template.labels, 'pod-template-hash');
  const isDeployed = owner.kind === 'ReplicaSet' && hash && owner.name.endsWith(`-${hash}`);
  return isDeployed ? { kind: 'Deployment', name: owner.name.slice(0, -hash.length - 1) } : owner;
}

/** A workload that is known only from its pods. It takes the first pod's template. */
function impliedWorkload(key: string, replicas: readonly Pod[]): Workload {
  const kind = key.slice(0, key.indexOf('/'));
  const first = replicas[0] as Pod;
  const name = key.slice(kind.length + first.template.namespace.name.length + 2);
  return makeWorkload(kind, name, first.template);
}

/** Gives a workload its first replica's addresses, if all replicas lie in the same address blocks. */
function withReplicas(workload: Workload, replicas: readonly Pod[], podClasses: PodClasses): Workload {
  const [first, ...others] = replicas.filter(({ addresses }) => addresses.length > 0);
  if (first === undefined || !podClasses.addressesMatter) return workload;
  const text = podClasses.addressText(first);
  const agree = others.every((pod) => podClasses.addressText(pod) === text);
  return agree ? { ...workload, addresses: first.addresses } : workload;
}

/** A replica that has no address yet is taken to get one like the others'. */
function isAlike(pod: PodOrWorkload, workload: PodOrWorkload, podClasses: PodClasses): boolean {
  if (podClasses.templateText(pod.template) !== podClasses.templateText(workload.template)) return false;
  return pod.addresses.length === 0 || podClasses.addressText(pod) === podClasses.addressText(workload);
}
