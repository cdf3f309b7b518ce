import { append, getOrCreate } from '../../internal/data/collections.js';
import { fits, type MatchCondition, partOf, textOf } from './conditions.js';
import { type IncomingRequest, queryParamsOf } from './read-request.js';

/** The matches that are indexed under one part of a request, such as its path or one header. */
interface PartIndex extends Pick<MatchCondition, 'part' | 'name'> {
  /** Positions in the list of matches, in ascending order. */
  readonly byValue: Map<string, number[]>;
}

/**
 * Finds the first match that fits a request, without a look at most of the others.
 *
 * Each match is indexed under one of its conditions: the one that the fewest other matches share. So routes that
 * differ only in a header are told apart as quickly as those that differ in their path. A request looks up its
 * path, each prefix of it, its headers and so on, and checks only the matches found there.
 */
export class MatchIndex<Match extends { readonly conditions: readonly MatchCondition[] }> {
  /** Every request is looked up in these: the path, the method and so on. */
  private readonly common: readonly PartIndex[];
  /** By name. A request is looked up in those that it has. */
  private readonly headers = new Map<string, PartIndex>();
  private readonly queryParams = new Map<string, PartIndex>();
  /** Matches that have only patterns, or no condition. They are checked for every request. */
  private readonly unindexed: number[] = [];
  /** The lengths that the indexed prefixes have, longest first. */
  private readonly prefixLengths: readonly number[];

  /** `matches` must be in order of precedence. */
  constructor(private readonly matches: readonly Match[]) {
    const common = new Map<string, PartIndex>();
    for (const [position, condition] of findRarest(matches.map(({ conditions }) => conditions)).entries()) {
      if (condition === undefined) {
        this.unindexed.push(position);
        continue;
      }
      const { part, name, value } = condition;
      // The host is a field of the request, so it need not be among its headers.
      const named =
        part === 'query' ? this.queryParams : part === 'header' && name !== 'host' ? this.headers : undefined;
      const index = getOrCreate(named ?? common, named ? name : part, () => ({
        part,
        name,
        byValue: new Map(),
      }));
      append(index.byValue, value, position);
    }
    this.common = [...common.values()];
    const lengths = Array.from(common.get('prefix')?.byValue.keys() ?? [], ({ length }) => length);
    this.prefixLengths = [...new Set(lengths)].sort((a, b) => b - a);
  }

  find(request: IncomingRequest): Match | undefined {
    let best = this.matches.length;
    for (const index of this.common) best = this.lookUp(index, request, best);
    if (this.headers.size > 0) {
      for (const name of request.headers.keys()) best = this.lookUp(this.headers.get(name), request, best);
    }
    if (this.queryParams.size > 0) {
      for (const name of queryParamsOf(request).keys())
        best = this.lookUp(this.queryParams.get(name), request, best);
    }
    // Patterns come last, so that those that rank below a match that fits are never run.
    return this.matches[this.firstOf(this.unindexed, request, best)];
  }

  /** The position of the first match in `index` that fits, if it comes before `best`; otherwise `best`. */
  private lookUp(index: PartIndex | undefined, request: IncomingRequest, best: number): number {
    const text = index && partOf(request, index);
    if (index === undefined || text === undefined) return best;
    if (index.part !== 'prefix') return this.firstOf(index.byValue.get(text), request, best);
    // A longer prefix always ranks higher, so the first that fits is the best of them.
    for (const length of this.prefixLengths) {
      if (length > text.length || (length < text.length && text[length] !== '/')) continue;
      const position = this.firstOf(index.byValue.get(text.slice(0, length)), request, best);
      if (position < best) return position;
    }
    return best;
  }

  private firstOf(positions: readonly number[] | undefined, request: IncomingRequest, best: number): number {
    if (positions === undefined) return best;
    for (const position of positions) {
      if (position >= best) break;
      if (fits((this.matches[position] as Match).conditions, request)) return position;
    }
    return best;
  }
}

/** For each list, the condition that the fewest lists have, leaving out patterns. */
function findRarest(lists: readonly (readonly MatchCondition[])[]): (MatchCondition | undefined)[] {
  const counts = new Map<string, number>();
  for (const text of lists.flat().map(textOf)) counts.set(text, (counts.get(text) ?? 0) + 1);
  const countOf = (condition: MatchCondition): number => counts.get(textOf(condition)) ?? 0;
  return lists.map((list) => list.filter(({ test }) => !test).sort((a, b) => countOf(a) - countOf(b))[0]);
}
