export { createNodeFeed, type NodeFeed } from './feed.js';
export type { FeedMessage, FeedPolicy, FeedRule, GroupMember, NodeUpdate } from './feed-messages.js';
export {
  appliedToGroupSpan,
  computeGroupSpans,
  groupsOfPolicy,
  type PolicyGroup,
  type PolicyGroups,
  uniteSpans,
} from './groups.js';
export { createNotifier, type Notifier } from './notifier.js';
export type { WatchEvent } from './read-batch.js';
export type { SpanChange } from './span-state.js';
export { computeSpans, createSpanTracker, type SpanTracker } from './tracker.js';
