import { type InputProblem, InvalidInputError, type ReadOptions } from '../core/errors.js';
import { compareText } from './collections.js';
import { describe } from './describe.js';
import { isAbsent, isFields } from './values.js';

/** Gathers what one call finds wrong, so that it can be told all at once. */
export class Problems {
  /** What the API server would refuse. */
  readonly found: InputProblem[] = [];
  /** What it would accept, though it cannot be what the author meant. Kept only for a linter. */
  readonly notes: InputProblem[] | undefined;

  constructor(options?: { readonly keepNotes: boolean }) {
    this.notes = options?.keepNotes ? [] : undefined;
  }

  /** Throws what was found, or hands it to `onInvalid`. Call it before anything is changed. */
  settle(options?: ReadOptions): void {
    if (this.found.length === 0) return;
    const problems = sortProblems(this.found);
    const onInvalid = options?.onInvalid;
    if (typeof onInvalid !== 'function') throw new InvalidInputError(problems);
    for (const problem of problems) onInvalid(problem);
  }
}

/** By object, so that the order of the input does not show; within one, in the order of reading. */
export function sortProblems(problems: readonly InputProblem[]): InputProblem[] {
  return [...problems].sort((a, b) => compareText(a.object ?? '', b.object ?? ''));
}

/** The error for a bad argument, which `onInvalid` never covers. `path` is the argument's name. */
export function badArgument(path: string, expected: string, value: unknown): InvalidInputError {
  const message = `expected ${expected}; got ${describe(value)}`;
  return new InvalidInputError([{ code: 'wrong-type', path, message }]);
}

/** Throws unless the argument is an iterable other than a string. */
export function requireIterable(value: unknown, path: string, expected: string): void {
  const iterable =
    Array.isArray(value) || (typeof value === 'object' && value !== null && Symbol.iterator in value);
  if (!iterable) throw badArgument(path, expected, value);
}

/** Throws unless the argument is an object of options, or absent. */
export function requireOptions(options: unknown): void {
  if (isAbsent(options)) return;
  if (!isFields(options)) throw badArgument('options', 'an object', options);
  if (!isAbsent(options.onInvalid) && typeof options.onInvalid !== 'function') {
    throw badArgument('options.onInvalid', 'a function', options.onInvalid);
  }
}

/** The argument, unless it is no string. */
export function requireString(value: unknown, path: string): string {
  if (typeof value !== 'string') throw badArgument(path, 'a string', value);
  return value;
}
