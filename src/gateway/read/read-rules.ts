import { type Fields, isAbsent, isFields, NO_FIELDS, NO_ITEMS } from '../../internal/data/values.js';
import { DNS_SUBDOMAIN } from '../../internal/kube/formats.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import type { RouteFilter, RouteMatch, RouteRetry, RouteTimeouts } from '../model/rule-types.js';
import { pathModifierOf, readFilters } from './read-filters.js';
import { type BackendRef, readBackendRef } from './read-reference.js';
import { readRetry, readTimeouts } from './read-timing.js';
import { type RouteShape, shapeOf } from './route-shapes.js';
import { checkLength, readItems } from './schema.js';

/** One item of a route's `spec.rules`. */
export interface RuleSpec {
  readonly index: number;
  readonly name: string | undefined;
  /** The valid ones. A malformed match is left out, since a default in its place would match more. */
  readonly matches: readonly MatchSpec[];
  /** False if the rule lists no matches, so that it has the one that matches every request. */
  readonly listsMatches: boolean;
  /** Absent if any part of the rule is malformed. Its matches then answer 500. */
  readonly action: RuleAction | undefined;
}

export interface MatchSpec {
  readonly index: number;
  readonly when: RouteMatch;
}

/** What a rule does with the requests that it matches. */
export interface RuleAction {
  readonly filters: readonly RouteFilter[];
  readonly backends: readonly BackendSpec[];
  readonly timeouts: RouteTimeouts | undefined;
  readonly retry: RouteRetry | undefined;
}

export interface BackendSpec {
  readonly ref: BackendRef;
  readonly weight: number;
  readonly filters: readonly RouteFilter[];
}

const MOST_MATCHES = 128;

/** Reads every part of a route's rules. `readRoute` has already reported a `spec` that is no object. */
export function readRules(object: InputObject): RuleSpec[] {
  const { spec } = object.fields;
  if (!isFields(spec)) return [];
  const at = object.at.in('spec').in('rules');
  const shape = shapeOf(object.kind);
  if (shape.isHttp && Array.isArray(spec.rules) && spec.rules.length === 0) {
    at.report('required', 'needs one item or more');
  }
  const items = shape.isHttp && isAbsent(spec.rules) ? [NO_FIELDS] : at.list(spec.rules);
  const rules: RuleSpec[] = [];
  for (let index = 0; index < items.length; index++) {
    // An empty item must not pass for `{}`, which would take every request.
    const fields = at.fields(at.required(items[index], index), index);
    if (fields) rules.push(readRule(fields, index, shape, at.in(index)));
  }
  // Rules beyond a limit are still read, so that their requests get 500 and do not go to another route.
  return (
    at.attempt(() => checkSizes(rules, items, shape, at)) ??
    rules.map((rule) => ({ ...rule, action: undefined }))
  );
}

function checkSizes(
  rules: RuleSpec[],
  items: readonly unknown[],
  shape: RouteShape,
  at: FieldPath,
): RuleSpec[] {
  checkLength(rules, undefined, 16, at);
  const count = items.reduce((sum: number, item) => sum + countStoredMatches(item, shape), 0);
  if (count > MOST_MATCHES)
    at.report('invalid-value', `expected at most ${MOST_MATCHES} matches in all; got ${count}`);
  return rules;
}

/** The server adds the default match only to a rule of an HTTPRoute, and only if the list is absent. */
function countStoredMatches(rule: unknown, { isHttp, readMatch }: RouteShape): number {
  if (!isFields(rule) || readMatch === undefined) return 0;
  return Array.isArray(rule.matches) ? rule.matches.length : Number(isHttp === true);
}

function readRule(fields: Fields, index: number, shape: RouteShape, at: FieldPath): RuleSpec {
  const given = fields.matches ?? NO_ITEMS;
  const listsMatches = shape.readMatch !== undefined && !(Array.isArray(given) && given.length === 0);
  let name: string | undefined;
  let matches: readonly MatchSpec[] = NO_ITEMS;
  const action = at.attempt(() => {
    name = at.string(fields.name, 'name', DNS_SUBDOMAIN);
    matches = readMatches(listsMatches ? given : [NO_FIELDS], shape, at);
    return readAction(fields, shape, at);
  });
  if (action === undefined) return { index, name, matches, listsMatches, action };
  const stored = countStoredMatches(fields, shape) > 0 ? matches : NO_ITEMS;
  const checked = at.attempt(() => checkCombinations(action, stored, at));
  return { index, name, matches, listsMatches, action: checked };
}

function readMatches(list: unknown, { readMatch }: RouteShape, at: FieldPath): MatchSpec[] {
  if (readMatch === undefined) return [{ index: 0, when: {} }];
  const items = at.list(list, 'matches');
  checkLength(items, 'matches', 64, at);
  const matches: MatchSpec[] = [];
  for (let index = 0; index < items.length; index++) {
    const matchAt = at.in('matches').in(index);
    const fields = matchAt.fields(matchAt.required(items[index]));
    const when = fields && at.attempt(() => readMatch(fields, matchAt));
    if (when) matches.push({ index, when });
  }
  return matches;
}

function readAction(fields: Fields, shape: RouteShape, at: FieldPath): RuleAction {
  return {
    filters: readFilters(fields.filters, shape.filterTypes, at),
    backends: readItems(fields.backendRefs, 'backendRefs', 16, at, (backend, backendAt) => {
      const ref = readBackendRef(backend, backendAt);
      const weight = backendAt.integer(backend.weight, 'weight', 0, 1_000_000) ?? 1;
      const filters = readFilters(backend.filters, shape.filterTypes, backendAt);
      return ref && { ref, weight, filters };
    }),
    timeouts: shape.isHttp ? readTimeouts(fields.timeouts, at) : undefined,
    retry: shape.isHttp ? readRetry(fields.retry, at) : undefined,
  };
}

/** Reports the combinations of filters, matches and backends that the CRD refuses. */
function checkCombinations(action: RuleAction, matches: readonly MatchSpec[], at: FieldPath): RuleAction {
  const { filters, backends } = action;
  if (backends.length > 0 && filters.some(({ type }) => type === 'RequestRedirect')) {
    at.in('backendRefs').report('invalid-value', 'is not allowed with a RequestRedirect filter; remove one');
  }
  if (hasOnePrefix(matches)) return action;
  // The CRD checks backends' filters only if exactly one backend has such a filter. It stores the rest.
  const replacing = backends.flatMap((backend) =>
    backend.filters.filter(replacesPrefix).map(({ type }) => type),
  );
  const isAlone = (type: string): boolean => replacing.filter((other) => other === type).length === 1;
  if (filters.some(replacesPrefix) || replacing.some(isAlone)) at.report('invalid-value', NEEDS_ONE_PREFIX);
  return action;
}

export const NEEDS_ONE_PREFIX = 'ReplacePrefixMatch needs exactly one match, of type PathPrefix';

export function hasOnePrefix(matches: readonly MatchSpec[]): boolean {
  return matches.length === 1 && matches[0]?.when.path?.type === 'PathPrefix';
}

export function replacesPrefix(filter: RouteFilter): boolean {
  return pathModifierOf(filter)?.type === 'ReplacePrefixMatch';
}
