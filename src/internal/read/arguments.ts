// Checks a function's arguments. A bad argument is a bug in the caller, so it throws even with `onInvalid`.

import { describe, type Step } from '../data/describe.js';
import { type Fields, isAbsent, isFields, NO_FIELDS } from '../data/values.js';
import { InvalidInputError } from './errors.js';
import { type FieldPath, Input } from './field-path.js';
import { Problems } from './problems.js';

/** Reads an argument, and throws every problem of it at once. A `name` starts each path. */
export function readArgument<T>(value: unknown, name: Step | undefined, read: (at: FieldPath) => T): T {
  const problems = new Problems();
  const result = read(new Input(problems, value).at.in(name));
  problems.settle();
  return result;
}

/** Reads the `options` argument, which may be absent. */
export function readOptions<T>(options: unknown, read: (fields: Fields, at: FieldPath) => T): T {
  requireOptions(options);
  // No value is passed, so the size limits do not apply: `previous` may describe a whole cluster.
  return readArgument(undefined, 'options', (at) => read(isFields(options) ? options : NO_FIELDS, at));
}

/** Reads the only option of a function: a boolean that is false by default. */
export function readFlag(options: unknown, name: string): boolean {
  if (isAbsent(options)) return false;
  return readArgument(options, 'options', (at) => at.boolean(at.fields(options)?.[name], name) ?? false);
}

/** Reads the items of any iterable. It creates no `FieldPath` for each, since there may be millions. */
export function readEach(
  items: Iterable<unknown>,
  at: FieldPath,
  read: (item: unknown, index: number) => void,
): void {
  let index = 0;
  for (const item of items) {
    read(item, index++);
    if (at.input.isFull) return;
  }
}

/** Reports each field that is not known: a misspelt one would quietly change what the call means. */
export function refuseUnknownFields(fields: Fields, known: readonly string[], at: FieldPath): void {
  const unknown = Object.keys(fields).filter((name) => !isAbsent(fields[name]) && !known.includes(name));
  for (const name of unknown.sort()) {
    at.in(name).report('unknown-field', `is not a field; expected ${known.join(', ')}`);
  }
}

/** The error for an argument of the wrong type. `path` is the argument's name. */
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
