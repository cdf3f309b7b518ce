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

/** What the stamp and managedFields say of our last write. Hashes are made only when a difference asks. */
export class LastWrite {
  private readonly stamp: Stamp | undefined;
  /** Whoever owns the stamp is us, so callers need not pass their field manager's name. */
  private readonly managers: readonly string[];
  private hasSameContent: boolean | undefined = undefined;
  private hasSameStamp: boolean | undefined = undefined;

  constructor(
    private readonly pair: Pair,
    private readonly live: LiveObject,
  ) {
    this.stamp = live.stamp === undefined ? undefined : readStamp(live.stamp);
    const ownsStamp = (claim: FieldSet): unknown =>
      claim.onField('metadata')?.onField('annotations')?.onField(STAMP_ANNOTATION);
    this.managers = this.stamp ? live.claims.filter(ownsStamp).map((claim) => claim.manager.name) : [];
  }

  /** False for an adopted object and without managedFields, where no default can be told from tampering. */
  get isKnown(): boolean {
    return this.managers.length > 0;
  }

  /** Whether the desired object, outside its metadata, is as it was then. */
  get isCurrent(): boolean {
    this.hasSameContent ??=
      this.stamp !== undefined && this.stamp.content === contentDigest(this.pair.desired, this.pair.type);
    return this.hasSameContent;
  }

  made(claim: FieldSet): boolean {
    return this.managers.includes(claim.manager.name);
  }

  /** Whether it set the live label, annotation, finalizer or owner at a position. */
  setEntry({ parent, step, live, claims }: FieldPair): boolean {
    if (this.stamp?.content === undefined) return false;
    const { entries } = this.stamp;
    if (entries?.length === 0) return false;
    if (entries) return entries.includes(entryDigest(String(parent?.step), step, live, this.pair.type));
    // With too many entries to list, managedFields must tell.
    this.hasSameStamp ??= this.live.stamp === makeStamp(this.pair.desired, this.pair.type);
    return !this.hasSameStamp && claims.some((claim) => this.made(claim));
  }
}
