import type { Direction } from '../../model/policy.js';
import type { PolicyQuery } from '../../model/types.js';
import type { SideStep } from '../rules/steps.js';
import type { Formula } from '../search/formula.js';
import type { Access } from '../sets/types.js';
import type { Prover } from '../space/prover.js';
import type { Space } from '../space/space.js';
import { ExceptionFinder, type WrongSteps } from './exceptions.js';
import { Simplifier } from './simplify.js';
import type { Term } from './terms.js';
import { SetWriter } from './write-set.js';

/** What the rows of one step must say. */
export interface RowRequest {
  readonly side: Direction;
  readonly step: SideStep;
  /** The pods to which the rows are limited, and the one namespace of the rows' pods if there is one. */
  readonly scope: Term;
  readonly namespace: string | undefined;
  /** The connections of the step that its rows must have. */
  readonly keep: readonly Formula[];
  /** What else must hold for a witness. A term without one gets no row. */
  readonly witness: readonly Formula[];
  /** The steps that decide what the rows must not have. */
  readonly wrong: readonly WrongSteps[];
}

/** Makes a row for each term of a step, which is mostly one for each peer of a rule. */
export class RowMaker {
  private readonly exceptions: ExceptionFinder;
  private readonly simplifier: Simplifier;
  private readonly writer: SetWriter;

  constructor(
    space: Space,
    private readonly prover: Prover,
  ) {
    this.exceptions = new ExceptionFinder(space, prover);
    this.simplifier = new Simplifier(space, prover);
    this.writer = new SetWriter(space, prover);
  }

  rowsOf({ side, step, scope, namespace, keep, witness: conditions, wrong }: RowRequest): Access[] {
    const { policy } = step;
    const source = {
      side,
      tier: step.stage,
      ...(policy && { policy }),
      ...(step.rule && { rule: step.rule.path }),
    };
    const seen = new Set<Formula>();
    return this.exceptions.termsOf(step).flatMap((own) => {
      const term = [...scope, ...own];
      const formula = this.exceptions.formulaOf(term);
      const witness: PolicyQuery | undefined = seen.has(formula)
        ? undefined
        : this.prover.find([formula, ...keep, ...conditions]);
      seen.add(formula);
      if (witness === undefined) return [];
      const outline = this.simplifier.row(term, this.exceptions.find(term, namespace, keep, wrong));
      return this.writer.write(outline).map((set) => ({ ...source, ...set, witness }));
    });
  }
}
