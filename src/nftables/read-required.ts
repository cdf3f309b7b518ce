// The feed writes every field of a message. A missing one is a problem, and never reads as empty.

import type { Step } from '../internal/data/describe.js';
import type { FieldPath } from '../internal/read/field-path.js';

/** A required string; `""` after a problem. */
export function readText(value: unknown, step: Step | undefined, at: FieldPath): string {
  return at.string(at.required(value, step), step) ?? '';
}

/** The valid items of a required list. */
export function readRequiredItems<T>(
  value: unknown,
  step: Step,
  at: FieldPath,
  read: (item: unknown, at: FieldPath) => T | undefined,
): T[] {
  return at.items(at.required(value, step), step, read);
}
