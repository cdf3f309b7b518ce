import type { Place } from '../internal/place.js';
import { type Fields, isAbsent, NO_ITEMS } from '../internal/values.js';

/** An item of a list in a stored status. */
export interface Entry {
  readonly fields: Fields;
  readonly at: Place;
}

/** The objects in the list at `at`. An empty item says nothing, and is left out. */
export function readEntries(list: unknown, at: Place): readonly Entry[] {
  return isAbsent(list) ? NO_ITEMS : at.items(list, undefined, readEntry);
}

function readEntry(item: unknown, at: Place): Entry | undefined {
  const fields = at.fields(item);
  return fields && { fields, at };
}
