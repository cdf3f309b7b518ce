// Finds values for which some formulas hold, or shows that there are none.
//
//   1. Narrow the variables by what must hold. What leaves a choice (`any`, `cases`) becomes a clause.
//   2. Try the most ordinary value of each variable. If that breaks no clause, it is the solution.
//   3. If a broken clause has one way left to hold, require that. Otherwise take the clause with the fewest
//      ways, try one, and if it fails require its opposite.
//
// Each conclusion carries the choices that caused it, so a failure skips back over choices that played no
// part.
import { Budget } from './budget.js';
import type { Case, Cause, Formula, Logic, Variable } from './formula.js';
import { countValues, firstCommon, hasValue, intersectValues, sameValues, type Values } from './values.js';

/** A formula cannot hold; is false for the values being tried; is true for them. */
const IMPOSSIBLE = 0;
const BROKEN = 1;
const HOLDS = 2;

/** Choices within choices. Each takes a frame of the call stack. */
const MOST_DEPTH = 2_000;

/** After this many failed choices, all clauses are examined. That often rules out 1,000 choices at once. */
const THOROUGH_EVERY = 8;

const ADVICE = 'ask about fewer pods, such as one namespace at a time';

/** A variable's state before it was narrowed. */
interface Narrowing {
  readonly variable: Variable;
  readonly remaining: Values;
  readonly value: number;
  readonly cause: Cause;
}

/** The lengths of the three lists that record a search's state. */
type Checkpoint = readonly [narrowings: number, required: number, clauses: number];

export class Search {
  private readonly narrowings: Narrowing[] = [];
  private readonly required: Formula[] = [];
  private readonly clauses: Formula[] = [];
  /** Advances whenever the state changes, which makes earlier evaluations stale. */
  private clock = 0;
  private steps = 0;
  private failures = 0;
  /** Whether clauses that are not broken also force their last way to hold. */
  private isThorough = false;
  private budget = new Budget(0, ADVICE);
  /** What `propagate` chose to try next. */
  private choice: Formula | undefined = undefined;

  /**
   * `axioms` hold in every solution, and must not conflict. Each call of `solve` may take `stepLimit` steps.
   */
  constructor(
    private readonly logic: Logic,
    axioms: Formula,
    private readonly stepLimit: number,
  ) {
    this.require(axioms, 0n);
  }

  /**
   * What `read` makes of a solution of all the formulas, or `undefined` if there is none. While `read` runs,
   * each variable's `value` is that of the solution, and those not in `narrowed` have their most ordinary
   * one.
   */
  solve<T>(
    formulas: readonly Formula[],
    read: (narrowed: readonly { variable: Variable }[]) => T,
  ): T | undefined {
    const start = this.checkpoint();
    this.budget = new Budget(this.stepLimit, ADVICE);
    this.steps = 0;
    this.failures = 0;
    this.isThorough = false;
    try {
      const failed = formulas.some((formula) => this.require(formula, 0n) !== undefined);
      return failed || this.explore(0) !== undefined ? undefined : read(this.narrowings);
    } finally {
      this.restore(start);
    }
  }

  /** Gives the cause of the failure, or `undefined` with the variables holding a solution. */
  private explore(depth: number): Cause | undefined {
    if (depth > MOST_DEPTH) this.budget.spend(Number.POSITIVE_INFINITY);
    for (;;) {
      const conflict = this.propagate();
      const { choice } = this;
      if (conflict !== undefined || choice === undefined) return conflict;

      const bit = 1n << BigInt(depth);
      const before = this.checkpoint();
      const failure = this.require(choice, bit) ?? this.explore(depth + 1);
      if (failure === undefined) return undefined;
      this.restore(before);
      this.isThorough = ++this.failures % THOROUGH_EVERY === 0;
      if ((failure & bit) === 0n) return failure;
      const again = this.require(this.logic.not(choice), failure ^ bit);
      if (again !== undefined) return again;
    }
  }

  /** Requires what broken clauses force, until there is a conflict, a `choice` to make, or a solution. */
  private propagate(): Cause | undefined {
    for (;;) {
      const { clock } = this;
      let fewest = Number.POSITIVE_INFINITY;
      this.choice = undefined;
      for (const clause of this.clauses) {
        const holds = this.evaluateParts(clause) === HOLDS;
        if (holds && !this.isThorough) continue;
        const [ways, next] = this.waysOf(clause);
        if (next === undefined) return this.causeOfLostWays(clause);
        if (ways === 1) {
          const conflict = this.require(next, this.causeOfLostWays(clause));
          if (conflict !== undefined) return conflict;
        } else if (!holds && ways < fewest) {
          fewest = ways;
          this.choice = next;
        }
      }
      this.budget.spend(this.steps);
      this.steps = 0;
      if (this.clock === clock) return undefined;
    }
  }

  /** In how many ways a clause could still hold, and the first of them. */
  private waysOf(clause: Formula): [ways: number, first: Formula | undefined] {
    if (clause.variable) {
      const { condition, formula } = caseIn(clause);
      if (this.isSettled(condition)) return [1, formula];
      return [countValues(clause.variable.remaining), condition];
    }
    const open = clause.parts.filter((part) => this.evaluate(part) !== IMPOSSIBLE);
    return [open.length, open[0]];
  }

  /** Why a clause is required, and why it cannot hold in its other ways. */
  private causeOfLostWays(clause: Formula): Cause {
    let cause = (clause.requiredBy ?? 0n) | (clause.variable?.cause ?? 0n);
    for (const part of clause.parts)
      if (this.evaluate(part) === IMPOSSIBLE) cause |= this.whyImpossible(part);
    return cause;
  }

  private whyImpossible(formula: Formula): Cause {
    this.steps++;
    const { type, parts, variable, opposite } = formula;
    if (opposite?.requiredBy !== undefined) return opposite.requiredBy;
    if (variable)
      return type === 'test' ? variable.cause : variable.cause | this.whyImpossible(caseIn(formula).formula);
    if (type === 'any') return parts.reduce((cause, part) => cause | this.whyImpossible(part), 0n);
    return this.whyImpossible(parts.find((part) => this.evaluate(part) === IMPOSSIBLE) as Formula);
  }

  /** Makes a formula hold from now on. Gives the cause of the conflict, if that shows at once. */
  private require(formula: Formula, cause: Cause): Cause | undefined {
    if (formula.requiredBy !== undefined) return undefined;
    const forbiddenBy = formula.opposite?.requiredBy;
    if (forbiddenBy !== undefined) return cause | forbiddenBy;
    this.steps++;
    this.clock++;
    formula.requiredBy = cause;
    this.required.push(formula);
    if (formula.type === 'test') return this.narrow(formula.variable as Variable, formula.values, cause);
    if (formula.type !== 'all') {
      this.clauses.push(formula);
      return undefined;
    }
    for (const part of formula.parts) {
      const conflict = this.require(part, cause);
      if (conflict !== undefined) return conflict;
    }
    return undefined;
  }

  private narrow(variable: Variable, values: Values, cause: Cause): Cause | undefined {
    const { remaining, value } = variable;
    const left = intersectValues(remaining, values);
    this.steps += (remaining.length + values.length) >> 3;
    if (left.length === 0) return cause | variable.cause;
    if (sameValues(left, remaining)) return undefined;
    this.narrowings.push({ variable, remaining, value, cause: variable.cause });
    variable.cause |= cause;
    if (hasValue(values, value)) variable.remaining = left;
    else variable.narrowTo(left);
    return undefined;
  }

  /** A required formula counts as true: if it is broken, so is one of the clauses that it gave. */
  private evaluate(formula: Formula): number {
    this.steps++;
    if (formula.requiredBy !== undefined) return HOLDS;
    if (formula.opposite?.requiredBy !== undefined) return IMPOSSIBLE;
    if (formula.evaluatedAt !== this.clock) {
      formula.truth = this.evaluateParts(formula);
      formula.evaluatedAt = this.clock;
    }
    return formula.truth;
  }

  private evaluateParts(formula: Formula): number {
    const { type, parts, values } = formula;
    if (type === 'test') {
      const { value, remaining } = formula.variable as Variable;
      if (hasValue(values, value)) return HOLDS;
      return firstCommon(values, remaining) === undefined ? IMPOSSIBLE : BROKEN;
    }
    if (type === 'cases') {
      const current = caseIn(formula);
      const truth = this.evaluate(current.formula);
      return truth === IMPOSSIBLE && !this.isSettled(current.condition) ? BROKEN : truth;
    }
    const decisive = type === 'all' ? IMPOSSIBLE : HOLDS;
    let truth = HOLDS - decisive;
    for (const part of parts) {
      const ofPart = this.evaluate(part);
      if (ofPart === decisive) return decisive;
      if (ofPart === BROKEN) truth = BROKEN;
    }
    return truth;
  }

  /** Whether a test holds for every value that its variable has left. */
  private isSettled(test: Formula): boolean {
    return firstCommon(this.logic.not(test).values, (test.variable as Variable).remaining) === undefined;
  }

  private checkpoint(): Checkpoint {
    return [this.narrowings.length, this.required.length, this.clauses.length];
  }

  private restore([narrowings, required, clauses]: Checkpoint): void {
    while (this.narrowings.length > narrowings) {
      const { variable, remaining, value, cause } = this.narrowings.pop() as Narrowing;
      variable.remaining = remaining;
      variable.value = value;
      variable.cause = cause;
    }
    while (this.required.length > required) (this.required.pop() as Formula).requiredBy = undefined;
    this.clauses.length = clauses;
    this.clock++;
  }
}

/** The case of a `cases` formula for the value being tried. */
function caseIn({ caseOf, variable }: Formula): Case {
  return (caseOf as (value: number) => Case)((variable as Variable).value);
}
