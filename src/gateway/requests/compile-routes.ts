import type { Resources } from '../../internal/kube/resources.js';
import { readOptions } from '../../internal/read/arguments.js';
import { Problems } from '../../internal/read/problems.js';
import { requireResources } from '../../internal/read/read-resources.js';
import type { RouteModel, RoutingOptions } from '../model/request-types.js';
import { readRoutingSettings } from '../options/routing-settings.js';
import { readRouting } from '../policies/routing.js';
import { answer } from './answer.js';
import { explainRequest } from './explain-request.js';
import { readRequest } from './read-request.js';
import { Router } from './router.js';
import { listTable } from './table.js';

/**
 * Compiles Gateways, ListenerSets, routes of all five kinds and their policies into a model that says where a
 * request goes. Listeners and attachment are resolved as for `computeGatewayStatus`, so with the same options
 * the two agree. With no `controllerName`, every Gateway counts.
 *
 * @example compileRoutes({ gateways: [{ metadata: { name: 'main' }, spec: { gatewayClassName: 'ours', listeners: [{ name: 'web', port: 80, protocol: 'HTTP' }] } }] }).route({ host: 'shop.example.com' }).listener?.name
 * // 'web'
 */
export function compileRoutes(resources: Resources, options?: RoutingOptions): RouteModel {
  const router = readRouter(resources, options);
  return {
    route(request) {
      const read = readRequest(request);
      return answer(router.select(read), read, router.routing.policies);
    },
    explain: (request) => explainRequest(router, readRequest(request)),
    table: () => listTable(router),
  };
}

/** Reads the arguments of `compileRoutes` or `lintRoutes`, and settles their problems. */
export function readRouter(resources: Resources, options: RoutingOptions | undefined): Router {
  requireResources(resources);
  const settings = readOptions(options, readRoutingSettings);
  const problems = new Problems();
  const routing = readRouting(resources, settings, problems);
  problems.settle(options);
  return new Router(routing);
}
