// The inner interface of a network plugin. A plugin only reads objects into the form of `model/policy.ts`.

import { type Fields, isAbsent } from '../../internal/data/values.js';
import type { PluginName } from '../../internal/kube/vendor-kinds.js';
import type { InputProblem } from '../../internal/read/errors.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import type { PluginBehaviour } from '../model/behaviour.js';
import type { Namespace, ResolvedPod } from '../model/endpoints.js';
import type { PodSelection } from '../model/pod-selection.js';
import type { KubernetesPolicy, Policy } from '../model/policy.js';
import type { Ranges } from '../model/ranges.js';
import type { Service } from '../model/services.js';
import type { NetworkPlugin } from '../model/types.js';
import type { UnmodelledList } from './unmodelled-list.js';

export interface PluginDefinition {
  /** It reads the policies and support kinds that `vendor-kinds.ts` lists under this name. */
  readonly name: PluginName;
  /** The choices that the plugin settles. They give no caveat. */
  readonly behaviour: Partial<Omit<PluginBehaviour, 'settled'>>;
  readonly readPolicies: (input: PluginInput) => PluginPolicies;
  /**
   * Reads one object as far as spans depend on it. It gets the plugin's kinds, Kubernetes' policies and
   * Services.
   */
  readonly readForSpans: (object: InputObject, unmodelled: UnmodelledList) => SpanInput | undefined;
  /** Whether subjects can depend on Services, and on the labels of ServiceAccounts. */
  readonly subjectsUse: { readonly services: boolean; readonly serviceAccountLabels: boolean };
}

export interface PluginInput {
  /** The objects of the plugin's kinds, sorted by key and then by API group. */
  readonly objects: readonly InputObject[];
  /** Kubernetes' own kinds, already read. The plugin places them in its tiers, or drops them. */
  readonly kubernetesPolicies: readonly { readonly object: InputObject; readonly policy: KubernetesPolicy }[];
  readonly namespaces: ReadonlyMap<string, Namespace>;
  readonly pods: readonly ResolvedPod[];
  readonly services: readonly Service[];
  /** The EndpointSlices and Endpoints. Call it at most once: it reports their problems. */
  readonly readEndpointObjects: () => readonly InputObject[];
  readonly unmodelled: UnmodelledList;
}

export interface PluginPolicies {
  /** All policies in force, Kubernetes' own included. */
  readonly policies: readonly Policy[];
  /** Findings that need the cluster's pods. Those that need only one object are notes, made while reading. */
  readonly lint?: (cluster: LintedCluster) => InputProblem[];
}

export interface LintedCluster {
  /** The given pods that a selection selects, as positions in one list. Host-network pods are left out. */
  readonly podsOf: (selection: PodSelection) => Ranges;
}

/** What the span tracker keeps of an object. It must hold no part of the input. */
export type SpanInput =
  | { readonly type: 'policy'; readonly subjects: (lookUp: LookUp) => ResolvedSubjects }
  | { readonly type: 'reference'; readonly value: unknown };

/**
 * Gives the `value` of the reference with this key. The tracker asks a policy again when one of them changes.
 */
export type LookUp = (key: string) => unknown;

export interface ResolvedSubjects {
  /** A union. Empty if the policy selects no pod, or the plugin drops it. */
  readonly selections: readonly PodSelection[];
  /** An `unresolved-reference` for each reference that is missing. */
  readonly unresolved?: readonly InputProblem[];
}

/** A registered symbol, so that a plugin works whether the package was imported or required. */
const DEFINITION = /* @__PURE__ */ Symbol.for('kube-primitives.network-plugin.1');

export function definePlugin(definition: PluginDefinition): NetworkPlugin {
  const plugin = { name: definition.name, [DEFINITION]: definition };
  return Object.freeze(plugin);
}

/** Reads `options.plugin`. `at` is the path of the options. */
export function readPluginOption({ plugin }: Fields, at: FieldPath): PluginDefinition | undefined {
  if (isAbsent(plugin)) return undefined;
  if (typeof plugin === 'object' && DEFINITION in plugin) return plugin[DEFINITION] as PluginDefinition;
  return at.in('plugin').wrongType('what cilium(), calico() or antrea() returns', plugin);
}
