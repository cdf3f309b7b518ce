import type { Resources } from '../../internal/kube/resources.js';
import { readOptions, requireString } from '../../internal/read/arguments.js';
import type { InputProblem, ReadOptions } from '../../internal/read/errors.js';
import { type NetworkPlugin, readPluginOption } from '../../policy/internal.js';
import { readEvents, type WatchEvent } from '../events/read-events.js';
import { readRelist } from '../events/read-relist.js';
import { subjectReaders } from './read-subjects.js';
import { type SpanChange, SpanState } from './span-state.js';

/** How `computeSpans` and `createSpanTracker` read a cluster. */
export interface SpanOptions extends ReadOptions {
  /** The cluster's network plugin, from `kube-primitives/plugins`. Its policies then have spans too. */
  readonly plugin?: NetworkPlugin | undefined;
}

type SubjectReaders = ReturnType<typeof subjectReaders>;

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
  /**
   * What the spans do not take into account now, sorted by object and path: policies of kinds that are not
   * read, and subjects that are not modelled or refer to a missing object.
   */
  unmodelled(): InputProblem[];
}

/**
 * Each policy's span: the nodes of the pods that it selects. A policy that selects nothing has an empty
 * set. Keys and nodes are sorted, and policies with one subject share one set. Other projects' policies
 * have no entry unless `plugin` reads them; a tracker's `unmodelled()` lists those.
 *
 * @example computeSpans({
 *   pods: [{ metadata: { name: 'web' }, spec: { nodeName: 'n1' } }],
 *   networkPolicies: [{ metadata: { name: 'deny-all' } }],
 * }).get('NetworkPolicy/default/deny-all')?.has('n1') // true
 */
export function computeSpans(
  resources: Resources,
  options?: SpanOptions,
): ReadonlyMap<string, ReadonlySet<string>> {
  return loadState(resources, subjectReaders(readOptions(options, readPluginOption)), options).allSpans();
}

/**
 * Makes a tracker, which always equals `computeSpans` of the objects that remain. It copies the few
 * fields that it needs and keeps no input object. `onInvalid` also covers every later batch.
 *
 * @example createSpanTracker({ pods: [{ metadata: { name: 'web' }, spec: { nodeName: 'n1' } }] })
 *   .apply([{ type: 'ADDED', kind: 'NetworkPolicy', object: { metadata: { name: 'deny-all' } } }])
 * // [{ policy: 'NetworkPolicy/default/deny-all', added: ['n1'], removed: [] }]
 */
export function createSpanTracker(initial?: Resources, options?: SpanOptions): SpanTracker {
  const readers = subjectReaders(readOptions(options, readPluginOption));
  return trackerOf(loadState(initial ?? {}, readers, options), readers, { onInvalid: options?.onInvalid });
}

function loadState(
  resources: Resources,
  readers: SubjectReaders,
  options: ReadOptions | undefined,
): SpanState {
  const state = new SpanState();
  state.load(readRelist(resources, readers, state, options));
  return state;
}

/** Separate from `createSpanTracker`, so that these closures do not keep its input in memory. */
function trackerOf(state: SpanState, readers: SubjectReaders, options: ReadOptions): SpanTracker {
  return {
    apply: (events) => state.apply(readEvents(events, readers, options)),
    replace: (resources) => state.apply(readRelist(resources, readers, state, options)),
    spanOf: (policy) => state.spanOf(requireString(policy, 'policy')),
    policiesOn: (node) => state.policiesOn(requireString(node, 'node')),
    selectedPods: (policy, node) =>
      state.selectedPods(requireString(policy, 'policy'), requireString(node, 'node')),
    unmodelled: () => state.unmodelled(),
  };
}
