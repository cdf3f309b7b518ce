import { describe } from '../data/describe.js';
import { MAX_DEPTH, MAX_VALUES, TOO_DEEP, TOO_LARGE } from '../data/limits.js';
import { type Fields, isAbsent } from '../data/values.js';
import { type FieldPath, Input } from './field-path.js';
import { readObject } from './input-object.js';
import { type ItemType, isList, itemTypeOf } from './lists.js';
import { checkKindless, checkListFields, type WantedKinds } from './misplaced-objects.js';
import type { Problems } from './problems.js';
import { hasMetadataOrSpec } from './read-kind.js';
import { explainReply } from './replies.js';

/** Receives what documents hold. `at` is the position in the argument. */
export interface DocumentVisitor {
  /** The kinds that must not be lost. */
  readonly kinds: WantedKinds;
  /** An object of any kind. An item of a typed list has been given its `kind` and `apiVersion`. */
  readonly object: (fields: Fields, at: FieldPath) => void;
  readonly list?: ((fields: Fields, at: FieldPath) => void) | undefined;
}

/**
 * Visits the objects in mixed documents. It unwraps lists and nested arrays, skips empty documents and
 * unrelated data, and reports whatever else may hide an object. `name` is the argument's name.
 */
export function visitDocuments(
  documents: Iterable<unknown>,
  name: string,
  problems: Problems,
  visitor: DocumentVisitor,
): void {
  const walker = new DocumentWalker(name, visitor);
  let index = 0;
  for (const document of documents) {
    walker.visit(document, undefined, new Input(problems, document).at.in(name).in(index++), 1);
  }
}

class DocumentWalker {
  /** Lists that are being unwrapped, or have been. This detects cycles, and reads a shared list once. */
  private readonly unwrapped = new Map<readonly unknown[], 'open' | 'done'>();

  constructor(
    private readonly name: string,
    private readonly visitor: DocumentVisitor,
  ) {}

  visit(value: unknown, type: ItemType | undefined, at: FieldPath, depth: number): void {
    if (isAbsent(value)) return;
    if (Array.isArray(value)) {
      this.visitItems(value, type, at, depth);
    } else if (typeof value === 'string') {
      at.report(
        'wrong-type',
        `expected a Kubernetes object; got ${describe(value)}; parseManifests reads text`,
      );
    } else {
      const fields = readObject(value, at);
      if (fields) this.visitFields(fields, type, at, depth);
    }
  }

  private visitFields(fields: Fields, type: ItemType | undefined, at: FieldPath, depth: number): void {
    const reply = explainReply(fields);
    if (reply !== undefined) {
      at.report('wrapper', reply);
    } else if (isList(fields)) {
      checkListFields(fields, this.visitor.kinds, at);
      this.visitor.list?.(fields, at);
      this.visitItems(fields.items, itemTypeOf(fields), at.in('items'), depth);
    } else if (type && !fields.kind) {
      this.visitor.object(
        { ...fields, kind: type.kind, apiVersion: fields.apiVersion || type.apiVersion },
        at,
      );
    } else if (fields.kind || hasMetadataOrSpec(fields)) {
      this.visitor.object(fields, at);
    } else checkKindless(fields, this.visitor.kinds, at);
  }

  private visitItems(items: unknown, type: ItemType | undefined, at: FieldPath, depth: number): void {
    if (!Array.isArray(items)) {
      at.list(items);
      return;
    }
    const state = this.unwrapped.get(items);
    const isTooDeep = state === 'open' || depth > MAX_DEPTH;
    const excess = isTooDeep ? TOO_DEEP : items.length > MAX_VALUES ? TOO_LARGE : undefined;
    if (excess) at.input.at.in(this.name).report(excess.code, excess.message);
    if (excess || (state === 'done' && type === undefined)) return;
    this.unwrapped.set(items, 'open');
    for (let index = 0; index < items.length; index++) {
      const item: unknown = items[index];
      this.visit(item, Array.isArray(item) ? undefined : type, at.in(index), depth + 1);
    }
    this.unwrapped.set(items, 'done');
  }
}
