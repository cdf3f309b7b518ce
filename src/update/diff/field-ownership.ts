import { Shape } from '../../defaults/internal.js';
import { objectsAt, valueAt } from '../../internal/data/reach.js';
import { isAbsent, isFields } from '../../internal/data/values.js';
import { clientNameOf } from '../../internal/read/renamed-fields.js';
import { FieldPair } from '../fields/field-pair.js';
import type { FieldSet } from '../fields/managed-fields.js';
import type { LiveObject, Pair } from '../read/pair.js';
import type { Settings } from '../read/settings.js';
import { othersRules, type RuleContext } from '../rules/others.js';
import { Kept } from './kept.js';
import { LastWrite } from './last-write.js';

/** `by-parts`: each field or item inside gets a verdict of its own. */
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

/** Decides, for each difference, whose it is. `docs/update.md` has these rules as a table. */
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
    this.root = new FieldPair(undefined, '', layout, desired, live.content, live.claims);
    this.kept = new Kept(othersRules(type), settings, this);
    this.lastWrite = new LastWrite(pair, live);
  }

  /** What becomes of a value that only the live object has. */
  onLiveOnly(position: FieldPair): FieldAction {
    const ruling = this.kept.ruling(position);
    if (ruling !== undefined) return ruling ? 'keep' : 'remove';
    if (position.isMetadata && position.depth <= 3) return this.onMetadata(position);
    if (isCollection(position)) return 'by-parts';

    const { live, claims, isItem } = position;
    // Half of a list item, such as a container with no image, would be of no use.
    const isDivisible = isFields(live) && !isItem && Object.keys(live).length > 0;
    const hasKeptManager = claims.some((claim) => this.kept.hasManager(claim));
    if (isDivisible && (hasKeptManager || this.kept.hasPathThrough(position))) return 'by-parts';
    if (this.hasRightfulOwner(position)) return isDivisible && claims.length > 0 ? 'by-parts' : 'keep';
    const hasKeptItem =
      Array.isArray(live) && live.some((_, index) => this.kept.hasItem(position.item(undefined, index)));
    return hasKeptItem ? 'by-parts' : 'remove';
  }

  /** Whether the live side wins where the desired object has a value too: as a rule, only a default yields. */
  yields(position: FieldPair): boolean {
    if (this.kept.overrules(position) || this.isLateFinalizer(position)) return true;
    const isOthers =
      this.kept.ruling(position) ||
      position.claims.some((claim) => this.kept.hasManager(claim)) ||
      this.followsType(position);
    return isOthers && !this.isSet(position);
  }

  /** Whether the server dropped a field that we sent, as it does behind a closed feature gate. */
  wasDropped(position: FieldPair): boolean {
    // A null is listed too, though nothing was dropped.
    if (position.live !== undefined) return false;
    return (this.isUnknownField(position) || this.isStillListed(position)) && this.lastWrite.isCurrent;
  }

  /** Whether a difference in an immutable field may be a default, or a field that the server drops. */
  mayBeServers(position: FieldPair): boolean {
    if (position.live !== undefined) return isAbsent(position.desired) && this.isUnknownField(position);
    // Nobody can have taken it away since our write.
    const wasSent = this.lastWrite.isKnown && this.lastWrite.isCurrent;
    return wasSent || this.isUnknownField(position) || this.isStillListed(position);
  }

  /** A field that its Go struct lacks: one of a newer server, or a misspelt one. */
  private isUnknownField({ layout, parent }: FieldPair): boolean {
    return layout === undefined && parent?.layout instanceof Shape;
  }

  wasOurs(position: FieldPair): boolean {
    return position.claims.some((claim) => this.lastWrite.made(claim)) && !this.lastWrite.isCurrent;
  }

  isNobodys(position: FieldPair): boolean {
    return this.live.claims.length > 0 && position.claims.length === 0;
  }

  /** Admission's, a kept manager's, or a default that the server gave to the very object that we still want. */
  private hasRightfulOwner(position: FieldPair): boolean {
    const { lastWrite } = this;
    const creators = position.claims.filter((claim) => claim.isCreator);
    if (creators.length === 0) return lastWrite.isKnown && !changesType(position.parent);
    return creators.some(
      (claim) => this.kept.hasManager(claim) || (lastWrite.made(claim) && lastWrite.isCurrent),
    );
  }

  /** Labels, annotations, finalizers and owners stay, unless our last write set them. */
  private onMetadata(position: FieldPair): FieldAction {
    if (position.depth < 3) return typeof position.live === 'object' ? 'by-parts' : 'keep';
    if (position.parent?.step === 'ownerReferences' && this.hasNewUid(position.live)) return 'remove';
    if (!this.lastWrite.setEntry(position)) return 'keep';
    const wantsIt = (claim: FieldSet): boolean =>
      this.kept.hasManager(claim) || (claim.manager.applies && !this.lastWrite.made(claim));
    return position.claims.some(wantsIt) ? 'keep' : 'remove';
  }

  /** A controller that was deleted and made again. An object may have only one. */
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

  /** Whoever removes a field takes it off every manager's list, and the server does not. */
  private isStillListed(position: FieldPair): boolean {
    if (!this.lastWrite.isKnown) return false;
    const isGated = this.pair.type.shape !== undefined && GATED_IN_ATOMIC_VALUES.includes(position.step);
    return position.claims.some((claim) => !claim.isInherited || (isGated && this.lastWrite.made(claim)));
  }

  /** Where others chose a union's `type`, the defaults that go with ours do not belong. */
  private followsType({ parent, live, step }: FieldPair): boolean {
    if (parent === undefined || step === 'type' || !isAbsent(live) || !changesType(parent)) return false;
    return this.yields(parent.field('type', valueAt(parent.desired, 'type'), valueAt(parent.live, 'type')));
  }

  /** Whether the user set a value, so that it is no default. */
  private isSet(position: FieldPair): boolean {
    // Its key may have come from `stringData`.
    if (this.pair.type.id === 'Secret' && position.parent?.layout?.isMap) return true;
    let value: unknown = this.pair.given;
    for (const { desiredStep: step } of position.chain) {
      if (typeof step === 'number') value = Array.isArray(value) ? value[step] : undefined;
      else value = valueAt(value, String(step)) ?? valueAt(value, clientNameOf(String(step)));
    }
    // The server drops a zero value before it gives the default.
    return value === position.desired || !(isAbsent(value) || value === '' || value === 0);
  }
}

/** A map or a keyed list, whose parts have owners of their own. */
function isCollection({ layout, live, isItem, claims }: FieldPair): boolean {
  if (isItem || typeof live !== 'object' || Object.keys(live ?? {}).length === 0) return false;
  if (!Array.isArray(live)) return layout?.isMap === true && !layout.isAtomic;
  return layout?.listKeys !== undefined || claims.some((claim) => claim.listKeys);
}

/** Whether a union's `type` is to change, which leaves no use for what the server added for the old one. */
function changesType(union: FieldPair | undefined): boolean {
  const [desired, live] = [valueAt(union?.desired, 'type'), valueAt(union?.live, 'type')];
  return union?.layout?.isMap === false && union.depth > 0 && desired !== undefined && desired !== live;
}
