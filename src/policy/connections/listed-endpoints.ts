import { append, compareText } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { joinKey } from '../../internal/kube/kinds.js';
import { labelValue } from '../../internal/read/label-list.js';
import type { Cluster } from '../cluster/cluster.js';
import { nameOf, type OwnerReference, type PodOrWorkload } from '../model/endpoints.js';
import type { PodClasses } from './pod-classes.js';

/** Who appears in connections, and as whom. */
export interface ListedEndpoints {
  /** The ends that stand for themselves, by key, in the order of their keys. */
  readonly listed: ReadonlyMap<string, PodOrWorkload>;
  /**
   * By the key of each replica, or of a workload that another one controls: the workload that stands for
   * it.
   */
  readonly standIns: ReadonlyMap<string, PodOrWorkload>;
}

/**
 * Lets replicas stand as their workload: a pod's controller, or that one's controller. A replica that
 * policies treat otherwise than its workload stands for itself, so that a listed pair is always exactly
 * right.
 */
export function listEndpoints(cluster: Cluster, podClasses: PodClasses): ListedEndpoints {
  const listed: [string, PodOrWorkload][] = [];
  const standIns = new Map<string, PodOrWorkload>();
  const replicasByKey = new Map<string, PodOrWorkload[]>();
  for (const pod of cluster.content.pods) {
    if (pod.finished) continue;
    const key = topOwnerKey(cluster, pod);
    if (key === undefined) listed.push([nameOf(pod), pod]);
    else append(replicasByKey, key, pod);
  }

  const workloadsByKey = new Map<string, PodOrWorkload>();
  const controlled = new Map<PodOrWorkload, string>();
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
      if (isAlike(pod, workload, podClasses)) standIns.set(nameOf(pod), workload);
      else listed.push([nameOf(pod), pod]);
    }
  }
  for (const [workload, key] of controlled) {
    const top = workloadsByKey.get(key);
    if (top) standIns.set(nameOf(workload), top);
    else listed.push([nameOf(workload), workload]);
  }
  for (const entry of workloadsByKey) listed.push(entry);
  return { listed: new Map(listed.sort(([a], [b]) => compareText(a, b))), standIns };
}

/** The kinds that control other workloads. A fixed list also keeps a loop of owners from being followed. */
const CONTROLLER_OF: Readonly<Record<string, string>> = { ReplicaSet: 'Deployment', Job: 'CronJob' };

function topOwnerKey(cluster: Cluster, member: PodOrWorkload): string | undefined {
  const top = member.kind === 'Pod' ? topOwnerOfPod(cluster, member) : controllerOf(member);
  return top && joinKey(top.kind, member.template.namespace.name, top.name);
}

function controllerOf({ kind, owner }: PodOrWorkload): OwnerReference | undefined {
  return owner && owner.kind === CONTROLLER_OF[kind] ? owner : undefined;
}

function topOwnerOfPod(cluster: Cluster, { owner, template }: PodOrWorkload): OwnerReference | undefined {
  if (owner === undefined) return undefined;
  const given = cluster
    .membersNamed(`${template.namespace.name}/${owner.name}`)
    .find(({ kind }) => kind === owner.kind);
  if (given) return controllerOf(given) ?? owner;
  // A Deployment names each of its ReplicaSets after itself and the hash that it puts on the pods.
  const hash = labelValue(template.labels, 'pod-template-hash');
  const isDeployed = owner.kind === 'ReplicaSet' && hash && owner.name.endsWith(`-${hash}`);
  return isDeployed ? { kind: 'Deployment', name: owner.name.slice(0, -hash.length - 1) } : owner;
}

/** A workload of which we have only the pods. The first stands in for its template. */
function impliedWorkload(key: string, replicas: readonly PodOrWorkload[]): PodOrWorkload {
  const kind = key.slice(0, key.indexOf('/'));
  const first = replicas[0] as PodOrWorkload;
  const name = key.slice(kind.length + first.template.namespace.name.length + 2);
  return { ...first, kind, name, addresses: NO_ITEMS, node: undefined, owner: undefined };
}

/** If the same blocks hold all its replicas, any one's address decides them for the workload. */
function withReplicas(
  workload: PodOrWorkload,
  replicas: readonly PodOrWorkload[],
  podClasses: PodClasses,
): PodOrWorkload {
  const [first, ...others] = replicas.filter(({ addresses }) => addresses.length > 0);
  if (first === undefined || !podClasses.addressesMatter) return workload;
  const text = podClasses.addressText(first);
  const agree = others.every((pod) => podClasses.addressText(pod) === text);
  return agree ? { ...workload, addresses: first.addresses } : workload;
}

/** A replica that has no address yet is taken to get one like the others'. */
function isAlike(pod: PodOrWorkload, workload: PodOrWorkload, podClasses: PodClasses): boolean {
  if (podClasses.profileText(pod.template) !== podClasses.profileText(workload.template)) return false;
  return pod.addresses.length === 0 || podClasses.addressText(pod) === podClasses.addressText(workload);
}
