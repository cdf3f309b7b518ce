import { compareText } from '../../internal/data/collections.js';
import { quote } from '../../internal/data/describe.js';
import { coversHost } from '../../internal/kube/network.js';
import { printListener } from '../listeners/explain.js';
import type { ListenerState } from '../listeners/health.js';
import { listSome } from '../model/condition-failure.js';
import type { ResolvedRoute } from '../policies/routing.js';
import { keyOfReference } from '../read/read-reference.js';
import { type CompiledMatch, compileMatches } from './compile-listener.js';
import { holds, type MatchCondition, partOf } from './conditions.js';
import type { IncomingRequest } from './read-request.js';
import { hostFor, type Router } from './router.js';

/** A match that did not take a request, with each reason why. */
export interface NearMatch {
  readonly match: CompiledMatch;
  readonly causes: readonly string[];
  /** How much of the request's path its own path starts with. It settles ties. */
  readonly sharedPath: number;
}

/** Of the routes that name this data plane, the match with the fewest reasons not to take the request. */
export function findNearestMiss(
  router: Router,
  listener: ListenerState,
  request: IncomingRequest,
): NearMatch | undefined {
  const owners = new Set(router.planeOf(request).members.map(({ owner }) => owner.key));
  const kinds =
    listener.resolved.protocol?.terminatedRouteKinds ?? listener.resolved.protocol?.routeKinds ?? [];
  let nearest: NearMatch | undefined;
  for (const route of router.routing.routes) {
    const { kind, namespace } = route.object;
    if (!kinds.includes(kind) || !route.parents.some(({ ref }) => owners.has(keyOfReference(ref, namespace))))
      continue;
    const ofRoute = explainRoute(route, listener, hostFor(listener, request));
    for (const match of route.rules.flatMap((rule) => compileMatches(route, rule, router.routing.settings))) {
      const candidate = {
        match,
        causes: [...ofRoute, ...explainMatch(match, request)],
        sharedPath: sharedLength(match.spec.when.path?.value ?? '', request.path),
      };
      if (nearest === undefined || compareNearness(candidate, nearest) < 0) nearest = candidate;
    }
  }
  return nearest;
}

function compareNearness(a: NearMatch, b: NearMatch): number {
  return (
    a.causes.length - b.causes.length ||
    b.sharedPath - a.sharedPath ||
    compareText(a.match.route.key, b.match.route.key)
  );
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

function explainRoute(route: ResolvedRoute, listener: ListenerState, host: string): string[] {
  const causes: string[] = [];
  const { hostnames = [] } = route.spec;
  if (hostnames.length > 0 && !hostnames.some((hostname) => coversHost(hostname, host))) {
    causes.push(`its hostnames are ${listSome(hostnames, ', ')}`);
  }
  if (route.listeners.includes(listener)) return causes;
  const others = route.listeners.map(({ resolved }) => printListener(resolved));
  const refusal = route.parents.find((parent) => parent.refusal)?.refusal;
  if (others.length > 0) causes.push(`it is attached only to ${listSome(others, ', ')}`);
  else causes.push(`it is not attached${refusal ? `: ${refusal.reason}, ${refusal.message}` : ''}`);
  return causes;
}

function explainMatch({ rule, conditions }: CompiledMatch, request: IncomingRequest): string[] {
  const failed = conditions.filter((condition) => !holds(condition, request));
  const causes = failed.map((condition) => {
    if (condition.part === 'grpc') return 'it takes only gRPC requests';
    // A header or a query parameter may be a credential, and explanations get logged.
    const actual = partOf(request, condition);
    const got = actual === undefined ? 'none' : condition.name === '' ? quote(actual) : 'another value';
    return `it needs ${printCondition(condition)}; the request has ${got}`;
  });
  return rule.invalid ? [`its rule is dropped: ${rule.invalid}`, ...causes] : causes;
}

const PART_NAMES = {
  grpc: 'gRPC',
  path: 'path',
  prefix: 'path prefix',
  method: 'method',
  header: 'header',
  query: 'query parameter',
  service: 'service',
  rpc: 'method',
};

/** `path prefix "/cart"`, or `header x-version matching "v[12]"`. */
export function printCondition({ part, name, value, pattern }: MatchCondition): string {
  if (part === 'grpc') return PART_NAMES.grpc;
  return [PART_NAMES[part], name, pattern && 'matching', quote(value || '/')].filter(Boolean).join(' ');
}
