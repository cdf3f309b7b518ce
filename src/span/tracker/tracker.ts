import type { Resources } from '../../internal/kube/resources.js';
import { requireOptions, requireString } from '../../internal/read/arguments.js';
import type { ReadOptions } from '../../internal/read/errors.js';
import { readEvents, readRelist, type WatchEvent } from '../events/read-batch.js';
import { SUBJECT_READERS } from './read-subjects.js';
import { type SpanChange, SpanState } from './span-state.js';

/** Keeps every policy's span up to date as batches of events arrive. */
export interface SpanTracker {
  /**
   * Applies a batch, all or nothing, and returns its net change: at most one entry for each policy, sorted
   * by key, and none for a span that is the same as before the batch.
   */
  apply(events: Iterable<WatchEvent>): SpanChange[];
  /** Applies a relist: each field that is given replaces all objects of that kind. */
  replace(resources: Resources): SpanChange[];
  /** A policy's nodes, sorted; `undefined` for an unknown policy. The set is a snapshot, and never changes. */
  spanOf(policy: string): ReadonlySet<string> | undefined;
  /** The sorted keys of the policies that a node needs. */
  policiesOn(node: string): string[];
  /** Why a policy is on a node: the sorted keys of the pods there that it selects. Empty if it is not. */
  selectedPods(policy: string, node: string): string[];
}

/**
 * Each policy's span: the nodes of the pods that it selects. A policy that selects nothing has an empty
 * set. Keys and nodes are sorted, and policies with one subject share one set.
 *
 * @example computeSpans({
 *   pods: [{ metadata: { name: 'web' }, spec: { nodeName: 'n1' } }],
 *   networkPolicies: [{ metadata: { name: 'deny-all' } }],
 * }).get('NetworkPolicy/default/deny-all')?.has('n1') // true
 */
export function computeSpans(
  resources: Resources,
  options?: ReadOptions,
): ReadonlyMap<string, ReadonlySet<string>> {
  return loadState(resources, options).allSpans();
}

/**
 * Makes a tracker, which always equals `computeSpans` of the objects that remain. It copies the few
 * fields that it needs and keeps no input object. `onInvalid` also covers every later batch.
 *
 * @example createSpanTracker({ pods: [{ metadata: { name: 'web' }, spec: { nodeName: 'n1' } }] })
 *   .apply([{ type: 'ADDED', kind: 'NetworkPolicy', object: { metadata: { name: 'deny-all' } } }])
 * // [{ policy: 'NetworkPolicy/default/deny-all', added: ['n1'], removed: [] }]
 */
export function createSpanTracker(initial?: Resources, options?: ReadOptions): SpanTracker {
  return trackerOf(loadState(initial ?? {}, options), { onInvalid: options?.onInvalid });
}

function loadState(resources: Resources, options: ReadOptions | undefined): SpanState {
  requireOptions(options);
  const state = new SpanState();
  state.load(readRelist(resources, SUBJECT_READERS, state, options));
  return state;
}

/** Separate from `createSpanTracker`, so that these closures do not keep its input in memory. */
function trackerOf(state: SpanState, options: ReadOptions): SpanTracker {
  return {
    apply: (events) => state.apply(readEvents(events, SUBJECT_READERS, options)),
    replace: (resources) => state.apply(readRelist(resources, SUBJECT_READERS, state, options)),
    spanOf: (policy) => state.spanOf(requireString(policy, 'policy')),
    policiesOn: (node) => state.policiesOn(requireString(node, 'node')),
    selectedPods: (policy, node) =>
      state.selectedPods(requireString(policy, 'policy'), requireString(node, 'node')),
  };
}
