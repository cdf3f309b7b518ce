import { memoize } from './memoize.js';

/** Returns a function that gives equal keys the same small number, so that long ones are compared once. */
export function newNumbering<K>(): (key: K) => number {
  let next = 0;
  return memoize(() => next++);
}
