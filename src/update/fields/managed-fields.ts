import { findExcess } from '../../internal/data/limits.js';
import { type Fields, getOwn, isFields } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { itemKey } from './item-key.js';

/** One entry of `metadata.managedFields`. */
export interface Manager {
  readonly name: string;
  /** It used server-side apply, which lists the fields that it sent but not the objects around them. */
  readonly applies: boolean;
  readonly subresource: string;
}

/** What one manager owns at and below one field. */
export class FieldSet {
  private isEmpty: boolean | undefined = undefined;
  private items: ItemSets | undefined = undefined;

  constructor(
    readonly manager: Manager,
    private readonly set: Fields,
    /** True if the manager owns an atomic value that contains this field. The field itself is not listed. */
    readonly isInherited: boolean = false,
  ) {}

  /** Nothing is listed below it: a scalar, an atomic value, or an object that was empty. */
  get isLeaf(): boolean {
    this.isEmpty ??= Object.keys(this.set).length === 0;
    return this.isEmpty;
  }

  /** Whether the manager put the value here, and did not only change something inside it. */
  get setsValue(): boolean {
    return this.manager.applies || this.set['.'] !== undefined || this.isLeaf;
  }

  /** The fields that identify the items of a list here, as in `Layout.listKeys`. */
  get listKeys(): readonly string[] | undefined {
    this.items ??= readItemSets(this.set);
    return this.items.keys;
  }

  inherit(): FieldSet {
    return this.isInherited ? this : new FieldSet(this.manager, this.set, true);
  }

  onField(name: string): FieldSet | undefined {
    return this.on(getOwn(this.set, `f:${name}`));
  }

  onItem(item: unknown): FieldSet | undefined {
    const keys = this.listKeys;
    return keys && this.on(this.items?.byKey.get(itemKey(item, keys)));
  }

  private on(set: unknown): FieldSet | undefined {
    return isFields(set) ? new FieldSet(this.manager, set) : undefined;
  }
}

/** Each manager's field set. Skips entries with no `fieldsV1`, which some caches remove. */
export function readManagedFields(managedFields: unknown, metadata: FieldPath): FieldSet[] {
  return metadata.items(managedFields, 'managedFields', (item, at) => {
    const entry = at.fields(item);
    const set = at.fields(entry?.fieldsV1, 'fieldsV1');
    if (entry === undefined || set === undefined) return undefined;
    const owner = new FieldSet(
      {
        name: at.string(entry.manager, 'manager') ?? '',
        applies: at.string(entry.operation, 'operation') === 'Apply',
        subresource: at.string(entry.subresource, 'subresource') ?? '',
      },
      set,
    );
    return owner.isLeaf ? undefined : owner;
  });
}

interface ItemSets {
  readonly keys: readonly string[] | undefined;
  readonly byKey: ReadonlyMap<string, unknown>;
}

/** Items are listed as `k:{"name":"web"}`, or in a set as `v:"web"`. */
function readItemSets(set: Fields): ItemSets {
  const items: { readonly value: unknown; readonly set: unknown }[] = [];
  const names = new Set<string>();
  for (const text of Object.keys(set)) {
    const value = /^[kv]:/.test(text) ? parseItem(text.slice(2)) : undefined;
    if (value === undefined) continue;
    if (text.startsWith('k') && isFields(value)) for (const name of Object.keys(value)) names.add(name);
    items.push({ value, set: set[text] });
  }
  const keys = [...names].sort().slice(0, MOST_KEYS);
  const byKey = new Map(items.map((item) => [itemKey(item.value, keys), item.set]));
  return { keys: items.length > 0 ? keys : undefined, byKey };
}

/** No real list has more key fields. The limit bounds the work for each item. */
const MOST_KEYS = 16;

function parseItem(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return findExcess(value) ? undefined : value;
  } catch {
    return undefined;
  }
}
