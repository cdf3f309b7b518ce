import { compareText } from '../data/collections.js';
import { type InputProblem, InvalidInputError, type ReadOptions } from './errors.js';

/** Gathers the problems of one call, so that they can be reported together. */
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

/** Sorts by object, so that the input order does not matter. One object's problems stay in reading order. */
export function sortProblems(problems: readonly InputProblem[]): InputProblem[] {
  return [...problems].sort((a, b) => compareText(a.object ?? '', b.object ?? ''));
}
