import { InvalidInputError } from '../../src/core/index.js';

export function deepFreeze<T>(value: T): T {
  if (typeof value === 'object' && value !== null && !Object.isFrozen(value)) {
    for (const child of Object.values(Object.freeze(value))) deepFreeze(child);
  }
  return value;
}

/** The problems that a call throws. Fails if it returns, or throws anything else. */
export function problemsOf(call: () => unknown) {
  try {
    call();
  } catch (error) {
    if (error instanceof InvalidInputError) return error.problems;
    throw error;
  }
  throw new Error('expected an InvalidInputError');
}
