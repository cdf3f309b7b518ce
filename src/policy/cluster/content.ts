import type { AddressSet } from '../../ip/internal.js';
import type { PluginDefinition } from '../kinds/plugin.js';
import type { AllPolicies } from '../kinds/read-all-policies.js';
import type { LabelledNode, Namespace, PodTemplate, ResolvedPod, Workload } from '../model/endpoints.js';
import type { ServiceAccount } from '../model/pod-condition.js';
import type { Service } from '../model/services.js';

/** What the options say about a cluster. */
export interface ClusterSettings {
  readonly plugin: PluginDefinition | undefined;
  /** The addresses that pods can have, if they are known. */
  readonly podCidrs: AddressSet | undefined;
}

/** What was read of `Resources`. The lists are in no fixed order. */
export interface ClusterContent extends ClusterSettings, AllPolicies {
  /** Every namespace that has an object, a pod, a workload or a policy that is read. */
  readonly namespaces: ReadonlyMap<string, Namespace>;
  readonly nodes: readonly LabelledNode[];
  readonly pods: readonly ResolvedPod[];
  readonly workloads: readonly Workload[];
  readonly templates: readonly PodTemplate[];
  readonly services: readonly Service[];
  /** By `namespace/name`. Accounts are read only under a plugin, since nothing else selects by them. */
  readonly serviceAccounts: ReadonlyMap<string, ServiceAccount>;
}
