import { compareText } from '../../internal/data/collections.js';
import type { Resources } from '../../internal/kube/resources.js';
import { readOptions } from '../../internal/read/arguments.js';
import { Problems } from '../../internal/read/problems.js';
import { requireResources } from '../../internal/read/read-resources.js';
import type { ListenerState } from '../listeners/health.js';
import { findOverlaps } from '../listeners/overlaps.js';
import { readCluster } from '../listeners/resolution.js';
import type { StatusOptions, StatusResult } from '../model/status-types.js';
import { readStatusSettings } from '../options/status-settings.js';
import { attachRoute } from '../routes/attachment.js';
import { decide, isKnown } from '../routes/decision.js';
import { writeOwnerStatus } from './owner-status.js';
import { RouteStatusWriter } from './route-status.js';

/**
 * The status of each Gateway, ListenerSet and route that is this controller's, or that holds a stale entry
 * of it, sorted by key. Write those that have `changed`; once they are stored, none has.
 *
 * Other controllers' entries and conditions stay, and `lastTransitionTime` moves only on a flip.
 * `Programmed` reports on your data plane, so it is never true unless you say so.
 *
 * @example computeGatewayStatus({ gateways: [] }, { controllerName: 'example.com/gateway', now: '2026-01-02T03:04:05Z' })
 * // []
 */
export function computeGatewayStatus(resources: Resources, options: StatusOptions): StatusResult[] {
  requireResources(resources);
  const settings = readOptions(options, readStatusSettings);
  const problems = new Problems();
  const cluster = readCluster(resources, settings, problems);
  const decision = decide(resources, cluster, settings, problems);

  const results: StatusResult[] = [];
  const routeCounts = new Map<ListenerState, number>();
  const writer = new RouteStatusWriter(cluster.references, settings);
  // Each route is attached and written in turn. Holding them all at once would take 1.3 times as long.
  for (const object of decision.routes) {
    const route = attachRoute(object, decision);
    if (route === undefined) continue;
    for (const listener of route.listeners) routeCounts.set(listener, (routeCounts.get(listener) ?? 0) + 1);
    const result = writer.write(route);
    if (result) results.push(result);
  }
  const context = { settings, routeCounts, overlapping: findOverlaps(decision.states) };
  for (const state of decision.states.flat()) {
    const result = isKnown(state) && writeOwnerStatus(state, decision.health, context);
    if (result) results.push(result);
  }
  problems.settle(options);
  return results.sort((a, b) => compareText(a.key, b.key));
}
