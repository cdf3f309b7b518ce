import { toResolution } from '../listeners/resolve-listeners.js';
import type { RouteTableFilter, RouteTableRow } from '../model/request-types.js';
import type { ResolvedFilter, WeightedBackend } from '../routes/rules.js';
import { listCaveats, listPolicies } from './answer.js';
import { compareHostnames } from './compile-listener.js';
import { failureOfBackend, failureOfFilters, failureOfRule, type MatchContext, tlsOf } from './failures.js';
import type { Router } from './router.js';

/** Every accepted listener with its entries, as fresh JSON. */
export function listTable(router: Router): RouteTableRow[] {
  const { settings, policies } = router.routing;
  return router.listAccepted().map(({ listener, port }) => {
    const hosts = [...router.compile(listener, port).hosts].sort(compareHostnames);
    const row = {
      gateway: listener.resolved.member.gateway.key,
      listener: toResolution(listener.resolved, settings),
      serving: listener.outage === undefined,
      certificates: listener.certificates,
      entries: hosts.flatMap(({ hostname, matches }) =>
        matches.map((match) => toEntry(hostname, { listener, match, policies })),
      ),
    };
    // This drops the fields that are `undefined`, and leaves nothing shared with the model.
    return JSON.parse(JSON.stringify(row));
  });
}

function toEntry(hostname: string | undefined, context: MatchContext): object {
  const { route, rule, spec } = context.match;
  const failure = failureOfRule(context);
  const policies = listPolicies(context.listener, context.match, context.policies);
  const caveats = listCaveats(context);
  return {
    hostname,
    route: route.key,
    rule: rule.spec.index,
    match: spec.index,
    when: spec.when,
    filters: failure ? [] : toFilters(rule.filters, context),
    backends: failure ? [] : rule.weighted.map((backend) => toBackend(backend, context)),
    failure: failure?.reason,
    timeouts: rule.spec.action?.timeouts,
    retry: rule.spec.action?.retry,
    policies: policies.length > 0 ? policies : undefined,
    caveats: caveats.length > 0 ? caveats : undefined,
  };
}

function toBackend({ backend, share, filters }: WeightedBackend, context: MatchContext): object {
  const failure = failureOfBackend(backend, context) ?? failureOfFilters(filters, context);
  if (failure) return { share, filters: [], failure: failure.reason };
  const { key, port, servicePort } = backend;
  return {
    backend: key,
    port,
    share,
    filters: toFilters(filters, context),
    appProtocol: servicePort?.appProtocol,
    tls: tlsOf(backend, context),
  };
}

/** Leaves out each mirror to which nothing may be sent. */
function toFilters(filters: readonly ResolvedFilter[], context: MatchContext): RouteTableFilter[] {
  return filters.flatMap(({ spec, backend }) => {
    if (backend && failureOfBackend(backend, context)) return [];
    const tls = backend && tlsOf(backend, context);
    return tls ? { ...spec, tls } : spec;
  });
}
