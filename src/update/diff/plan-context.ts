import { getOrCreate } from '../../internal/data/collections.js';
import type { Fields } from '../../internal/data/values.js';
import type { FieldPair } from '../fields/field-pair.js';
import { type LiveObject, type Pair, rootPair } from '../read/pair.js';
import type { Settings } from '../read/settings.js';
import type { KeepContext } from '../rules/kind-row.js';
import { Ignored } from './ignored.js';
import { LastWrite } from './last-write.js';

/** The two objects of one plan, the options, and what is known of our last write. */
export class PlanContext implements KeepContext {
  readonly root: FieldPair;
  readonly lastWrite: LastWrite;
  private knownDesired: unknown = undefined;
  private readonly computed = new Map<unknown, unknown>();

  constructor(
    readonly pair: Pair,
    readonly live: LiveObject,
    readonly settings: Settings,
  ) {
    this.root = rootPair(pair, pair.desired, live.content, live.owners);
    this.lastWrite = new LastWrite(pair, live, settings);
  }

  get desired(): unknown {
    this.knownDesired ??= new Ignored(this.settings.ignoredPaths).overlay(this.root, ({ live }) => live);
    return this.knownDesired;
  }

  get given(): Fields {
    return this.pair.given;
  }

  get liveStatus(): unknown {
    return this.live.given.status;
  }

  get hasManagedFields(): boolean {
    return this.live.owners.length > 0;
  }

  get hasChanged(): boolean {
    return this.live.stamp !== undefined && !this.lastWrite.isCurrent;
  }

  isOurs(field: FieldPair): boolean | undefined {
    const { lastWrite } = this;
    if (!this.hasManagedFields) return lastWrite.wroteLiveValue(field);
    if (field.owners.some((owner) => lastWrite.isOurs(owner) || lastWrite.isAdopted(owner))) return true;
    return lastWrite.managers.length > 0 ? false : undefined;
  }

  wasOurs({ owners }: FieldPair): boolean {
    const { lastWrite } = this;
    return owners.some(
      (owner) => lastWrite.isAdopted(owner) || (lastWrite.isOurs(owner) && !lastWrite.isCurrent),
    );
  }

  isUnowned(field: FieldPair): boolean {
    return this.hasManagedFields && field.owners.length === 0;
  }

  once<T>(compute: (context: KeepContext) => T): T {
    return getOrCreate(this.computed, compute, () => compute(this)) as T;
  }

  /** Whether the server prunes a field of a custom resource, by the object's own version or the storage version. */
  isPruned(field: FieldPair): boolean {
    const { definition } = this.pair.type;
    if (!definition?.prunes || field.isMetadata) return false;
    return [definition.schema, definition.storageSchema].some((schema) => schema?.prunes(field.steps));
  }
}
