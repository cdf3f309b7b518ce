import { getOrCreate, sortBy } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { Labels } from '../../internal/read/label-list.js';
import { ItemIndex, type ParsedSelector, selects } from '../../labels/internal.js';
import {
  type DescribedPod,
  describedPod,
  describeTemplate,
  makeNamespace,
  makePodTemplate,
  nameOf,
  type PodOrWorkload,
  type Workload,
} from '../model/endpoints.js';
import type { Service } from '../model/services.js';
import { AddedValues, addedTestsOf, distinctValues, isTested, withoutAddedLabels } from './added-values.js';
import type { Cluster } from './cluster.js';
import { ordinalsOf, Replicas } from './replicas.js';

interface Candidate {
  readonly labels: Labels;
  readonly endpoint: PodOrWorkload;
}

/** Finds the given pods and workloads that a Service selects. */
export class Backends {
  private readonly byNamespace = new Map<string, ItemIndex<Candidate>>();
  private readonly byService = new Map<Service, readonly PodOrWorkload[]>();

  constructor(private readonly cluster: Cluster) {
    const pods = cluster.content.pods.filter(({ finished }) => !finished);
    for (const endpoint of [...pods, ...cluster.index(Replicas).workloads]) {
      const { namespace, labels } = endpoint.template;
      getOrCreate(this.byNamespace, namespace.name, () => new ItemIndex<Candidate>()).add({
        labels,
        endpoint,
      });
    }
  }

  /** Sorted by key. A workload is among them only if none of its pods is. */
  of(service: Service): readonly PodOrWorkload[] {
    return getOrCreate(this.byService, service, ({ namespace, selector }) => {
      const index = this.byNamespace.get(namespace);
      if (index === undefined || selector === undefined) return NO_ITEMS;
      const isSelected = ({ template }: PodOrWorkload): boolean => selects(selector, template.labels);
      const backends = index.select(withoutAddedLabels(selector)).flatMap(({ endpoint }) => {
        if (endpoint.type === 'pod') return [endpoint];
        return endpoint.pods.some(isSelected) ? [] : (this.replicasOf(endpoint, selector) ?? [endpoint]);
      });
      return sortBy(backends.filter(isSelected), nameOf);
    });
  }

  /** A StatefulSet's replicas, if the selector or a policy tells them apart. Of those alike, one is enough. */
  private replicasOf(set: Workload, selector: ParsedSelector): PodOrWorkload[] | undefined {
    const ordinals = ordinalsOf(set);
    if (ordinals === undefined) return undefined;
    const tests = addedTestsOf(selector).concat(this.cluster.index(AddedValues).testsFor(set.template));
    if (!isTested(ordinals, tests)) return undefined;
    const index = this.cluster.index(Replicas);
    const replicas = distinctValues(ordinals, tests).flatMap(
      (one) => index.statefulReplica(set, Number(one)) ?? [],
    );
    // A replica that is given as a Pod is already a backend as that Pod.
    return replicas.length > 0 ? replicas.filter((replica) => !index.isGiven(replica)) : undefined;
  }
}

/** A pod with just the labels of a Service's selector. Each named target port has the Service's own number. */
export function assumedBackend(cluster: Cluster, service: Service): DescribedPod {
  const namespace = cluster.content.namespaces.get(service.namespace) ?? makeNamespace(service.namespace);
  const ports = service.ports.flatMap(({ protocol, port, target }) =>
    typeof target === 'string' ? [{ name: target, protocol, port, sidecar: false }] : [],
  );
  const template = makePodTemplate(
    namespace,
    service.selectorLabels,
    ports,
    false,
    cluster.serviceAccountOf(namespace.name, 'default'),
  );
  return describedPod(describeTemplate(template), template);
}
