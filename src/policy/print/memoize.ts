import { getOrCreate } from '../../internal/data/collections.js';

/** A function that computes its result once for each argument. The result must not be `undefined`. */
export function memoize<K, V>(compute: (key: K) => V): (key: K) => V {
  const results = new Map<K, V>();
  return (key) => getOrCreate(results, key, compute);
}

/** As `memoize`, for arguments that are equal if their keys are. */
export function memoizeBy<A, V>(
  keyOf: (argument: A) => string,
  compute: (argument: A) => V,
): (argument: A) => V {
  const results = new Map<string, V>();
  return (argument) => getOrCreate(results, keyOf(argument), () => compute(argument));
}
