import { Input, type Place } from '../internal/place.js';
import { Problems } from '../internal/problems.js';
import { isAbsent } from '../internal/values.js';

/** Reads a function's argument, whose name starts each path, and throws every problem of it at once. */
export function readArgument<T>(value: unknown, name: string, read: (at: Place) => T): T {
  const problems = new Problems();
  const result = read(new Input(problems, value).at.in(name));
  problems.settle();
  return result;
}

/** The one option of a function, which is off unless given. */
export function readFlag(options: unknown, name: string): boolean {
  if (isAbsent(options)) return false;
  return readArgument(options, 'options', (at) => at.boolean(at.fields(options)?.[name], name) ?? false);
}

/** No more problems than these are told of one input, so reading on would be of no use. */
const MAX_FAULTS = 1000;

/** Reads the items of any iterable. It makes no place for each, since there may be millions. */
export function readEach(
  items: Iterable<unknown>,
  at: Place,
  read: (item: unknown, index: number) => void,
): void {
  let index = 0;
  for (const item of items) {
    read(item, index++);
    if (at.input.faults > MAX_FAULTS) return;
  }
}
