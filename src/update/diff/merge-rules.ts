import { isAbsent } from '../../internal/data/values.js';
import type { FieldPair } from '../fields/field-pair.js';
import type { Ignored } from './ignored.js';
import type { Kept } from './kept.js';

/** `by-parts`: each field or item inside is decided separately. */
export type FieldAction = 'keep' | 'remove' | 'by-parts';

/** What a merge asks about each difference. A PUT and a server-side apply answer differently. */
export interface MergeRules {
  readonly root: FieldPair;
  readonly kept: Kept;
  readonly ignored: Ignored;
  /** Whether the order of finalizers and owner references is no difference. */
  readonly ignoresMetadataOrder: boolean;
  /** What to do with a value that only the live object has. */
  onLiveOnly(field: FieldPair): FieldAction;
  /** Whether to keep the live value though the desired one differs. */
  keepsLiveValue(field: FieldPair): boolean;
  /** Whether the server dropped a field that we sent, as it does behind a closed feature gate. */
  wasDropped(field: FieldPair): boolean;
  /** Whether a difference in an immutable field may be a default, or a field that the server drops. */
  mayBeServerChange(field: FieldPair): boolean;
}

/** Whether a value that only the live object has may be a default of a server newer than 1.34. */
export function mayBeNewDefault({ desired, isUnknown, structField }: FieldPair): boolean {
  return isAbsent(desired) && (isUnknown || structField?.since !== undefined);
}

/** A map or a keyed list, whose parts have owners of their own. */
export function isCollection({ layout, live, isItem, owners }: FieldPair): boolean {
  if (isItem || typeof live !== 'object' || Object.keys(live ?? {}).length === 0) return false;
  if (!Array.isArray(live)) return layout?.isMap === true && !layout.isAtomic;
  return layout?.listKeys !== undefined || owners.some((owner) => owner.listKeys);
}
