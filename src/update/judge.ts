import { objectAt, objectsAt, valueAt } from '../defaults/reach.js';
import { isAbsent, isFields } from '../internal/values.js';
import type { Claim } from './managed-fields.js';
import type { Settings } from './options.js';
import { type OthersRule, othersRules, type Situation } from './others.js';
import type { LiveObject, Pair } from './pair.js';
import { overlaps } from './path-pattern.js';
import { Position } from './position.js';
import { contentDigest, entryDigest, makeStamp, readStamp, STAMP_ANNOTATION, type Stamp } from './stamp.js';

/** `by-parts`: each field or item inside gets a verdict of its own. */
export type Verdict = 'keep' | 'remove' | 'by-parts';

/** Fields that a closed feature gate drops from inside an atomic value, where managedFields cannot show it. */
const GATED_IN_ATOMIC_VALUES = new Set<unknown>([
  'matchLabelKeys',
  'mismatchLabelKeys',
  'selectableFields',
  'deprecatedTopology',
  'forNodes',
  'adminAccess',
  'distinctAttribute',
]);

/** Decides, for each difference, whose it is. `docs/update.md` has these rules as a table. */
export class Judge implements Situation {
  readonly root: Position;
  private readonly stamp: Stamp | undefined;
  /** The managers that own the stamp. Empty if the object is adopted, or has no managedFields. */
  private readonly us: readonly string[];
  private readonly rules: readonly OthersRule[];
  private unchanged: boolean | undefined = undefined;

  constructor(
    readonly pair: Pair,
    readonly live: LiveObject,
    private readonly settings: Settings,
  ) {
    const { type } = pair;
    this.root = new Position(
      undefined,
      '',
      type.shape ?? type.definition?.schema,
      pair.desired,
      live.content,
      live.claims,
    );
    this.stamp = settings.stamps && live.stamp !== undefined ? readStamp(live.stamp) : undefined;
    const ownsStamp = (claim: Claim): unknown =>
      claim.onField('metadata')?.onField('annotations')?.onField(STAMP_ANNOTATION);
    this.us = this.stamp ? live.claims.filter(ownsStamp).map((claim) => claim.manager.name) : [];
    this.rules = othersRules(type);
  }

  /** What becomes of a value that only the live object has. */
  onLiveOnly(position: Position): Verdict {
    if (this.isKeptPath(position)) return 'keep';
    const ruling = this.ruling(position);
    if (ruling !== undefined) return ruling ? 'keep' : 'remove';
    if (this.isMetadata(position) && position.depth <= 3) return this.onMetadata(position);
    if (this.isCollection(position)) return 'by-parts';

    const { claims } = position;
    const isDivisible = isFields(position.live) && !position.isItem && Object.keys(position.live).length > 0;
    const kept = claims.filter((claim) => this.isKeptManager(claim));
    if (kept.length > 0 && (kept.length === claims.length || !position.isItem)) {
      return isDivisible && kept.length < claims.length ? 'by-parts' : 'keep';
    }
    if (isDivisible && this.leadsToKeptPath(position)) return 'by-parts';

    const creators = claims.filter((claim) => claim.isCreator);
    const stays =
      creators.length === 0
        ? this.us.length > 0 && !changesType(position.parent)
        : creators.some((claim) => this.isKeptManager(claim) || (this.isOurs(claim) && this.isUnchanged));
    if (stays && isDivisible && claims.length > 0) return 'by-parts';
    if (stays) return 'keep';
    return Array.isArray(position.live) && this.holdsOthersItem(position) ? 'by-parts' : 'remove';
  }

  /** Whether the live side wins where the desired object has a value too: only a default gives way. */
  yields(position: Position): boolean {
    if (this.isTerminating && position.parent?.path === 'metadata.finalizers') return true;
    if (this.ruling(position, (rule) => rule.evenIfSet === true)) return true;
    const isOthers =
      this.isKeptPath(position) ||
      this.ruling(position) ||
      position.claims.some((claim) => this.isKeptManager(claim)) ||
      this.yieldsType(position);
    return isOthers && !this.isSet(position);
  }

  /** Whether the server dropped a field that we sent, as it does behind a closed feature gate. */
  wasDropped(position: Position): boolean {
    const isSuspect = this.isUnknownField(position)
      ? this.stamp !== undefined
      : this.isListedAsOurs(position);
    return isSuspect && this.isUnchanged;
  }

  /** Whether a difference may be a default or a dropped field, had the desired object not changed. */
  mayBeServers(position: Position): boolean {
    // A null is listed too, though the server has dropped nothing.
    if (position.live === undefined) return this.isListedAsOurs(position) || this.isUnknownField(position);
    return isAbsent(position.desired) && this.isUnknownField(position);
  }

  /** Whether each key or item of a value that only the desired object has is a change of its own. */
  addsByParts(position: Position): boolean {
    const { layout } = position;
    if (this.isMetadata(position)) return position.depth === 2 && typeof position.desired === 'object';
    return layout?.isMap === true && !layout.isAtomic && Object.keys(position.desired ?? {}).length > 0;
  }

  /** Whether an item of a list with no keys is one that others add. */
  isOthersItem(item: Position): boolean {
    return this.isKeptPath(item, item.depth) || this.ruling(item) === true;
  }

  /** Whether a position is in the object's own `metadata`, not a template's. */
  isMetadata(position: Position): boolean {
    let at = position;
    while (at.depth > 1 && at.parent) at = at.parent;
    return at.step === 'metadata';
  }

  wasOurs(position: Position): boolean {
    return position.claims.some((claim) => this.isOurs(claim)) && !this.isUnchanged;
  }

  isNobodys(position: Position): boolean {
    return this.live.claims.length > 0 && position.claims.length === 0;
  }

  /** Labels, annotations, finalizers and owners stay, unless our last write set them. */
  private onMetadata(position: Position): Verdict {
    if (position.depth < 3) return typeof position.live === 'object' ? 'by-parts' : 'keep';
    const field = String(position.parent?.step);
    if (field === 'ownerReferences' && this.hasNewUid(position.live)) return 'remove';
    const entries = this.stamp?.entries;
    const wasSet = entries
      ? entries.length > 0 &&
        entries.includes(entryDigest(field, position.step, position.live, this.pair.type))
      : position.claims.some((claim) => this.isOurs(claim)) && this.hasOtherEntries;
    if (!wasSet) return 'keep';
    const isWanted = (claim: Claim): boolean =>
      this.isKeptManager(claim) || (claim.manager.applies && !this.isOurs(claim));
    return position.claims.some(isWanted) ? 'keep' : 'remove';
  }

  /** An owner that was deleted and made again: an object may have only one controller. */
  private hasNewUid(owner: unknown): boolean {
    return objectsAt(this.pair.desired, 'metadata', 'ownerReferences').some((desired) =>
      ['apiVersion', 'kind', 'name'].every((field) => desired[field] === valueAt(owner, field)),
    );
  }

  private get hasOtherEntries(): boolean {
    return (
      this.stamp?.content !== undefined && this.live.stamp !== makeStamp(this.pair.desired, this.pair.type)
    );
  }

  /** Whether the desired object, outside its metadata, is as it was at our last write. */
  private get isUnchanged(): boolean {
    this.unchanged ??= this.stamp?.content === contentDigest(this.pair.desired, this.pair.type);
    return this.unchanged;
  }

  private get isTerminating(): boolean {
    return Boolean(objectAt(this.live.given, 'metadata')?.deletionTimestamp);
  }

  private isOurs(claim: Claim): boolean {
    return this.us.includes(claim.manager.name);
  }

  private isKeptManager({ manager }: Claim): boolean {
    return manager.subresource === 'scale' || this.settings.keptManagers.includes(manager.name);
  }

  /** Whoever removes a field takes it off our list, and the server does not. */
  private isListedAsOurs(position: Position): boolean {
    const isGated = this.pair.type.shape !== undefined && GATED_IN_ATOMIC_VALUES.has(position.step);
    return position.claims.some((claim) => this.isOurs(claim) && (isGated || !claim.isInherited));
  }

  private isUnknownField(position: Position): boolean {
    return (
      this.pair.type.shape !== undefined &&
      position.layout === undefined &&
      position.parent?.layout !== undefined
    );
  }

  /** A map or a keyed list, whose parts have owners of their own. */
  private isCollection(position: Position): boolean {
    const { layout, live, isItem } = position;
    if (isItem || typeof live !== 'object' || Object.keys(live ?? {}).length === 0) return false;
    if (!Array.isArray(live)) return layout?.isMap === true && !layout.isAtomic;
    return layout?.listKeys !== undefined || position.claims.some((claim) => claim.listKeys);
  }

  private holdsOthersItem(list: Position): boolean {
    return (
      Array.isArray(list.live) && list.live.some((_, index) => this.isOthersItem(list.item(undefined, index)))
    );
  }

  private isKeptPath(position: Position, leastLength = 0): boolean {
    return this.settings.keptPaths.some(
      (pattern) =>
        pattern.length >= leastLength && pattern.length <= position.depth && overlaps(pattern, position),
    );
  }

  private leadsToKeptPath(position: Position): boolean {
    return this.settings.keptPaths.some((pattern) => overlaps(pattern, position));
  }

  /** What the table of others' fields says of a position: keep, remove, or nothing. */
  private ruling(
    position: Position,
    isEligible: (rule: OthersRule) => boolean = () => true,
  ): boolean | undefined {
    for (const rule of this.rules) {
      if (rule.pattern.length !== position.depth || !overlaps(rule.pattern, position) || !isEligible(rule))
        continue;
      const ruling = rule.keeps ? rule.keeps(position, this) : true;
      if (ruling !== undefined) return ruling;
    }
    return undefined;
  }

  /** Where others chose a union's `type`, the defaults that go with ours do not belong. */
  private yieldsType({ parent, live, step }: Position): boolean {
    if (parent === undefined || step === 'type' || !isAbsent(live) || !changesType(parent)) return false;
    return this.yields(parent.field('type', valueAt(parent.desired, 'type'), valueAt(parent.live, 'type')));
  }

  /** Whether the user set a value, so that it is no default. */
  private isSet(position: Position): boolean {
    if (position.parent?.layout?.isMap && this.pair.type.id === 'Secret') return true;
    let value: unknown = this.pair.given;
    for (const { desiredStep: step } of position.chain) {
      if (typeof step === 'number') value = Array.isArray(value) ? value[step] : undefined;
      else value = valueAt(value, String(step)) ?? valueAt(value, `_${step}`);
    }
    return !isAbsent(value) && (value !== '' || position.desired === '');
  }
}

/** Whether a union's `type` is to change, which leaves no use for what the server added for the old one. */
function changesType(union: Position | undefined): boolean {
  const [desired, live] = [valueAt(union?.desired, 'type'), valueAt(union?.live, 'type')];
  return union?.layout?.isMap === false && union.depth > 0 && desired !== undefined && desired !== live;
}
