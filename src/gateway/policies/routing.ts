import type { Resources } from '../../internal/kube/resources.js';
import type { Problems } from '../../internal/read/problems.js';
import { readCluster } from '../listeners/resolution.js';
import type { RoutingSettings } from '../options/routing-settings.js';
import { type Aged, readCreated } from '../read/metadata.js';
import { readAttachedPolicies } from '../read/read-attached-policy.js';
import { BackendChecker } from '../references/backends.js';
import { attachRoute, type RouteState } from '../routes/attachment.js';
import { decide, type GatewayDecision } from '../routes/decision.js';
import { type ResolvedRule, resolveRules } from '../routes/rules.js';
import { PolicyIndex } from './policy-index.js';

/** The controller's decision, with its routes' rules and the policies. Requests, the lint and policy status use it. */
export interface Routing {
  readonly settings: RoutingSettings;
  readonly decision: GatewayDecision;
  /** The routes that name a parent of this controller, or all if there is no `controllerName`. */
  readonly routes: readonly ResolvedRoute[];
  readonly backends: BackendChecker;
  readonly policies: PolicyIndex;
}

export interface ResolvedRoute extends RouteState, Aged {
  readonly key: string;
  readonly rules: readonly ResolvedRule[];
}

/** Reads everything at once, so that every problem is known and the input is not needed again. */
export function readRouting(resources: Resources, settings: RoutingSettings, problems: Problems): Routing {
  const cluster = readCluster(resources, settings, problems);
  const decision = decide(resources, cluster, settings, problems);
  const backends = new BackendChecker(cluster.references, settings);
  const routes: ResolvedRoute[] = [];
  for (const object of decision.routes) {
    const route = attachRoute(object, decision);
    if (route === undefined || (route.parents.length === 0 && settings.name !== undefined)) continue;
    const { spec, parents, listeners } = route;
    const created = readCreated(object);
    routes.push({
      spec,
      parents,
      listeners,
      object,
      created,
      key: object.key,
      rules: resolveRules(object, backends, settings),
    });
  }
  const policies = new PolicyIndex(
    readAttachedPolicies(resources, settings.policies, problems),
    cluster.references,
  );
  return { settings, decision, routes, backends, policies };
}
