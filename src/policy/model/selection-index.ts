import { getOrCreate } from '../../internal/data/collections.js';
import { NAMESPACE_NAME_LABEL } from '../../internal/read/label-list.js';
import { type Selector, SelectorIndex, selects } from '../../labels/internal.js';
import type { Namespace, PodTemplate } from './endpoints.js';
import type { PodSelection } from './policy.js';

interface Entry<T> {
  /** The selector under which it is indexed. */
  readonly selector: Selector;
  readonly selection: PodSelection;
  readonly value: T;
}

/** Whether a selection selects the pods of a template. */
export function selectsPod({ namespaces, pods }: PodSelection, template: PodTemplate): boolean {
  return selectsNamespace(namespaces, template.namespace) && selects(pods, template.labels);
}

export function selectsNamespace(namespaces: string | Selector, namespace: Namespace): boolean {
  return typeof namespaces === 'string'
    ? namespaces === namespace.name
    : selects(namespaces, namespace.labels);
}

/** Equal for selections that differ only in spelling. */
export function selectionKey({ namespaces, pods }: PodSelection): string {
  return `${typeof namespaces === 'string' ? namespaces : `{${namespaces.text}}`} ${pods.text}`;
}

/** Finds the selections that select a pod, without trying the others. Results are in no fixed order. */
export class SelectionIndex<T> {
  private readonly byNamespaceName = new Map<string, SelectorIndex<Entry<T>>>();
  private readonly byNamespaceLabels = new SelectorIndex<Entry<T>>();
  private readonly byPodLabels = new SelectorIndex<Entry<T>>();

  add(selection: PodSelection, value: T): void {
    const { namespaces, pods } = selection;
    const name = soleNamespaceOf(selection);
    if (name !== undefined) {
      const index = getOrCreate(this.byNamespaceName, name, () => new SelectorIndex<Entry<T>>());
      index.add({ selector: pods, selection, value });
    } else if (typeof namespaces !== 'string' && namespaces.requirements.length > 0) {
      this.byNamespaceLabels.add({ selector: namespaces, selection, value });
    } else this.byPodLabels.add({ selector: pods, selection, value });
  }

  matching(template: PodTemplate): T[] {
    const { namespace, labels } = template;
    const entries = this.byNamespaceLabels.matching(namespace.labels);
    this.byPodLabels.matching(labels, entries);
    this.byNamespaceName.get(namespace.name)?.matching(labels, entries);
    const values: T[] = [];
    for (const { selection, value } of entries) if (selectsPod(selection, template)) values.push(value);
    return values;
  }
}

/** The one namespace to which a selection is confined by name, if there is one. */
export function soleNamespaceOf({ namespaces }: PodSelection): string | undefined {
  if (typeof namespaces === 'string') return namespaces;
  return namespaces.requirements.find(
    ({ key, operator, values }) => key === NAMESPACE_NAME_LABEL && operator === 'In' && values.length === 1,
  )?.values[0];
}
