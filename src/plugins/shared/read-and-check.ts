import type { FieldPath } from '../../internal/read/field-path.js';

/** What `read` gives, and whether it reported no problem. Unlike `attempt`, it keeps the valid parts of a result. */
export function readAndCheck<T>(at: FieldPath, read: () => T): [result: T, isValid: boolean] {
  let result: T | undefined;
  const isValid = at.attempt(() => {
    result = read();
    return true;
  });
  return [result as T, isValid === true];
}
