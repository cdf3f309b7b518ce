import { append, compareText } from '../../internal/data/collections.js';
import type { Resources } from '../../internal/kube/resources.js';
import { readOptions } from '../../internal/read/arguments.js';
import { Problems } from '../../internal/read/problems.js';
import { requireResources } from '../../internal/read/read-resources.js';
import { explainRefusal } from '../listeners/explain.js';
import type { ListenerState } from '../listeners/health.js';
import { withHistory, withRecoveredHistory } from '../listeners/recover-listeners.js';
import { listResolved, type ResolvedListener, readCluster } from '../listeners/resolution.js';
import { toResolution } from '../listeners/resolve-listeners.js';
import type { ConditionFailure } from '../model/condition-failure.js';
import type { ListenerId, PreviewOptions } from '../model/types.js';
import { type Controller, readController } from '../options/controller.js';
import { asEditOf } from '../read/read-owner.js';
import { decide } from '../routes/decision.js';
import { type EditSide, findLostHosts, idOf, isSameSocket, readSide } from './served-hosts.js';

/** A listener that serves on one side of an edit only. */
export interface ListenerChange extends ListenerId {
  /** Its port on the side of the edit where it serves. */
  readonly port: number;
  /** Its protocol on that side. */
  readonly protocol: string;
  /** Absent for a listener that takes every hostname. */
  readonly hostname?: string;
  /** Why it does not serve on the other side: a condition's reason, `Absent`, or `Edited`. */
  readonly reason: string;
  /** The reason as a sentence. */
  readonly message: string;
}

/** A route that is served somewhere on one side of an edit only. */
export interface RouteChange {
  /** The route's key. */
  readonly route: string;
  /** Whether no listener at all serves it on the other side. */
  readonly entirely: boolean;
  /** Where it is served on this side only, with the hostnames concerned. None means every host. */
  readonly listeners: readonly (ListenerId & { readonly hostnames: readonly string[] })[];
}

/** What serves on one side of an edit only. Each list is sorted by key. */
export interface ServingChanges {
  /** The listeners. One whose port, protocol or hostname is edited is on both sides. */
  readonly listeners: readonly ListenerChange[];
  /** The routes. */
  readonly routes: readonly RouteChange[];
}

/** What an edit would do to traffic. */
export interface GatewayPreview {
  /** What serves before the edit and not after it. */
  readonly offline: ServingChanges;
  /** What serves after the edit and not before it. */
  readonly online: ServingChanges;
}

/**
 * Which listeners and routes an edit would take offline or bring online. A listener is online where
 * `attachRoutes` says `serving`. A route is online for a host if the most specific listener for that host is
 * online and has the route attached; rules and backends play no part.
 *
 * Under `keep-serving`, `previous` is the history of `before` (by default, what its status says), and what
 * serves in `before` is the history of `after`.
 *
 * @example previewGatewayEdit({ gateways: [{ metadata: { name: 'main' }, spec: { gatewayClassName: 'ours', listeners: [{ name: 'web', port: 80, protocol: 'HTTP' }] } }] }, {}).offline.listeners[0]?.reason
 * // 'Absent'
 */
export function previewGatewayEdit(
  before: Resources,
  after: Resources,
  options?: PreviewOptions,
): GatewayPreview {
  requireResources(before, 'before');
  requireResources(after, 'after');
  const controller = readOptions(options, readController);
  const oldProblems = new Problems();
  const oldCluster = readCluster(before, controller, oldProblems);
  const old = decide(before, oldCluster, withRecoveredHistory(oldCluster, controller), oldProblems);

  const newProblems = new Problems();
  const edited = readCluster(after, controller, newProblems);
  const storedByKey = new Map(oldCluster.owners.map((owner) => [owner.key, owner]));
  const owners = edited.owners.map((owner) => asEditOf(storedByKey.get(owner.key), owner));
  const previous = listResolved(old.planes).map((resolved) => toResolution(resolved, controller));
  const next = decide(after, { ...edited, owners }, withHistory(controller, previous), newProblems);
  const [oldSide, newSide] = [readSide(old), readSide(next)];
  mergeProblems(oldProblems, newProblems).settle(options);
  return {
    offline: findOnlyIn(oldSide, newSide, controller),
    online: findOnlyIn(newSide, oldSide, controller),
  };
}

/**
 * Joins the problems of both sides. An unedited object has the same ones on each, and they are reported
 * once.
 */
function mergeProblems(first: Problems, second: Problems): Problems {
  const seen = new Set(first.found.map((problem) => JSON.stringify(problem)));
  for (const problem of second.found) if (!seen.has(JSON.stringify(problem))) first.found.push(problem);
  return first;
}

function findOnlyIn(side: EditSide, other: EditSide, controller: Controller): ServingChanges {
  const listeners: ListenerChange[] = [];
  for (const { resolved } of side.serving.keys()) {
    const { name, port, protocol, hostname } = resolved.spec;
    const failure = explainDifference(resolved, other.byId.get(idOf(resolved)), controller);
    const owner = resolved.member.owner.key;
    if (failure) listeners.push({ owner, name, port, protocol, ...(hostname && { hostname }), ...failure });
  }
  const listenersByRoute = new Map<string, RouteChange['listeners'][number][]>();
  for (const { listener, route, hostnames } of findLostHosts(side, other)) {
    const { member, spec } = listener.resolved;
    append(listenersByRoute, route, { owner: member.owner.key, name: spec.name, hostnames });
  }
  const routes = Array.from(listenersByRoute, ([route, listeners]) => ({
    route,
    entirely: !other.servedRoutes.has(route),
    listeners,
  }));
  return { listeners, routes: routes.sort((a, b) => compareText(a.route, b.route)) };
}

/**
 * Why the listener of the same name on the other side does not serve the same port and hostname, if it does
 * not.
 */
function explainDifference(
  resolved: ResolvedListener,
  counterpart: ListenerState | undefined,
  controller: Controller,
): ConditionFailure | undefined {
  if (counterpart === undefined)
    return { reason: 'Absent', message: 'the listener or its Gateway is not there' };
  if (counterpart.outage)
    return explainRefusal(counterpart.resolved, 'operator', controller) ?? counterpart.outage;
  if (
    isSameSocket(resolved, counterpart.resolved) &&
    resolved.spec.hostname === counterpart.resolved.spec.hostname
  )
    return undefined;
  return { reason: 'Edited', message: 'the listener has another port, protocol, hostname or Gateway' };
}
