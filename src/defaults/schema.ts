import type { Step } from '../internal/data/describe.js';
import { type Fields, getOwn, isAbsent, isFields, NO_FIELDS } from '../internal/data/values.js';
import { copyJson } from '../internal/read/copy.js';
import type { FieldPath } from '../internal/read/field-path.js';
import { readSchemaKeyword } from '../internal/read/renamed-fields.js';
import type { Layout } from './layout.js';

/** The suffixes in the pattern that controller-gen writes for a quantity. */
const QUANTITY_PATTERN_PART = '[KMGTPE]i';

/** One of a schema's `x-kubernetes-validations`. */
export interface CelRule {
  readonly text: string;
  /** `oldSelf` is an optional value, and the rule also runs at creation. */
  readonly optionalOldSelf: boolean;
}

/**
 * A node of a custom resource's structural schema. A definition can be a megabyte and an object ten
 * fields, so each node is read when an object first reaches it, and once for each call.
 */
export class Schema implements Layout {
  readonly isNullable: boolean;
  readonly keepsUnknownFields: boolean;
  /** It holds an object with `apiVersion`, `kind` and `metadata` of its own. */
  readonly isResource: boolean;
  readonly listKeys: readonly string[] | undefined;
  private readonly properties: Fields;
  private readonly children = new Map<string | undefined, Schema | undefined>();
  private namesWithDefaults: readonly string[] | undefined;

  constructor(
    private readonly fields: Fields,
    private readonly at: FieldPath,
  ) {
    // A schema that reuses or contains its own nodes can be far larger than it looks, so count each node.
    if (!at.input.admits(1)) at.input.problems.settle();
    this.isNullable = this.flag('nullable');
    this.keepsUnknownFields = this.flag('x-kubernetes-preserve-unknown-fields');
    this.isResource = this.flag('x-kubernetes-embedded-resource');
    this.listKeys = fields.type === 'array' ? this.readListKeys() : undefined;
    this.properties = at.fields(fields.properties, 'properties') ?? NO_FIELDS;
  }

  get isMap(): boolean {
    return Boolean(this.fields.additionalProperties);
  }

  get isQuantity(): boolean {
    const { pattern } = this.fields;
    const hasPattern = typeof pattern === 'string' && pattern.includes(QUANTITY_PATTERN_PART);
    return hasPattern && this.flag('x-kubernetes-int-or-string');
  }

  get isAtomic(): boolean {
    if (this.fields.type === 'array') return this.listKeys === undefined;
    return this.keyword('x-kubernetes-map-type') === 'atomic';
  }

  get rules(): readonly CelRule[] {
    const name = 'x-kubernetes-validations';
    return this.at.items(this.keyword(name), name, (item, at) => {
      const { rule, optionalOldSelf } = at.fields(item) ?? NO_FIELDS;
      const text = at.string(rule, 'rule');
      return text === undefined ? undefined : { text, optionalOldSelf: optionalOldSelf === true };
    });
  }

  get hasDefault(): boolean {
    return !isAbsent(this.keyword('default'));
  }

  /** A fresh copy of the default. */
  makeDefault(): unknown {
    return copyJson(this.keyword('default'), 'default', this.at);
  }

  /** The properties that have a default. */
  get defaulted(): readonly string[] {
    this.namesWithDefaults ??= Object.keys(this.properties).filter((name) => {
      const property = this.properties[name];
      return isFields(property) && !isAbsent(readSchemaKeyword(property, 'default', this.at));
    });
    return this.namesWithDefaults;
  }

  /** Whether pruning by this schema removes the field at a path. */
  prunes(steps: readonly Step[]): boolean {
    let schema: Schema = this;
    let keepsUnknown = this.keepsUnknownFields;
    for (const [index, step] of steps.entries()) {
      if (schema.isResource && (step === 'apiVersion' || step === 'kind' || step === 'metadata'))
        return false;
      const inner = schema.below(step);
      // A map with no schema for its values keeps its keys, and prunes the fields inside them.
      const rest = steps.slice(schema.isMap ? index + 1 : index);
      if (inner === undefined) return !keepsUnknown && rest.some((later) => typeof later === 'string');
      keepsUnknown = inner.keepsUnknownFields || (keepsUnknown && typeof step === 'number');
      schema = inner;
    }
    return false;
  }

  declares(name: string): boolean {
    return getOwn(this.properties, name) !== undefined;
  }

  keyDefault(name: string): unknown {
    return this.below(name)?.makeDefault();
  }

  below(step: Step): Schema | undefined {
    const isProperty = typeof step === 'string' && this.declares(step);
    if (!isProperty && (typeof step === 'number') !== (this.fields.type === 'array')) return undefined;
    // A list's items, or a map's values, share one schema.
    const name = isProperty ? step : undefined;
    if (!this.children.has(name)) this.children.set(name, this.readChild(name));
    return this.children.get(name);
  }

  private readChild(name: string | undefined): Schema | undefined {
    if (name !== undefined) {
      const at = this.at.in('properties').in(name);
      return new Schema(at.fields(this.properties[name]) ?? NO_FIELDS, at);
    }
    const keyword = this.fields.type === 'array' ? 'items' : 'additionalProperties';
    const value = this.fields[keyword];
    const fields = typeof value === 'boolean' ? undefined : this.at.fields(value, keyword);
    return fields && new Schema(fields, this.at.in(keyword));
  }

  private readListKeys(): readonly string[] | undefined {
    const type = this.keyword('x-kubernetes-list-type');
    if (type !== 'map') return type === 'set' ? [] : undefined;
    const name = 'x-kubernetes-list-map-keys';
    return this.at.items(this.keyword(name), name, (key, at) => at.string(key));
  }

  private flag(name: string): boolean {
    return this.at.boolean(this.keyword(name), name) === true;
  }

  private keyword(name: string): unknown {
    return readSchemaKeyword(this.fields, name, this.at);
  }
}
