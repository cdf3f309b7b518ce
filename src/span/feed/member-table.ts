import equal from 'fast-deep-equal';
import { sortBy } from '../../internal/data/collections.js';
import type { FeedMessage, GroupMember } from './feed-messages.js';

/** A group's members, and how the current batch has changed them. */
export class MemberTable {
  private readonly membersByKey = new Map<string, GroupMember>();
  /** For each key that this batch touched, the member before it. */
  private before: Map<string, GroupMember | undefined> | undefined = undefined;
  private added: FeedMessage | undefined = undefined;

  constructor(private readonly group: string) {}

  get size(): number {
    return this.membersByKey.size;
  }

  /** Whether this batch has touched it. */
  get isTouched(): boolean {
    return this.before !== undefined;
  }

  /** Adds a member to a table that no agent holds yet. */
  fill(member: GroupMember): void {
    this.membersByKey.set(member.key, member);
  }

  set(member: GroupMember): void {
    this.remember(member.key);
    this.membersByKey.set(member.key, member);
  }

  /** Removes only this version of the member. When a pod changes, its new version was set just before. */
  remove(member: GroupMember): void {
    this.remember(member.key);
    if (this.membersByKey.get(member.key) === member) this.membersByKey.delete(member.key);
  }

  /** The whole table, as one message for all the nodes that get it. */
  addMessage(): FeedMessage {
    this.added ??= Object.freeze({
      type: 'addGroup',
      group: this.group,
      members: sortMembers([...this.membersByKey.values()]),
    });
    return this.added;
  }

  /** Ends the batch, and gives its net change if there is one. */
  takePatch(): FeedMessage | undefined {
    const set: GroupMember[] = [];
    const remove: string[] = [];
    for (const [key, before] of this.before ?? []) {
      const member = this.membersByKey.get(key);
      if (equal(member, before)) continue;
      if (member) set.push(member);
      else remove.push(key);
    }
    this.before = undefined;
    if (set.length + remove.length === 0) return undefined;
    return Object.freeze({
      type: 'patchGroup',
      group: this.group,
      set: sortMembers(set),
      remove: Object.freeze(remove.sort()),
    });
  }

  private remember(key: string): void {
    this.added = undefined;
    this.before ??= new Map();
    if (!this.before.has(key)) this.before.set(key, this.membersByKey.get(key));
  }
}

function sortMembers(members: GroupMember[]): readonly GroupMember[] {
  return Object.freeze(sortBy(members, ({ key }) => key));
}
