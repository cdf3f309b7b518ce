import { objectAt } from '../../internal/data/reach.js';
import type { Fields } from '../../internal/data/values.js';
import type { FieldPair } from '../fields/field-pair.js';
import type { FieldSet, Manager } from '../fields/managed-fields.js';
import { type LiveObject, type Pair, rootPair } from '../read/pair.js';
import type { Settings } from '../read/settings.js';
import {
  contentDigest,
  entryDigest,
  makeStamp,
  readStamp,
  STAMP_ANNOTATION,
  type Stamp,
} from '../read/stamp.js';
import { Ignored } from './ignored.js';

/** The pair as a stamp records it. Ignored fields are left out, so that a new value for one is no change. */
export function withoutIgnored(pair: Pair, { ignoredPaths }: Settings): Pair {
  if (ignoredPaths.length === 0) return pair;
  const { desired } = pair;
  const rest = new Ignored(ignoredPaths).overlay(rootPair(pair, desired, desired, []), () => undefined);
  return { ...pair, desired: { ...objectAt(rest), metadata: desired.metadata } };
}

/** The server merges the oldest entries under this name once over ten managers have updated an object. */
const MERGED_MANAGERS = 'ancient-changes';

/** What the stamp and managedFields say of our last write. Digests are computed on demand. */
export class LastWrite {
  /** False without a stamp or managedFields. A default then looks the same as another client's edit. */
  readonly isKnown: boolean;
  /** Our field manager: the caller's `fieldManager`, or else the stamp's owner, an updater before an applier. */
  readonly managers: readonly Pick<Manager, 'name' | 'applies'>[];
  private readonly stamp: Stamp | undefined;
  private hasSameContent: boolean | undefined = undefined;
  private hasSameStamp: boolean | undefined = undefined;

  constructor(
    private readonly pair: Pair,
    private readonly live: LiveObject,
    private readonly settings: Settings,
  ) {
    this.stamp = live.stamp === undefined ? undefined : readStamp(live.stamp);
    const ownsStamp = (owner: FieldSet): unknown =>
      owner.onField('metadata')?.onField('annotations')?.onField(STAMP_ANNOTATION);
    const stampOwners = this.stamp ? live.owners.filter(ownsStamp).map((owner) => owner.manager) : [];
    this.isKnown = stampOwners.length > 0;
    const updaters = stampOwners.filter(({ applies }) => !applies);
    const name = settings.fieldManager;
    this.managers = name
      ? [{ name, applies: false }]
      : (updaters.length > 0 ? updaters : stampOwners).filter((manager) => manager.name !== MERGED_MANAGERS);
  }

  /** Whether the desired object, outside its metadata, is unchanged since our last write. */
  get isCurrent(): boolean {
    this.hasSameContent ??= this.stamp !== undefined && this.hasDigestOf(this.pair);
    return this.hasSameContent;
  }

  /** The last write may have been made before the caller passed `ignore`. */
  private hasDigestOf(pair: Pair): boolean {
    const forms = new Set([withoutIgnored(pair, this.settings), pair]);
    return [...forms].some((form) => this.stamp?.content === contentDigest(form));
  }

  isOurs({ manager }: FieldSet): boolean {
    return this.managers.some(({ name }) => name === manager.name);
  }

  isAdopted(owner: FieldSet): boolean {
    const { name, subresource } = owner.manager;
    return subresource === '' && this.settings.adopted.includes(name) && !this.isOurs(owner);
  }

  /**
   * Whether our last write was today's desired object with the live value of this field, which must not be in a
   * list. `undefined` without a stamp.
   */
  wroteLiveValue(field: FieldPair): boolean | undefined {
    if (this.stamp?.content === undefined) return undefined;
    const names = field.steps.map(String);
    const desired = names.reduceRight(
      (value, name, depth) => ({ ...objectAt(this.pair.desired, ...names.slice(0, depth)), [name]: value }),
      field.live,
    );
    return this.hasDigestOf({ ...this.pair, desired: desired as Fields });
  }

  /** Whether our last write set this live label, annotation, finalizer or owner reference. */
  setEntry({ parent, step, live, owners }: FieldPair): boolean {
    if (this.stamp?.content === undefined) return false;
    const { entries } = this.stamp;
    if (entries?.length === 0) return false;
    if (entries) return entries.includes(entryDigest(String(parent?.step), step, live, this.pair.type));
    // The stamp had too many entries to list, so use managedFields.
    this.hasSameStamp ??= this.live.stamp === makeStamp(withoutIgnored(this.pair, this.settings));
    return !this.hasSameStamp && owners.some((owner) => this.isOurs(owner));
  }
}
