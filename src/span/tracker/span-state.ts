import { addTo, removeFrom } from '../../internal/data/bucket.js';
import { getOrCreate, sortBy } from '../../internal/data/collections.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import { joinKey } from '../../internal/kube/kinds.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { isSameLabelList, type Labels } from '../../internal/read/label-list.js';
import {
  type Batch,
  type Edit,
  netPolicyEdits,
  type PluginObject,
  Removal,
  type StoredIdentity,
} from '../events/batch.js';
import type { StoredObjects } from '../events/read-relist.js';
import { PluginObjects, type PolicySubjects } from '../groups/plugin-objects.js';
import { NodeTable } from './node-table.js';
import { type CountedPod, shareLabels } from './read-subjects.js';
import { cancelOut, type GroupChange, type SpanGroup } from './span-group.js';
import { SubjectGroups } from './subject-groups.js';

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

interface StoredPolicy extends StoredIdentity {
  uid: string | undefined;
  readonly group: SpanGroup;
}

/** A policy that leaves one group, joins another, or both. */
interface Move {
  readonly policy: string;
  readonly from: SpanGroup | undefined;
  readonly to: PolicySubjects | undefined;
}

/** The pods, namespaces and policies from which spans are computed. Its batches are already validated. */
export class SpanState implements StoredObjects {
  private readonly nodeTable = new NodeTable<CountedPod>();
  private readonly policiesByKey = new Map<string, StoredPolicy>();
  private readonly groups = new SubjectGroups(this.nodeTable);
  private readonly index = this.groups.index;
  private readonly ofPlugin = new PluginObjects();

  /** Fills a new state. Pods are added before policies, so each group is counted once, with no changes. */
  load(batch: Batch<CountedPod, PolicySubjects>): void {
    this.editLabels(batch);
    let previous: Labels = NO_ITEMS;
    for (const pod of batch.pods) {
      if (pod instanceof Removal) continue;
      shareLabels(pod, previous);
      previous = pod.labels;
      this.addPod(pod, undefined);
    }
    for (const policy of this.policyEdits(batch)) if (!(policy instanceof Removal)) this.attach(policy);
  }

  /**
   * If a policy's subject changes, its change is the difference between its old group's span before the
   * batch and its new group's span after it. So such policies are detached first and attached last.
   */
  apply(batch: Batch<CountedPod, PolicySubjects>): SpanChange[] {
    const changes: SpanChange[] = [];
    const policies = this.policyEdits(batch);
    const moves = policies.length > 0 ? this.detachMoved(policies) : undefined;
    const { touched } = this.groups;
    this.editLabels(batch);
    for (const edit of batch.pods) this.editPod(edit);
    for (const change of touched) this.reportChange(change, changes);
    if (moves) this.finishMoves(moves, changes);
    for (let change = touched.pop(); change; change = touched.pop()) change.group.change = undefined;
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
    const groups = new Set(this.nodeTable.podsOn(node).flatMap((pod) => this.groups.groupsOf(pod)));
    return [...groups].flatMap((group) => [...(group.policies ?? [])]).sort();
  }

  selectedPods(policy: string, node: string): string[] {
    const group = this.policiesByKey.get(policy)?.group;
    const pods = this.nodeTable
      .podsOn(node)
      .filter((pod) => group && this.groups.groupsOf(pod).includes(group));
    return pods.map(({ namespace, name }) => joinKey('Pod', namespace, name)).sort();
  }

  unmodelled(): InputProblem[] {
    return this.ofPlugin.unmodelled();
  }

  namespaces(): Iterable<StoredIdentity> {
    return this.index.allNamespaceObjects();
  }

  pods(): Iterable<StoredIdentity> {
    return this.index.allPods();
  }

  serviceAccounts(): Iterable<StoredIdentity> {
    return this.groups.accounts.all();
  }

  pluginObjects(): Iterable<PluginObject> {
    return this.ofPlugin.all();
  }

  policies(): Iterable<StoredIdentity> {
    return this.policiesByKey.values();
  }

  /** The batch's own policies, and those that follow from its plugin objects, which this stores. */
  private policyEdits({
    policies,
    pluginObjects,
  }: Batch<CountedPod, PolicySubjects>): Edit<PolicySubjects>[] {
    return pluginObjects.length > 0 ? policies.concat(this.ofPlugin.apply(pluginObjects)) : policies;
  }

  private editLabels({ namespaces, serviceAccounts }: Batch<CountedPod, PolicySubjects>): void {
    for (const edit of namespaces) this.groups.editNamespace(edit);
    for (const edit of serviceAccounts) this.groups.editAccount(edit);
  }

  private editPod(edit: Edit<CountedPod>): void {
    const stored = this.index.findPod(edit);
    if (edit instanceof Removal) {
      if (stored === undefined || !edit.appliesTo(stored)) return;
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

  private reportChange(change: GroupChange, changes: SpanChange[]): void {
    cancelOut(change);
    const { group, entered, left } = change;
    if (entered.length + left.length === 0) return;
    group.snapshot = undefined;
    const added = this.nodeTable.sortedNames(entered);
    const removed = this.nodeTable.sortedNames(left);
    for (const policy of group.policies ?? []) changes.push({ policy, added, removed });
  }

  private detachMoved(edits: readonly Edit<PolicySubjects>[]): Move[] {
    const moves: Move[] = [];
    for (const [policy, { before, after }] of netPolicyEdits<StoredPolicy, PolicySubjects>(
      edits,
      this.policiesByKey,
    )) {
      if (before && after && before.group === this.groups.find(after.subjects)) {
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
    // Thousands of policies may move between the same two groups, so each difference is computed once.
    const known = new Map<SpanGroup | undefined, Map<SpanGroup | undefined, NodeChange>>();
    for (const { policy, from, to } of moves) {
      const group = to && this.attach(to);
      const byTarget = getOrCreate(known, from, () => new Map());
      const { added, removed } = getOrCreate(byTarget, group, () => this.difference(from, group));
      if (added.length + removed.length > 0) changes.push({ policy, added, removed });
    }
    for (const group of known.keys()) if (group) this.groups.dropIfUnused(group);
  }

  /** The change from the span of `from` before the batch to the span of `to` now. */
  private difference(from: SpanGroup | undefined, to: SpanGroup | undefined): NodeChange {
    const after = to?.counts.nodes() ?? [];
    const before = from?.counts.nodes() ?? [];
    // Undo the old group's own change, then add the new group's nodes.
    const own = from?.change;
    const change = own
      ? { entered: after.concat(own.entered), left: before.concat(own.left) }
      : { entered: after, left: before };
    cancelOut(change);
    return {
      added: this.nodeTable.sortedNames(change.entered),
      removed: this.nodeTable.sortedNames(change.left),
    };
  }

  private snapshotOf(group: SpanGroup): ReadonlySet<string> {
    group.snapshot ??= new Set(this.nodeTable.sortedNames(group.counts.nodes()));
    return group.snapshot;
  }

  private attach({ name, uid, subjects }: PolicySubjects): SpanGroup {
    const group = this.groups.findOrAdd(subjects);
    group.policies = addTo(group.policies, name);
    this.policiesByKey.set(name, { namespace: '', name, uid, group });
    return group;
  }
}

const policyOf = ({ policy }: SpanChange): string => policy;
const nameOf = ({ name }: StoredIdentity): string => name;
