import { compareText } from '../../internal/data/collections.js';
import type { Resources } from '../../internal/kube/resources.js';
import { readOptions } from '../../internal/read/arguments.js';
import { Problems } from '../../internal/read/problems.js';
import { requireResources } from '../../internal/read/read-resources.js';
import type { ListenerState } from '../listeners/health.js';
import { readCluster, takesPart } from '../listeners/resolution.js';
import { toResolution } from '../listeners/resolve-listeners.js';
import { effectiveHostnames } from '../model/hostnames.js';
import type { AttachOptions, ListenerResolution } from '../model/types.js';
import { readNamedController } from '../options/controller.js';
import { compareAge, readCreated } from '../read/metadata.js';
import { attachRoute } from './attachment.js';
import { decide, type GatewayDecision } from './decision.js';

/** A route on one listener. */
export interface AttachedRoute {
  /** The route's key. */
  readonly route: string;
  /** Where its hostnames and the listener's intersect, sorted. None means every host. */
  readonly hostnames: readonly string[];
}

/** One listener, as a data plane needs it. */
export interface ListenerAttachment {
  /** Its entry in `resolveListeners`. */
  readonly listener: ListenerResolution;
  /**
   * Whether to open it: it and its owner are accepted, and if it names certificates, at least one resolves.
   */
  readonly serving: boolean;
  /** The keys of the Secrets of its `certificateRefs` that resolve. Load no others. */
  readonly certificates: readonly string[];
  /** In the API's order of precedence: oldest first, then by `namespace/name`. */
  readonly routes: readonly AttachedRoute[];
}

/**
 * Each listener of this controller with its routes and their effective hostnames, in the order of
 * `resolveListeners`. Routes attach to a listener whatever its health, as the API counts them, so a data
 * plane opens only the entries that are `serving`.
 *
 * It does not isolate listeners: a route keeps a hostname that a more specific listener takes. The `table()` of
 * `compileRoutes` does.
 *
 * @example attachRoutes({ gateways: [] }, { controllerName: 'example.com/gateway' }) // []
 */
export function attachRoutes(resources: Resources, options: AttachOptions): ListenerAttachment[] {
  requireResources(resources);
  const controller = readOptions(options, readNamedController);
  const problems = new Problems();
  const decision = decide(resources, readCluster(resources, controller, problems), controller, problems);
  const attachments = [...listAttachments(decision)].map(([{ resolved, outage, certificates }, routes]) => ({
    listener: toResolution(resolved, controller),
    serving: outage === undefined,
    certificates,
    routes,
  }));
  problems.settle(options);
  return attachments;
}

/** The controller's listeners, in the order of `resolveListeners`, each with its routes. */
export function listAttachments(decision: GatewayDecision): Map<ListenerState, AttachedRoute[]> {
  const routesByListener = new Map<ListenerState, AttachedRoute[]>();
  for (const { listeners } of decision.states.flat().sort((a, b) => compareText(a.owner.key, b.owner.key))) {
    for (const listener of listeners) if (takesPart(listener.resolved)) routesByListener.set(listener, []);
  }
  const aged = decision.routes.flatMap((object) => {
    const route = attachRoute(object, decision);
    if (route === undefined) return [];
    return {
      object,
      created: readCreated(object),
      hostnames: route.spec.hostnames ?? [],
      listeners: route.listeners,
    };
  });
  for (const { object, hostnames, listeners } of aged.sort(compareAge)) {
    const route = object.key;
    for (const listener of listeners) {
      const effective = effectiveHostnames(listener.resolved.spec.hostname, hostnames);
      routesByListener.get(listener)?.push({ route, hostnames: effective });
    }
  }
  return routesByListener;
}
