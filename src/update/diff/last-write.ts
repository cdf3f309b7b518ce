import type { FieldPair } from '../fields/field-pair.js';
import type { FieldSet } from '../fields/managed-fields.js';
import type { LiveObject, Pair } from '../read/pair.js';
import {
  contentDigest,
  entryDigest,
  makeStamp,
  readStamp,
  STAMP_ANNOTATION,
  type Stamp,
} from '../read/stamp.js';

/** What the stamp and managedFields say of our last write. Digests are computed on demand. */
export class LastWrite {
  private readonly stamp: Stamp | undefined;
  /** Our field manager's names: those that own the stamp annotation. */
  private readonly managers: readonly string[];
  private hasSameContent: boolean | undefined = undefined;
  private hasSameStamp: boolean | undefined = undefined;

  constructor(
    private readonly pair: Pair,
    private readonly live: LiveObject,
  ) {
    this.stamp = live.stamp === undefined ? undefined : readStamp(live.stamp);
    const ownsStamp = (owner: FieldSet): unknown =>
      owner.onField('metadata')?.onField('annotations')?.onField(STAMP_ANNOTATION);
    this.managers = this.stamp ? live.owners.filter(ownsStamp).map((owner) => owner.manager.name) : [];
  }

  /** False without a stamp or managedFields. A default then looks the same as another client's edit. */
  get isKnown(): boolean {
    return this.managers.length > 0;
  }

  /** Whether the desired object, outside its metadata, is unchanged since our last write. */
  get isCurrent(): boolean {
    this.hasSameContent ??=
      this.stamp !== undefined && this.stamp.content === contentDigest(this.pair.desired, this.pair.type);
    return this.hasSameContent;
  }

  isOurs(owner: FieldSet): boolean {
    return this.managers.includes(owner.manager.name);
  }

  /** Whether our last write set this live label, annotation, finalizer or owner reference. */
  setEntry({ parent, step, live, owners }: FieldPair): boolean {
    if (this.stamp?.content === undefined) return false;
    const { entries } = this.stamp;
    if (entries?.length === 0) return false;
    if (entries) return entries.includes(entryDigest(String(parent?.step), step, live, this.pair.type));
    // The stamp had too many entries to list, so use managedFields.
    this.hasSameStamp ??= this.live.stamp === makeStamp(this.pair.desired, this.pair.type);
    return !this.hasSameStamp && owners.some((owner) => this.isOurs(owner));
  }
}
