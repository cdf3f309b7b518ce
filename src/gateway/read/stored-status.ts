import { type Fields, NO_ITEMS } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { withItem } from '../model/short-list.js';

/** An item of a list in a stored status. */
export interface Entry {
  readonly fields: Fields;
  readonly at: FieldPath;
}

/** The objects in the list at `at`. An empty item says nothing, and is left out. */
export function readEntries(list: unknown, at: FieldPath): readonly Entry[] {
  const items = at.list(list);
  let entries: readonly Entry[] = NO_ITEMS;
  for (let index = 0; index < items.length; index++) {
    const fields = at.fields(items[index], index);
    if (fields) entries = withItem(entries, { fields, at: at.in(index) });
  }
  return entries;
}
