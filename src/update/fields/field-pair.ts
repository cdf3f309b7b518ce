import { type Field, type Layout, metadataShape, Shape } from '../../defaults/internal.js';
import { joinPath, type Step } from '../../internal/data/describe.js';
import { isEmpty } from './json.js';
import type { FieldSet } from './managed-fields.js';

/** One field or list item, with its desired and its live value. Its path and owners are computed on demand. */
export class FieldPair {
  readonly depth: number;
  /** A list item's index in the desired list. `step` is its index in the live list. */
  desiredStep: Step | undefined;
  private knownPath: string | undefined = undefined;

  constructor(
    readonly parent: FieldPair | undefined,
    readonly step: Step,
    readonly layout: Layout | undefined,
    readonly desired: unknown,
    readonly live: unknown,
    private knownOwners: readonly FieldSet[] | undefined = undefined,
  ) {
    this.depth = parent === undefined ? 0 : parent.depth + 1;
    this.desiredStep = step;
  }

  field(name: string, desired: unknown, live: unknown): FieldPair {
    const layout = this.depth === 0 && name === 'metadata' ? metadataShape() : this.layout?.below(name);
    return new FieldPair(this, name, layout, desired, live);
  }

  /** An item of the list here, by its index in each object that has it. */
  item(desiredIndex: number | undefined, liveIndex: number | undefined): FieldPair {
    const itemOf = (list: unknown, index: number | undefined): unknown =>
      index !== undefined && Array.isArray(list) ? list[index] : undefined;
    const [desired, live] = [itemOf(this.desired, desiredIndex), itemOf(this.live, liveIndex)];
    const item = new FieldPair(this, liveIndex ?? desiredIndex ?? 0, this.layout?.below(0), desired, live);
    item.desiredStep = desiredIndex;
    return item;
  }

  /** A new desired item that repeats the key of a live one. It does not share that item's owners. */
  repeatedItem(index: number): FieldPair {
    const item = this.item(index, undefined);
    item.knownOwners = [];
    return item;
  }

  /** The same field with another desired value. */
  withDesired(desired: unknown): FieldPair {
    const field = new FieldPair(this.parent, this.step, this.layout, desired, this.live, this.knownOwners);
    field.desiredStep = this.desiredStep;
    return field;
  }

  /** What the shape table says of it, if it is a field of a built-in struct. */
  get structField(): Field | undefined {
    const struct = this.parent?.layout;
    return struct instanceof Shape ? struct.fields.get(String(this.step)) : undefined;
  }

  /** Whether it is in a built-in struct and the shape table lacks it: it is new, or misspelt. */
  get isUnknown(): boolean {
    return this.layout === undefined && this.parent?.layout instanceof Shape;
  }

  /** Whether a list or object here can only be owned whole. Without a layout, managedFields must show it. */
  get isAtomic(): boolean {
    if (this.layout) return this.layout.isAtomic;
    if (this.depth === 0) return false;
    const { owners, desired, live } = this;
    if (Array.isArray(desired ?? live)) return !owners.some((owner) => owner.listKeys);
    return owners.length > 0 && owners.every((owner) => owner.isLeaf) && !isEmpty(desired) && !isEmpty(live);
  }

  get isItem(): boolean {
    return typeof this.step === 'number';
  }

  /** Whether it is in the object's own `metadata`, not a template's. */
  get isMetadata(): boolean {
    return this.depth > 1 ? this.parent?.isMetadata === true : this.step === 'metadata';
  }

  /** This field and its ancestors, outermost first, without the root. */
  get chain(): FieldPair[] {
    const chain: FieldPair[] = [];
    for (let at: FieldPair = this; at.parent !== undefined; at = at.parent) chain.push(at);
    return chain.reverse();
  }

  get steps(): Step[] {
    return this.chain.map((at) => at.step);
  }

  get desiredIndexes(): unknown[] {
    return this.chain.filter((at) => at.isItem).map((at) => at.desiredStep);
  }

  get path(): string {
    this.knownPath ??= this.parent === undefined ? '' : joinPath(this.parent.path, this.step);
    return this.knownPath;
  }

  /** Whether it is at or below one of these paths. */
  isWithin(paths: ReadonlySet<string>): boolean {
    return this.chain.some((at) => paths.has(at.path));
  }

  /** The field set of each manager that owns anything at or below this field. */
  get owners(): readonly FieldSet[] {
    if (this.knownOwners === undefined) {
      const owners: FieldSet[] = [];
      for (const outer of this.parent?.owners ?? []) {
        const owner = this.narrow(outer);
        if (owner) owners.push(owner);
      }
      this.knownOwners = owners;
    }
    return this.knownOwners;
  }

  private narrow(outer: FieldSet): FieldSet | undefined {
    if (outer.isInherited || (outer.isLeaf && this.parent?.mayBeAtomic)) return outer.inherit();
    return typeof this.step === 'string' ? outer.onField(this.step) : outer.onItem(this.live ?? this.desired);
  }

  /** A leaf in managedFields is an atomic value, or else one that was empty when its owner wrote it. */
  private get mayBeAtomic(): boolean {
    if (Array.isArray(this.live ?? this.desired)) return this.layout?.listKeys === undefined;
    // An item is a leaf only where its key is repeated.
    return this.isItem || this.layout?.isAtomic !== false;
  }
}
