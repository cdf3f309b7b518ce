import { compareText } from '../../internal/data/collections.js';
import { lazy } from '../../internal/data/lazy.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { labelValue } from '../../internal/read/label-list.js';
import { EVERYTHING, makeSelector, type ParsedSelector, satisfies } from '../../labels/internal.js';
import { AddedValues } from '../cluster/added-values.js';
import type { Cluster } from '../cluster/cluster.js';
import { ordinalsOf, Replicas } from '../cluster/replicas.js';
import { PodPositions } from '../matrix/pod-positions.js';
import { TemplateList } from '../matrix/template-list.js';
import {
  makeNamespace,
  makePodTemplate,
  nameOf,
  type PodOrWorkload,
  type PodTemplate,
  type Workload,
} from '../model/endpoints.js';
import { type PodSelection, soleNamespaceOf } from '../model/pod-selection.js';
import { compareRules, type Direction, type Policy, type Rule } from '../model/policy.js';
import { intersectRanges, overlap, positionsWhere, type Ranges, subtractRanges } from '../model/ranges.js';
import { rulesOf } from '../model/stack.js';
import { memoize } from '../print/memoize.js';
import { AllowingRules } from './allowing-rules.js';
import { DeclaredPorts } from './declared-ports.js';

/** Shared by the lints: which given pods a selection selects, and whether the cluster could have others. */
export class LintContext {
  /** The policies with valid subjects, sorted by key. */
  readonly policies: readonly Policy[];
  /** Their rules in force, less those that failed closed. Within a tier they are in the order of evaluation. */
  readonly rules: readonly Rule[];
  /** Whether this looks like a dump of a cluster, and not one application's manifests. */
  readonly isWholeCluster: boolean;
  /** The given pods, their possible labellings, and the pods that Services imply. */
  readonly list: TemplateList;
  /** The positions of the pods that only a Service's selector shows. Their other labels and ports are not known. */
  readonly implied: Ranges;
  readonly hostNetwork: Ranges;
  readonly declaredPorts: DeclaredPorts;
  readonly allowingRules = memoize(
    (direction: Direction) =>
      new AllowingRules(rulesOf(this.cluster.wholeStack(direction)), (rule) => this.subjectsOf(rule)),
  );
  private readonly namespaces: PodPositions;
  /** The namespaces for which we have a pod or a workload. */
  private readonly populated: ReadonlySet<string>;
  private readonly labellings = new Map<PodOrWorkload, readonly PodTemplate[]>();

  constructor(readonly cluster: Cluster) {
    const { namespaces, templates, workloads, policies } = cluster.content;
    this.namespaces = new PodPositions(
      [...namespaces.values()].map((one) => makePodTemplate(one, NO_ITEMS, NO_ITEMS, false)),
    );
    for (const workload of workloads) {
      const labellings = possibleLabellings(cluster, workload);
      if (labellings.length > 0) this.labellings.set(workload, labellings);
    }
    const given = templates.concat([...this.labellings.values()].flat());
    const implied = new Set(impliedTemplates(cluster, given));
    this.populated = new Set(given.map(({ namespace }) => namespace.name));
    this.list = new TemplateList(cluster, given.concat([...implied]));
    this.implied = positionsWhere(this.list.templates, (template) => implied.has(template));
    this.hostNetwork = positionsWhere(this.list.templates, ({ hostNetwork }) => hostNetwork);
    this.declaredPorts = new DeclaredPorts(this.list.templates);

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

  hasNamespace(selector: ParsedSelector): boolean {
    return this.namespaces.selectedBy({ namespaces: selector, pods: EVERYTHING }).length > 0;
  }

  /** The positions of a selection's pods, host-network ones too. */
  podsOf(selection: PodSelection): Ranges {
    return this.list.pods.selectedBy(selection);
  }

  templatesOf(selection: PodSelection): readonly PodTemplate[] {
    return this.list.at(this.podsOf(selection));
  }

  /** The positions of the pods in whose stack a rule is. */
  subjectsOf({ subjects, tier }: Rule): Ranges {
    const selected = this.list.pods.selectedByAny(subjects);
    return tier.stage === 'namespace' ? selected : subtractRanges(selected, this.hostNetwork);
  }

  isImplied(template: PodTemplate): boolean {
    const position = this.list.positionOf(template);
    return overlap(this.implied, [position, position]);
  }

  /** Whether a selection asks for a label of an implied pod, and otherwise only for labels that are not known. */
  maySelectImplied({ namespaces, pods: { requirements } }: PodSelection): boolean {
    const mayMatch = ({ labels }: PodTemplate): boolean =>
      requirements.every(
        (one) => labelValue(labels, one.key) === undefined || satisfies(labelValue(labels, one.key), one),
      );
    return (
      this.implied.length > 0 &&
      requirements
        .filter(({ operator }) => operator === 'In')
        .map((one) => intersectRanges(this.implied, this.podsOf({ namespaces, pods: makeSelector([one]) })))
        .some((implied) => this.list.at(implied).some(mayMatch))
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
}

/** A Deployment's or DaemonSet's live pods show which hashes there are, so no others are assumed for it. */
function possibleLabellings(cluster: Cluster, workload: Workload): readonly PodTemplate[] {
  const templates = cluster.index(AddedValues).templatesOf(workload);
  if (templates.length === 0 || (workload.kind !== 'Deployment' && workload.kind !== 'DaemonSet'))
    return templates;
  const pods = cluster.index(Replicas).workload(nameOf(workload))?.pods ?? NO_ITEMS;
  return pods.length === 0 ? templates : [...new Set(pods.map(({ template }) => template))];
}

/** For each Service that selects no given pod, a pod with just its selector's labels. An operator may make those. */
function impliedTemplates({ content }: Cluster, given: readonly PodTemplate[]): PodTemplate[] {
  const pods = lazy(() => new PodPositions(given));
  return content.services
    .filter(
      ({ namespace, selector }) =>
        selector && pods().selectedBy({ namespaces: namespace, pods: selector }).length === 0,
    )
    .map(({ namespace, selectorLabels }) =>
      makePodTemplate(
        content.namespaces.get(namespace) ?? makeNamespace(namespace),
        selectorLabels,
        NO_ITEMS,
        false,
      ),
    );
}
