import type { Resources } from '../core/resources.js';
import { compareText, getOrCreate } from '../internal/collections.js';
import { Problems } from '../internal/problems.js';
import { requireResources } from '../internal/read-resources.js';
import { type Decision, decide } from './attachment.js';
import { readNamedController } from './controller.js';
import type { ListenerState } from './health.js';
import { effectiveHostnames } from './hostnames.js';
import { type Aged, compareAge, readCreated } from './metadata.js';
import type { RouteSpec } from './read-route.js';
import { readCluster, takesPart } from './resolution.js';
import { toResolution } from './resolve-listeners.js';
import { readOptions } from './settings.js';
import type { AttachOptions, ListenerResolution } from './types.js';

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
  /** Whether to open it: it is accepted, so is its owner, and if it names certificates one resolves. */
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
 * @example attachRoutes({ gateways: [] }, { controllerName: 'example.com/gateway' }) // []
 */
export function attachRoutes(resources: Resources, options: AttachOptions): ListenerAttachment[] {
  requireResources(resources);
  const controller = readOptions(options, readNamedController);
  const problems = new Problems();
  const decision = decide(resources, readCluster(resources, controller, problems), controller, problems);
  const ranked = new Map<RouteSpec, RankedRoute>();
  const attachments = listListeners(decision).map(({ verdict, outage, certificates, routes }) => ({
    listener: toResolution(verdict, controller),
    serving: outage === undefined,
    certificates,
    routes: routes
      .map((route) => getOrCreate(ranked, route, rank))
      .sort(compareAge)
      .map(({ key, hostnames }) => ({
        route: key,
        hostnames: effectiveHostnames(verdict.spec.hostname, hostnames),
      })),
  }));
  problems.settle(options);
  return attachments;
}

interface RankedRoute extends Aged {
  readonly key: string;
  readonly hostnames: readonly string[];
}

function rank({ source, hostnames = [] }: RouteSpec): RankedRoute {
  return { source, created: readCreated(source), key: source.key, hostnames };
}

/** The controller's listeners, in the order of `resolveListeners`. */
export function listListeners({ states }: Decision): ListenerState[] {
  const owners = states.flat().sort((a, b) => compareText(a.owner.key, b.owner.key));
  return owners.flatMap(({ listeners }) => listeners.filter(({ verdict }) => takesPart(verdict)));
}
