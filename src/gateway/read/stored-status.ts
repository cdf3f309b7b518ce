import type { Fields } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';

/** An item of a list in a stored status. */
export interface StoredEntry {
  readonly fields: Fields;
  readonly at: FieldPath;
}

/** The objects in the list at `at`. `null` items are left out. */
export function readEntries(list: unknown, at: FieldPath): readonly StoredEntry[] {
  return at.items(list, undefined, (item, itemAt) => {
    const fields = itemAt.fields(item);
    return fields && { fields, at: itemAt };
  });
}
