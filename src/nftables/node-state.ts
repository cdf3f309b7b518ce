import { getOrCreate } from '../internal/data/collections.js';
import type { FeedPortName } from '../span/internal.js';
import { Dispatcher, type LoadedPolicy } from './dispatcher.js';
import type { Established } from './fixed-chains.js';
import { type MemberSets, NodeGroup } from './group.js';
import type { Message, NodePolicy } from './model.js';
import { hashOf, ruleComment } from './names.js';
import { kernelRules } from './policy-rules.js';
import type { HeldObjects } from './read-batch.js';
import type { NftTable } from './table.js';

/** A loaded policy, with what must be released when it is unloaded. */
interface StoredPolicy extends LoadedPolicy {
  readonly sets: MemberSets[];
  readonly comments: string[];
}

/**
 * The groups and policies that a node holds. It keeps an `NftTable` in step with them:
 *
 *     policy ── its rules ──────────────→ a chain for each direction
 *     group ─┬─ as a peer, or for ports → sets that those rules look up
 *            └─ as a policy's subject ──→ Dispatcher → maps from a pod's address to its policies' chains
 */
export class NodeState implements HeldObjects {
  private readonly dispatcher: Dispatcher;
  private readonly groupsByName = new Map<string, NodeGroup>();
  private readonly policiesByKey = new Map<string, StoredPolicy>();
  private readonly sourcesByComment = new Map<string, { policy: string; rule: string }>();
  /** The groups that lost a use or were removed in this batch. A later message may need them again. */
  private readonly released: NodeGroup[] = [];

  constructor(
    private readonly table: NftTable,
    established: Established,
  ) {
    this.dispatcher = new Dispatcher(table, established);
  }

  /** Takes only messages that `readBatch` has validated against this state. */
  apply(messages: readonly Message[]): void {
    for (const message of messages) this.applyMessage(message);
    this.dispatcher.finishBatch();
    for (let group = this.released.pop(); group; group = this.released.pop()) {
      group.deleteUnusedSets();
      if (group.isRemoved) this.groupsByName.delete(group.name);
    }
  }

  usesOf(group: string): number | undefined {
    return this.groupsByName.get(group)?.uses;
  }

  policyOf(key: string): NodePolicy | undefined {
    return this.policiesByKey.get(key)?.spec;
  }

  sourceOf(comment: string): { policy: string; rule: string } | undefined {
    const source = this.sourcesByComment.get(comment);
    return source && { ...source };
  }

  private applyMessage(message: Message): void {
    if (message.type === 'setPolicy') {
      this.unload(message.policy.key);
      this.load(message.policy);
    } else if (message.type === 'removePolicy') this.unload(message.policy);
    else {
      const group = this.groupNamed(message.group);
      group.isRemoved = message.type === 'removeGroup';
      if (message.type === 'removeGroup') this.released.push(group);
      else if (message.type === 'addGroup') group.replaceMembers(message.members);
      else {
        for (const key of message.remove) group.removeMember(key);
        for (const member of message.set) group.setMember(member);
      }
    }
  }

  private load(spec: NodePolicy): void {
    const name = `policy_${hashOf(spec.key)}`;
    const chains = { ingress: `${name}_ingress`, egress: `${name}_egress` };
    const policy: StoredPolicy = { spec, chains, sets: [], comments: [] };
    const useSets = (group: string, portNames: readonly FeedPortName[]) => {
      const sets = this.groupNamed(group).setsFor(portNames);
      sets.uses++;
      policy.sets.push(sets);
      return sets.pair;
    };
    for (const direction of spec.directions) {
      const rules: string[] = [];
      for (const rule of spec[direction]) {
        const comment = ruleComment(spec.key, rule.path);
        policy.comments.push(comment);
        this.sourcesByComment.set(comment, { policy: spec.key, rule: rule.path });
        for (const text of kernelRules(rule, comment, { policy: spec, direction, useSets })) rules.push(text);
      }
      this.table.setChain(chains[direction], rules);
    }
    for (const group of spec.groups) this.groupNamed(group).uses++;
    this.dispatcher.editPolicy('add', spec);
    this.groupNamed(spec.appliedTo).editPolicy('add', policy);
    this.policiesByKey.set(spec.key, policy);
  }

  private unload(key: string): void {
    const policy = this.policiesByKey.get(key);
    if (policy === undefined) return;
    const { spec, chains, sets, comments } = policy;
    for (const used of sets) used.uses--;
    for (const comment of comments) this.sourcesByComment.delete(comment);
    for (const direction of spec.directions) this.table.deleteChain(chains[direction]);
    for (const name of spec.groups) {
      const group = this.groupNamed(name);
      group.uses--;
      this.released.push(group);
    }
    this.dispatcher.editPolicy('remove', spec);
    this.groupNamed(spec.appliedTo).editPolicy('remove', policy);
    this.policiesByKey.delete(key);
  }

  private groupNamed(name: string): NodeGroup {
    return getOrCreate(this.groupsByName, name, () => new NodeGroup(name, this.table, this.dispatcher));
  }
}
