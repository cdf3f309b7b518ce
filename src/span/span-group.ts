import type { Bucket } from '../labels/bucket.js';
import type { Selector } from '../labels/selector.js';
import type { PodSelection } from '../policy/read-subject.js';
import type { Group } from './group-index.js';
import type { CountedPod } from './read-subjects.js';

/**
 * The span of one subject, shared by every policy that has it: a count of selected pods for each node.
 * Only a step between 0 and 1 changes the span, so a pod's event never costs the size of the group.
 */
export class SpanGroup implements Group<CountedPod> {
  readonly selector: Selector;
  podsByNode = new Map<number, number>();
  /** The keys of the policies that have this subject. */
  policies: Bucket<string> | undefined = undefined;
  /** The group of all pods in reach, if this one was filled from it. It is kept for the next like this. */
  base: SpanGroup | undefined = undefined;
  /** How many groups have this one as their base. */
  dependants = 0;
  /** The nodes that entered or left during this batch, once for each time. */
  flips: number[] | undefined = undefined;
  /** What `spanOf` last gave, while it is still true. */
  snapshot: ReadonlySet<string> | undefined = undefined;

  constructor(
    readonly selection: PodSelection,
    /** The batch's list of the groups that have flips. */
    private readonly touched: SpanGroup[],
  ) {
    this.selector = selection.pods;
  }

  join({ node }: CountedPod): void {
    if (this.count(node)) this.flip(node);
  }

  leave({ node }: CountedPod): void {
    if (this.discount(node)) this.flip(node);
  }

  /** Counts a pod, and says whether it is its node's first. */
  count(node: number): boolean {
    const pods = this.podsByNode.get(node) ?? 0;
    this.podsByNode.set(node, pods + 1);
    return pods === 0;
  }

  /** Takes a pod off the count, and says whether it was its node's last. */
  discount(node: number): boolean {
    const pods = this.podsByNode.get(node) as number;
    if (pods === 1) this.podsByNode.delete(node);
    else this.podsByNode.set(node, pods - 1);
    return pods === 1;
  }

  private flip(node: number): void {
    if (this.flips) this.flips.push(node);
    else {
      this.flips = [node];
      this.touched.push(this);
    }
  }
}
