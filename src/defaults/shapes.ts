import { getOrCreate } from '../internal/data/collections.js';
import type { Step } from '../internal/data/describe.js';
import { lazy } from '../internal/data/lazy.js';
import { ADJUSTMENTS, type Adjustment } from './adjustments.js';
import { DEFAULT_VALUES } from './default-values.js';
import { GATED_FIELDS, NEWER_FIELDS } from './gated-fields.js';
import type { Layout } from './layout.js';
import { SCALARS, type Scalar } from './scalars.js';
import { KIND_TABLE, STRUCT_TABLE } from './shape-table.js';

/** A field of a Go struct. */
export interface Field {
  readonly name: string;
  readonly shape: Shape;
  /** A pointer keeps a zero value, and stays absent when it is absent. */
  readonly isPointer: boolean;
  /** It has no `omitempty`, so it is written even as zero or `null`. */
  readonly isAlwaysWritten: boolean;
  /** Some servers drop it, behind a closed feature gate. */
  readonly isGated: boolean;
  /** The minor version that added it, if that is after 1.34. */
  readonly since: number | undefined;
}

/** A Go type of the built-in kinds. */
export class Shape implements Layout {
  isAtomic: boolean;
  listKeys: readonly string[] | undefined = undefined;
  scalar: Scalar | undefined = undefined;
  /** Of a list or a map; for `schema-or`, the struct of a schema. */
  item: Shape | undefined = undefined;
  readonly fields = new Map<string, Field>();
  /** The fields that the server writes even if they were not sent. */
  readonly alwaysWritten: Field[] = [];
  readonly defaults: { readonly field: Field; readonly value: unknown }[] = [];
  adjust: Adjustment | undefined = undefined;

  constructor(readonly form: 'scalar' | 'struct' | 'list' | 'map' | 'json' | 'schema-or') {
    this.isAtomic = form === 'json' || form === 'schema-or';
  }

  get isMap(): boolean {
    return this.form === 'map';
  }

  get isQuantity(): boolean {
    return this.scalar === SCALARS.Quantity || this.scalar === SCALARS.Resource;
  }

  declares(name: string): boolean {
    return this.fields.has(name);
  }

  keyDefault(name: string): unknown {
    const preset = this.defaults.find(({ field }) => field.name === name);
    return preset ? preset.value : this.fields.get(name)?.shape.scalar?.zero;
  }

  below(step: Step): Shape | undefined {
    if (this.form === 'json') return this;
    if (typeof step === 'number') return this.form === 'schema-or' ? this : this.item;
    if (this.form === 'schema-or') return this.item?.below(step);
    return this.form === 'map' ? this.item : this.fields.get(step)?.shape;
  }
}

interface Catalogue {
  readonly versionsByKind: ReadonlyMap<string, ReadonlyMap<string, Shape>>;
  readonly metadata: Shape;
}

const catalogue = /* @__PURE__ */ lazy(compileTables);

/** The struct of a built-in kind in each API version that has it. */
export function builtInVersions(kind: string): ReadonlyMap<string, Shape> | undefined {
  return catalogue().versionsByKind.get(kind);
}

/** The struct of `metadata`, which every kind shares. */
export function metadataShape(): Shape {
  return catalogue().metadata;
}

/** Splits a table into rows, and each row into words. */
export function readRows(table: string): string[][] {
  return table
    .trim()
    .split(/\n(?! )/)
    .map((row) => row.split(/\s+/));
}

function compileTables(): Catalogue {
  const compiler = new Compiler();
  const versionsByKind = new Map<string, Map<string, Shape>>();
  for (const [apiVersion = '', ...kinds] of readRows(KIND_TABLE)) {
    for (const entry of kinds) {
      const [kind = '', struct = kind] = entry.split(':');
      getOrCreate(versionsByKind, kind, () => new Map()).set(apiVersion, compiler.shape(struct));
    }
  }
  return { versionsByKind, metadata: compiler.shape('ObjectMeta') };
}

/** Each gated field as `Struct.field`, with the minor version that added it if that is after 1.34. */
function readGatedFields(): Map<string, number | undefined> {
  const versions = new Map<string, number | undefined>();
  for (const [struct, ...entries] of readRows(GATED_FIELDS).concat(readRows(NEWER_FIELDS))) {
    for (const [name, minor] of entries.map((entry) => entry.split(':'))) {
      versions.set(`${struct}.${name}`, minor ? Number(minor) : undefined);
    }
  }
  return versions;
}

const COLLECTION = /^(?:\[(.*?)\]|\{(@?)\})(.+)$/;
const FIELD = /^(.+):(\*?)(.+?)(!?)$/;

class Compiler {
  private readonly rows = new Map(readRows(STRUCT_TABLE).map((row) => [row[0]?.replace('@', ''), row]));
  private readonly versionsByGatedField = readGatedFields();
  private readonly shapes = new Map<string, Shape>();

  /** `rules` names the rows of the default tables that apply: a struct's, and `Struct.field` for one use. */
  shape(notation: string, rules: readonly string[] = [notation]): Shape {
    const known = this.shapes.get(rules.join());
    if (known) return known;
    const row = this.rows.get(notation);
    if (row === undefined) return getOrCreate(this.shapes, notation, () => this.other(notation));
    const struct = new Shape('struct');
    // Stored before its fields are compiled, since a schema holds schemas.
    this.shapes.set(rules.join(), struct);
    struct.isAtomic = row[0] !== notation;
    for (const entry of row.slice(1)) this.addField(struct, notation, entry);
    for (const name of rules) this.addRules(struct, name);
    return struct;
  }

  private addField(struct: Shape, structName: string, entry: string): void {
    const [, name = '', pointer, notation = '', always] = FIELD.exec(entry) ?? [];
    const use = `${structName}.${name}`;
    const shape = this.shape(notation, use in DEFAULT_VALUES ? [notation, use] : [notation]);
    const field = {
      name,
      shape,
      isPointer: pointer === '*',
      isAlwaysWritten: always === '!',
      isGated: this.versionsByGatedField.has(use),
      since: this.versionsByGatedField.get(use),
    };
    struct.fields.set(name, field);
    const isGoStruct = shape.form === 'struct' || shape.scalar?.isGoStruct === true;
    if (field.isAlwaysWritten || (isGoStruct && !field.isPointer)) struct.alwaysWritten.push(field);
  }

  private addRules(struct: Shape, name: string): void {
    for (const [fieldName, value] of Object.entries(DEFAULT_VALUES[name] ?? {})) {
      const field = struct.fields.get(fieldName);
      if (field === undefined) throw new Error(`${name} has a default for ${fieldName}, but no such field`);
      struct.defaults.push({ field, value });
    }
    struct.adjust ??= ADJUSTMENTS[name];
  }

  private other(notation: string): Shape {
    if (notation === 'JSON') return new Shape('json');
    const [, keys, atomic, item] = COLLECTION.exec(notation) ?? [];
    if (item !== undefined) {
      const shape = new Shape(keys === undefined ? 'map' : 'list');
      shape.isAtomic = keys === '' || atomic === '@';
      if (keys) shape.listKeys = keys === '=' ? [] : keys.split(',');
      shape.item = this.shape(item);
      return shape;
    }
    const shape = new Shape(notation === 'SchemaOr' ? 'schema-or' : 'scalar');
    if (notation === 'SchemaOr') shape.item = this.shape('JSONSchemaProps');
    else shape.scalar = SCALARS[notation as keyof typeof SCALARS];
    return shape;
  }
}
