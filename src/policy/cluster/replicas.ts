import { append, getOrCreate, sortBy } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { joinKey } from '../../internal/kube/kinds.js';
import { labelValue } from '../../internal/read/label-list.js';
import {
  type AddedLabels,
  addedLabelsOf,
  COMPLETION_INDEX,
  isAddedLabel,
  isInRange,
  POD_TEMPLATE_HASH,
  parseOrdinal,
  withAddedLabels,
} from '../model/added-labels.js';
import {
  changeTemplate,
  makeWorkload,
  nameOf,
  type PodOrWorkload,
  type ResolvedPod,
  type Workload,
} from '../model/endpoints.js';
import type { Cluster } from './cluster.js';

/** The kinds that control other workloads. A fixed list also keeps a loop of owners from being followed. */
const CONTROLLER_OF: Readonly<Record<string, string>> = { ReplicaSet: 'Deployment', Job: 'CronJob' };

/** Which pods belong to which workload. No policy has any part in it. */
export class Replicas {
  /** The workloads that no other controls, with their pods. Some are known only from those pods. */
  readonly workloads: readonly Workload[];
  /** The pods that have not finished, and that no workload controls. */
  readonly barePods: ResolvedPod[] = [];
  private readonly workloadsByKey = new Map<string, Workload>();
  private readonly statefulReplicas = new Map<string, ResolvedPod>();

  constructor(private readonly cluster: Cluster) {
    const { pods, workloads } = cluster.content;
    for (const workload of workloads) this.workloadsByKey.set(nameOf(workload), workload);
    const podsByKey = new Map<string, ResolvedPod[]>();
    for (const pod of pods.filter(({ finished }) => !finished)) {
      const keys = this.ownerKeysOf(pod);
      if (keys.length === 0) this.barePods.push(pod);
      for (const key of keys) append(podsByKey, key, pod);
    }
    for (const [key, own] of podsByKey) {
      sortBy(own, ({ name }) => name);
      this.workloadsByKey.set(key, {
        ...(this.workloadsByKey.get(key) ?? impliedWorkload(key, own)),
        pods: own,
      });
    }
    this.workloads = [...this.workloadsByKey.values()].filter((one) => this.controllerOf(one) === undefined);
  }

  /** The workload with this key, given or implied, with its pods. */
  workload(key: string): Workload | undefined {
    return this.workloadsByKey.get(key);
  }

  /** The one of `workloads` that controls a pod, a ReplicaSet or a Job. */
  controllerOf(owned: PodOrWorkload): Workload | undefined {
    const key = owned.type === 'pod' ? this.ownerKeysOf(owned).at(-1) : controllerKeyOf(owned);
    return key === undefined ? undefined : this.workloadsByKey.get(key);
  }

  /** The replica `namespace/NAME-N` of a StatefulSet, if its spec has that ordinal. */
  statefulReplicaNamed(name: string): ResolvedPod | undefined {
    const dash = name.lastIndexOf('-');
    const set = this.workloadsByKey.get(`StatefulSet/${name.slice(0, dash)}`);
    const ordinal = parseOrdinal(name.slice(dash + 1));
    return set && ordinal !== undefined ? this.statefulReplica(set, ordinal) : undefined;
  }

  /** A pod with a StatefulSet's template and the labels of one ordinal, if its spec has that ordinal. */
  statefulReplica(set: Workload, ordinal: number): ResolvedPod | undefined {
    const ordinals = ordinalsOf(set);
    if (ordinals?.range === undefined || !isInRange(ordinal, ordinals.range)) return undefined;
    const { kind, name, template, added } = set;
    return getOrCreate(this.statefulReplicas, `${template.namespace.name}/${name}-${ordinal}`, () => ({
      type: 'pod',
      name: `${name}-${ordinal}`,
      template: changeTemplate(template, {
        labels: withAddedLabels(template.labels, ordinals, String(ordinal)),
      }),
      addresses: NO_ITEMS,
      node: undefined,
      kind: 'Pod',
      owner: { kind, name },
      finished: false,
      nameServers: set.nameServers,
      added: added.filter((other) => other !== ordinals),
    }));
  }

  /** Whether a Pod object has the name of a replica. */
  isGiven({ template, name }: ResolvedPod): boolean {
    return this.cluster.podNamed(`${template.namespace.name}/${name}`) !== undefined;
  }

  /** The keys of a pod's controller and of that one's controller. A ReplicaSet that is not given is left out. */
  private ownerKeysOf({ owner, template }: ResolvedPod): readonly string[] {
    if (owner === undefined) return NO_ITEMS;
    const namespace = template.namespace.name;
    const key = joinKey(owner.kind, namespace, owner.name);
    const given = this.cluster.named(`${namespace}/${owner.name}`).find(({ kind }) => kind === owner.kind);
    if (given) return [key].concat(controllerKeyOf(given) ?? []);
    // A Deployment names each of its ReplicaSets after itself and the hash that it puts on the pods.
    const hash = labelValue(template.labels, POD_TEMPLATE_HASH);
    const isDeployed = owner.kind === 'ReplicaSet' && hash && owner.name.endsWith(`-${hash}`);
    return [isDeployed ? joinKey('Deployment', namespace, owner.name.slice(0, -hash.length - 1)) : key];
  }
}

/** The labels that tell a StatefulSet's replicas apart. Other kinds have none. */
export function ordinalsOf({ kind, added }: Workload): AddedLabels | undefined {
  return kind === 'StatefulSet' ? added.find(({ values }) => values === 'ordinal') : undefined;
}

function controllerKeyOf({ kind, owner, template }: PodOrWorkload): string | undefined {
  if (owner === undefined || owner.kind !== CONTROLLER_OF[kind]) return undefined;
  return joinKey(owner.kind, template.namespace.name, owner.name);
}

/** A workload that is known only from its pods. It has the first pod's template, less the added labels that vary. */
function impliedWorkload(key: string, pods: readonly ResolvedPod[]): Workload {
  const { template } = pods[0] as ResolvedPod;
  const kind = key.slice(0, key.indexOf('/'));
  const name = key.slice(kind.length + template.namespace.name.length + 2);
  const varies = (label: string): boolean =>
    isAddedLabel(label) &&
    pods.some((pod) => labelValue(pod.template.labels, label) !== labelValue(template.labels, label));
  const labels = template.labels.flatMap((label, index, all) =>
    index % 2 === 1 || varies(label) ? [] : all.slice(index, index + 2),
  );
  const indexed = labelValue(template.labels, COMPLETION_INDEX) !== undefined;
  const own = labels.length === template.labels.length ? template : changeTemplate(template, { labels });
  return makeWorkload(kind, name, own, { added: addedLabelsOf(kind, { name, indexed }, labels) });
}
