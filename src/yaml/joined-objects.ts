// Finds two objects written into one map. A repeated key keeps its last value, so the first would be lost.

import { getOrCreate } from '../internal/data/collections.js';
import { isSame } from '../internal/data/same.js';
import { type Fields, isFields, NO_ITEMS } from '../internal/data/values.js';
import type { TextProblem } from './cursor.js';
import { endsWithSeparator, TRAILING_SEPARATOR } from './usual-causes.js';

/** Two objects in one list item repeat both of these. */
const ITEM_KEYS: readonly string[] = ['kind', 'metadata'];

/** Whether a repeat of this key can show two objects. Most keys cannot, and need no look-up. */
export function mayShowSecondObject(name: string, depth: number): boolean {
  return depth <= LIST_ITEM_DEPTH || name === 'kind' || name === 'metadata';
}

/** The depth of an item of a `List`: the document, `items`, the item. Only nested lists have deeper objects. */
const LIST_ITEM_DEPTH = 3;

/** The repeated keys of one map. */
interface Repeats {
  /** For each key, the offset of its first repeat, in the order of the text. */
  readonly offsets: Map<string, number>;
  /** Keys that so far come only from a merge. To override one is no repeat. */
  readonly merged: Set<string>;
  /** Whether a repeat replaced a different value. */
  losesValue: boolean;
}

export class RepeatedKeys {
  private readonly byMap = new Map<unknown, Repeats>();

  /** Call before `value` replaces `fields[name]`. */
  add(fields: Fields, name: string, value: unknown, offset: number): void {
    const repeats = this.repeatsOf(fields);
    if (repeats.merged.delete(name)) return;
    if (!repeats.offsets.has(name)) repeats.offsets.set(name, offset);
    repeats.losesValue ||= !isSame(fields[name], value);
  }

  /** Call before a merge sets these keys. */
  addMerged(fields: Fields, names: readonly string[], depth: number): void {
    for (const name of names) {
      if (mayShowSecondObject(name, depth) && !Object.hasOwn(fields, name))
        this.repeatsOf(fields).merged.add(name);
    }
  }

  /** A problem for the document, and for each item of its lists, that is really two objects. */
  findJoinedObjects(root: unknown, text: string): TextProblem[] {
    if (this.byMap.size === 0) return [];
    const problems: TextProblem[] = [];
    const check = (map: unknown, keys: readonly string[], cure: string): void => {
      const repeats = this.byMap.get(map);
      if (!repeats?.losesValue || !keys.every((key) => repeats.offsets.has(key))) return;
      const [start = 0] = repeats.offsets.values();
      const message = `a second object starts here, and would replace the first; ${cure}`;
      problems.push(findGluedDashes(text, start) ?? { offset: start, code: 'duplicate', message });
    };
    check(root, ['kind'], 'put "---" on a line between them');
    const checkItems = (list: unknown): void => {
      const items = isFields(list) ? list.items : list;
      for (const item of Array.isArray(items) ? items : NO_ITEMS) {
        check(item, ITEM_KEYS, 'start each item with "- "');
        checkItems(item);
      }
    };
    checkItems(root);
    return problems;
  }

  private repeatsOf(fields: Fields): Repeats {
    return getOrCreate(this.byMap, fields, () => ({
      offsets: new Map(),
      merged: new Set(),
      losesValue: false,
    }));
  }
}

/** Looks above the second object, past comments, for a separator at the end of the first one's last line. */
function findGluedDashes(text: string, secondObject: number): TextProblem | undefined {
  if (text[secondObject - 1] !== '\n') return undefined;
  for (let end = secondObject - 1; end > 0; ) {
    const start = text.lastIndexOf('\n', end - 1);
    const line = text.slice(start + 1, end).trim();
    if (endsWithSeparator(line))
      return { offset: end - 1, code: 'syntax-error', message: TRAILING_SEPARATOR };
    if (line !== '' && !line.startsWith('#')) break;
    end = start;
  }
  return undefined;
}
