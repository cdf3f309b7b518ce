export { createNotifier, type Notifier } from './notifier.js';
export type { WatchEvent } from './read-batch.js';
export type { SpanChange } from './span-state.js';
export { computeSpans, createSpanTracker, type SpanTracker } from './tracker.js';
