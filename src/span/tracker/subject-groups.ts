import { addTo, removeFrom, sizeOf } from '../../internal/data/bucket.js';
import { getOrCreate } from '../../internal/data/collections.js';
import { isSameLabelList } from '../../internal/read/label-list.js';
import { EVERYTHING, isPositive, type ParsedSelector } from '../../labels/internal.js';
import {
  type LabelOwner,
  meetsCondition,
  type PodCondition,
  type PodSelection,
  selectionKey,
  testsOf,
} from '../../policy/internal.js';
import type { Edit, Labelled } from '../events/batch.js';
import { GroupIndex } from '../groups/group-index.js';
import { NodeCounts } from './node-counts.js';
import type { CountedPod } from './read-subjects.js';
import { accountSelector, ServiceAccounts, withIndexedAccount } from './service-accounts.js';
import { type GroupChange, SelectionGroup, type SpanGroup, UnionGroup } from './span-group.js';

/**
 * The groups that policies' subjects need, each made on first use and freed with its last.
 *
 *     pod → SelectionGroup ─┬──────────────→ policies with that one subject
 *                           └→ UnionGroup ─→ policies with several, which only plugins have
 */
export class SubjectGroups {
  readonly index = new GroupIndex<CountedPod, SelectionGroup>();
  readonly accounts = new ServiceAccounts();
  /** The groups that the current batch has changed. */
  readonly touched: GroupChange[] = [];
  private readonly unionsByKey = new Map<string, UnionGroup>();
  /** How many tests in groups' `where` read each sort of label. With none, a change of such labels costs nothing. */
  private readonly testsByOwner: Record<LabelOwner, number> = { pod: 0, namespace: 0, serviceAccount: 0 };

  constructor(private readonly nodes: { readonly size: number }) {}

  /** The group of these subjects, if it exists. */
  find(subjects: readonly PodSelection[]): SpanGroup | undefined {
    const only = subjects.length === 1 ? subjects[0] : undefined;
    return only ? this.index.findGroup(withIndexedAccount(only)) : this.unionsByKey.get(unionKey(subjects));
  }

  findOrAdd(subjects: readonly PodSelection[]): SpanGroup {
    const only = subjects.length === 1 ? subjects[0] : undefined;
    if (only) return this.selectionGroup(withIndexedAccount(only));
    return getOrCreate(this.unionsByKey, unionKey(subjects), (key) => this.makeUnion(key, subjects));
  }

  dropIfUnused(group: SpanGroup): void {
    if (sizeOf(group.policies) > 0 || sizeOf(group.unions) > 0) return;
    if (group instanceof UnionGroup && this.unionsByKey.delete(group.key)) {
      for (const part of group.parts) {
        if (part.unions) removeFrom(part.unions, group);
        this.dropIfUnused(part);
      }
    } else if (group instanceof SelectionGroup && group.dependants === 0) this.dropSelection(group);
  }

  /** The groups that a stored pod is in. A union may be listed more than once. */
  groupsOf(pod: CountedPod): SpanGroup[] {
    return this.index
      .groupsOf(pod)
      .flatMap((group) => (group.has(pod) ? [group, ...(group.unions ?? [])] : []));
  }

  editNamespace(edit: Edit<Labelled>): void {
    const before = this.testsByOwner.namespace > 0 && this.index.namespaceLabels(edit.name);
    this.index.editNamespace(edit);
    if (before && !isSameLabelList(before, this.index.namespaceLabels(edit.name)))
      this.retest(edit.name, EVERYTHING);
  }

  editAccount(edit: Edit<Labelled>): void {
    if (this.accounts.edit(edit) && this.testsByOwner.serviceAccount > 0)
      this.retest(edit.namespace, accountSelector(edit.name));
  }

  private retest(namespace: string, selector: ParsedSelector): void {
    for (const pod of this.index.podsIn(namespace, selector))
      for (const group of this.index.groupsOf(pod)) group.retest(pod);
  }

  private makeUnion(key: string, subjects: readonly PodSelection[]): UnionGroup {
    const parts = [...new Set(subjects.map((subject) => this.selectionGroup(withIndexedAccount(subject))))];
    const union = new UnionGroup(key, parts, new NodeCounts(0), this.touched);
    for (const part of parts) {
      part.unions = addTo(part.unions, union);
      for (const node of part.counts.nodes()) union.counts.increment(node);
    }
    return union;
  }

  private selectionGroup(selection: PodSelection): SelectionGroup {
    const known = this.index.findGroup(selection);
    if (known) return known;
    const { pods, where } = selection;
    const isNegative = pods !== EVERYTHING && !pods.requirements.some(({ operator }) => isPositive(operator));
    const group = where
      ? this.makeFiltered(selection, where)
      : isNegative
        ? this.makeFromBase(selection)
        : this.makeFromPods(selection, this.index.selected(selection));
    this.index.addGroup(group);
    return group;
  }

  private makeFromPods(selection: PodSelection, pods: readonly CountedPod[]): SelectionGroup {
    const counts = new NodeCounts(Math.min(pods.length, this.nodes.size));
    for (const { node } of pods) counts.increment(node);
    return new SelectionGroup(selection, counts, this.touched);
  }

  /** A selector of only NotIn and DoesNotExist matches most pods: count them all, and subtract the rest. */
  private makeFromBase(selection: PodSelection): SelectionGroup {
    const base = this.selectionGroup({ namespaces: selection.namespaces, pods: EVERYTHING });
    const group = new SelectionGroup(selection, base.counts.copy(), this.touched);
    for (const { node } of this.index.rejected(selection)) group.counts.decrement(node);
    group.base = base;
    base.dependants++;
    return group;
  }

  private makeFiltered(selection: PodSelection, where: PodCondition): SelectionGroup {
    const test = (pod: CountedPod): boolean =>
      meetsCondition(where, {
        namespace: { name: pod.namespace, labels: this.index.namespaceLabels(pod.namespace) },
        labels: pod.labels,
        serviceAccount: this.accounts.of(pod),
      });
    const pods = this.index.selected(selection).filter(test);
    const group = this.makeFromPods(selection, pods);
    group.filter = { test, pods: new Set(pods) };
    for (const { of } of testsOf(where)) this.testsByOwner[of]++;
    return group;
  }

  private dropSelection(group: SelectionGroup): void {
    const { selection, base } = group;
    if (this.index.findGroup(selection) !== group) return;
    this.index.deleteGroup(group);
    if (selection.where) for (const { of } of testsOf(selection.where)) this.testsByOwner[of]--;
    if (base === undefined) return;
    base.dependants--;
    this.dropIfUnused(base);
  }
}

function unionKey(subjects: readonly PodSelection[]): string {
  return JSON.stringify(subjects.map(selectionKey).sort());
}
