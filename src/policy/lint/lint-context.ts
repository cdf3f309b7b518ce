import { compareText, getOrCreate } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { labelValue } from '../../internal/read/label-list.js';
import {
  ItemIndex,
  isPositive,
  makeSelector,
  type ParsedSelector,
  satisfies,
} from '../../labels/internal.js';
import { AddedValues } from '../cluster/added-values.js';
import type { Cluster } from '../cluster/cluster.js';
import { selectorOfLabels } from '../cluster/read-controller.js';
import { ordinalsOf, Replicas } from '../cluster/replicas.js';
import {
  makeNamespace,
  makePodTemplate,
  type Namespace,
  nameOf,
  type PodOrWorkload,
  type PodTemplate,
  type Workload,
} from '../model/endpoints.js';
import { type PodSelection, selectionKey, selectsPod, soleNamespaceOf } from '../model/pod-selection.js';
import { compareRules, type Policy, type Rule } from '../model/policy.js';
import { memoizeBy } from '../print/memoize.js';

/** Shared by the lints: which given pods a selection selects, and whether the cluster could have others. */
export class LintContext {
  /** The policies with valid subjects, sorted by key. */
  readonly policies: readonly Policy[];
  /** Their rules in force, less those that failed closed. Within a tier they are in the order of evaluation. */
  readonly rules: readonly Rule[];
  /** Whether this looks like a dump of a cluster, and not one application's manifests. */
  readonly isWholeCluster: boolean;
  private readonly namespaces = new ItemIndex<Namespace>();
  private readonly templatesByNamespace = new Map<string, ItemIndex<PodTemplate>>();
  private readonly allTemplates = new ItemIndex<PodTemplate>();
  /** The namespaces for which we have a pod or a workload. */
  private readonly populated: ReadonlySet<string>;
  private readonly selected = new Map<string, readonly PodTemplate[]>();
  private readonly labellings = new Map<PodOrWorkload, readonly PodTemplate[]>();
  private readonly implied: ReadonlySet<PodTemplate>;

  constructor(readonly cluster: Cluster) {
    const { namespaces, templates, workloads, policies } = cluster.content;
    for (const namespace of namespaces.values()) this.namespaces.add(namespace);
    for (const template of templates) this.add(template);
    for (const workload of workloads) {
      const labellings = possibleLabellings(cluster, workload);
      if (labellings.length > 0) this.labellings.set(workload, labellings);
      for (const template of labellings) this.add(template);
    }
    this.populated = new Set(this.templatesByNamespace.keys());
    const isUnmatched = ({ namespace, labels }: PodTemplate): boolean =>
      this.templatesOf({ namespaces: namespace.name, pods: selectorOfLabels(labels) }).length === 0;
    this.implied = new Set(serviceTemplatesOf(cluster).filter(isUnmatched));
    this.selected.clear();
    for (const template of this.implied) this.add(template);

    const system = namespaces.get('kube-system');
    this.isWholeCluster = system?.declared === true && this.populated.has(system.name);
    this.policies = policies
      .filter(({ subjects }) => subjects.every(({ valid }) => valid))
      .sort((a, b) => compareText(a.key, b.key));
    this.rules = this.policies
      .flatMap(({ ingress, egress }) => ingress.concat(egress))
      .filter(({ failedClosed, certainty }) => !failedClosed && certainty !== 'possible')
      .sort(compareRules);
  }

  readonly hasNamespace = memoizeBy(
    ({ text }: ParsedSelector) => text,
    (selector) =>
      selector.requirements.some(({ operator }) => isPositive(operator))
        ? this.namespaces.select(selector).length > 0
        : this.namespaces.rejectedBy(selector).length < this.namespaces.size,
  );

  /** The pods of a selection, host-network ones too. */
  templatesOf(selection: PodSelection): readonly PodTemplate[] {
    return getOrCreate(this.selected, selectionKey(selection), () => {
      const { namespaces, pods } = selection;
      const found: PodTemplate[] = [];
      if (
        typeof namespaces !== 'string' &&
        this.allTemplates.estimate(pods) <= this.namespaces.estimate(namespaces)
      ) {
        this.allTemplates.select(pods, found);
      } else {
        const names =
          typeof namespaces === 'string'
            ? [namespaces]
            : this.namespaces.select(namespaces).map(({ name }) => name);
        for (const name of names) this.templatesByNamespace.get(name)?.select(pods, found);
      }
      return found.filter((template) => selectsPod(selection, template));
    });
  }

  /** Whether only a Service's selector shows that such a pod exists. Its other labels and its ports are not known. */
  isImplied(template: PodTemplate): boolean {
    return this.implied.has(template);
  }

  /** Whether a selection asks for a label of such a pod, and otherwise only for labels that are not known. */
  maySelectImplied({ namespaces, pods: { requirements } }: PodSelection): boolean {
    const mayMatch = ({ labels }: PodTemplate): boolean =>
      requirements.every(
        (one) => labelValue(labels, one.key) === undefined || satisfies(labelValue(labels, one.key), one),
      );
    return (
      this.implied.size > 0 &&
      requirements
        .filter(({ operator }) => operator === 'In')
        .flatMap((one) => this.templatesOf({ namespaces, pods: makeSelector([one]) }))
        .some((template) => this.implied.has(template) && mayMatch(template))
    );
  }

  /**
   * A workload's template, or one for each set of labels that its controller could add and policies read. Of a
   * StatefulSet that leaves `replicas` out, only the first replica is known to exist.
   */
  labellingsOf(endpoint: PodOrWorkload): readonly PodTemplate[] {
    if (endpoint.type === 'workload' && this.labellings.has(endpoint)) {
      const range = ordinalsOf(endpoint)?.range;
      const first = range?.isDefault && this.cluster.index(Replicas).statefulReplica(endpoint, range.first);
      if (first) return [first.template];
    }
    return this.labellings.get(endpoint) ?? [endpoint.template];
  }

  /** Whether the resources should hold every pod that a selection could have. */
  knowsAllOf(selection: PodSelection): boolean {
    if (this.isWholeCluster) return true;
    const name = soleNamespaceOf(selection);
    // An application may put a pod of its own into kube-system, among many that it does not ship.
    return name !== undefined && this.populated.has(name) && name !== 'kube-system';
  }

  private add(template: PodTemplate): void {
    this.allTemplates.add(template);
    getOrCreate(this.templatesByNamespace, template.namespace.name, () => new ItemIndex<PodTemplate>()).add(
      template,
    );
  }
}

/** A Deployment's or DaemonSet's live pods show which hashes there are, so no others are assumed for it. */
function possibleLabellings(cluster: Cluster, workload: Workload): readonly PodTemplate[] {
  const templates = cluster.index(AddedValues).templatesOf(workload);
  if (templates.length === 0 || (workload.kind !== 'Deployment' && workload.kind !== 'DaemonSet'))
    return templates;
  const pods = cluster.index(Replicas).workload(nameOf(workload))?.pods ?? NO_ITEMS;
  return pods.length === 0 ? templates : [...new Set(pods.map(({ template }) => template))];
}

/** For each Service, a pod with just its selector's labels. It shows pods that an operator makes. */
function serviceTemplatesOf({ content }: Cluster): PodTemplate[] {
  return content.services
    .filter(({ selector }) => selector !== undefined)
    .map(({ namespace, selectorLabels }) =>
      makePodTemplate(
        content.namespaces.get(namespace) ?? makeNamespace(namespace),
        selectorLabels,
        NO_ITEMS,
        false,
      ),
    );
}
