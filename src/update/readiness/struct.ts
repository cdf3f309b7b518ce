import { type Fields, NO_FIELDS, NO_ITEMS } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';

/** A struct within a live object. A field of the wrong type is reported, and then reads as absent. */
export class Struct {
  private readonly fields: Fields;

  constructor(
    value: unknown,
    private readonly at: FieldPath,
  ) {
    this.fields = at.fields(value) ?? NO_FIELDS;
  }

  /** The struct in a field. It is empty if the field is absent. */
  in(name: string): Struct {
    return new Struct(this.fields[name], this.at.in(name));
  }

  items(name: string): Struct[] {
    return this.at.items(this.fields[name], name, (item, at) => new Struct(item, at));
  }

  /** The items of a list whose shape a custom resource may define in its own way. Nothing is reported. */
  uncheckedItems(name: string): readonly unknown[] {
    const value = this.fields[name];
    return Array.isArray(value) ? this.at.list(value, name) : NO_ITEMS;
  }

  /** A field whose type a custom resource may choose. Nothing is reported. */
  unchecked(name: string): unknown {
    return this.fields[name];
  }

  text(name: string): string | undefined {
    return this.at.string(this.fields[name], name);
  }

  count(name: string): number | undefined {
    return this.at.integer(this.fields[name], name, 0, Number.MAX_SAFE_INTEGER);
  }

  flag(name: string): boolean {
    return this.at.boolean(this.fields[name], name) ?? false;
  }

  /** In milliseconds since 1970. */
  time(name: string): number | undefined {
    return this.at.time(this.fields[name], name);
  }
}
