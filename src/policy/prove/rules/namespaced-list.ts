import { append } from '../../../internal/data/collections.js';

/** Items in order, each of which is confined to one namespace or to none. */
export class NamespacedList<T extends { readonly namespace: string | undefined }> {
  readonly items: T[] = [];
  private readonly positions = new Map<string | undefined, number[]>();

  constructor(items: readonly T[] = []) {
    for (const item of items) this.add(item);
  }

  /** The namespaces that have items of their own. */
  get namespaces(): string[] {
    return [...this.positions.keys()].filter((name) => name !== undefined);
  }

  /** Whether any item is confined to a namespace. */
  get hasNamespaces(): boolean {
    return this.positions.size > (this.positions.has(undefined) ? 1 : 0);
  }

  add(item: T): void {
    append(this.positions, item.namespace, this.items.push(item) - 1);
  }

  has(namespace: string | undefined): boolean {
    return namespace !== undefined && this.positions.has(namespace);
  }

  /**
   * The items that apply in a namespace. For `undefined`, those that apply in one with no items of its own.
   */
  in(namespace: string | undefined): readonly T[] {
    const shared = this.positions.get(undefined) ?? [];
    const own = namespace === undefined ? [] : (this.positions.get(namespace) ?? []);
    if (shared.length + own.length === this.items.length) return this.items;
    return shared
      .concat(own)
      .sort((a, b) => a - b)
      .map((position) => this.items[position] as T);
  }

  /** The items that can overlap one of this namespace, or of none. */
  around(namespace: string | undefined): readonly T[] {
    return namespace === undefined ? this.items : this.in(namespace);
  }
}
