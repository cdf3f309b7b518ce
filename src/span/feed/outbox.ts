import { append, compareText, sortBy } from '../../internal/data/collections.js';
import type { FeedMessage, NodeUpdate } from './feed-messages.js';

const PHASES = { addGroup: 0, patchGroup: 1, setPolicy: 2, removePolicy: 3, removeGroup: 4 };

/** Collects one batch's messages, and sorts each node's so that no policy names a group that the node lacks. */
export class Outbox {
  private readonly messagesByNode = new Map<string, FeedMessage[]>();

  send(node: string, message: FeedMessage): void {
    append(this.messagesByNode, node, message);
  }

  updates(): NodeUpdate[] {
    const updates = Array.from(this.messagesByNode, ([node, messages]) => ({
      node,
      messages: sortMessages(messages),
    }));
    return sortBy(updates, ({ node }) => node);
  }
}

export function sortMessages(messages: FeedMessage[]): FeedMessage[] {
  if (messages.length < 2) return messages;
  return messages.sort((a, b) => PHASES[a.type] - PHASES[b.type] || compareText(nameOf(a), nameOf(b)));
}

function nameOf(message: FeedMessage): string {
  if (message.type === 'setPolicy') return message.policy.key;
  return message.type === 'removePolicy' ? message.policy : message.group;
}
