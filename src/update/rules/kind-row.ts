import { listAt, objectAt, valueAt } from '../../internal/data/reach.js';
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
  /** Removes generated values from a desired object that was copied from a live one. */
  readonly dropGenerated?: (desired: OwnFields) => void;
  /** Changes the body of a PUT that the server would otherwise refuse. It may replace top-level fields only. */
  readonly adjustBody?: (body: OwnFields, desired: Fields, live: Fields) => void;
  /** Whether the server stores the `status` of a POST. */
  readonly createsStatus?: boolean;
}

/** Rows by kind. */
export type KindRows = Readonly<Record<string, KindRow>>;

/** What to do with a live value. With `undefined`, managedFields and the stamp decide. */
export type KeepDecision = 'keep' | 'remove' | undefined;
export type KeepTest = (field: FieldPair, context: RuleContext) => KeepDecision;

export interface KeepRule {
  readonly path: string;
  /** Without it, the value is always kept. */
  readonly decide?: KeepTest;
  /** Keep the live value even if the desired object sets another, since our write would not last. */
  readonly evenIfSet?: boolean;
}

/** What a keep rule may ask about the plan. */
export interface RuleContext {
  /** The two whole objects. */
  readonly root: FieldPair;
  /** True if we own the field, and the desired object has changed since our last write. */
  wasOurs(field: FieldPair): boolean;
  /** True if managedFields lists no owner, so that admission or the server added the field. */
  isUnowned(field: FieldPair): boolean;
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
}

// Building blocks that the rows of several kinds share.

export function keepIf(condition: unknown): KeepDecision {
  return condition ? 'keep' : undefined;
}

export const unlessOurs: KeepTest = (field, context) => keepIf(!context.wasOurs(field));
export const ifUnowned: KeepTest = (field, context) => keepIf(context.isUnowned(field));

/** Keeps a list item whose field `name` matches the pattern. */
export function where(name: string, pattern: RegExp): KeepTest {
  return ({ live }) => keepIf(pattern.test(String(valueAt(live, name))));
}

export function desiredSpec({ root }: RuleContext): Fields {
  return objectAt(root.desired, 'spec') ?? NO_FIELDS;
}

/** Rules for fields that can never change. */
export function fixed(...paths: string[]): ImmutableRule[] {
  return paths.map((path) => ({ path }));
}

export const wasUnset: Exception = (before) => isAbsent(before);

/** Whether each item of the list `part` is in the list `whole`. */
export function isSubset(part: unknown, whole: unknown): boolean {
  const texts = new Set(listAt(whole).map((item) => canonicalText(item)));
  return listAt(part).every((item) => texts.has(canonicalText(item)));
}
