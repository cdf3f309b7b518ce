import type { Resources } from '../../internal/kube/resources.js';
import { requireOptions, requireString } from '../../internal/read/arguments.js';
import type { InputProblem, ReadOptions } from '../../internal/read/errors.js';
import type { Batch } from '../events/batch.js';
import { readEvents, type WatchEvent } from '../events/read-events.js';
import { readRelist } from '../events/read-relist.js';
import type { FeedMessage, NodeUpdate } from './feed-messages.js';
import { FeedState } from './feed-state.js';
import { Outbox } from './outbox.js';
import { FEED_READERS, type GroupedPolicy, type PodOrNode } from './read-feed.js';

/** Turns a cluster's events into what each node's agent must change. */
export interface NodeFeed {
  /** Applies a batch as a tracker does, and returns the messages of each node that it affects, sorted by node. */
  apply(events: Iterable<WatchEvent>): NodeUpdate[];
  /** Applies a relist: each field that is given replaces all objects of that kind. */
  replace(resources: Resources): NodeUpdate[];
  /** Everything that a node needs now. An agent that connects or missed an update clears its state and applies these. */
  snapshot(node: string): FeedMessage[];
  /** Other projects' policies in the cluster now, sorted by key. The feed sends only Kubernetes' own kinds. */
  unmodelled(): InputProblem[];
}

/**
 * Makes a node feed. Unlike a tracker, it also reads rules, Nodes, and pods' addresses and ports. The
 * first load makes no messages: each agent starts from a snapshot.
 *
 * @example createNodeFeed({
 *   pods: [{ metadata: { name: 'web' }, spec: { nodeName: 'n1' } }],
 *   networkPolicies: [{ metadata: { name: 'deny-all' } }],
 * }).snapshot('n1').map((message) => message.type) // ['addGroup', 'setPolicy']
 */
export function createNodeFeed(initial?: Resources, options?: ReadOptions): NodeFeed {
  requireOptions(options);
  const state = new FeedState();
  state.apply(readRelist(initial ?? {}, FEED_READERS, state, options), undefined);
  return feedOf(state, { onInvalid: options?.onInvalid });
}

/** Separate from `createNodeFeed`, so that these closures do not keep its input in memory. */
function feedOf(state: FeedState, options: ReadOptions): NodeFeed {
  const send = (batch: Batch<PodOrNode, GroupedPolicy>): NodeUpdate[] => {
    const outbox = new Outbox();
    state.apply(batch, outbox);
    return outbox.updates();
  };
  return {
    apply: (events) => send(readEvents(events, FEED_READERS, options)),
    replace: (resources) => send(readRelist(resources, FEED_READERS, state, options)),
    snapshot: (node) => state.snapshot(requireString(node, 'node')),
    unmodelled: () => state.unmodelled(),
  };
}
