import { objectsAt, valueAt } from '../../internal/data/reach.js';
import { type Fields, isAbsent, isFields } from '../../internal/data/values.js';
import { clientNameOf } from '../../internal/read/renamed-fields.js';
import type { FieldPair } from '../fields/field-pair.js';
import type { FieldSet } from '../fields/managed-fields.js';
import { isController } from './controller.js';
import { asIgnoreRules, Ignored } from './ignored.js';
import { Kept } from './kept.js';
import type { LastWrite } from './last-write.js';
import { type FieldAction, isCollection, type MergeRules, mayBeNewDefault } from './merge-rules.js';
import type { PlanContext } from './plan-context.js';

/** Decides whether each difference is ours to write with a PUT. `docs/update-ownership.md` has the rules. */
export class FieldOwnership implements MergeRules {
  readonly root: FieldPair;
  readonly kept: Kept;
  readonly ignored: Ignored;
  readonly ignoresMetadataOrder = true;
  private readonly lastWrite: LastWrite;

  constructor(private readonly context: PlanContext) {
    const { pair, settings } = context;
    const { kept } = pair.rules;
    this.root = context.root;
    this.lastWrite = context.lastWrite;
    this.kept = new Kept(
      kept.filter((rule) => !rule.evenIfSet),
      settings.keptPaths.concat(settings.ignoredPaths),
      context,
    );
    this.ignored = new Ignored(
      settings.ignoredPaths,
      asIgnoreRules(
        kept.filter((rule) => rule.evenIfSet),
        context,
      ),
    );
  }

  onLiveOnly(field: FieldPair): FieldAction {
    const decision = this.kept.decide(field);
    if (decision !== undefined) return decision;
    if (field.isMetadata && field.depth <= 3) return this.onMetadata(field);
    if (isCollection(field)) return 'by-parts';

    const { live, owners, isItem } = field;
    // A list item is kept or removed whole: a container with no image would be invalid.
    const isDivisible = isFields(live) && !isItem && Object.keys(live).length > 0;
    const hasKeptManager = owners.some((owner) => this.isKeptManager(owner));
    if (isDivisible && (hasKeptManager || this.kept.hasPathThrough(field))) return 'by-parts';
    if (this.keepsLiveField(field)) return isDivisible && owners.length > 0 ? 'by-parts' : 'keep';
    return this.kept.hasItemIn(field) ? 'by-parts' : 'remove';
  }

  /** Apart from ignored fields, the live value wins only against a default. */
  keepsLiveValue(field: FieldPair): boolean {
    if (this.ignored.has(field) || this.isLateFinalizer(field)) return true;
    const isOthers =
      this.kept.decide(field) === 'keep' ||
      field.owners.some((owner) => this.isKeptManager(owner)) ||
      this.followsType(field);
    return isOthers && !this.isSet(field);
  }

  wasDropped(field: FieldPair): boolean {
    // managedFields also lists a field that is stored as null.
    if (field.live !== undefined) return false;
    if (this.context.isPruned(field)) return true;
    return (this.serverMayLack(field) || this.isStillListed(field)) && this.lastWrite.isCurrent;
  }

  mayBeServerChange(field: FieldPair): boolean {
    if (field.live !== undefined) return mayBeNewDefault(field);
    // If we sent this immutable field and it is missing, only the server can have dropped it.
    const wasSent = this.lastWrite.isKnown && this.lastWrite.isCurrent;
    return wasSent || this.serverMayLack(field) || this.isStillListed(field);
  }

  /** Whether a built-in field is newer than the server may be, or misspelt. */
  private serverMayLack({ isUnknown, structField }: FieldPair): boolean {
    return isUnknown || (structField?.since ?? 0) > this.context.settings.serverMinor;
  }

  /** True for a manager in `keep`, and for any that wrote through the scale subresource, as autoscalers do. */
  private isKeptManager(owner: FieldSet): boolean {
    const { name, subresource } = owner.manager;
    const isOther = (): boolean => !this.lastWrite.isOurs(owner) && !this.lastWrite.isAdopted(owner);
    const matches = (kept: string): boolean =>
      kept === name || (kept.endsWith('*') && name.startsWith(kept.slice(0, -1)) && isOther());
    return subresource === 'scale' || this.context.settings.keptManagers.some(matches);
  }

  /** True if admission added the field, a manager in `keep` owns it, or the server defaulted it and `desired` is unchanged. */
  private keepsLiveField(field: FieldPair): boolean {
    const { lastWrite } = this;
    const setters = field.owners.filter((owner) => owner.setsValue);
    if (setters.length === 0) return lastWrite.isKnown && !changesType(field.parent);
    return setters.some(
      (owner) => this.isKeptManager(owner) || (lastWrite.isOurs(owner) && lastWrite.isCurrent),
    );
  }

  /** Labels, annotations, finalizers and owners stay, unless our last write set them. An adopted manager's labels and annotations go. */
  private onMetadata(field: FieldPair): FieldAction {
    if (field.depth < 3) return typeof field.live === 'object' ? 'by-parts' : 'keep';
    if (field.parent?.step === 'ownerReferences' && this.isReplacedController(field)) return 'remove';
    const { owners, isItem } = field;
    if (!isItem && owners.length > 0 && owners.every((owner) => this.lastWrite.isAdopted(owner)))
      return 'remove';
    if (!this.lastWrite.setEntry(field)) return 'keep';
    const wantsIt = (owner: FieldSet): boolean =>
      this.isKeptManager(owner) || (owner.manager.applies && !this.lastWrite.isOurs(owner));
    return field.owners.some(wantsIt) ? 'keep' : 'remove';
  }

  /** An object may have only one controller. The old one goes for a new one, or for itself with a new uid. */
  private isReplacedController({ live, parent }: FieldPair): boolean {
    const replaces = (desired: Fields): boolean =>
      isController(desired) || ['kind', 'name'].every((name) => desired[name] === valueAt(live, name));
    return isController(live) && objectsAt(parent?.desired).some(replaces);
  }

  /** The server refuses a new finalizer on an object that is being deleted. */
  private isLateFinalizer({ parent }: FieldPair): boolean {
    const isFinalizer = parent?.depth === 2 && parent.step === 'finalizers' && parent.isMetadata;
    return isFinalizer && Boolean(valueAt(this.context.live.given, 'metadata', 'deletionTimestamp'));
  }

  /** A missing field that managedFields still lists was dropped by the server, not by a client. */
  private isStillListed(field: FieldPair): boolean {
    if (!this.lastWrite.isKnown) return false;
    // Inside an atomic value nothing is listed, so only a field that is known to be gated counts.
    const isGated = field.structField?.isGated === true;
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
    if (this.context.pair.type.isSecret && field.parent?.layout?.isMap) return true;
    let value: unknown = this.context.pair.given;
    for (const { desiredStep: step } of field.chain) {
      if (typeof step === 'number') value = Array.isArray(value) ? value[step] : undefined;
      else value = valueAt(value, String(step)) ?? valueAt(value, clientNameOf(String(step)));
    }
    // The server drops a zero value before it gives the default.
    return value === field.desired || !(isAbsent(value) || value === '' || value === 0);
  }
}

/** Whether a union's `type` changes. What the server added for the old type must then be removed. */
function changesType(union: FieldPair | undefined): boolean {
  const [desired, live] = [valueAt(union?.desired, 'type'), valueAt(union?.live, 'type')];
  return union?.layout?.isMap === false && union.depth > 0 && desired !== undefined && desired !== live;
}
