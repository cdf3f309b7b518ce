import { expect, test } from 'vitest';
import { type Formula, Logic, Variable } from '../../../src/policy/prove/search/formula.js';
import { Search } from '../../../src/policy/prove/search/search.js';
import { valuesOf } from '../../../src/policy/prove/search/values.js';
import { seededRandom } from '../../bench/measure.js';

const VARIABLES = 6;
const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));
const ASSIGNMENTS = times(3 ** VARIABLES, (number) =>
  times(VARIABLES, (at) => 1 + (Math.floor(number / 3 ** at) % 3)),
);

type Statement = [formula: Formula, holds: (values: number[]) => boolean];

test('the search finds a solution just if one of all the assignments is one', () => {
  const answers = { solved: 0, refuted: 0 };
  for (let seed = 0; seed < 60; seed++) {
    const random = seededRandom(seed);
    const logic = new Logic();
    const variables = times(VARIABLES, () => new Variable().define([1, 3]));
    const made: Statement[] = [];

    const make = (depth: number): Statement => {
      const [at, other] = [random(VARIABLES), random(VARIABLES)];
      const [variable, second] = [variables[at]!, variables[other]!];
      if (depth === 0) {
        if (random(8) === 0) return [logic.equal(variable, second), (values) => values[at] === values[other]];
        const allowed = times(1 + random(2), () => 1 + random(3));
        return [logic.test(variable, valuesOf(allowed)), (values) => allowed.includes(values[at]!)];
      }
      // Some parts are shared, and some are the opposite of a shared one.
      const parts = times(3, (): Statement => {
        const [formula, holds] =
          made.length > 0 && random(4) === 0
            ? made[random(made.length)]!
            : make(random(4) === 0 ? 0 : depth - 1);
        return random(3) === 0 ? [logic.not(formula), (values) => !holds(values)] : [formula, holds];
      });
      const formulas = parts.map(([formula]) => formula);
      const caseOf = (value: number) => ({
        condition: logic.is(variable, value),
        formula: formulas[value - 1]!,
      });
      const any: Statement = [logic.any(formulas), (values) => parts.some(([, holds]) => holds(values))];
      const all: Statement = [logic.all(formulas), (values) => parts.every(([, holds]) => holds(values))];
      const cases: Statement = [
        logic.cases(variable, caseOf),
        (values) => parts[values[at]! - 1]![1](values),
      ];
      const statement = (depth === 2 ? [any, any, any, cases] : [any, cases, cases, all])[random(4)]!;
      if (made.length < 12) made.push(statement);
      return statement;
    };

    const search = new Search(logic, logic.always, 1e7);
    for (let round = 0; round < 10; round++) {
      const goals = times(10 + random(25), () => make(2));
      const isSolution = (values: number[]) => goals.every(([, holds]) => holds(values));
      const found = search.solve(
        goals.map(([formula]) => formula),
        () => variables.map(({ value }) => value),
      );
      expect(found ? isSolution(found) : !ASSIGNMENTS.some(isSolution), `seed ${seed}, round ${round}`).toBe(
        true,
      );
      answers[found ? 'solved' : 'refuted']++;
    }
  }
  expect(Math.min(answers.solved, answers.refuted)).toBeGreaterThan(100);
});
