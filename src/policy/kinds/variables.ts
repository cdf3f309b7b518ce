// Policies in a repository often hold `${NAME}`, for Flux or envsubst to fill in.

import { compareText } from '../../internal/data/collections.js';
import { isFields } from '../../internal/data/values.js';
import type { InputProblem } from '../../internal/read/errors.js';
import type { FieldPath } from '../../internal/read/field-path.js';

const VARIABLE = /\$\{\w{1,100}(?:[:=-][^}]{0,100})?\}/;
const ADVICE = 'is an unrendered variable, so substitute it first';

export function hasUnrenderedVariable(text: string): boolean {
  return VARIABLE.test(text);
}

/** If a problem's message quotes a variable, adds that it is one. */
export function nameVariable(problem: InputProblem): InputProblem {
  const variable = VARIABLE.exec(problem.message)?.[0];
  return variable === undefined
    ? problem
    : { ...problem, message: `${problem.message}; ${variable} ${ADVICE}` };
}

const MAX_DEPTH = 20;

/** Notes each text in a value that has a variable. `named` holds the messages that already name some. */
export function noteVariables(value: unknown, at: FieldPath, named: string, depth = 0): void {
  if (typeof value === 'string') {
    const variable = VARIABLE.exec(value)?.[0];
    if (variable && !named.includes(variable)) at.note('unrendered-variable', `${variable} ${ADVICE}`);
  } else if (depth < MAX_DEPTH && (Array.isArray(value) || isFields(value))) {
    const entries = Array.isArray(value)
      ? [...value.entries()]
      : Object.entries(value).sort(([a], [b]) => compareText(a, b));
    if (!at.input.admits(entries.length)) return;
    for (const [step, item] of entries)
      if (step !== 'description') noteVariables(item, at.in(step), named, depth + 1);
  }
}
