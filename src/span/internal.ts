// What other modules may import. It is not public API.

export type { FeedMessage, FeedPolicy, FeedRule, GroupMember } from './feed/feed-messages.js';
export { type FeedPortName, namespaceOfAppliedToGroup } from './groups/named-groups.js';
