import { append, getOrCreate } from '../../internal/data/collections.js';
import { holds, type MatchCondition, partOf } from './conditions.js';
import { type IncomingRequest, queryParamsOf } from './read-request.js';

interface HasConditions {
  readonly conditions: readonly MatchCondition[];
}

/**
 * Finds the first match that fits a request, without a look at most of the others.
 *
 * Each match is indexed under one of its conditions: the one that the fewest other matches share. So routes that
 * differ only in a header are told apart as quickly as those that differ in their path. A request looks up its
 * path, each prefix of it, its headers and so on, and checks only the matches found there.
 *
 *     part → name → value → positions of matches, in ascending order
 */
export class MatchIndex<Match extends HasConditions> {
  private readonly byPart = new Map<MatchCondition['part'], Map<string, Map<string, number[]>>>();
  /** Matches that have only patterns, or no condition. They are checked for every request. */
  private readonly unindexed: number[] = [];
  private longestPrefix = 0;

  /** `matches` must be in order of precedence. */
  constructor(private readonly matches: readonly Match[]) {
    const counts = new Map<string, number>();
    for (const { conditions } of matches) {
      for (const text of conditions.map(textOf)) counts.set(text, (counts.get(text) ?? 0) + 1);
    }
    const countOf = (condition: MatchCondition): number => counts.get(textOf(condition)) ?? 0;
    for (const [position, { conditions }] of matches.entries()) {
      const [rarest] = conditions.filter(({ test }) => !test).sort((a, b) => countOf(a) - countOf(b));
      if (rarest) this.add(rarest, position);
      else this.unindexed.push(position);
    }
  }

  find(request: IncomingRequest): Match | undefined {
    let best = this.matches.length;
    for (const [part, byName] of this.byPart) {
      for (const name of namesToLookUp(part, byName, request)) {
        const byValue = byName.get(name);
        const value = byValue && partOf(request, { part, name });
        if (byValue === undefined || value === undefined) continue;
        best =
          part === 'prefix'
            ? this.firstByPrefix(byValue, request, best)
            : this.firstOf(byValue.get(value), request, best);
      }
    }
    // Patterns come last, so that those that rank below a match that fits are never run.
    return this.matches[this.firstOf(this.unindexed, request, best)];
  }

  private add({ part, name, value }: MatchCondition, position: number): void {
    const byName = getOrCreate(this.byPart, part, () => new Map<string, Map<string, number[]>>());
    append(
      getOrCreate(byName, name, () => new Map<string, number[]>()),
      value,
      position,
    );
    if (part === 'prefix') this.longestPrefix = Math.max(this.longestPrefix, value.length);
  }

  /** Tries each prefix of whole segments, the longest first. A longer prefix always ranks higher. */
  private firstByPrefix(
    byPrefix: ReadonlyMap<string, number[]>,
    request: IncomingRequest,
    best: number,
  ): number {
    const { path } = request;
    let end = path.length <= this.longestPrefix ? path.length : path.lastIndexOf('/', this.longestPrefix);
    for (; end >= 0; end = end === 0 ? -1 : path.lastIndexOf('/', end - 1)) {
      const position = this.firstOf(byPrefix.get(path.slice(0, end)), request, best);
      if (position < best) return position;
    }
    return best;
  }

  /** The first of `positions` whose match fits, if it comes before `best`; otherwise `best`. */
  private firstOf(positions: readonly number[] | undefined, request: IncomingRequest, best: number): number {
    if (positions === undefined) return best;
    for (const position of positions) {
      if (position >= best) break;
      if (fits(this.matches[position] as Match, request)) return position;
    }
    return best;
  }
}

export function fits({ conditions }: HasConditions, request: IncomingRequest): boolean {
  return conditions.every((condition) => holds(condition, request));
}

/** The same text for equal conditions, and for no others. */
export function textOf({ part, name, value, test }: MatchCondition): string {
  return `${part} ${name} ${test ? '~' : '='}${value}`;
}

/** Goes through the request's names if it has fewer than the index, as when each route has a header of its own. */
function namesToLookUp(
  part: MatchCondition['part'],
  byName: ReadonlyMap<string, unknown>,
  request: IncomingRequest,
): Iterable<string> {
  if (byName.size === 1) return byName.keys();
  const given = part === 'header' ? request.headers : queryParamsOf(request);
  return given.size < byName.size ? ['host', ...given.keys()] : byName.keys();
}
