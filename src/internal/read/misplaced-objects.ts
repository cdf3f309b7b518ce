// Finds objects in fields where nothing looks for them. Left alone, they would be skipped in silence.

import { MAX_VALUES } from '../data/limits.js';
import { type Fields, isAbsent, isFields } from '../data/values.js';
import type { FieldPath } from './field-path.js';
import { findCollectedKind, isList } from './lists.js';

/** How many levels of maps and lists are searched. Jsonnet output nests objects about this deep. */
const SEARCH_DEPTH = 4;

/** Reports a list whose objects are not under `items`. */
export function checkListFields(list: Fields, at: FieldPath): void {
  if (!isAbsent(list.items)) return;
  for (const name of Object.keys(list).sort()) {
    const value = list[name];
    const first: unknown = Array.isArray(value) ? value[0] : undefined;
    if (isFields(first) && first.metadata !== undefined) {
      at.in(name).report('unknown-field', 'is not a field of a list; put the objects under "items"');
    }
  }
}

/**
 * Checks a document that has no `kind`, `metadata` or `spec`. Unrelated data is no problem, even where it
 * mentions objects among other things, as a Helm chart's values may.
 */
export function checkKindless(fields: Fields, at: FieldPath): void {
  const names = Object.keys(fields).sort();
  const named = (wanted: string): string | undefined => names.find((name) => name.toLowerCase() === wanted);
  const kind = named('kind');
  if (kind !== undefined && kind !== 'kind' && (named('metadata') ?? named('items'))) {
    at.in(kind).report('missing-kind', 'is not "kind"; the names of fields are case-sensitive');
    return;
  }
  const holder =
    names.find((name) => isListReply(fields[name])) ??
    (new ObjectSearch().findsOnlyObjects(fields) ? names.find((name) => !isAbsent(fields[name])) : undefined);
  if (holder !== undefined) {
    at.in(holder).report(
      'wrapper',
      'holds Kubernetes objects; pass each as a document, or as an item of a List',
    );
  }
}

function isListReply(value: unknown): boolean {
  return isFields(value) && typeof value.kind === 'string' && Array.isArray(value.items) && isList(value);
}

class ObjectSearch {
  private hasCollectedKind = false;
  private readonly visited = new Set<object>();

  /** Whether a value holds nothing but Kubernetes objects, and `Resources` would hold one of them. */
  findsOnlyObjects(value: unknown): boolean {
    return this.visit(value, 0) && this.hasCollectedKind;
  }

  private visit(value: unknown, depth: number): boolean {
    if (isAbsent(value)) return true;
    if (!(isFields(value) || Array.isArray(value)) || depth > SEARCH_DEPTH) return false;
    if (this.visited.has(value)) return true;
    this.visited.add(value);
    if (isFields(value) && typeof value.kind === 'string' && isFields(value.metadata)) {
      this.hasCollectedKind ||= findCollectedKind(value) !== undefined;
      return true;
    }
    const children: readonly unknown[] = Array.isArray(value) ? value : Object.values(value);
    return children.length <= MAX_VALUES && children.every((child) => this.visit(child, depth + 1));
  }
}
