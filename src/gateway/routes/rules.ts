import { quote } from '../../internal/data/describe.js';
import { NO_ITEMS } from '../../internal/data/values.js';
import type { InputObject } from '../../internal/read/input-object.js';
import type { ConditionFailure } from '../model/condition-failure.js';
import { isHeaderValue } from '../model/http.js';
import type { HeaderModifier, RouteFilter, RouteMatch } from '../model/rule-types.js';
import type { RuleSettings } from '../options/rule-settings.js';
import {
  hasOnePrefix,
  NEEDS_ONE_PREFIX,
  type RuleSpec,
  readRules,
  replacesPrefix,
} from '../read/read-rules.js';
import type { BackendChecker, ResolvedBackend } from '../references/backends.js';

/** A rule with its references looked up. Status under `checkRules`, routing and the lint all start from it. */
export interface ResolvedRule {
  readonly spec: RuleSpec;
  /** Why the rule is dropped, though the API server stores it. */
  readonly invalid: string | undefined;
  readonly filters: readonly ResolvedFilter[];
  readonly backends: readonly WeightedBackend[];
  /** Those of `backends` that have a weight above 0, and so get traffic. */
  readonly weighted: readonly WeightedBackend[];
}

export interface ResolvedFilter {
  readonly spec: RouteFilter;
  /** The backend of a mirror or of an ExternalAuth filter. */
  readonly backend: ResolvedBackend | undefined;
  /** Why that backend, or an extension, does not resolve. */
  readonly failure: ConditionFailure | undefined;
}

export interface WeightedBackend {
  readonly backend: ResolvedBackend;
  /** Its weight over the sum of the rule's weights; 0 if that sum is 0. */
  readonly share: number;
  readonly filters: readonly ResolvedFilter[];
}

/** Reads a route's rules, and checks their patterns and references. */
export function resolveRules(
  route: InputObject,
  backends: BackendChecker,
  settings: RuleSettings,
): ResolvedRule[] {
  return readRules(route).map((spec) => {
    const specs = spec.action?.backends ?? NO_ITEMS;
    const total = specs.reduce((sum, { weight }) => sum + weight, 0);
    const all = specs.map(({ ref, weight, filters }) => ({
      backend: backends.resolve(route, ref),
      share: weight && weight / total,
      filters: resolveFilters(filters, route, backends),
    }));
    return {
      spec,
      invalid: explainInvalid(spec, settings),
      filters: resolveFilters(spec.action?.filters ?? NO_ITEMS, route, backends),
      backends: all,
      weighted: all.filter(({ share }) => share > 0),
    };
  });
}

/** The rule's backends and filters that refer to other objects, in the order in which status names them. */
export function listReferences({
  backends,
  filters,
}: ResolvedRule): Pick<ResolvedFilter, 'backend' | 'failure'>[] {
  const ofBackends = backends.flatMap(({ backend, filters }) => [
    { backend, failure: backend.failure },
    ...filters,
  ]);
  return [...ofBackends, ...filters];
}

function resolveFilters(
  filters: readonly RouteFilter[],
  route: InputObject,
  backends: BackendChecker,
): readonly ResolvedFilter[] {
  if (filters.length === 0) return NO_ITEMS;
  return filters.map((spec) => {
    if (spec.type === 'RequestMirror' || spec.type === 'ExternalAuth') {
      const { backendRef } = spec.type === 'RequestMirror' ? spec.requestMirror : spec.externalAuth;
      const backend = backends.resolve(route, backendRef);
      return { spec, backend, failure: backend.failure };
    }
    const failure =
      spec.type === 'ExtensionRef' ? backends.checkExtension(route, spec.extensionRef) : undefined;
    return { spec, backend: undefined, failure };
  });
}

function explainInvalid({ matches, action }: RuleSpec, settings: RuleSettings): string | undefined {
  for (const { when } of matches) {
    // The engine's own message stays out of status, since it could differ between a controller's replicas.
    const pattern = listPatterns(when).find((text) => settings.compilePattern(text) === undefined);
    if (pattern !== undefined) return `the pattern ${quote(pattern)} does not compile`;
  }
  if (action === undefined) return undefined;
  for (const { filters } of [action, ...action.backends]) {
    for (const filter of filters) {
      if (replacesPrefix(filter) && !hasOnePrefix(matches)) return NEEDS_ONE_PREFIX;
      const { set = [], add = [] } = headerModifierOf(filter) ?? {};
      const header = [...set, ...add].find(({ value }) => !isHeaderValue(value));
      if (header) return `the value for header ${quote(header.name)} has a line break or a control character`;
    }
  }
  return undefined;
}

function listPatterns({ path, method, headers, queryParams }: RouteMatch): string[] {
  const patterns = path?.type === 'RegularExpression' ? [path.value] : [];
  if (typeof method === 'object' && method.type === 'RegularExpression') {
    for (const pattern of [method.service, method.method]) if (pattern !== undefined) patterns.push(pattern);
  }
  for (const { type, value } of headers ?? NO_ITEMS) if (type === 'RegularExpression') patterns.push(value);
  for (const { type, value } of queryParams ?? NO_ITEMS)
    if (type === 'RegularExpression') patterns.push(value);
  return patterns;
}

function headerModifierOf(filter: RouteFilter): HeaderModifier | undefined {
  if (filter.type === 'RequestHeaderModifier') return filter.requestHeaderModifier;
  return filter.type === 'ResponseHeaderModifier' ? filter.responseHeaderModifier : undefined;
}
