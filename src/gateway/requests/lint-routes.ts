import { compareText } from '../../internal/data/collections.js';
import { quote } from '../../internal/data/describe.js';
import type { Resources } from '../../internal/kube/resources.js';
import type { InputProblem } from '../../internal/read/errors.js';
import { sortProblems } from '../../internal/read/problems.js';
import { printListener } from '../listeners/explain.js';
import type { ListenerState } from '../listeners/health.js';
import { findTaker, type ListenerPort } from '../listeners/ports.js';
import { intersectHostnames } from '../model/hostnames.js';
import type { RoutingOptions } from '../model/request-types.js';
import type { ResolvedRoute } from '../policies/routing.js';
import { type CompiledMatch, type HostMatches, pathOfMatch } from './compile-listener.js';
import { readRouter } from './compile-routes.js';
import { textOf } from './conditions.js';

/**
 * Finds the parts of routes that the API server stores and that get no traffic: `shadowed-match`,
 * `shadowed-hostname` and `invalid-rule`. Findings are sorted by object. What the server would refuse throws, or
 * goes to `onInvalid`, as in `compileRoutes`.
 *
 * @example lintRoutes({ routes: [{ kind: 'HTTPRoute', metadata: { name: 'shop' }, spec: { rules: [{ matches: [{ path: { type: 'RegularExpression', value: '(' } }] }] } }] })[0]?.code
 * // 'invalid-rule'
 */
export function lintRoutes(resources: Resources, options?: RoutingOptions): InputProblem[] {
  const router = readRouter(resources, options);
  const findings = router.routing.routes.flatMap(findInvalidRules);
  for (const { listener, port } of router.listAccepted()) {
    for (const route of router.routesOn(listener))
      findings.push(...findShadowedHostnames(route, listener, port));
    if (listener.outage) continue;
    for (const host of router.compile(listener, port).hosts) {
      for (const finding of findShadowedMatches(host, listener)) findings.push(finding);
    }
  }
  // A part that is shadowed on several listeners or hostnames is reported for the first.
  const distinct = new Map<string, InputProblem>();
  for (const finding of findings) {
    const id = `${finding.object} ${finding.path} ${finding.code}`;
    if (!distinct.has(id)) distinct.set(id, finding);
  }
  return sortProblems([...distinct.values()].sort((a, b) => compareText(a.path, b.path)));
}

function findInvalidRules({ object, rules }: ResolvedRoute): InputProblem[] {
  return rules.flatMap(({ spec, invalid }) =>
    invalid ? object.problem('invalid-rule', `spec.rules[${spec.index}]`, `is dropped: ${invalid}`) : [],
  );
}

function findShadowedHostnames(
  route: ResolvedRoute,
  listener: ListenerState,
  port: ListenerPort,
): InputProblem[] {
  return (route.spec.hostnames ?? []).flatMap((written, index) => {
    const hostname = intersectHostnames(listener.hostname ?? written, written);
    const taker = hostname && findTaker(port, listener, hostname);
    if (!taker || route.listeners.includes(taker)) return [];
    const message = `${quote(hostname)} goes to ${printListener(taker.resolved)}, which the route is not attached to; attach it there`;
    return route.object.problem('shadowed-hostname', `spec.hostnames[${index}]`, message);
  });
}

/** More conditions rank higher, so only a match with the same conditions can hide another, patterns aside. */
function findShadowedMatches({ hostname, matches }: HostMatches, listener: ListenerState): InputProblem[] {
  const firstByConditions = new Map<string, CompiledMatch>();
  return matches.flatMap((match) => {
    const conditions = JSON.stringify(match.conditions.map(textOf).sort());
    const first = firstByConditions.get(conditions);
    if (first === undefined) {
      firstByConditions.set(conditions, match);
      return [];
    }
    const where = `${hostname === undefined ? '' : `for ${quote(hostname)} `}on ${printListener(listener.resolved)}`;
    const message = `gets no traffic ${where}: ${first.route.key} ${pathOfMatch(first)} has the same conditions and takes precedence`;
    return match.route.object.problem('shadowed-match', pathOfMatch(match), message);
  });
}
