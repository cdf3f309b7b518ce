import { type Fields, NO_FIELDS, type OwnFields, setOwn } from '../../internal/data/values.js';
import {
  type Condition,
  type ConditionUpdate,
  isNewerThan,
  nextCondition,
} from '../../internal/kube/next-condition.js';
import { copyPlainJson } from '../../internal/read/copy-plain-json.js';
import { copyInputObject } from '../../internal/read/distinct.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import type { ConditionFailure } from '../model/condition-failure.js';
import type { GatewayStatus, ListenerSetStatus, RouteStatus, StatusResult } from '../model/status-types.js';
import { readGeneration } from '../read/metadata.js';
import type { Entry } from '../read/stored-status.js';

/** The API server refuses a longer list. */
const MOST_CONDITIONS = 8;

/** A condition that is `True`, with its type as the reason, unless there is a fault. */
export function holdsUnless(
  type: string,
  fault: ConditionFailure | undefined,
  message: string,
): ConditionUpdate {
  return fault
    ? { type, status: 'False', reason: fault.reason, message: fault.message }
    : { type, status: 'True', reason: type, message };
}

/** Starts on one object's status. Gives `undefined`, with a problem, for an object that cannot be sent. */
export function startDraft(object: InputObject, now: string): StatusDraft | undefined {
  const read = object.attempt(() => {
    const generation = readGeneration(object);
    const { fields } = object;
    // Clients rename no field of the Gateway API, so JSON that has its type needs only a plain copy.
    const isTyped = Boolean(fields.apiVersion) && fields.kind === object.kind;
    const copy = (isTyped && copyPlainJson(fields)) || copyInputObject(object);
    return copy && { copy, generation };
  });
  return read && new StatusDraft(object, read.copy, read.generation, now);
}

/** One object's next status in the making. It notes each difference from the stored one as it goes. */
export class StatusDraft {
  changed = false;
  /** The stored status. It is part of our own copy, so that its parts can go into the result as they are. */
  readonly stored: Fields;
  readonly at: FieldPath;

  constructor(
    private readonly object: InputObject,
    private readonly copy: OwnFields,
    readonly generation: number | undefined,
    private readonly now: string,
  ) {
    this.at = object.at.in('status');
    this.stored = this.at.fields(copy.status) ?? NO_FIELDS;
  }

  /**
   * The stored conditions with `updates` put in: each in its old place, or else at the end. A stored one
   * of an `owned` type that has no update goes. Those of other types stay, and so does any that was written
   * for a later generation. Where room runs out, the earlier updates get it.
   */
  conditions(
    stored: readonly Entry[],
    updates: readonly ConditionUpdate[],
    owned: readonly string[],
  ): Condition[] {
    if (!isAligned(stored, updates)) return this.merge(stored, updates, owned);
    const conditions = new Array<Condition>(updates.length);
    let index = 0;
    for (const update of updates) {
      conditions[index] = this.next(stored[index]?.fields, update);
      index++;
    }
    return conditions;
  }

  private merge(
    stored: readonly Entry[],
    updates: readonly ConditionUpdate[],
    owned: readonly string[],
  ): Condition[] {
    const conditions: Condition[] = [];
    const pending = [...updates];
    for (const { fields } of stored) {
      const index = pending.findIndex(({ type }) => type === fields.type);
      const [update] = index < 0 ? [] : pending.splice(index, 1);
      const isOwned = owned.some((type) => type === fields.type);
      if (update) conditions.push(this.next(fields, update));
      else if (!isOwned || isNewerThan(fields, this.generation)) conditions.push(asStored(fields));
      else this.changed = true;
    }
    for (const update of pending) {
      if (conditions.length < MOST_CONDITIONS) conditions.push(this.next(undefined, update));
    }
    return conditions;
  }

  /** Whether one of these stored conditions was written for a later generation than we have seen. */
  isBehind(conditions: readonly Entry[]): boolean {
    return conditions.some(({ fields }) => isNewerThan(fields, this.generation));
  }

  /** The result. Stored fields that `written` lacks, such as `addresses`, stay. */
  finish(written: GatewayStatus | ListenerSetStatus | RouteStatus): StatusResult {
    const status: OwnFields = asStored(written);
    for (const field in this.stored) {
      const value = this.stored[field];
      if (value !== null && !Object.hasOwn(status, field)) setOwn<unknown>(status, field, value);
    }
    const { key, kind } = this.object;
    this.copy.status = status;
    // The callers pair each kind with its own shape of status.
    return { key, kind, changed: this.changed, status: written, object: this.copy } as StatusResult;
  }

  private next(stored: Fields | undefined, { type, status, reason, message }: ConditionUpdate): Condition {
    if (stored && isNewerThan(stored, this.generation)) return asStored(stored);
    const update = { type, status, reason, message, observedGeneration: this.generation };
    const next = nextCondition(stored, update, this.now);
    this.changed ||=
      stored?.status !== status ||
      stored.reason !== reason ||
      stored.message !== next.message ||
      stored.lastTransitionTime !== next.lastTransitionTime ||
      (stored.observedGeneration ?? undefined) !== this.generation;
    return next;
  }
}

/** Whether the stored conditions are the first of the updates, as nearly always: none, or what we wrote. */
function isAligned(stored: readonly Entry[], updates: readonly ConditionUpdate[]): boolean {
  if (stored.length > updates.length) return false;
  for (let index = 0; index < stored.length; index++) {
    if (stored[index]?.fields.type !== updates[index]?.type) return false;
  }
  return true;
}

/** What others wrote is theirs to get right: we hand it back as we found it. */
export function asStored<T>(stored: unknown): T {
  return stored as T;
}
