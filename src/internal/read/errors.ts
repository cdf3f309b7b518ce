/** One thing that is wrong with an input. */
export interface InputProblem {
  /** Stable, for programs: `wrong-type`, `required`, … */
  readonly code: string;
  /** The key of the object that has the problem, where it has one. */
  readonly object?: string;
  /** The field, as in `spec.ingress[0].from[1].ipBlock.cidr` or `data["a.b"]`. Empty for the whole input. */
  readonly path: string;
  /** The cause, and the fix where there is a usual one. For people: the wording may change. */
  readonly message: string;
}

/** How a function that reads many objects treats the bad ones. */
export interface ReadOptions {
  /** Receives each problem in place of a throw. The function then goes on, failing closed. */
  readonly onInvalid?: ((problem: InputProblem) => void) | undefined;
}

const PROBLEMS_IN_MESSAGE = 10;

/**
 * Thrown for bad input, with every problem at once. A program that both imports and requires the
 * package has two copies of this class, so `error.name` is a safer test than `instanceof`.
 */
export class InvalidInputError extends Error {
  /** Always this text, whatever a bundler calls the class. */
  override readonly name = 'InvalidInputError';
  /** Every problem. The error's message shows only the first ten. */
  readonly problems: readonly InputProblem[];

  /** Makes the error for these problems. */
  constructor(problems: readonly InputProblem[]) {
    const lines = problems.slice(0, PROBLEMS_IN_MESSAGE).map(formatProblem);
    if (problems.length > lines.length) lines.push(`and ${problems.length - lines.length} more`);
    super(lines.join('\n'));
    this.problems = problems;
  }
}

/**
 * A problem as one line: the object, the field and the cause.
 *
 * @example formatProblem({ code: 'required', object: 'Pod/shop/web', path: 'spec', message: 'is required' })
 * // 'Pod/shop/web: spec: is required'
 */
export function formatProblem(problem: InputProblem): string {
  if (typeof problem?.message !== 'string') {
    throw new InvalidInputError([
      { code: 'wrong-type', path: 'problem', message: 'expected an InputProblem' },
    ]);
  }
  return [problem.object, problem.path, problem.message]
    .filter((part) => typeof part === 'string' && part)
    .join(': ');
}
