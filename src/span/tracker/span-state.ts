import { addTo, removeFrom, sizeOf } from '../../internal/data/bucket.js';
import { getOrCreate, sortBy } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { joinKey } from '../../internal/kube/kinds.js';
import { isSameLabelList, type Labels } from '../../internal/read/label-list.js';
import { EVERYTHING, isPositive } from '../../labels/internal.js';
import type { PodSelection } from '../../policy/internal.js';
import { type Batch, type Edit, type Identity, netPolicyEdits, Removal } from '../events/batch.js';
import type { Holdings } from '../events/read-batch.js';
import { GroupIndex } from '../groups/group-index.js';
import { NodeCounts } from './node-counts.js';
import { NodeTable } from './node-table.js';
import { type CountedPod, type PolicySubject, shareLabels } from './read-subjects.js';
import { cancelOut, type Flips, SpanGroup } from './span-group.js';

/** How one batch changed one policy's span. Policies may share these arrays. */
export interface SpanChange {
  /** The policy's key. */
  readonly policy: string;
  /** The nodes that need it now and did not before, sorted. */
  readonly added: readonly string[];
  /** The nodes that no longer need it, sorted. */
  readonly removed: readonly string[];
}

type NodeChange = Omit<SpanChange, 'policy'>;

interface StoredPolicy extends Identity {
  uid: string | undefined;
  readonly group: SpanGroup;
}

/** A policy that leaves one group, joins another, or both. */
interface Move {
  readonly policy: string;
  readonly from: SpanGroup | undefined;
  readonly to: PolicySubject | undefined;
}

/** The pods, namespaces and policies behind the spans. It takes only batches that cannot fail. */
export class SpanState implements Holdings {
  private readonly index = new GroupIndex<CountedPod, SpanGroup>();
  private readonly nodeTable = new NodeTable<CountedPod>();
  private readonly policiesByKey = new Map<string, StoredPolicy>();
  private readonly touched: Flips[] = [];

  /**
   * Fills a new state. Pods go first, so each group is counted in one go and no change is worked out.
   * Gives false if two objects of the batch have one key; the state is then of no use.
   */
  load({ namespaces, pods, policies }: Batch<CountedPod, PolicySubject>): boolean {
    const uncounted: Removal[] = [];
    for (const namespace of namespaces) this.index.editNamespace(namespace);
    let neighbour: Labels = NO_ITEMS;
    for (const pod of pods) {
      if (pod instanceof Removal) {
        uncounted.push(pod);
        continue;
      }
      shareLabels(pod, neighbour);
      neighbour = pod.labels;
      this.addPod(pod, undefined);
    }
    for (const policy of policies) if (!(policy instanceof Removal)) this.attach(policy);
    const others = new Set(
      uncounted
        .filter((pod) => !this.index.findPod(pod))
        .map(({ namespace, name }) => `${namespace}/${name}`),
    );
    const distinct = this.index.countObjects() + others.size + this.policiesByKey.size;
    return distinct === namespaces.length + pods.length + policies.length;
  }

  /**
   * A policy that moves gets its old group's span before the batch against its new group's after it, and
   * never either group's own change. So movers leave first, and arrive last.
   */
  apply(batch: Batch<CountedPod, PolicySubject>): SpanChange[] {
    const changes: SpanChange[] = [];
    const moves = batch.policies.length > 0 ? this.detachMovers(batch.policies) : undefined;
    for (const edit of batch.namespaces) this.index.editNamespace(edit);
    for (const edit of batch.pods) this.editPod(edit);
    for (const flips of this.touched) this.reportFlips(flips, changes);
    if (moves) this.finishMoves(moves, changes);
    for (let flips = this.touched.pop(); flips; flips = this.touched.pop()) flips.group.flips = undefined;
    this.nodeTable.freeEmptyNodes();
    return sortBy(changes, policyOf);
  }

  spanOf(policy: string): ReadonlySet<string> | undefined {
    const group = this.policiesByKey.get(policy)?.group;
    return group && this.snapshotOf(group);
  }

  allSpans(): Map<string, ReadonlySet<string>> {
    const spans = new Map<string, ReadonlySet<string>>();
    for (const { name, group } of sortBy([...this.policiesByKey.values()], nameOf))
      spans.set(name, this.snapshotOf(group));
    return spans;
  }

  policiesOn(node: string): string[] {
    const groups = new Set(this.nodeTable.podsOn(node).flatMap((pod) => this.index.groupsOf(pod)));
    return [...groups].flatMap((group) => [...(group.policies ?? [])]).sort();
  }

  selectedPods(policy: string, node: string): string[] {
    const group = this.policiesByKey.get(policy)?.group;
    const pods = this.nodeTable
      .podsOn(node)
      .filter((pod) => group && this.index.groupsOf(pod).includes(group));
    return pods.map(({ namespace, name }) => joinKey('Pod', namespace, name)).sort();
  }

  namespaces(): Iterable<Identity> {
    return this.index.allNamespaceObjects();
  }

  pods(): Iterable<Identity> {
    return this.index.allPods();
  }

  nodes(): Iterable<Identity> {
    return [];
  }

  policies(): Iterable<Identity> {
    return this.policiesByKey.values();
  }

  private editPod(edit: Edit<CountedPod>): void {
    const stored = this.index.findPod(edit);
    if (edit instanceof Removal) {
      if (stored === undefined || !edit.concerns(stored)) return;
      this.index.deletePod(stored);
      this.nodeTable.unbind(stored);
    } else if (stored?.nodeName === edit.nodeName && isSameLabelList(stored.labels, edit.labels)) {
      stored.uid = edit.uid;
    } else this.addPod(edit, stored);
  }

  private addPod(pod: CountedPod, earlier: CountedPod | undefined): void {
    this.nodeTable.bind(pod);
    this.index.setPod(pod, earlier);
    if (earlier) this.nodeTable.unbind(earlier);
  }

  private reportFlips(flips: Flips, changes: SpanChange[]): void {
    cancelOut(flips);
    const { group, entered, left } = flips;
    if (entered.length + left.length === 0) return;
    group.snapshot = undefined;
    const added = this.nodeTable.sortedNames(entered);
    const removed = this.nodeTable.sortedNames(left);
    for (const policy of group.policies ?? []) changes.push({ policy, added, removed });
  }

  private detachMovers(edits: readonly Edit<PolicySubject>[]): Move[] {
    const moves: Move[] = [];
    for (const [policy, { before, after }] of netPolicyEdits<StoredPolicy, PolicySubject>(
      edits,
      this.policiesByKey,
    )) {
      if (before && after && before.group === this.index.findGroup(after.subject)) {
        before.uid = after.uid;
        continue;
      }
      if (before?.group.policies) removeFrom(before.group.policies, policy);
      if (after === undefined) this.policiesByKey.delete(policy);
      moves.push({ policy, from: before?.group, to: after });
    }
    return moves;
  }

  private finishMoves(moves: readonly Move[], changes: SpanChange[]): void {
    // Thousands of policies may make the same move.
    const known = new Map<SpanGroup | undefined, Map<SpanGroup | undefined, NodeChange>>();
    for (const { policy, from, to } of moves) {
      const group = to && this.attach(to);
      const byTarget = getOrCreate(known, from, () => new Map());
      const { added, removed } = getOrCreate(byTarget, group, () => this.difference(from, group));
      if (added.length + removed.length > 0) changes.push({ policy, added, removed });
    }
    for (const group of known.keys()) if (group) this.dropIfUnused(group);
  }

  /** From one group's span before the batch to another's now. */
  private difference(from: SpanGroup | undefined, to: SpanGroup | undefined): NodeChange {
    const after = to?.podsByNode.nodes() ?? [];
    const before = from?.podsByNode.nodes() ?? [];
    // Undo the old group's own change, then add the new group's nodes.
    const flips = from?.flips;
    const change = flips
      ? { entered: after.concat(flips.entered), left: before.concat(flips.left) }
      : { entered: after, left: before };
    cancelOut(change);
    return {
      added: this.nodeTable.sortedNames(change.entered),
      removed: this.nodeTable.sortedNames(change.left),
    };
  }

  private snapshotOf(group: SpanGroup): ReadonlySet<string> {
    group.snapshot ??= new Set(this.nodeTable.sortedNames(group.podsByNode.nodes()));
    return group.snapshot;
  }

  private attach({ name, uid, subject }: PolicySubject): SpanGroup {
    const group = this.groupOf(subject);
    group.policies = addTo(group.policies, name);
    this.policiesByKey.set(name, { namespace: '', name, uid, group });
    return group;
  }

  private groupOf(selection: PodSelection): SpanGroup {
    return this.index.findGroup(selection) ?? this.addGroup(selection);
  }

  private addGroup(selection: PodSelection): SpanGroup {
    const { namespaces, pods: selector } = selection;
    // With only NotIn and DoesNotExist, count all the pods in reach, less the few that it leaves out.
    const isNegative =
      selector !== EVERYTHING && !selector.requirements.some(({ operator }) => isPositive(operator));
    const base = isNegative ? this.groupOf({ namespaces, pods: EVERYTHING }) : undefined;
    const pods = base ? this.index.rejected(selection) : this.index.selected(selection);
    const counts = base?.podsByNode.copy() ?? new NodeCounts(Math.min(pods.length, this.nodeTable.size));
    if (base) {
      base.dependants++;
      for (const { node } of pods) counts.decrement(node);
    } else for (const { node } of pods) counts.increment(node);
    const group = new SpanGroup(selection, counts, base, this.touched);
    this.index.addGroup(group);
    return group;
  }

  private dropIfUnused(group: SpanGroup): void {
    if (sizeOf(group.policies) > 0 || group.dependants > 0 || this.index.findGroup(group.selection) !== group)
      return;
    this.index.deleteGroup(group);
    if (group.base === undefined) return;
    group.base.dependants--;
    this.dropIfUnused(group.base);
  }
}

const policyOf = ({ policy }: SpanChange): string => policy;
const nameOf = ({ name }: Identity): string => name;
