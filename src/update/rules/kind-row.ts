import { listAt, objectAt, valueAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import { type Fields, isAbsent, NO_FIELDS, type OwnFields } from '../../internal/data/values.js';
import { canonicalText } from '../../internal/read/copy.js';
import type { FieldPair } from '../fields/field-pair.js';

/** Everything that plans treat specially for one kind. */
export interface KindRow {
  /** Fields that the server or a controller sets. They are kept while the desired object leaves them unset. */
  readonly kept?: readonly KeepRule[];
  /** Fields that the server refuses to change. */
  readonly immutable?: readonly ImmutableRule[];
  /** Whether deleting the live object can destroy stored data. */
  readonly losesData?: (live: Fields) => boolean;
  /** Maps of stored data. A recreate loses the entries that the live object keeps and the desired one lacks. */
  readonly dataFields?: readonly string[];
  /** Removes generated values from a desired object that was copied from a live one. */
  readonly dropGenerated?: (desired: OwnFields) => void;
  /** Changes the body of a PUT that the server would otherwise refuse. It may replace top-level fields only. `live` is as it was given. */
  readonly adjustBody?: (body: OwnFields, desired: Fields, live: Fields) => void;
  /** Whether the server stores the `status` of a POST. */
  readonly createsStatus?: boolean;
  /** The form that the stamp digests, where a default has changed since stamps were first written. */
  readonly stampedForm?: (desired: Fields, given: Fields) => Fields;
  readonly apply?: ApplyRules;
}

/** What is special about a server-side apply of one kind. */
export interface ApplyRules {
  /** Changes the body in place. */
  readonly adjustBody?: (body: OwnFields, live: Fields | undefined) => void;
  /** Does to the merged and defaulted object what the server does before it stores it. */
  readonly adjustResult?: (result: OwnFields, live: Fields) => void;
  /** The field of `spec` that holds a `type` and a `rollingUpdate`, which only one type allows. */
  readonly strategyField?: string;
  /** A top-level field that the server never lists in managedFields. */
  readonly untrackedField?: string;
}

/** Rows by kind. */
export type KindRows = Readonly<Record<string, KindRow>>;

/** What to do with a live value. With `undefined`, managedFields and the stamp decide. */
export type KeepDecision = 'keep' | 'remove' | undefined;
export type KeepTest = (field: FieldPair, context: KeepContext) => KeepDecision;

export interface KeepRule {
  readonly path: string;
  /** Without it, the value is always kept. */
  readonly decide?: KeepTest;
  /** Keep the live value even if the desired object sets another, since our write would not last. */
  readonly evenIfSet?: boolean;
  /**
   * An apply follows the rule only if this is set. `restored`: the server puts the value back by itself.
   * `ignored`: the body must leave the value as it is, as for a path in `ignore`.
   */
  readonly inApply?: 'restored' | 'ignored';
}

/** What a keep rule may ask about the plan. */
export interface KeepContext {
  /** The two whole objects. */
  readonly root: FieldPair;
  /** The desired object, with the live value of each field in `ignore`. */
  readonly desired: unknown;
  /** The desired object before defaulting. */
  readonly given: Fields;
  readonly liveStatus: unknown;
  readonly hasManagedFields: boolean;
  /** True if there is a stamp, and the desired object has changed since it was written. */
  readonly hasChanged: boolean;
  /** Whether we set the live value, by managedFields or else by the stamp. `undefined` if neither shows it. */
  isOurs(field: FieldPair): boolean | undefined;
  /** True if an adopted manager owns the field, or we do and the desired object has changed since. */
  wasOurs(field: FieldPair): boolean;
  /** True if managedFields lists no owner, so that admission or the server added the field. */
  isUnowned(field: FieldPair): boolean;
  /** Computes a value once for each plan, for a rule that runs on every item of a list. */
  once<T>(compute: (context: KeepContext) => T): T;
}

export interface ImmutableRule {
  readonly path: string;
  /** Fields that a final `*` in the path does not cover. */
  readonly except?: readonly string[];
  /** True for a change that the server allows after all. */
  readonly unless?: Exception;
}

export type Exception = (before: unknown, after: unknown, transition: Transition) => boolean;

/** A write: the object before and after it, and the live status. */
export interface Transition {
  readonly live: Fields;
  readonly body: Fields;
  readonly status: unknown;
  readonly serverMinor: number;
}

// Building blocks that the rows of several kinds share.

export function keepIf(condition: unknown): KeepDecision {
  return condition ? 'keep' : undefined;
}

export const unlessOurs: KeepTest = (field, context) => keepIf(!context.wasOurs(field));
export const ifUnowned: KeepTest = (field, context) => keepIf(context.isUnowned(field));

/** Keeps a list item whose field `name` matches the pattern, unless we set it. */
export function where(name: string, pattern: RegExp): KeepTest {
  return (item, context) => (matches(item, name, pattern) ? unlessOurs(item, context) : undefined);
}

export function matches({ live }: FieldPair, name: string, pattern: RegExp): boolean {
  return pattern.test(String(valueAt(live, name)));
}

export function desiredSpec({ desired }: KeepContext): Fields {
  return objectAt(desired, 'spec') ?? NO_FIELDS;
}

/** Rules for fields that can never change. */
export function fixed(...paths: string[]): ImmutableRule[] {
  return paths.map((path) => ({ path }));
}

/**
 * For an immutable field that holds raw JSON, which the server compares byte by byte. The body must have its keys
 * in the live order.
 */
export function keepKeyOrder(name: string): NonNullable<KindRow['adjustBody']> {
  return (body, _desired, live) => {
    if (live[name] && isSame(body[name], live[name])) body[name] = JSON.parse(JSON.stringify(live[name]));
  };
}

export const wasUnset: Exception = (before) => isAbsent(before);

/** Whether each item of the list `part` is in the list `whole`. */
export function isSubset(part: unknown, whole: unknown): boolean {
  const texts = new Set(listAt(whole).map((item) => canonicalText(item)));
  return listAt(part).every((item) => texts.has(canonicalText(item)));
}
