import { getOrCreate } from '../../internal/data/collections.js';
import { labelValue } from '../../internal/read/label-list.js';
import {
  EVERYTHING,
  isPositive,
  makeSelector,
  type ParsedSelector,
  type Requirement,
} from '../../labels/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import { PolicyParts } from '../cluster/policy-parts.js';
import type { Namespace, PodTemplate } from '../model/endpoints.js';
import { portsText } from '../model/pod-ports.js';
import { type PodSelection, selectionKey } from '../model/pod-selection.js';
import { SelectionIndex } from '../model/selection-index.js';

export interface PodClass {
  /** Equal just for templates that no policy can tell apart. */
  readonly text: string;
  /** The numbers of the selections that select it. */
  readonly selections: readonly number[];
}

/**
 * Tells which pod templates no policy can tell apart. They are alike if the same selections select them, the
 * port names that rules use resolve alike, and their namespaces agree on the keys of `sameLabels` peers.
 */
export class PodClasses {
  /** The distinct lists of keys in `sameLabels` peers. */
  readonly sameLabelKeys: readonly (readonly string[])[];
  private readonly numbersByKey = new Map<string, number>();
  private readonly numbersBySelection = new Map<PodSelection, number>();
  private readonly selections = new SelectionIndex<number>();
  private readonly portNames = new Set<string>();
  private readonly classesByTemplate = new Map<PodTemplate, PodClass>();

  constructor(cluster: Cluster) {
    // Nearly every pod is in a selection such as `tenant notin (a)`, so its complement is indexed instead.
    for (const selection of cluster.index(PolicyParts).selections) {
      const complement = complementOf(selection);
      if (complement) for (const one of complement) this.add(one);
      else this.numbersBySelection.set(selection, this.add(selection));
    }
    for (const { portNames, exceptPorts } of cluster.index(PolicyParts).rules) {
      for (const { name } of portNames.concat(exceptPorts?.portNames ?? [])) this.portNames.add(name);
    }
    const lists = cluster
      .index(PolicyParts)
      .peers.filter((peer) => peer.type === 'sameLabels')
      .map(({ keys }) => keys);
    this.sameLabelKeys = [...new Map(lists.map((keys) => [JSON.stringify(keys), keys])).values()];
  }

  /** One number for all equal subjects and peers. A selection that has a `complementOf` has none. */
  numberOf(selection: PodSelection): number | undefined {
    return this.numbersBySelection.get(selection) ?? this.numbersByKey.get(selectionKey(selection));
  }

  classOf(template: PodTemplate): PodClass {
    return getOrCreate(this.classesByTemplate, template, ({ hostNetwork, namespace, ports }) => {
      const selections = this.selections.matching(template).sort((a, b) => a - b);
      const named = portsText(ports.filter(({ name }) => this.portNames.has(name)));
      const sameLabels = this.sameLabelKeys.map((keys) => sameLabelsText(keys, namespace));
      return { selections, text: `${selections} ${hostNetwork} ${named} ${sameLabels}` };
    });
  }

  private add(selection: PodSelection): number {
    return getOrCreate(this.numbersByKey, selectionKey(selection), () => {
      this.selections.add(selection, this.numbersByKey.size);
      return this.numbersByKey.size;
    });
  }
}

/** Equal for namespaces that have the same values for these keys. */
export function sameLabelsText(keys: readonly string[], { labels }: Namespace): string {
  return JSON.stringify(keys.map((key) => [key, labelValue(labels, key)]));
}

/** For a selection with only NotIn and DoesNotExist requirements: selections that together have all other pods. */
export function complementOf({ namespaces, pods, where }: PodSelection): PodSelection[] | undefined {
  if (typeof namespaces === 'string' || where !== undefined) return undefined;
  const requirements = namespaces.requirements.concat(pods.requirements);
  if (requirements.length === 0 || requirements.some(({ operator }) => isPositive(operator)))
    return undefined;
  const opposite = (requirement: Requirement): ParsedSelector =>
    makeSelector([{ ...requirement, operator: requirement.operator === 'NotIn' ? 'In' : 'Exists' }]);
  return [
    ...namespaces.requirements.map((one) => ({ namespaces: opposite(one), pods: EVERYTHING })),
    ...pods.requirements.map((one) => ({ namespaces: EVERYTHING, pods: opposite(one) })),
  ];
}
