import { append } from '../../../internal/data/collections.js';
import { NO_ITEMS } from '../../../internal/data/values.js';
import { EVERY_VALUE, firstCommon, subtractValues, uniteValues, type Values } from './values.js';

/** The choices of the search that led to a conclusion, with one bit for each depth. */
export type Cause = bigint;

/** One unknown of a connection, such as the port or the value of one label. */
export class Variable {
  /** The values that the running search has not ruled out. */
  remaining: Values = NO_ITEMS;
  /** The most ordinary of them, which the search tries first. */
  value = 0;
  /** Why the others were ruled out. */
  cause: Cause = 0n;
  /** The formulas that test it, by the text of their values. */
  readonly tests = new Map<string | number, Formula>();
  private preferred: readonly Values[] = NO_ITEMS;

  /** Sets the values that it can have. Those of `preferred` are tried in order, and then the lowest. */
  define(values: Values, preferred: readonly Values[] = NO_ITEMS): this {
    this.preferred = preferred;
    this.narrowTo(values);
    return this;
  }

  narrowTo(remaining: Values): void {
    this.remaining = remaining;
    let value: number | undefined;
    for (const values of this.preferred) value ??= firstCommon(values, remaining);
    this.value = value ?? remaining[0] ?? 0;
  }
}

/** What a `cases` formula says while `condition`, a test of its variable, holds. */
export interface Case {
  readonly condition: Formula;
  readonly formula: Formula;
}

/**
 * A statement about variables. There is no `not`: each formula knows its opposite.
 *
 * - `test`: `variable` has one of `values`.
 * - `all`, `any`: of `parts`.
 * - `cases`: what `caseOf` gives for the value of `variable`. Only the cases that a search visits are built.
 */
export class Formula {
  opposite: Formula | undefined = undefined;
  /** Set while the running search requires it to hold. */
  requiredBy: Cause | undefined = undefined;
  /** The running search's last evaluation of it, and when that was. */
  truth = 0;
  evaluatedAt = -1;

  constructor(
    readonly id: number,
    readonly type: 'test' | 'all' | 'any' | 'cases',
    readonly parts: readonly Formula[],
    readonly variable: Variable | undefined = undefined,
    readonly values: Values = NO_ITEMS,
    readonly caseOf: ((value: number) => Case) | undefined = undefined,
  ) {}
}

/**
 * Makes formulas. Equal arguments give the same object, so a rule that two models share is one formula, and a
 * search that requires it of one model knows it of the other.
 */
export class Logic {
  readonly always = new Formula(0, 'all', NO_ITEMS);
  readonly never = new Formula(1, 'any', NO_ITEMS);
  private count = 2;
  private readonly known = {
    all: new Map<number, Formula>(),
    any: new Map<number, Formula>(),
  };
  private readonly constant = new Variable().define([1, 1]);

  constructor() {
    this.always.opposite = this.never;
    this.never.opposite = this.always;
  }

  test(variable: Variable, values: Values): Formula {
    if (values.length === 0) return this.never;
    const key = values.length === 2 && values[0] === values[1] ? (values[0] as number) : values.join();
    let formula = variable.tests.get(key);
    if (formula === undefined) {
      formula = new Formula(this.count++, 'test', NO_ITEMS, variable, values);
      variable.tests.set(key, formula);
    }
    return formula;
  }

  is(variable: Variable, value: number): Formula {
    return this.test(variable, [value, value]);
  }

  all(parts: readonly Formula[]): Formula {
    return this.join('all', parts, this.always, this.never);
  }

  any(parts: readonly Formula[]): Formula {
    return this.join('any', parts.length > 2 ? this.mergeTests(parts) : parts, this.never, this.always);
  }

  not(formula: Formula): Formula {
    if (formula.opposite === undefined) {
      formula.opposite = this.negate(formula);
      formula.opposite.opposite ??= formula;
    }
    return formula.opposite;
  }

  /** `caseOf` is called once for each value that a search tries. */
  cases(variable: Variable, caseOf: (value: number) => Case): Formula {
    const known = new Map<number, Case>();
    return new Formula(this.count++, 'cases', NO_ITEMS, variable, NO_ITEMS, (value) => {
      let found = known.get(value);
      if (found === undefined) {
        found = caseOf(value);
        known.set(value, found);
      }
      return found;
    });
  }

  /** A formula that is built when a search first needs it, and so after every value has its number. */
  later(build: () => Formula): Formula {
    return this.cases(this.constant, () => ({ condition: this.is(this.constant, 1), formula: build() }));
  }

  /** Two variables have the same value. It is said from both sides, so that either can settle the other. */
  equal(a: Variable, b: Variable): Formula {
    const follows = (first: Variable, second: Variable): Formula =>
      this.cases(first, (value) => ({ condition: this.is(first, value), formula: this.is(second, value) }));
    return this.all([follows(a, b), follows(b, a)]);
  }

  private join(type: 'all' | 'any', given: readonly Formula[], neutral: Formula, decisive: Formula): Formula {
    if (given.includes(decisive)) return decisive;
    const parts = given.includes(neutral) ? given.filter((part) => part !== neutral) : given;
    if (parts.length < 2 || (parts.length === 2 && parts[0] === parts[1])) return parts[0] ?? neutral;
    let hash = parts.length;
    for (const { id } of parts) hash = Math.imul(hash ^ id, 0x9e37_79b1) >>> 2;
    // On a collision, the next free number takes its place.
    for (; ; hash++) {
      const known = this.known[type].get(hash);
      if (known === undefined) break;
      if (known.parts.length === parts.length && known.parts.every((part, index) => part === parts[index]))
        return known;
    }
    const formula = new Formula(this.count++, type, parts);
    this.known[type].set(hash, formula);
    return formula;
  }

  /** Joins the alternatives that test one variable, so that a list of 1,000 namespaces is one test. */
  private mergeTests(parts: readonly Formula[]): readonly Formula[] {
    const tests = new Map<Variable, Values[]>();
    const others: Formula[] = [];
    for (const part of parts) {
      if (part.type === 'test') append(tests, part.variable as Variable, part.values);
      else others.push(part);
    }
    if (tests.size + others.length === parts.length) return parts;
    return [...tests].map(([variable, sets]) => this.test(variable, uniteValues(sets))).concat(others);
  }

  private negate({ type, parts, variable, values, caseOf }: Formula): Formula {
    if (variable === undefined) {
      const opposites = parts.map((part) => this.not(part));
      return type === 'all'
        ? this.join('any', opposites, this.never, this.always)
        : this.join('all', opposites, this.always, this.never);
    }
    if (caseOf === undefined) return this.test(variable, subtractValues(EVERY_VALUE, values));
    return this.cases(variable, (value) => {
      const { condition, formula } = caseOf(value);
      return { condition, formula: this.not(formula) };
    });
  }
}
