import { quote, shorten } from '../internal/data/describe.js';
import { isFields, NO_ITEMS } from '../internal/data/values.js';
import { requireIterable } from '../internal/read/arguments.js';
import { type FieldPath, Input } from '../internal/read/field-path.js';
import { Problems } from '../internal/read/problems.js';
import type { Message, NodePolicy } from './model.js';
import { readMessage } from './read-message.js';

/** What a ruleset holds before a batch. */
export interface HeldObjects {
  /** How many policies name a group; `undefined` for an unknown group. */
  usesOf(group: string): number | undefined;
  policyOf(key: string): NodePolicy | undefined;
}

/** Validates a whole batch, or throws every problem of it. Applying the result cannot fail. */
export function readBatch(values: Iterable<unknown>, argument: string, held: HeldObjects): Message[] {
  requireIterable(values, argument, "a list of the node feed's messages");
  const problems = new Problems();
  const references = new References(held);
  const messages: Message[] = [];
  let index = 0;
  for (const value of values) {
    const { at: root } = new MessageInput(problems, value);
    const at = root.in(argument).in(index++);
    const fields = at.fields(at.required(value));
    const message = fields && readMessage(fields, at);
    if (message) {
      references.follow(message, at);
      messages.push(message);
    }
  }
  problems.settle();
  return messages;
}

/** A message, which problems call by its group's name or its policy's key. */
class MessageInput extends Input {
  override get key(): string | undefined {
    if (!isFields(this.value)) return undefined;
    const { group, policy } = this.value;
    const name = group ?? (isFields(policy) ? policy.key : policy);
    return typeof name === 'string' ? JSON.stringify(shorten(name, 331)).slice(1, -1) : undefined;
  }
}

const RESYNC = 'an update was missed, so make a new ruleset from a snapshot';

/** Follows a batch without applying it, and reports each message that would leave a policy without a group. */
class References implements HeldObjects {
  private readonly usesByGroup = new Map<string, number | undefined>();
  private readonly policiesByKey = new Map<string, NodePolicy | undefined>();

  constructor(private readonly held: HeldObjects) {}

  usesOf(group: string): number | undefined {
    return this.usesByGroup.has(group) ? this.usesByGroup.get(group) : this.held.usesOf(group);
  }

  policyOf(key: string): NodePolicy | undefined {
    return this.policiesByKey.has(key) ? this.policiesByKey.get(key) : this.held.policyOf(key);
  }

  follow(message: Message, at: FieldPath): void {
    switch (message.type) {
      case 'addGroup':
        this.usesByGroup.set(message.group, this.usesOf(message.group) ?? 0);
        break;
      case 'patchGroup':
        this.requireGroup(message.group, 'group', at);
        break;
      case 'setPolicy':
        for (const group of message.policy.groups) this.requireGroup(group, 'policy', at);
        this.replacePolicy(message.policy.key, message.policy);
        break;
      case 'removePolicy':
        this.replacePolicy(message.policy, undefined);
        break;
      case 'removeGroup':
        this.requireGroup(message.group, 'group', at);
        if (this.usesOf(message.group))
          at.in('group').report('group-in-use', `a policy still names it; ${RESYNC}`);
        else this.usesByGroup.set(message.group, undefined);
    }
  }

  /** An invalid message is not checked: its group's name may be what is missing. */
  private requireGroup(group: string, field: string, at: FieldPath): void {
    if (this.usesOf(group) === undefined && at.input.isValid)
      at.in(field).report('unknown-group', `names the unknown group ${quote(group)}; ${RESYNC}`);
  }

  private replacePolicy(key: string, policy: NodePolicy | undefined): void {
    this.countUses(this.policyOf(key), -1);
    this.countUses(policy, 1);
    this.policiesByKey.set(key, policy);
  }

  private countUses(policy: NodePolicy | undefined, step: number): void {
    for (const group of policy?.groups ?? NO_ITEMS) {
      const uses = this.usesOf(group);
      if (uses !== undefined) this.usesByGroup.set(group, uses + step);
    }
  }
}
