import type { Bucket } from '../../internal/data/bucket.js';
import type { Selector } from '../../labels/internal.js';
import type { PodSelection } from '../../policy/internal.js';
import type { Group } from '../groups/group-index.js';
import type { NodeCounts } from './node-counts.js';
import type { CountedPod } from './read-subjects.js';

/** The nodes that entered and left a group's span during this batch. */
export interface GroupChange {
  readonly group: SpanGroup;
  entered: number[];
  left: number[];
}

/**
 * The span of one subject, shared by every policy that has it: a count of selected pods for each node.
 * The span changes only when a count moves between 0 and 1, so a pod event never walks the group.
 */
export class SpanGroup implements Group<CountedPod> {
  readonly selector: Selector;
  /** The keys of the policies that have this subject. */
  policies: Bucket<string> | undefined = undefined;
  /** How many groups have this one as their base. */
  dependants = 0;
  change: GroupChange | undefined = undefined;
  /** The last result of `spanOf`. Cleared when the span changes. */
  snapshot: ReadonlySet<string> | undefined = undefined;

  constructor(
    readonly selection: PodSelection,
    readonly podsByNode: NodeCounts,
    /** For a selector of only NotIn and DoesNotExist: the group of all pods in the same namespaces. */
    readonly base: SpanGroup | undefined,
    /** The batch's list of the groups that changed. */
    private readonly touched: GroupChange[],
  ) {
    this.selector = selection.pods;
  }

  join({ node }: CountedPod): void {
    if (!this.podsByNode.increment(node)) return;
    if (this.change) this.change.entered.push(node);
    else this.startChange([node], []);
  }

  leave({ node }: CountedPod): void {
    if (!this.podsByNode.decrement(node)) return;
    if (this.change) this.change.left.push(node);
    else this.startChange([], [node]);
  }

  private startChange(entered: number[], left: number[]): void {
    this.change = { group: this, entered, left };
    this.touched.push(this.change);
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
