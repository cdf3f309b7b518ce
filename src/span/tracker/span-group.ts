import type { Bucket } from '../../internal/data/bucket.js';
import type { ParsedSelector } from '../../labels/internal.js';
import type { PodSelection } from '../../policy/internal.js';
import type { IndexedGroup } from '../groups/group-index.js';
import type { NodeCounts } from './node-counts.js';
import type { CountedPod } from './read-subjects.js';

/** The nodes that entered and left a group's span during this batch. */
export interface GroupChange {
  readonly group: SpanGroup;
  entered: number[];
  left: number[];
}

/**
 * A span, shared by every policy with the same subjects, as a count for each node. The span changes only
 * when a count moves between 0 and 1, so a pod event never walks the group.
 */
export class SpanGroup {
  /** The keys of the policies that have this span. */
  policies: Bucket<string> | undefined = undefined;
  /** The unions that have this group as a part. */
  unions: Bucket<UnionGroup> | undefined = undefined;
  change: GroupChange | undefined = undefined;
  /** The last result of `spanOf`. Cleared when the span changes. */
  snapshot: ReadonlySet<string> | undefined = undefined;

  constructor(
    readonly counts: NodeCounts,
    /** The batch's list of the groups that changed. */
    private readonly touched: GroupChange[],
  ) {}

  increment(node: number): void {
    if (!this.counts.increment(node)) return;
    if (this.change) this.change.entered.push(node);
    else this.startChange([node], []);
    if (this.unions) for (const union of this.unions) union.increment(node);
  }

  decrement(node: number): void {
    if (!this.counts.decrement(node)) return;
    if (this.change) this.change.left.push(node);
    else this.startChange([], [node]);
    if (this.unions) for (const union of this.unions) union.decrement(node);
  }

  private startChange(entered: number[], left: number[]): void {
    this.change = { group: this, entered, left };
    this.touched.push(this.change);
  }
}

/** The span of several selections, or of none. For each node it counts the parts whose span has it. */
export class UnionGroup extends SpanGroup {
  constructor(
    readonly key: string,
    readonly parts: readonly SelectionGroup[],
    counts: NodeCounts,
    touched: GroupChange[],
  ) {
    super(counts, touched);
  }
}

/** The pods that meet a selection's `where`. They are stored, since the answer can change while a pod does not. */
export interface WhereFilter {
  readonly test: (pod: CountedPod) => boolean;
  readonly pods: Set<CountedPod>;
}

/** The span of one selection. For each node it counts the selected pods. */
export class SelectionGroup extends SpanGroup implements IndexedGroup<CountedPod> {
  readonly selector: ParsedSelector;
  /** For a selector of only NotIn and DoesNotExist: the group of all pods in the same namespaces. */
  base: SelectionGroup | undefined = undefined;
  /** How many groups have this one as their base. */
  dependants = 0;
  filter: WhereFilter | undefined = undefined;

  constructor(
    readonly selection: PodSelection,
    counts: NodeCounts,
    touched: GroupChange[],
  ) {
    super(counts, touched);
    this.selector = selection.pods;
  }

  join(pod: CountedPod): void {
    if (this.filter) this.retest(pod);
    else this.increment(pod.node);
  }

  leave(pod: CountedPod): void {
    if (this.filter === undefined || this.filter.pods.delete(pod)) this.decrement(pod.node);
  }

  /** For a pod that the selectors match: whether it is in the group. */
  has(pod: CountedPod): boolean {
    return this.filter?.pods.has(pod) ?? true;
  }

  /** For a pod that the selectors match: tests `where` again. */
  retest(pod: CountedPod): void {
    const { filter } = this;
    if (filter === undefined) return;
    if (!filter.test(pod)) this.leave(pod);
    else if (!filter.pods.has(pod)) {
      filter.pods.add(pod);
      this.increment(pod.node);
    }
  }
}

/** Leaves only the net change: a node that left and came back is in neither list. */
export function cancelOut(change: Omit<GroupChange, 'group'>): void {
  const { entered, left } = change;
  if (entered.length === 0 || left.length === 0) return;
  const balance = new Map<number, number>();
  for (const node of entered) balance.set(node, (balance.get(node) ?? 0) + 1);
  for (const node of left) balance.set(node, (balance.get(node) ?? 0) - 1);
  change.entered = [];
  change.left = [];
  for (const [node, steps] of balance) if (steps !== 0) (steps > 0 ? change.entered : change.left).push(node);
}
