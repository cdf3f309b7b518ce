import { append, compareText, getOrCreate } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { ItemIndex } from '../../labels/internal.js';
import type { Cluster } from '../cluster/cluster.js';
import { selectorOfLabels } from '../cluster/read-controller.js';
import { makePodTemplate, type Namespace, type PodTemplate } from '../model/endpoints.js';
import { type PodSelection, selectionKey, soleNamespaceOf } from '../model/pod-selection.js';
import { compareRules, type Policy, type Rule } from '../model/policy.js';
import type { Protocol } from '../model/types.js';

/** The ports that the pods of a selection declare. */
interface DeclaredPorts {
  readonly protocolsByName: ReadonlyMap<string, readonly Protocol[]>;
  readonly udpByNumber: ReadonlyMap<
    number,
    readonly { readonly template: PodTemplate; readonly name: string }[]
  >;
  /** Whether there are such pods, and we have the manifest of each. */
  readonly areKnown: boolean;
}

/** Shared by the lints: which given pods a selection selects, and whether the cluster could have others. */
export class LintContext {
  /** The policies with valid subjects, sorted by key. */
  readonly policies: readonly Policy[];
  /** Their rules in force, less those that failed closed. Within a tier they are in the order of evaluation. */
  readonly rules: readonly Rule[];
  /** Whether this looks like a dump of a cluster, and not one application's manifests. */
  readonly isWholeCluster: boolean;
  private readonly namespaces = new ItemIndex<Namespace>();
  private readonly templatesByNamespace = new Map<Namespace, ItemIndex<PodTemplate>>();
  private readonly allTemplates = new ItemIndex<PodTemplate>();
  /** The namespaces for which we have a pod or a workload. */
  private readonly populated: ReadonlySet<Namespace>;
  private readonly selected = new Map<string, readonly PodTemplate[]>();
  private readonly declared = new Map<string, DeclaredPorts>();
  /** Pods that a Service selects though no manifest has them. We know only some of their labels. */
  private readonly implied: ReadonlySet<PodTemplate>;

  constructor(
    readonly cluster: Cluster,
    serviceTemplates: readonly PodTemplate[],
  ) {
    const { namespaces, templates, policies } = cluster.content;
    for (const namespace of namespaces.values()) this.namespaces.add(namespace);
    for (const template of templates) this.add(template);
    this.populated = new Set(this.templatesByNamespace.keys());
    const isUnmatched = ({ namespace, labels }: PodTemplate): boolean =>
      this.templatesOf({ namespaces: namespace.name, pods: selectorOfLabels(labels) }).length === 0;
    this.implied = new Set(serviceTemplates.filter(isUnmatched));
    this.selected.clear();
    for (const template of this.implied) this.add(template);

    const system = namespaces.get('kube-system');
    this.isWholeCluster = system?.declared === true && this.populated.has(system);
    this.policies = policies
      .filter(({ subjects }) => subjects.every(({ valid }) => valid))
      .sort((a, b) => compareText(a.key, b.key));
    this.rules = this.policies
      .flatMap(({ ingress, egress }) => ingress.concat(egress))
      .filter(({ failedClosed, certainty }) => !failedClosed && certainty !== 'possible')
      .sort(compareRules);
  }

  namespacesOf(selection: PodSelection): readonly Namespace[] {
    const { namespaces } = selection;
    return typeof namespaces === 'string'
      ? [this.cluster.content.namespaces.get(namespaces) as Namespace]
      : this.namespaces.select(namespaces);
  }

  /** The pods of a selection, host-network ones too. */
  templatesOf(selection: PodSelection): readonly PodTemplate[] {
    return getOrCreate(this.selected, selectionKey(selection), () => {
      const { namespaces, pods } = selection;
      if (typeof namespaces !== 'string' && namespaces.requirements.length === 0)
        return this.allTemplates.select(pods);
      const found: PodTemplate[] = [];
      for (const namespace of this.namespacesOf(selection))
        this.templatesByNamespace.get(namespace)?.select(pods, found);
      return found;
    });
  }

  portsOf(selection: PodSelection): DeclaredPorts {
    return getOrCreate(this.declared, selectionKey(selection), () => {
      const templates = this.templatesOf(selection);
      const protocolsByName = new Map<string, Protocol[]>();
      const udpByNumber = new Map<number, { template: PodTemplate; name: string }[]>();
      for (const template of templates) {
        for (const { name, protocol, port } of template.ports) {
          if (!protocolsByName.get(name)?.includes(protocol)) append(protocolsByName, name, protocol);
          if (protocol === 'UDP') append(udpByNumber, port, { template, name });
        }
      }
      const areKnown = templates.length > 0 && !templates.some((template) => this.implied.has(template));
      return { protocolsByName, udpByNumber, areKnown };
    });
  }

  /** Whether the resources should hold every pod that a selection could have. */
  knowsAllOf(selection: PodSelection): boolean {
    if (this.isWholeCluster) return true;
    const name = soleNamespaceOf(selection);
    const namespace = name === undefined ? undefined : this.cluster.content.namespaces.get(name);
    // An application may put a pod of its own into kube-system, among many that it does not ship.
    return namespace !== undefined && this.populated.has(namespace) && name !== 'kube-system';
  }

  private add(template: PodTemplate): void {
    this.allTemplates.add(template);
    getOrCreate(this.templatesByNamespace, template.namespace, () => new ItemIndex<PodTemplate>()).add(
      template,
    );
  }
}

/** For each Service, a pod with just its selector's labels. It shows pods that an operator makes. */
export function serviceTemplatesOf({ content }: Cluster): PodTemplate[] {
  return content.services.flatMap(({ namespace: name, selectorLabels }) => {
    const namespace = content.namespaces.get(name);
    return namespace && selectorLabels.length > 0
      ? [makePodTemplate(namespace, selectorLabels, NO_ITEMS, false)]
      : [];
  });
}
