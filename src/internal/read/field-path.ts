import { describe, joinPath, quote, type Step } from '../data/describe.js';
import { type Excess, findExcess, MAX_PROBLEMS } from '../data/limits.js';
import { parseTime } from '../data/time.js';
import { type Fields, isAbsent, isDate, isFields, NO_ITEMS } from '../data/values.js';
import type { Format } from '../kube/formats.js';
import type { InputProblem } from './errors.js';
import type { Problems } from './problems.js';

/** Once this many items have been read from one object, its size is checked against the limits. */
const ITEMS_BEFORE_MEASURING = 20_000;

/** The object or argument that is being read. */
export class Input {
  private problemCount = 0;
  private items = 0;
  private notes = 0;
  private excess: Excess | undefined = undefined;

  constructor(
    readonly problems: Problems,
    /** The whole of it, as the user gave it. */
    readonly value: unknown,
    private readonly givenKey?: string,
  ) {}

  /** The key that its problems name. */
  get key(): string | undefined {
    return this.givenKey;
  }

  /** Whether messages must leave out its values, as for a Secret. */
  get hidesValues(): boolean {
    return false;
  }

  /** Whether no problem has been reported for it so far. */
  get isValid(): boolean {
    return this.problemCount === 0;
  }

  /** The result of `read`, or `undefined` if it reported a problem for this input. */
  attempt<T>(read: () => T): T | undefined {
    const before = this.problemCount;
    const result = read();
    return this.problemCount === before ? result : undefined;
  }

  /** Whether it has reached the limit on problems, so that reading should stop. */
  get isFull(): boolean {
    return this.problemCount > MAX_PROBLEMS;
  }

  /** The path of its root. */
  get at(): FieldPath {
    return new FieldPath(this, undefined, undefined);
  }

  report(code: string, path: string, message: string): void {
    this.problemCount++;
    if (this.problemCount <= MAX_PROBLEMS) this.problems.found.push(this.problem(code, path, message));
    else if (this.problemCount === MAX_PROBLEMS + 1) {
      this.problems.found.push(this.problem('too-many-problems', '', 'has more problems than these 1,000'));
    }
  }

  /** Records a finding for the linter, up to the same limit as problems. */
  note(code: string, at: FieldPath, message: string): void {
    if (++this.notes <= MAX_PROBLEMS) this.problems.notes?.push(this.problem(code, at.path, message));
  }

  problem(code: string, path: string, message: string): InputProblem {
    const object = this.key;
    return object === undefined ? { code, path, message } : { code, object, path, message };
  }

  /** Counts items that are about to be read, and returns false if the object is too large: shared parts can make billions. */
  admits(count: number): boolean {
    const before = this.items;
    this.items += count;
    if (this.items <= ITEMS_BEFORE_MEASURING) return true;
    if (before <= ITEMS_BEFORE_MEASURING) {
      this.excess = findExcess(this.value);
      if (this.excess) this.report(this.excess.code, '', this.excess.message);
    } else if (this.excess) {
      // Reported once, but counted each time, so that `attempt` fails for every list that is not read.
      this.problemCount++;
    }
    return this.excess === undefined;
  }
}

/**
 * A field of an input, with methods that read and check values. The path is turned into text only when a
 * problem is reported.
 *
 * Each reading method takes a value and its name or index, so no path is made for a valid scalar:
 * `at.string(spec.nodeName, 'nodeName')`. With no step, the value is this field's own. `null` is
 * absent. A bad value is reported, and then reads as absent.
 */
export class FieldPath {
  constructor(
    readonly input: Input,
    private readonly parent: FieldPath | undefined,
    private readonly step: Step | undefined,
  ) {}

  /** The path of a field or item below this one. */
  in(step: Step | undefined): FieldPath {
    return step === undefined ? this : new FieldPath(this.input, this, step);
  }

  get path(): string {
    return this.parent === undefined || this.step === undefined ? '' : joinPath(this.parent.path, this.step);
  }

  /** The result of `read`, or `undefined` if it reported a problem. Callers use it to fail closed on a part. */
  attempt<T>(read: () => T): T | undefined {
    return this.input.attempt(read);
  }

  /** Records a problem: something that the API server would refuse. */
  report(code: string, message: string): undefined {
    this.input.report(code, this.path, message);
    return undefined;
  }

  /** Records, for a linter, what the API server would accept though it is a mistake. */
  note(code: string, message: string): undefined {
    this.input.note(code, this, message);
    return undefined;
  }

  /** Notes each field that the API server would drop. Costs nothing unless a linter is reading. */
  noteUnknownFields(fields: Fields, known: readonly string[]): void {
    if (this.input.problems.notes === undefined) return;
    for (const name of Object.keys(fields).sort()) {
      if (fields[name] === undefined || known.includes(name)) continue;
      const names = known.filter((field) => !field.startsWith('_')).join(', ');
      this.in(name).note('unknown-field', `is not a field, so it is ignored; expected ${names}`);
    }
  }

  /** A value of this input, for a message. Use it for every value, so that a Secret's never shows. */
  describe(value: unknown): string {
    return this.input.hidesValues ? 'a hidden value' : describe(value);
  }

  /** Reports a value of the wrong type, with the usual fix. */
  wrongType(expected: string, value: unknown): undefined {
    return this.report(
      'wrong-type',
      `expected ${expected}; got ${this.describe(value)}${fixFor(expected, value)}`,
    );
  }

  /** Reports a value of the right type that is not allowed. */
  invalid(expected: string, value: unknown): undefined {
    const got = typeof value === 'number' && !this.input.hidesValues ? value : this.describe(value);
    return this.report('invalid-value', `expected ${expected}; got ${got}`);
  }

  /** Passes a value on, and reports it if it is absent: `at.string(at.required(x.name, 'name'), 'name')`. */
  required(value: unknown, step?: Step): unknown {
    return isAbsent(value) ? this.in(step).report('required', 'is required') : value;
  }

  fields(value: unknown, step?: Step): Fields | undefined {
    if (isFields(value)) return value;
    return isAbsent(value) ? undefined : this.in(step).wrongType('an object', value);
  }

  /** A list's items; none if it is absent or bad. */
  list(value: unknown, step?: Step): readonly unknown[] {
    if (Array.isArray(value)) return this.input.admits(value.length) ? value : NO_ITEMS;
    if (!isAbsent(value)) this.in(step).wrongType('a list', value);
    return NO_ITEMS;
  }

  /** Reads each item of a list at its own path, and leaves out those that give `undefined`. */
  items<T>(
    value: unknown,
    step: Step | undefined,
    read: (item: unknown, at: FieldPath) => T | undefined,
  ): T[] {
    const list = this.list(value, step);
    const results: T[] = [];
    if (list.length === 0) return results;
    const at = this.in(step);
    for (let index = 0; index < list.length; index++) {
      const result = read(list[index], at.in(index));
      if (result !== undefined) results.push(result);
    }
    return results;
  }

  string(value: unknown, step?: Step, format?: Format): string | undefined {
    if (typeof value !== 'string') {
      return isAbsent(value) ? undefined : this.in(step).wrongType('a string', value);
    }
    return format === undefined || format.accepts(value)
      ? value
      : this.in(step).invalid(format.expected, value);
  }

  oneOf<T extends string>(value: unknown, step: Step | undefined, choices: readonly T[]): T | undefined {
    const text = this.string(value, step);
    if (text === undefined) return undefined;
    return (
      choices[choices.indexOf(text as T)] ?? this.in(step).invalid(choices.map(quote).join(' or '), text)
    );
  }

  boolean(value: unknown, step?: Step): boolean | undefined {
    if (typeof value === 'boolean') return value;
    return isAbsent(value) ? undefined : this.in(step).wrongType('true or false', value);
  }

  integer(value: unknown, step: Step | undefined, min: number, max: number): number | undefined {
    if (typeof value !== 'number') {
      return isAbsent(value) ? undefined : this.in(step).wrongType('a number', value);
    }
    if (Number.isInteger(value) && value >= min && value <= max) return value;
    return this.in(step).invalid(`a whole number from ${min} to ${max}`, value);
  }

  /** A `Date` or an RFC 3339 text, as milliseconds since 1970. */
  time(value: unknown, step?: Step): number | undefined {
    if (isAbsent(value)) return undefined;
    const expected = 'a time, such as "2025-01-02T03:04:05Z"';
    if (typeof value !== 'string' && !isDate(value)) return this.in(step).wrongType(expected, value);
    return parseTime(value) ?? this.in(step).invalid(expected, value);
  }
}

function fixFor(expected: string, value: unknown): string {
  const scalar = typeof value === 'number' || typeof value === 'boolean' || isDate(value);
  if (expected === 'a string') return scalar ? '; quote it' : '';
  if (expected === 'a list') return '; write it as a list, in [ ] or after "- "';
  if (expected === 'an object') {
    if (Array.isArray(value)) return '; write its fields without [ ] or "- "';
    return typeof value === 'object' ? '; use a plain object' : '; write it as "field: value" pairs';
  }
  const unquoted = expected === 'a number' || expected === 'true or false';
  return unquoted && typeof value === 'string' ? `; write ${expected} without quotes` : '';
}
