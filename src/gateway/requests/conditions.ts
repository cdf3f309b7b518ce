// What a match asks of a request, in one form for every route kind, and how matches rank.

import { NO_ITEMS } from '../../internal/data/values.js';
import { withoutFinalSlash } from '../model/http.js';
import type { RouteMatch } from '../model/rule-types.js';
import type { CompiledPattern } from '../options/patterns.js';
import type { RuleSettings } from '../options/rule-settings.js';
import { type IncomingRequest, queryParamsOf } from './read-request.js';

/** One thing that a request must have. */
export interface MatchCondition {
  readonly part: 'grpc' | 'path' | 'prefix' | 'method' | 'header' | 'query' | 'service' | 'rpc';
  /** The name of a header, in lower case, or of a query parameter. Otherwise `""`. */
  readonly name: string;
  /** A prefix has no final slash. */
  readonly value: string;
  /** Present if `value` is a pattern. */
  readonly pattern: CompiledPattern | undefined;
}

/** A match's conditions. Every match of a GRPCRoute has the condition that the request is gRPC. */
export function listConditions(kind: string, when: RouteMatch, settings: RuleSettings): MatchCondition[] {
  const conditions: MatchCondition[] = [];
  const add = (part: MatchCondition['part'], name: string, value: string, type?: string): void => {
    const pattern =
      type === 'RegularExpression' ? (settings.compilePattern(value) ?? FITS_NOTHING) : undefined;
    conditions.push({ part, name, value, pattern });
  };
  const { path, method } = when;
  if (kind === 'GRPCRoute') add('grpc', '', '');
  if (path?.type === 'PathPrefix') add('prefix', '', withoutFinalSlash(path.value));
  else if (path) add('path', '', path.value, path.type);
  if (typeof method === 'string') add('method', '', method);
  else if (method) {
    if (method.service !== undefined) add('service', '', method.service, method.type);
    if (method.method !== undefined) add('rpc', '', method.method, method.type);
  }
  for (const { name, value, type } of when.headers ?? NO_ITEMS)
    add('header', name.toLowerCase(), value, type);
  for (const { name, value, type } of when.queryParams ?? NO_ITEMS) add('query', name, value, type);
  return conditions;
}

/** For a pattern that does not compile. Only `explain` looks at such a match, since its rule is dropped. */
const FITS_NOTHING: CompiledPattern = { fits: () => false, pathPrefix: undefined };

/** The same text for equal conditions, and for no others. */
export function textOf({ part, name, value, pattern }: MatchCondition): string {
  return `${part} ${name} ${pattern ? '~' : '='}${value}`;
}

export function fits(conditions: readonly MatchCondition[], request: IncomingRequest): boolean {
  return conditions.every((condition) => holds(condition, request));
}

export function holds(condition: MatchCondition, request: IncomingRequest): boolean {
  const actual = partOf(request, condition);
  if (actual === undefined) return false;
  const { part, value, pattern } = condition;
  if (pattern) return pattern.fits(actual);
  if (part !== 'prefix') return actual === value;
  return actual.startsWith(value) && (actual.length === value.length || actual[value.length] === '/');
}

/** The text that a condition is compared with; `undefined` if the request has none. */
export function partOf(
  request: IncomingRequest,
  { part, name }: Pick<MatchCondition, 'part' | 'name'>,
): string | undefined {
  switch (part) {
    case 'grpc':
      return request.isGrpc ? '' : undefined;
    case 'path':
    case 'prefix':
      return request.path;
    case 'method':
      return request.method;
    case 'header':
      return name === 'host' ? request.host : request.headers.get(name);
    case 'query':
      return queryParamsOf(request).get(name);
    case 'service':
    case 'rpc':
      return GRPC_PATH.exec(request.path)?.[part === 'service' ? 1 : 2];
  }
}

const GRPC_PATH = /^\/([^/]+)\/([^/]+)$/;

const PATH_RANKS = { Exact: 3, RegularExpression: 2, PathPrefix: 1 };
const GRPC_RANK = 4;

/** The API's precedence among the matches of one hostname, as a number. The higher wins. */
export function rankOf(
  kind: string,
  { path, method, headers = NO_ITEMS, queryParams = NO_ITEMS }: RouteMatch,
): number {
  if (kind === 'GRPCRoute') {
    const call = typeof method === 'object' ? method : undefined;
    return toRank([GRPC_RANK, call?.service?.length ?? 0, call?.method?.length ?? 0, headers.length, 0]);
  }
  if (path === undefined) return 0;
  const { length } = path.type === 'PathPrefix' ? withoutFinalSlash(path.value) : path.value;
  return toRank([PATH_RANKS[path.type], length, method ? 1 : 0, headers.length, queryParams.length]);
}

/** Joins criteria, the most important first, as digits. The CRDs' limits keep each below the base. */
function toRank(criteria: readonly number[]): number {
  return criteria.reduce((rank, criterion) => rank * 4096 + criterion);
}
