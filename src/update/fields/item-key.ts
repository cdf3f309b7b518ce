import { valueAt } from '../../internal/data/reach.js';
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
