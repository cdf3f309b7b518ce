import { valueAt } from '../../internal/data/reach.js';
import { canonicalText } from '../../internal/read/copy.js';

/** One text for list items that agree in the key fields, or with no keys, in everything. */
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
