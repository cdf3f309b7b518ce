export type { WatchEvent } from './events/read-events.js';
export { createNodeFeed, type NodeFeed } from './feed/feed.js';
export type { FeedMessage, FeedPolicy, FeedRule, GroupMember, NodeUpdate } from './feed/feed-messages.js';
export type { SpanChange } from './tracker/span-state.js';
export { computeSpans, createSpanTracker, type SpanOptions, type SpanTracker } from './tracker/tracker.js';
export {
  appliedToGroupSpan,
  computeGroupSpans,
  groupsOfPolicy,
  type PolicyGroup,
  type PolicyGroups,
  uniteSpans,
} from './workers/groups.js';
export { createNotifier, type Notifier } from './workers/notifier.js';
