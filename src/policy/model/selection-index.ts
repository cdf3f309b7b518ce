import { getOrCreate } from '../../internal/data/collections.js';
import { type ParsedSelector, SelectorIndex } from '../../labels/internal.js';
import type { SelectablePod } from './pod-condition.js';
import { type PodSelection, selectsPod, soleNamespaceOf } from './pod-selection.js';

interface Entry<T> {
  /** The selector under which it is indexed. */
  readonly selector: ParsedSelector;
  readonly selection: PodSelection;
  readonly value: T;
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

  matching(pod: SelectablePod): T[] {
    const { namespace, labels } = pod;
    const entries = this.byNamespaceLabels.matching(namespace.labels);
    this.byPodLabels.matching(labels, entries);
    this.byNamespaceName.get(namespace.name)?.matching(labels, entries);
    const values: T[] = [];
    for (const { selection, value } of entries) if (selectsPod(selection, pod)) values.push(value);
    return values;
  }
}
