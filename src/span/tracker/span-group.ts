import type { Bucket } from '../../internal/data/bucket.js';
import type { Selector } from '../../labels/internal.js';
import type { PodSelection } from '../../policy/internal.js';
import type { Group } from '../groups/group-index.js';
import type { NodeCounts } from './node-counts.js';
import type { CountedPod } from './read-subjects.js';

/** The nodes that entered and left a group's span during this batch. */
export interface Flips {
  readonly group: SpanGroup;
  entered: number[];
  left: number[];
}

/**
 * The span of one subject, shared by every policy that has it: a count of selected pods for each node.
 * Only a step between 0 and 1 changes the span, so a pod's event never costs the size of the group.
 */
export class SpanGroup implements Group<CountedPod> {
  readonly selector: Selector;
  /** The keys of the policies that have this subject. */
  policies: Bucket<string> | undefined = undefined;
  /** How many groups have this one as their base. */
  dependants = 0;
  flips: Flips | undefined = undefined;
  /** What `spanOf` last gave, while it is still true. */
  snapshot: ReadonlySet<string> | undefined = undefined;

  constructor(
    readonly selection: PodSelection,
    readonly podsByNode: NodeCounts,
    /** The group of all pods in reach, if this one was counted from it. It is kept for the next like this. */
    readonly base: SpanGroup | undefined,
    /** The batch's list of all groups' flips. */
    private readonly touched: Flips[],
  ) {
    this.selector = selection.pods;
  }

  join({ node }: CountedPod): void {
    if (!this.podsByNode.increment(node)) return;
    if (this.flips) this.flips.entered.push(node);
    else this.startFlips([node], []);
  }

  leave({ node }: CountedPod): void {
    if (!this.podsByNode.decrement(node)) return;
    if (this.flips) this.flips.left.push(node);
    else this.startFlips([], [node]);
  }

  private startFlips(entered: number[], left: number[]): void {
    this.flips = { group: this, entered, left };
    this.touched.push(this.flips);
  }
}

/** Leaves only the net change: a node that left and came back is in neither list. */
export function cancelOut(flips: Omit<Flips, 'group'>): void {
  const { entered, left } = flips;
  if (entered.length === 0 || left.length === 0) return;
  const balance = new Map<number, number>();
  for (const node of entered) balance.set(node, (balance.get(node) ?? 0) + 1);
  for (const node of left) balance.set(node, (balance.get(node) ?? 0) - 1);
  flips.entered = [];
  flips.left = [];
  for (const [node, steps] of balance) if (steps !== 0) (steps > 0 ? flips.entered : flips.left).push(node);
}
