import type { LabelledNode, Namespace, Pod, PodTemplate, Workload } from '../model/endpoints.js';
import type { Policy } from '../model/policy.js';
import type { Service } from '../model/services.js';

/** What was read of `Resources`. The lists are in no fixed order. */
export interface ClusterContent {
  /** Every namespace that has an object, a pod, a workload or a NetworkPolicy. */
  readonly namespaces: ReadonlyMap<string, Namespace>;
  readonly nodes: readonly LabelledNode[];
  readonly pods: readonly Pod[];
  readonly workloads: readonly Workload[];
  readonly templates: readonly PodTemplate[];
  readonly services: readonly Service[];
  readonly policies: readonly Policy[];
}
