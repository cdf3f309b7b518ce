import { Shape } from '../../defaults/internal.js';
import { objectsAt, valueAt } from '../../internal/data/reach.js';
import { isAbsent, isFields } from '../../internal/data/values.js';
import { clientNameOf } from '../../internal/read/renamed-fields.js';
import { FieldPair } from '../fields/field-pair.js';
import type { FieldSet } from '../fields/managed-fields.js';
import type { LiveObject, Pair } from '../read/pair.js';
import type { Settings } from '../read/settings.js';
import type { RuleContext } from '../rules/kind-row.js';
import { Kept } from './kept.js';
import { LastWrite } from './last-write.js';

/** `by-parts`: each field or item inside is decided separately. */
export type FieldAction = 'keep' | 'remove' | 'by-parts';

/** Fields that a server may drop from inside an atomic value, where managedFields cannot show it. */
const GATED_IN_ATOMIC_VALUES: readonly unknown[] = [
  'matchLabelKeys',
  'mismatchLabelKeys',
  'clusterTrustBundle',
  'podCertificate',
  'selectableFields',
  'forNodes',
];

/** Decides whether each difference is ours to write. `docs/update.md` has these rules as a table. */
export class FieldOwnership implements RuleContext {
  readonly root: FieldPair;
  readonly kept: Kept;
  private readonly lastWrite: LastWrite;

  constructor(
    private readonly pair: Pair,
    private readonly live: LiveObject,
    settings: Settings,
  ) {
    const { type, desired } = pair;
    const layout = type.shape ?? type.definition?.schema;
    this.root = new FieldPair(undefined, '', layout, desired, live.content, live.owners);
    this.kept = new Kept(pair.rules.kept, settings, this);
    this.lastWrite = new LastWrite(pair, live);
  }

  /** What to do with a value that only the live object has. */
  onLiveOnly(field: FieldPair): FieldAction {
    const decision = this.kept.decide(field);
    if (decision !== undefined) return decision;
    if (field.isMetadata && field.depth <= 3) return this.onMetadata(field);
    if (isCollection(field)) return 'by-parts';

    const { live, owners, isItem } = field;
    // A list item is kept or removed whole: a container with no image would be invalid.
    const isDivisible = isFields(live) && !isItem && Object.keys(live).length > 0;
    const hasKeptManager = owners.some((owner) => this.kept.hasManager(owner));
    if (isDivisible && (hasKeptManager || this.kept.hasPathThrough(field))) return 'by-parts';
    if (this.keepsLiveField(field)) return isDivisible && owners.length > 0 ? 'by-parts' : 'keep';
    const hasKeptItem =
      Array.isArray(live) && live.some((_, index) => this.kept.hasItem(field.item(undefined, index)));
    return hasKeptItem ? 'by-parts' : 'remove';
  }

  /** Whether to keep the live value though the desired one differs. Usually that is only against a default. */
  keepsLiveValue(field: FieldPair): boolean {
    if (this.kept.keepsEvenIfSet(field) || this.isLateFinalizer(field)) return true;
    const isOthers =
      this.kept.decide(field) === 'keep' ||
      field.owners.some((owner) => this.kept.hasManager(owner)) ||
      this.followsType(field);
    return isOthers && !this.isSet(field);
  }

  /** Whether the server dropped a field that we sent, as it does behind a closed feature gate. */
  wasDropped(field: FieldPair): boolean {
    // managedFields also lists a field that is stored as null.
    if (field.live !== undefined) return false;
    return (this.isUnknownField(field) || this.isStillListed(field)) && this.lastWrite.isCurrent;
  }

  /** Whether a difference in an immutable field may be a default, or a field that the server drops. */
  mayBeServerChange(field: FieldPair): boolean {
    if (field.live !== undefined) return isAbsent(field.desired) && this.isUnknownField(field);
    // If we sent this immutable field and it is missing, only the server can have dropped it.
    const wasSent = this.lastWrite.isKnown && this.lastWrite.isCurrent;
    return wasSent || this.isUnknownField(field) || this.isStillListed(field);
  }

  /** A field that its Go struct lacks: one of a newer server, or a misspelt one. */
  private isUnknownField({ layout, parent }: FieldPair): boolean {
    return layout === undefined && parent?.layout instanceof Shape;
  }

  wasOurs(field: FieldPair): boolean {
    return field.owners.some((owner) => this.lastWrite.isOurs(owner)) && !this.lastWrite.isCurrent;
  }

  isUnowned(field: FieldPair): boolean {
    return this.live.owners.length > 0 && field.owners.length === 0;
  }

  /** True if admission added the field, a manager in `keep` owns it, or the server defaulted it and `desired` is unchanged. */
  private keepsLiveField(field: FieldPair): boolean {
    const { lastWrite } = this;
    const setters = field.owners.filter((owner) => owner.setsValue);
    if (setters.length === 0) return lastWrite.isKnown && !changesType(field.parent);
    return setters.some(
      (owner) => this.kept.hasManager(owner) || (lastWrite.isOurs(owner) && lastWrite.isCurrent),
    );
  }

  /** Labels, annotations, finalizers and owners stay, unless our last write set them. */
  private onMetadata(field: FieldPair): FieldAction {
    if (field.depth < 3) return typeof field.live === 'object' ? 'by-parts' : 'keep';
    if (field.parent?.step === 'ownerReferences' && this.hasNewUid(field.live)) return 'remove';
    if (!this.lastWrite.setEntry(field)) return 'keep';
    const wantsIt = (owner: FieldSet): boolean =>
      this.kept.hasManager(owner) || (owner.manager.applies && !this.lastWrite.isOurs(owner));
    return field.owners.some(wantsIt) ? 'keep' : 'remove';
  }

  /** True if this controller was deleted and created again. Its old reference must go: only one is allowed. */
  private hasNewUid(owner: unknown): boolean {
    if (valueAt(owner, 'controller') !== true) return false;
    return objectsAt(this.pair.desired, 'metadata', 'ownerReferences').some((desired) =>
      ['kind', 'name'].every((field) => desired[field] === valueAt(owner, field)),
    );
  }

  /** The server refuses a new finalizer on an object that is being deleted. */
  private isLateFinalizer({ parent }: FieldPair): boolean {
    const isFinalizer = parent?.depth === 2 && parent.step === 'finalizers' && parent.isMetadata;
    return isFinalizer && Boolean(valueAt(this.live.given, 'metadata', 'deletionTimestamp'));
  }

  /** A missing field that managedFields still lists was dropped by the server, not by a client. */
  private isStillListed(field: FieldPair): boolean {
    if (!this.lastWrite.isKnown) return false;
    const isGated = this.pair.type.shape !== undefined && GATED_IN_ATOMIC_VALUES.includes(field.step);
    return field.owners.some((owner) => !owner.isInherited || (isGated && this.lastWrite.isOurs(owner)));
  }

  /** If we keep another manager's `type` in a union, we must not add the defaults of our own `type`. */
  private followsType({ parent, live, step }: FieldPair): boolean {
    if (parent === undefined || step === 'type' || !isAbsent(live) || !changesType(parent)) return false;
    return this.keepsLiveValue(
      parent.field('type', valueAt(parent.desired, 'type'), valueAt(parent.live, 'type')),
    );
  }

  /** Whether the user set a value, as opposed to defaulting. */
  private isSet(field: FieldPair): boolean {
    // Its key may have come from `stringData`.
    if (this.pair.type.isSecret && field.parent?.layout?.isMap) return true;
    let value: unknown = this.pair.given;
    for (const { desiredStep: step } of field.chain) {
      if (typeof step === 'number') value = Array.isArray(value) ? value[step] : undefined;
      else value = valueAt(value, String(step)) ?? valueAt(value, clientNameOf(String(step)));
    }
    // The server drops a zero value before it gives the default.
    return value === field.desired || !(isAbsent(value) || value === '' || value === 0);
  }
}

/** A map or a keyed list, whose parts have owners of their own. */
function isCollection({ layout, live, isItem, owners }: FieldPair): boolean {
  if (isItem || typeof live !== 'object' || Object.keys(live ?? {}).length === 0) return false;
  if (!Array.isArray(live)) return layout?.isMap === true && !layout.isAtomic;
  return layout?.listKeys !== undefined || owners.some((owner) => owner.listKeys);
}

/** Whether a union's `type` changes. What the server added for the old type must then be removed. */
function changesType(union: FieldPair | undefined): boolean {
  const [desired, live] = [valueAt(union?.desired, 'type'), valueAt(union?.live, 'type')];
  return union?.layout?.isMap === false && union.depth > 0 && desired !== undefined && desired !== live;
}
