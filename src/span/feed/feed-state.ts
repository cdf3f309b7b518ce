import equal from 'fast-deep-equal';
import { getOrCreate } from '../../internal/data/collections.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { type Batch, netPolicyEdits, type PluginObject, type StoredIdentity } from '../events/batch.js';
import type { StoredObjects } from '../events/read-relist.js';
import { PluginObjects } from '../groups/plugin-objects.js';
import { type AppliedToGroup, FeedGroups, type Touched } from './feed-groups.js';
import type { FeedMessage } from './feed-messages.js';
import type { MemberTable } from './member-table.js';
import { type Outbox, sortMessages } from './outbox.js';
import type { GroupedPolicy, PodOrNode } from './read-feed.js';

/** A policy that a batch adds, edits or removes. */
interface PolicyChange {
  readonly before: GroupedPolicy | undefined;
  readonly after: GroupedPolicy | undefined;
  /** The nodes that held it before the batch. */
  readonly oldSpan: readonly string[];
}

/**
 * Tracks what each node's agent holds, and computes the messages that keep it up to date.
 *
 * A node holds the policies whose span it is in, and the groups that those name. A batch adds to a node
 * before it removes from it, so a group that the node keeps is not removed and sent again.
 */
export class FeedState implements StoredObjects {
  private readonly groups = new FeedGroups();
  private readonly unread = new PluginObjects();
  private readonly policiesByKey = new Map<string, GroupedPolicy>();
  /** For each node, the applied-to groups that it holds, with how many of its policies use each. */
  private readonly heldByNode = new Map<string, Map<AppliedToGroup, number>>();

  /** With no outbox, as for the first load, no message is made. */
  apply(batch: Batch<PodOrNode, GroupedPolicy>, outbox: Outbox | undefined): void {
    if (batch.pluginObjects.length > 0) this.unread.apply(batch.pluginObjects);
    const changes = this.detachChanged(batch);
    const touched = this.groups.edit(batch);
    const patches = this.takePatches(touched);
    const removals: [node: string, policy: GroupedPolicy, isReplaced: boolean][] = [];

    for (const { group, node, table, wasInSpan } of touched.appliedTo) {
      if (table.size === 0) group.tablesByNode.delete(node);
      if (wasInSpan === table.size > 0) continue;
      for (const policy of group.policies) {
        if (wasInSpan) removals.push([node, policy, false]);
        else this.addToNode(node, policy, group, outbox);
      }
    }
    for (const { before, after, oldSpan } of changes) {
      const group = after && this.attach(after, outbox);
      if (before)
        for (const node of oldSpan) removals.push([node, before, group?.tablesByNode.has(node) === true]);
    }
    for (const [node, policy, isReplaced] of removals) {
      if (!isReplaced) outbox?.send(node, { type: 'removePolicy', policy: policy.name });
      this.removeFromNode(node, policy, outbox);
    }
    for (const { message, heldBefore, holds } of patches) {
      for (const node of heldBefore) if (holds(node)) outbox?.send(node, message);
    }
    const left = new Set(
      changes.flatMap(({ before }) => (before ? [this.groups.appliedTo(before.appliedTo)] : [])),
    );
    for (const group of left) if (group.policies.size === 0) this.groups.drop('appliedTo', group.definition);
  }

  snapshot(node: string): FeedMessage[] {
    const messages = new Set<FeedMessage>();
    for (const group of this.heldByNode.get(node)?.keys() ?? []) {
      messages.add(ownPods(group, node));
      for (const policy of group.policies) {
        messages.add({ type: 'setPolicy', policy: policy.body });
        for (const peer of policy.addressGroups) messages.add(this.groups.address(peer).table.addMessage());
      }
    }
    return sortMessages([...messages]);
  }

  /** The usual message advises the option `plugin`, which a feed does not have. */
  unmodelled(): InputProblem[] {
    const message = "is not sent to any node, since the feed carries only Kubernetes' own kinds of policy";
    return this.unread.unmodelled().map((problem) => ({ ...problem, message }));
  }

  pluginObjects(): Iterable<PluginObject> {
    return this.unread.all();
  }

  namespaces(): Iterable<StoredIdentity> {
    return this.groups.pods.allNamespaceObjects();
  }

  pods(): Iterable<StoredIdentity> {
    return this.groups.pods.allPods();
  }

  nodes(): Iterable<StoredIdentity> {
    return this.groups.nodes.allPods();
  }

  policies(): Iterable<StoredIdentity> {
    return this.policiesByKey.values();
  }

  private detachChanged(batch: Batch<PodOrNode, GroupedPolicy>): PolicyChange[] {
    const changes: PolicyChange[] = [];
    for (const [key, { before, after }] of netPolicyEdits<GroupedPolicy, GroupedPolicy>(
      batch.policies,
      this.policiesByKey,
    )) {
      if (before && after && equal(before.body, after.body)) {
        before.uid = after.uid;
        continue;
      }
      const group = before && this.groups.appliedTo(before.appliedTo);
      if (before) group?.policies.delete(before);
      this.policiesByKey.delete(key);
      changes.push({ before, after, oldSpan: [...(group?.tablesByNode.keys() ?? [])] });
    }
    return changes;
  }

  /** A patch is for the nodes that hold its group both before and after the batch. */
  private takePatches(
    touched: Touched,
  ): { message: FeedMessage; heldBefore: readonly string[]; holds(node: string): boolean }[] {
    const ofSubjects = touched.appliedTo.flatMap(({ group, node, table, wasInSpan }) => {
      const message = table.takePatch();
      const holds = (): boolean => this.heldByNode.get(node)?.has(group) === true;
      return message && wasInSpan ? [{ message, heldBefore: [node], holds }] : [];
    });
    const ofPeers = touched.address.flatMap(({ table, usesByNode }) => {
      const message = table.takePatch();
      return message
        ? [{ message, heldBefore: [...usesByNode.keys()], holds: (node: string) => usesByNode.has(node) }]
        : [];
    });
    return [...ofSubjects, ...ofPeers];
  }

  private attach(policy: GroupedPolicy, outbox: Outbox | undefined): AppliedToGroup {
    const group = this.groups.appliedTo(policy.appliedTo);
    group.policies.add(policy);
    this.policiesByKey.set(policy.name, policy);
    for (const node of group.tablesByNode.keys()) this.addToNode(node, policy, group, outbox);
    return group;
  }

  private addToNode(
    node: string,
    policy: GroupedPolicy,
    group: AppliedToGroup,
    outbox: Outbox | undefined,
  ): void {
    outbox?.send(node, { type: 'setPolicy', policy: policy.body });
    const held = getOrCreate(this.heldByNode, node, () => new Map<AppliedToGroup, number>());
    if (addUse(held, group)) outbox?.send(node, ownPods(group, node));
    for (const peer of policy.addressGroups) {
      const { usesByNode, table } = this.groups.address(peer);
      if (addUse(usesByNode, node)) outbox?.send(node, table.addMessage());
    }
  }

  private removeFromNode(node: string, policy: GroupedPolicy, outbox: Outbox | undefined): void {
    const held = this.heldByNode.get(node) as Map<AppliedToGroup, number>;
    if (removeUse(held, this.groups.appliedTo(policy.appliedTo)))
      outbox?.send(node, { type: 'removeGroup', group: policy.appliedTo.name });
    if (held.size === 0) this.heldByNode.delete(node);
    for (const peer of policy.addressGroups) {
      const { usesByNode } = this.groups.address(peer);
      if (removeUse(usesByNode, node)) outbox?.send(node, { type: 'removeGroup', group: peer.name });
      if (usesByNode.size === 0) this.groups.drop('address', peer);
    }
  }
}

/** The `addGroup` message with the group's pods on this node. The node must be in the group's span. */
function ownPods(group: AppliedToGroup, node: string): FeedMessage {
  return (group.tablesByNode.get(node) as MemberTable).addMessage();
}

/** Counts a use, and says whether it is the first. */
function addUse<K>(uses: Map<K, number>, key: K): boolean {
  const count = uses.get(key) ?? 0;
  uses.set(key, count + 1);
  return count === 0;
}

/** Removes a use, and says whether it was the last. */
function removeUse<K>(uses: Map<K, number>, key: K): boolean {
  const count = (uses.get(key) as number) - 1;
  if (count === 0) uses.delete(key);
  else uses.set(key, count);
  return count === 0;
}
