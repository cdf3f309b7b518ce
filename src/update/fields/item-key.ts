import type { Layout } from '../../defaults/internal.js';
import { valueAt } from '../../internal/data/reach.js';
import { isFields, type OwnFields, setOwn } from '../../internal/data/values.js';
import { canonicalText } from '../../internal/read/copy.js';

/** A text that identifies a list item: by its key fields, or by its whole value if `keys` is empty. */
export function itemKey(item: unknown, keys: readonly string[]): string {
  if (keys.length === 0) return canonicalText(item);
  let text = '';
  for (const key of keys) {
    // Go leaves an empty key out of the item, though it is there in managedFields.
    const value = valueAt(item, key) ?? '';
    text += typeof value === 'string' ? `${value.length}:${value}` : `=${canonicalText(value)};`;
  }
  return text;
}

/** The item with a default for each key field that it lacks, such as a port's `protocol`. */
export function withKeyDefaults(item: unknown, keys: readonly string[], layout: Layout | undefined): unknown {
  let copy: OwnFields | undefined;
  for (const key of keys) {
    if ((valueAt(item, key) ?? null) !== null) continue;
    copy ??= isFields(item) ? { ...item } : {};
    setOwn(copy, key, layout?.keyDefault(key));
  }
  return copy ?? item;
}
