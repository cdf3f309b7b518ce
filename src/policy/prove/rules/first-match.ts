import type { Formula, Logic } from '../search/formula.js';
import type { SideStep } from './steps.js';

/** What consecutive steps of one tier do with a connection. */
export interface MatchFormulas {
  /** The first match allows. */
  readonly allows: Formula;
  /** The first match passes. */
  readonly passes: Formula;
  readonly matches: Formula;
  /** A step matches that does not allow. */
  readonly blocks: Formula;
}

/**
 * Steps as a balanced tree. So formulas stay shallow, and the steps before one, or all but one, take only a
 * few new formulas.
 */
export class FirstMatch {
  readonly outcome: MatchFormulas;
  private readonly halves: readonly [FirstMatch, FirstMatch] | undefined = undefined;
  private readonly first: number;
  private readonly last: number;

  /** `formulaOf` says when a step matches. */
  constructor(
    private readonly logic: Logic,
    steps: readonly SideStep[],
    formulaOf: (step: SideStep) => Formula,
  ) {
    const [step] = steps;
    this.first = step?.index ?? 0;
    this.last = steps.at(-1)?.index ?? 0;
    if (steps.length > 1) {
      const half = steps.length >> 1;
      const [left, right] = [
        new FirstMatch(logic, steps.slice(0, half), formulaOf),
        new FirstMatch(logic, steps.slice(half), formulaOf),
      ];
      this.halves = [left, right];
      this.outcome = this.join(left.outcome, right.outcome);
    } else this.outcome = this.single(step ? formulaOf(step) : logic.never, step?.action ?? 'deny');
  }

  /** A step before this position matches. */
  matchesBefore(index: number): Formula {
    if (this.last < index) return this.outcome.matches;
    if (this.first >= index || this.halves === undefined) return this.logic.never;
    return this.logic.any(this.halves.map((half) => half.matchesBefore(index)));
  }

  /** The outcome if some steps were not there. */
  without(steps: readonly SideStep[]): MatchFormulas {
    if (!steps.some(({ index }) => index >= this.first && index <= this.last)) return this.outcome;
    if (this.halves === undefined) return this.single(this.logic.never, 'deny');
    return this.join(this.halves[0].without(steps), this.halves[1].without(steps));
  }

  private single(matches: Formula, action: SideStep['action']): MatchFormulas {
    const { never } = this.logic;
    return {
      allows: action === 'allow' ? matches : never,
      passes: action === 'pass' ? matches : never,
      matches,
      blocks: action === 'allow' ? never : matches,
    };
  }

  private join(left: MatchFormulas, right: MatchFormulas): MatchFormulas {
    const { logic } = this;
    const unless = (earlier: Formula, later: Formula): Formula =>
      later === logic.never ? later : logic.all([later, logic.not(earlier)]);
    return {
      allows: logic.any([left.allows, unless(left.blocks, right.allows)]),
      passes: logic.any([left.passes, unless(left.matches, right.passes)]),
      matches: logic.any([left.matches, right.matches]),
      blocks: logic.any([left.blocks, right.blocks]),
    };
  }
}
