import { append, compareText } from '../../internal/data/collections.js';
import { isWildcard } from '../../internal/kube/network.js';
import type { ListenerState } from '../listeners/health.js';
import { findTaker, type ListenerPort } from '../listeners/ports.js';
import { HostTable } from '../model/host-table.js';
import { effectiveHostnames } from '../model/hostnames.js';
import type { RuleSettings } from '../options/rule-settings.js';
import type { ResolvedRoute } from '../policies/routing.js';
import { compareAge } from '../read/metadata.js';
import type { MatchSpec } from '../read/read-rules.js';
import type { ResolvedRule } from '../routes/rules.js';
import { listConditions, type MatchCondition, rankOf } from './conditions.js';
import { MatchIndex } from './match-index.js';

/** One listener's matches, by hostname and in order of precedence. */
export interface CompiledListener {
  readonly hosts: readonly HostMatches[];
  readonly byHostname: HostTable<HostMatches>;
}

/** The matches under one hostname of a listener. */
export interface HostMatches {
  /** Absent for every host. */
  readonly hostname: string | undefined;
  /** In order of precedence. */
  readonly matches: readonly CompiledMatch[];
  readonly index: MatchIndex<CompiledMatch>;
}

export interface CompiledMatch {
  readonly route: ResolvedRoute;
  readonly rule: ResolvedRule;
  readonly spec: MatchSpec;
  readonly conditions: readonly MatchCondition[];
  readonly rank: number;
}

/**
 * Compiles one listener. It depends only on the listener's own routes and on the hostnames of the others on its
 * port, so a change to a route needs only that route's listeners to be compiled again.
 */
export function compileListener(
  listener: ListenerState,
  routes: readonly ResolvedRoute[],
  port: ListenerPort,
  settings: RuleSettings,
): CompiledListener {
  const own = listener.resolved.protocol?.hasHostnames ? listener.hostname : undefined;
  const matchesByHostname = new Map<string | undefined, CompiledMatch[]>();
  for (const route of [...routes].sort(compareAge)) {
    const matches = route.rules.flatMap((rule) =>
      rule.invalid ? [] : compileMatches(route, rule, settings),
    );
    const hostnames = effectiveHostnames(own, route.spec.hostnames ?? []);
    for (const hostname of hostnames.length > 0 ? hostnames : [undefined]) {
      if (findTaker(port, listener, hostname)) continue;
      for (const match of matches) append(matchesByHostname, hostname, match);
    }
  }
  const byHostname = new HostTable<HostMatches>();
  const hosts = Array.from(matchesByHostname, ([hostname, matches]) => {
    // The sort is stable, so equal ranks stay in the order of age, rule and match.
    matches.sort((a, b) => b.rank - a.rank);
    const host = { hostname, matches, index: new MatchIndex(matches) };
    byHostname.set(hostname, host);
    return host;
  });
  return { hosts, byHostname };
}

export function compileMatches(
  route: ResolvedRoute,
  rule: ResolvedRule,
  settings: RuleSettings,
): CompiledMatch[] {
  const { kind } = route.object;
  return rule.spec.matches.map((spec) => ({
    route,
    rule,
    spec,
    conditions: listConditions(kind, spec.when, settings),
    rank: rankOf(kind, spec.when),
  }));
}

/** Exact hostnames first, then wildcards from the longest, then none. */
export function compareHostnames(
  { hostname: a = '' }: HostMatches,
  { hostname: b = '' }: HostMatches,
): number {
  const specificity = (name: string): number => (name === '' || isWildcard(name) ? name.length : 254);
  return specificity(b) - specificity(a) || compareText(a, b);
}

/** A match's path in its route, for messages. */
export function pathOfMatch({ rule, spec }: CompiledMatch): string {
  return `spec.rules[${rule.spec.index}]${rule.spec.listsMatches ? `.matches[${spec.index}]` : ''}`;
}
