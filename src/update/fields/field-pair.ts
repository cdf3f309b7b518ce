import { type Layout, metadataShape } from '../../defaults/internal.js';
import { joinPath, type Step } from '../../internal/data/describe.js';
import type { FieldSet } from './managed-fields.js';

/** One place in both objects. Its path and owners are worked out only where the objects differ. */
export class FieldPair {
  readonly depth: number;
  /** A desired list item's own index, since `step` is the live one's. */
  desiredStep: Step | undefined;
  private knownPath: string | undefined = undefined;

  constructor(
    readonly parent: FieldPair | undefined,
    readonly step: Step,
    readonly layout: Layout | undefined,
    readonly desired: unknown,
    readonly live: unknown,
    private knownClaims: readonly FieldSet[] | undefined = undefined,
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

  /** A desired item with no live one. It has no owners, whoever owns another item that has its key. */
  repeatedItem(index: number): FieldPair {
    const item = this.item(index, undefined);
    item.knownClaims = [];
    return item;
  }

  get isItem(): boolean {
    return typeof this.step === 'number';
  }

  /** Whether it is in the object's own `metadata`, not a template's. */
  get isMetadata(): boolean {
    return this.depth > 1 ? this.parent?.isMetadata === true : this.step === 'metadata';
  }

  /** From below the root down to here. */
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

  /** Of each manager that owns anything at or below this position. */
  get claims(): readonly FieldSet[] {
    if (this.knownClaims === undefined) {
      const claims: FieldSet[] = [];
      for (const outer of this.parent?.claims ?? []) {
        const claim = this.narrow(outer);
        if (claim) claims.push(claim);
      }
      this.knownClaims = claims;
    }
    return this.knownClaims;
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
