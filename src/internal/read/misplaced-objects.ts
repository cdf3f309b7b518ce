// Finds objects in fields where nothing looks for them. Left alone, they would be skipped in silence.

import { MAX_VALUES } from '../data/limits.js';
import { type Fields, isAbsent, isFields } from '../data/values.js';
import type { FieldPath } from './field-path.js';
import { findCollectedKind, isList, startsWithObject } from './lists.js';

/** How many levels of maps and lists are searched. Jsonnet output nests objects about this deep. */
const SEARCH_DEPTH = 4;

/** Which objects the caller reads: those that `Resources` holds, or all. */
export type WantedKinds = 'collected' | 'all';

/** Reports a list that has no `items`, and has objects under another field. */
export function checkListFields(list: Fields, wanted: WantedKinds, at: FieldPath): void {
  const isEmpty = isAbsent(list.items) || (Array.isArray(list.items) && list.items.length === 0);
  if (!isEmpty) return;
  for (const name of Object.keys(list).sort()) {
    if (startsWithObject(list[name]) || new ObjectSearch(wanted).findsOnlyObjects(list[name])) {
      at.in(name).report('unknown-field', 'is not a field of a list; put the objects under "items"');
    }
  }
}

/**
 * Checks a document that has no `kind`, `metadata` or `spec`. Unrelated data is no problem, even where it
 * mentions objects among other things, as a Helm chart's values may.
 */
export function checkKindless(fields: Fields, wanted: WantedKinds, at: FieldPath): void {
  const { apiVersion, ...content } = fields;
  const names = Object.keys(content).sort();
  const findName = (lowerCase: string): string | undefined =>
    names.find((name) => name.toLowerCase() === lowerCase);
  const kind = findName('kind');
  const holder =
    names.find((name) => isListReply(content[name])) ??
    (new ObjectSearch(wanted).findsOnlyObjects(content)
      ? names.find((name) => !isAbsent(content[name]))
      : undefined);
  if (kind !== undefined && kind !== 'kind' && (findName('metadata') ?? findName('items'))) {
    at.in(kind).report('missing-kind', 'is not "kind"; the names of fields are case-sensitive');
  } else if (holder !== undefined) {
    at.in(holder).report(
      'wrapper',
      'holds Kubernetes objects; pass each as a document, or as an item of a List',
    );
  } else if (wanted === 'all' && apiVersion) {
    at.in('kind').report('missing-kind', 'is required; the text may be cut short');
  }
}

function isListReply(value: unknown): boolean {
  return isFields(value) && typeof value.kind === 'string' && Array.isArray(value.items) && isList(value);
}

class ObjectSearch {
  private hasWantedKind = false;
  private readonly visited = new Set<object>();

  constructor(private readonly wanted: WantedKinds) {}

  /** Whether a value holds nothing but Kubernetes objects, and one of them is wanted. */
  findsOnlyObjects(value: unknown): boolean {
    return this.visit(value, 0) && this.hasWantedKind;
  }

  private visit(value: unknown, depth: number): boolean {
    if (isAbsent(value)) return true;
    if (!(isFields(value) || Array.isArray(value)) || depth > SEARCH_DEPTH) return false;
    if (this.visited.has(value)) return true;
    this.visited.add(value);
    if (isFields(value) && typeof value.kind === 'string' && isFields(value.metadata)) {
      this.hasWantedKind ||= this.wanted === 'all' || findCollectedKind(value) !== undefined;
      return true;
    }
    const children: readonly unknown[] = Array.isArray(value) ? value : Object.values(value);
    return children.length <= MAX_VALUES && children.every((child) => this.visit(child, depth + 1));
  }
}
