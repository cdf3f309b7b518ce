import { type Fields, isFields, NO_FIELDS } from '../data/values.js';
import { groupKind, groupOf } from '../kube/kinds.js';
import type { FieldPath } from './field-path.js';

/** Finds lists that were given in part. The pages of one list share a kind and a `resourceVersion`. */
export class ListPages {
  /** For each list, the path of the first of its pages that has a continue token. */
  private readonly continued = new Map<string, FieldPath>();
  /** The lists whose last page was added. */
  private readonly ended = new Set<string>();

  add(page: Fields, at: FieldPath): void {
    const metadata = isFields(page.metadata) ? page.metadata : NO_FIELDS;
    const list = `${groupKind(groupOf(textOf(page.apiVersion)), textOf(page.kind))}/${textOf(metadata.resourceVersion)}`;
    // `_continue` is client-node's name.
    if (!metadata.continue && !metadata._continue) this.ended.add(list);
    else if (!this.continued.has(list)) this.continued.set(list, at);
    if (page.apiVersion && !page.kind) {
      const cause = 'kubectl prints it after the items, so the text may be cut short';
      at.in('kind').report('partial-list', `is missing: ${cause}; get the list again, or add "kind: List"`);
    }
  }

  /** Reports each list whose last page was not added. */
  reportPartial(): void {
    for (const [list, at] of this.continued) {
      if (this.ended.has(list)) continue;
      at.in('metadata')
        .in('continue')
        .report(
          'partial-list',
          'is set, but the last page of this list is not given; request the rest with this token, or list with no limit',
        );
    }
  }
}

function textOf(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}
