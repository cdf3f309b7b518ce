import type { Step } from '../internal/data/describe.js';

/** What a built-in struct or a custom resource's schema says about comparing a value. */
export interface Layout {
  /** An object whose keys are the user's, not the names of fields. */
  readonly isMap: boolean;
  readonly isQuantity: boolean;
  /** Whether a field manager owns the whole of it or nothing. */
  readonly isAtomic: boolean;
  /** The fields that identify a list's items: none in a set, and `undefined` where only position does. */
  readonly listKeys: readonly string[] | undefined;
  /** Whether this is a struct that declares the field. A map's keys are not declared. */
  declares(name: string): boolean;
  /** The value that a key field of this list item counts as when it is absent. */
  keyDefault(name: string): unknown;
  /** The layout of a field or item, if it is known. */
  below(step: Step): Layout | undefined;
}
