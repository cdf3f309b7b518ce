import { findExcess } from '../../internal/data/limits.js';
import { type Fields, isFields, type OwnFields, setOwn } from '../../internal/data/values.js';
import { canonicalText } from '../../internal/read/copy.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { childOf, type FieldsV1, isMember, LEAF, nest } from './fields-v1.js';
import { itemKey } from './item-key.js';
import { isEmpty } from './json.js';

/** One entry of `metadata.managedFields`. */
export interface Manager {
  readonly name: string;
  /** It used server-side apply, which lists the fields that it sent but not the objects around them. */
  readonly applies: boolean;
  readonly subresource: string;
  readonly apiVersion: string;
  /** The entry as it was given. */
  readonly entry: Fields;
}

/** What one manager owns at and below one field. */
export class FieldSet {
  private knownLeaf: boolean | undefined = undefined;
  private items: ItemSets | undefined = undefined;

  constructor(
    readonly manager: Manager,
    readonly set: FieldsV1,
    /** The set around this one, and the key of this one in it. */
    private readonly parent?: FieldSet,
    private readonly key: string = '',
    /** True if the manager owns an atomic value that contains this field. The field itself is not listed. */
    readonly isInherited: boolean = false,
  ) {}

  /** Nothing is listed below it: a scalar, an atomic value, or an object that was empty. */
  get isLeaf(): boolean {
    this.knownLeaf ??= isEmpty(this.set);
    return this.knownLeaf;
  }

  /** Whether the manager owns this very field, and not only something above or below it. */
  get isMember(): boolean {
    return !this.isInherited && isMember(this.set);
  }

  /** This part of the manager's fields, as a set of paths from the root of the object. */
  get fromRoot(): FieldsV1 {
    const keys: string[] = [];
    for (let at: FieldSet = this; at.parent; at = at.parent) keys.push(at.key);
    return nest(keys.reverse(), this.set);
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
    return this.isInherited ? this : new FieldSet(this.manager, this.set, this.parent, this.key, true);
  }

  onField(name: string): FieldSet | undefined {
    return this.on(`f:${name}`);
  }

  onItem(item: unknown): FieldSet | undefined {
    const keys = this.listKeys;
    return keys && this.on(this.items?.byKey.get(itemKey(item, keys)));
  }

  private on(key: string | undefined): FieldSet | undefined {
    const set = key === undefined ? undefined : childOf(this.set, key);
    return set && new FieldSet(this.manager, set, this, key);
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
        apiVersion: at.string(entry.apiVersion, 'apiVersion') ?? '',
        entry,
      },
      set,
    );
    return owner.isLeaf ? undefined : owner;
  });
}

/** A copy with each item's key spelt as `canonicalText` does. The server escapes more characters, such as `<`. */
export function respell(set: FieldsV1): FieldsV1 {
  const copy: OwnFields = {};
  for (const key of Object.keys(set)) {
    const item = parseItem(key);
    const spelling = item === undefined ? key : key.slice(0, 2) + canonicalText(item);
    setOwn<unknown>(copy, spelling, respell(childOf(set, key) ?? LEAF));
  }
  return copy;
}

interface ItemSets {
  readonly keys: readonly string[] | undefined;
  /** The key in the set, by `itemKey`. */
  readonly byKey: ReadonlyMap<string, string>;
}

/** Items are listed as `k:{"name":"web"}`, or in a set as `v:"web"`. */
function readItemSets(set: Fields): ItemSets {
  const items: { readonly value: unknown; readonly text: string }[] = [];
  const names = new Set<string>();
  for (const text of Object.keys(set)) {
    const value = parseItem(text);
    if (value === undefined) continue;
    if (text.startsWith('k') && isFields(value)) for (const name of Object.keys(value)) names.add(name);
    items.push({ value, text });
  }
  const keys = [...names].sort().slice(0, MOST_KEYS);
  const byKey = new Map(items.map((item) => [itemKey(item.value, keys), item.text]));
  return { keys: items.length > 0 ? keys : undefined, byKey };
}

/** No real list has more key fields. The limit bounds the work for each item. */
const MOST_KEYS = 16;

function parseItem(key: string): unknown {
  if (!/^[kv]:/.test(key)) return undefined;
  try {
    const value: unknown = JSON.parse(key.slice(2));
    return findExcess(value) ? undefined : value;
  } catch {
    return undefined;
  }
}
