import { compareText, getOrCreate } from '../internal/collections.js';
import { joinKey } from '../internal/kinds.js';
import { isSameLabelList } from '../internal/label-list.js';
import { addTo, removeFrom, sizeOf } from '../labels/bucket.js';
import { EVERYTHING, isPositive } from '../labels/selector.js';
import type { PodSelection } from '../policy/read-subject.js';
import { type Batch, type Edit, type Identity, netPolicyEdits, Removal } from './batch.js';
import { GroupIndex } from './group-index.js';
import { NodeTable } from './node-table.js';
import type { Holdings } from './read-batch.js';
import type { CountedPod, PolicySubject } from './read-subjects.js';
import { SpanGroup } from './span-group.js';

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
  private readonly touched: SpanGroup[] = [];

  /** Fills a new state. Pods go first, so each group is counted in one go and no change is worked out. */
  load(batch: Batch<CountedPod, PolicySubject>): void {
    this.editPods(batch);
    for (const policy of batch.policies) if (!(policy instanceof Removal)) this.attach(policy);
  }

  /**
   * A policy that moves gets its old group's span before the batch against its new group's after it, and
   * never either group's own change. So movers leave first, and arrive last.
   */
  apply(batch: Batch<CountedPod, PolicySubject>): SpanChange[] {
    const changes: SpanChange[] = [];
    const moves = batch.policies.length > 0 ? this.detachMovers(batch.policies) : undefined;
    this.editPods(batch);
    for (const group of this.touched) this.reportFlips(group, changes);
    if (moves) this.finishMoves(moves, changes);
    for (let group = this.touched.pop(); group; group = this.touched.pop()) group.flips = undefined;
    this.nodeTable.freeEmptyNodes();
    return changes.length < 2 ? changes : changes.sort((a, b) => compareText(a.policy, b.policy));
  }

  spanOf(policy: string): ReadonlySet<string> | undefined {
    const group = this.policiesByKey.get(policy)?.group;
    if (group === undefined) return undefined;
    group.snapshot ??= new Set(this.sortedNames([...group.podsByNode.keys()]));
    return group.snapshot;
  }

  policyKeys(): string[] {
    return [...this.policiesByKey.keys()].sort();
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

  private editPods(batch: Batch<CountedPod, PolicySubject>): void {
    for (const edit of batch.namespaces) this.index.editNamespace(edit);
    for (const edit of batch.pods) this.editPod(edit);
  }

  private editPod(edit: Edit<CountedPod>): void {
    const stored = this.index.findPod(edit);
    if (edit instanceof Removal) {
      if (stored === undefined || !edit.concerns(stored)) return;
      this.index.deletePod(stored);
    } else if (stored?.nodeName === edit.nodeName && isSameLabelList(stored.labels, edit.labels)) {
      stored.uid = edit.uid;
      return;
    } else {
      this.nodeTable.bind(edit);
      this.index.setPod(edit, stored);
    }
    if (stored) this.nodeTable.unbind(stored);
  }

  /** Leaves in `flips` only the nodes whose membership differs from before the batch. */
  private reportFlips(group: SpanGroup, changes: SpanChange[]): void {
    const flips = this.nodeTable.sort(group.flips as number[]);
    let length = 0;
    for (const node of flips) {
      if (length > 0 && flips[length - 1] === node) length--;
      else flips[length++] = node;
    }
    if (length < flips.length) flips.length = length;
    if (length === 0) return;
    group.snapshot = undefined;
    const { added, removed } = this.splitByMembership(flips, group);
    for (const policy of group.policies ?? []) changes.push({ policy, added, removed });
  }

  private splitByMembership(nodes: readonly number[], group: SpanGroup | undefined): NodeChange {
    const added: string[] = [];
    const removed: string[] = [];
    for (const node of nodes)
      (group?.podsByNode.has(node) ? added : removed).push(this.nodeTable.nameOf(node));
    return { added, removed };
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
    if (from === undefined || (to === undefined && from.flips === undefined)) {
      const names = this.sortedNames([...((from ?? to)?.podsByNode.keys() ?? [])]);
      return from ? { added: [], removed: names } : { added: names, removed: [] };
    }
    const differing = new Set(from.podsByNode.keys());
    for (const nodes of [from.flips ?? [], to?.podsByNode.keys() ?? []]) {
      for (const node of nodes) if (!differing.delete(node)) differing.add(node);
    }
    return this.splitByMembership(this.nodeTable.sort([...differing]), to);
  }

  private sortedNames(nodes: number[]): string[] {
    return this.nodeTable.sort(nodes).map((node) => this.nodeTable.nameOf(node));
  }

  private attach({ name, uid, subject }: PolicySubject): SpanGroup {
    const group = this.groupOf(subject);
    group.policies = addTo(group.policies, name);
    this.policiesByKey.set(name, { namespace: '', name, uid, group });
    return group;
  }

  private groupOf(selection: PodSelection): SpanGroup {
    let group = this.index.findGroup(selection);
    if (group) return group;
    group = new SpanGroup(selection, this.touched);
    this.index.addGroup(group);
    const { requirements } = selection.pods;
    if (requirements.length === 0 || requirements.some(({ operator }) => isPositive(operator))) {
      for (const pod of this.index.selected(group)) group.count(pod.node);
      return group;
    }
    // Only NotIn and DoesNotExist: all the pods in reach, less the few that it leaves out.
    group.base = this.groupOf({ namespaces: selection.namespaces, pods: EVERYTHING });
    group.base.dependants++;
    group.podsByNode = new Map(group.base.podsByNode);
    for (const pod of this.index.rejected(group)) group.discount(pod.node);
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
