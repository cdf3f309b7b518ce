import { impliedNamespaceLabels, type Labels } from '../../internal/read/label-list.js';
import { type Item, ItemIndex, type ParsedSelector, SelectorIndex } from '../../labels/internal.js';
import { type PodSelection, selectionKey } from '../../policy/internal.js';
import { type Edit, type Labelled, Removal, type StoredIdentity } from '../events/batch.js';

/**
 * The pods of one selection. The index calls `join` and `leave` as pods start and stop matching its two
 * selectors. The group itself tests `where`.
 */
export interface IndexedGroup<Pod> {
  readonly selection: PodSelection;
  /** `selection.pods`. */
  readonly selector: ParsedSelector;
  join(pod: Pod): void;
  leave(pod: Pod): void;
}

/** The groups that select pods from the same namespaces: one by name, or those of one namespace selector. */
class Scope<G extends { readonly selector: ParsedSelector }> {
  readonly groupsByText = new Map<string, G>();
  readonly groups = new SelectorIndex<G>();
}

class Namespace<Pod extends Labelled, G extends IndexedGroup<Pod>> {
  /** The Namespace object, if we have seen one. Pods and policies can come before it, and outlive it. */
  object: Labelled | undefined = undefined;
  readonly podsByName = new Map<string, Pod>();
  readonly pods = new ItemIndex<Pod>();
  /** The groups that select pods in this namespace only. */
  own: Scope<G> | undefined = undefined;
  /** The namespace selectors that match it. */
  sets: NamespaceSet<Pod, G>[] = [];

  /** Its item in the index of namespaces. */
  item: NamespaceItem<Pod, G>;

  constructor(
    readonly name: string,
    labels: Labels,
  ) {
    this.item = { namespace: this, labels, deleted: false };
  }
}

interface NamespaceItem<Pod extends Labelled, G extends IndexedGroup<Pod>> extends Item {
  readonly namespace: Namespace<Pod, G>;
}

/** The namespaces that one namespace selector matches, and the groups that use that selector. */
class NamespaceSet<Pod extends Labelled, G extends IndexedGroup<Pod>> extends Scope<G> {
  readonly namespaces = new Set<Namespace<Pod, G>>();

  constructor(readonly selector: ParsedSelector) {
    super();
  }
}

/** For a group over more namespaces than this, one cluster-wide look-up can be faster than one in each. */
const MANY_NAMESPACES = 32;

/**
 * Links pods and groups, so that an event's cost depends on what it changes, not on the cluster's size.
 *
 *     pod ── namespace ─┬────────────────── groups of that namespace
 *                       └─ namespace sets ── groups of those sets
 *
 * Each link is a label index in both directions. Equal selectors share one set or group. A record is freed
 * when nothing uses it any more.
 */
export class GroupIndex<Pod extends Labelled, G extends IndexedGroup<Pod>> {
  private readonly namespacesByName = new Map<string, Namespace<Pod, G>>();
  private readonly namespaces = new ItemIndex<NamespaceItem<Pod, G>>();
  private readonly setsByText = new Map<string, NamespaceSet<Pod, G>>();
  private readonly sets = new SelectorIndex<NamespaceSet<Pod, G>>();
  /** A cluster-wide index of pods. Built when a group first selects pods from many namespaces. */
  private everyPod: ItemIndex<Pod> | undefined = undefined;

  findPod({ namespace, name }: StoredIdentity): Pod | undefined {
    return this.namespacesByName.get(namespace)?.podsByName.get(name);
  }

  /** Adds a pod, in place of `earlier` if there is one by that name. */
  setPod(pod: Pod, earlier: Pod | undefined): void {
    const namespace = this.namespaceNamed(pod.namespace, undefined);
    namespace.podsByName.set(pod.name, pod);
    namespace.pods.add(pod);
    this.everyPod?.add(pod);
    // Join before leaving, so that a group that keeps the pod never drops its node in between.
    if (namespace.own || namespace.sets.length > 0)
      for (const group of groupsIn(namespace, pod)) group.join(pod);
    if (earlier) this.unlink(namespace, earlier);
  }

  deletePod(pod: Pod): void {
    const namespace = this.namespaceNamed(pod.namespace, undefined);
    namespace.podsByName.delete(pod.name);
    this.unlink(namespace, pod);
    this.dropIfUnused(namespace);
  }

  private unlink(namespace: Namespace<Pod, G>, pod: Pod): void {
    namespace.pods.delete(pod);
    this.everyPod?.delete(pod);
    for (const group of groupsIn(namespace, pod)) group.leave(pod);
  }

  /** The groups that a stored pod is in. */
  groupsOf(pod: Pod): readonly G[] {
    return groupsIn(this.namespaceNamed(pod.namespace, undefined), pod);
  }

  editNamespace(edit: Edit<Labelled>): void {
    const known = this.namespacesByName.get(edit.name);
    if (!(edit instanceof Removal)) {
      if (known) this.relabel(known, edit.labels);
      this.namespaceNamed(edit.name, edit.labels).object = edit;
    } else if (known?.object && edit.appliesTo(known.object)) {
      known.object = undefined;
      this.relabel(known, impliedNamespaceLabels(edit.name));
      this.dropIfUnused(known);
    }
  }

  private relabel(namespace: Namespace<Pod, G>, labels: Labels): void {
    this.namespaces.delete(namespace.item);
    namespace.item = { namespace, labels, deleted: false };
    this.namespaces.add(namespace.item);
    const left = new Set(namespace.sets);
    namespace.sets = this.sets.matching(labels);
    for (const set of namespace.sets) {
      if (left.delete(set)) continue;
      set.namespaces.add(namespace);
      forEachMembership(namespace, set, (group, pod) => group.join(pod));
    }
    for (const set of left) {
      set.namespaces.delete(namespace);
      forEachMembership(namespace, set, (group, pod) => group.leave(pod));
    }
  }

  findGroup(selection: PodSelection): G | undefined {
    const { namespaces } = selection;
    const scope =
      typeof namespaces === 'string'
        ? this.namespacesByName.get(namespaces)?.own
        : this.setsByText.get(namespaces.text);
    return scope?.groupsByText.get(textOf(selection));
  }

  /** Registers a group for later changes. The caller adds its present pods, from `selected` or `rejected`. */
  addGroup(group: G): void {
    const scope = this.scopeOf(group);
    scope.groupsByText.set(textOf(group.selection), group);
    scope.groups.add(group);
  }

  deleteGroup(group: G): void {
    const scope = this.scopeOf(group);
    scope.groupsByText.delete(textOf(group.selection));
    scope.groups.delete(group);
    if (scope.groups.size > 0) return;
    const { namespaces } = group.selection;
    if (typeof namespaces === 'string') {
      const namespace = this.namespaceNamed(namespaces, undefined);
      namespace.own = undefined;
      this.dropIfUnused(namespace);
      return;
    }
    const set = this.setOf(namespaces);
    this.setsByText.delete(namespaces.text);
    this.sets.delete(set);
    for (const namespace of set.namespaces) namespace.sets = namespace.sets.filter((other) => other !== set);
  }

  /** The pods that a selection matches. Call it only for a group that is in the index or about to be added. */
  selected({ namespaces, pods: selector }: PodSelection): Pod[] {
    if (typeof namespaces === 'string')
      return this.namespaceNamed(namespaces, undefined).pods.select(selector);
    const matched = this.setOf(namespaces).namespaces;
    if (matched.size > MANY_NAMESPACES && selector.requirements.length > 0) {
      this.everyPod ??= this.indexEveryPod();
      if (this.everyPod.estimate(selector) < matched.size) {
        return this.everyPod
          .select(selector)
          .filter((pod) => matched.has(this.namespaceNamed(pod.namespace, undefined)));
      }
    }
    const found: Pod[] = [];
    for (const namespace of matched) namespace.pods.select(selector, found);
    return found;
  }

  /** The pods of a selection's namespaces that its pod selector, of only NotIn and DoesNotExist, excludes. */
  rejected({ namespaces, pods: selector }: PodSelection): Pod[] {
    if (typeof namespaces === 'string')
      return this.namespaceNamed(namespaces, undefined).pods.rejectedBy(selector);
    const found: Pod[] = [];
    for (const namespace of this.setOf(namespaces).namespaces) namespace.pods.rejectedBy(selector, found);
    return found;
  }

  namespaceLabels(name: string): Labels {
    return this.namespacesByName.get(name)?.item.labels ?? impliedNamespaceLabels(name);
  }

  /** The pods of one namespace that a selector selects. */
  podsIn(namespace: string, selector: ParsedSelector): Pod[] {
    return this.namespacesByName.get(namespace)?.pods.select(selector) ?? [];
  }

  *allPods(): Iterable<Pod> {
    for (const namespace of this.namespacesByName.values()) yield* namespace.podsByName.values();
  }

  *allNamespaceObjects(): Iterable<Labelled> {
    for (const { object } of this.namespacesByName.values()) if (object) yield object;
  }

  private indexEveryPod(): ItemIndex<Pod> {
    const index = new ItemIndex<Pod>();
    for (const { podsByName } of this.namespacesByName.values())
      for (const pod of podsByName.values()) index.add(pod);
    return index;
  }

  private scopeOf({ selection: { namespaces } }: G): Scope<G> {
    if (typeof namespaces !== 'string') return this.setOf(namespaces);
    const namespace = this.namespaceNamed(namespaces, undefined);
    namespace.own ??= new Scope();
    return namespace.own;
  }

  private setOf(selector: ParsedSelector): NamespaceSet<Pod, G> {
    let set = this.setsByText.get(selector.text);
    if (set) return set;
    set = new NamespaceSet(selector);
    this.setsByText.set(selector.text, set);
    this.sets.add(set);
    for (const { namespace } of this.namespaces.select(selector)) {
      set.namespaces.add(namespace);
      namespace.sets.push(set);
    }
    return set;
  }

  private namespaceNamed(name: string, labels: Labels | undefined): Namespace<Pod, G> {
    let namespace = this.namespacesByName.get(name);
    if (namespace) return namespace;
    namespace = new Namespace(name, labels ?? impliedNamespaceLabels(name));
    this.namespacesByName.set(name, namespace);
    this.namespaces.add(namespace.item);
    if (this.sets.size > 0) namespace.sets = this.sets.matching(namespace.item.labels);
    for (const set of namespace.sets) set.namespaces.add(namespace);
    return namespace;
  }

  private dropIfUnused(namespace: Namespace<Pod, G>): void {
    if (namespace.object || namespace.own || namespace.podsByName.size > 0) return;
    this.namespacesByName.delete(namespace.name);
    this.namespaces.delete(namespace.item);
    for (const set of namespace.sets) set.namespaces.delete(namespace);
  }
}

/** Identifies a selection among those of one scope. */
function textOf(selection: PodSelection): string {
  return selection.where ? selectionKey(selection) : selection.pods.text;
}

function groupsIn<Pod extends Labelled, G extends IndexedGroup<Pod>>(
  namespace: Namespace<Pod, G>,
  { labels }: Pod,
): G[] {
  const groups: G[] = [];
  namespace.own?.groups.matching(labels, groups);
  for (const set of namespace.sets) set.groups.matching(labels, groups);
  return groups;
}

/** Visits each pair of a namespace's pod and a set's group that selects it. Loops over whichever are fewer. */
function forEachMembership<Pod extends Labelled, G extends IndexedGroup<Pod>>(
  namespace: Namespace<Pod, G>,
  set: Scope<G>,
  visit: (group: G, pod: Pod) => void,
): void {
  if (set.groups.size <= namespace.pods.size) {
    for (const group of set.groupsByText.values())
      for (const pod of namespace.pods.select(group.selector)) visit(group, pod);
  } else {
    for (const pod of namespace.podsByName.values())
      for (const group of set.groups.matching(pod.labels)) visit(group, pod);
  }
}
