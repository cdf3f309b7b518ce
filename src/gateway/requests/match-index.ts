import { getOrCreate } from '../../internal/data/collections.js';
import { fits, type MatchCondition, partOf, textOf } from './conditions.js';
import { type IncomingRequest, queryParamsOf } from './read-request.js';

/**
 * Finds the first match that fits a request, without a look at most of the others.
 *
 * Each match is indexed under one of its conditions: the one that the fewest other matches share. Where many
 * share even that one, they are indexed again by their other conditions. A request looks up its path, each
 * prefix of it, its headers and so on, and checks only the matches found there.
 *
 *     path prefix "/cart" → header tenant "a" → the few matches that have both
 */
export class MatchIndex<Match extends { readonly conditions: readonly MatchCondition[] }> {
  private readonly root: MatchGroup;

  /** `matches` must be in order of precedence. */
  constructor(private readonly matches: readonly Match[]) {
    this.root = toGroup(
      matches.map(({ conditions }, position) => ({ position, conditions: withPatternPrefix(conditions) })),
    );
  }

  find(request: IncomingRequest): Match | undefined {
    return this.matches[search(this.root, request, this.matches.length)];
  }
}

/** Adds the prefix that a path's pattern demands as a condition, since a pattern itself cannot be indexed. */
function withPatternPrefix(conditions: readonly MatchCondition[]): readonly MatchCondition[] {
  const value = conditions.find(({ part }) => part === 'path')?.pattern?.pathPrefix;
  return value === undefined
    ? conditions
    : [{ part: 'prefix', name: '', value, pattern: undefined }, ...conditions];
}

/** A match, with the conditions that are left to check once a request has reached its group. */
interface Candidate {
  readonly position: number;
  readonly conditions: readonly MatchCondition[];
}

interface MatchGroup {
  /** These are checked one by one, in order of precedence. */
  readonly scanned: readonly Candidate[];
  readonly index: GroupIndex | undefined;
}

interface GroupIndex {
  /** Every request is looked up in these: the path, the method and so on. */
  readonly common: readonly PartIndex[];
  /** By name. A request is looked up in those that it has. */
  readonly headers: ReadonlyMap<string, PartIndex>;
  readonly queryParams: ReadonlyMap<string, PartIndex>;
}

/** The matches that are indexed under one part of a request, such as its path or one header. */
interface PartIndex extends Pick<MatchCondition, 'part' | 'name'> {
  readonly byValue: Map<string, MatchGroup>;
  /** For the part `prefix`, the lengths that the values have, longest first. */
  readonly lengths: number[];
}

/** Up to this many matches get no index. With one for every hostname, compiling takes 1.2 times as long. */
const SCANNED_MATCHES = 4;

function toGroup(candidates: readonly Candidate[]): MatchGroup {
  if (candidates.length <= SCANNED_MATCHES) return { scanned: candidates, index: undefined };
  const counts = new Map<string, number>();
  for (const { conditions } of candidates) {
    for (const text of conditions.map(textOf)) counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  const countOf = (condition: MatchCondition): number => counts.get(textOf(condition)) ?? 0;
  const scanned: Candidate[] = [];
  const sharers = new Map<string, { condition: MatchCondition; group: Candidate[] }>();
  for (const { position, conditions } of candidates) {
    const [condition] = conditions.filter(({ pattern }) => !pattern).sort((a, b) => countOf(a) - countOf(b));
    const group = condition
      ? getOrCreate(sharers, textOf(condition), () => ({ condition, group: [] })).group
      : scanned;
    group.push({ position, conditions: conditions.filter((other) => other !== condition) });
  }
  return { scanned, index: sharers.size > 0 ? toIndex(sharers.values()) : undefined };
}

function toIndex(sharers: Iterable<{ condition: MatchCondition; group: Candidate[] }>): GroupIndex {
  const common = new Map<string, PartIndex>();
  const headers = new Map<string, PartIndex>();
  const queryParams = new Map<string, PartIndex>();
  for (const { condition, group } of sharers) {
    const { part, name, value } = condition;
    // The host is a field of the request, so it need not be among its headers.
    const named = part === 'query' ? queryParams : part === 'header' && name !== 'host' ? headers : undefined;
    const { byValue, lengths } = getOrCreate(
      named ?? common,
      named ? name : part,
      (): PartIndex => ({ part, name, byValue: new Map(), lengths: [] }),
    );
    byValue.set(value, toGroup(group));
    if (part === 'prefix' && !lengths.includes(value.length)) lengths.push(value.length);
  }
  common.get('prefix')?.lengths.sort((a, b) => b - a);
  return { common: [...common.values()], headers, queryParams };
}

/** The position of the group's first match that fits, if it comes before `limit`; otherwise `limit`. */
function search(group: MatchGroup | undefined, request: IncomingRequest, limit: number): number {
  if (group === undefined) return limit;
  const best = group.index ? searchIndex(group.index, request, limit) : limit;
  // Patterns come last, so that those that rank below a match that fits are not run.
  for (const { position, conditions } of group.scanned) {
    if (position >= best) break;
    if (fits(conditions, request)) return position;
  }
  return best;
}

function searchIndex(
  { common, headers, queryParams }: GroupIndex,
  request: IncomingRequest,
  limit: number,
): number {
  let best = limit;
  for (const index of common) best = searchPart(index, request, best);
  if (headers.size > 0) best = searchNamed(headers, request.headers, request, best);
  return queryParams.size > 0 ? searchNamed(queryParams, queryParamsOf(request), request, best) : best;
}

function searchNamed(
  indexes: ReadonlyMap<string, PartIndex>,
  values: ReadonlyMap<string, string>,
  request: IncomingRequest,
  limit: number,
): number {
  let best = limit;
  // Either the routes or the request may have thousands of names, so we go through the shorter list.
  for (const name of (indexes.size < values.size ? indexes : values).keys()) {
    const index = indexes.get(name);
    if (index) best = searchPart(index, request, best);
  }
  return best;
}

function searchPart(index: PartIndex, request: IncomingRequest, limit: number): number {
  const text = partOf(request, index);
  if (text === undefined) return limit;
  if (index.part !== 'prefix') return search(index.byValue.get(text), request, limit);
  let best = limit;
  for (const length of index.lengths) {
    const endsSegment = length === text.length || (length < text.length && text[length] === '/');
    if (endsSegment) best = search(index.byValue.get(text.slice(0, length)), request, best);
  }
  return best;
}
