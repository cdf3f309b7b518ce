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
import { readGeneration } from '../read/metadata.js';
import type { StoredEntry } from '../read/stored-status.js';

/** The API server refuses a longer list. */
const MOST_CONDITIONS = 8;

/** A condition that is `True`, with its type as the reason, unless there is a failure. */
export function holdsUnless(
  type: string,
  failure: ConditionFailure | undefined,
  message: string,
): ConditionUpdate {
  return failure
    ? { type, status: 'False', reason: failure.reason, message: failure.message }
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

/** Builds one object's next status, and sets `changed` at each difference from the stored one. */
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
   * Applies `updates` to the stored conditions. An update replaces the stored condition of its type, or is
   * appended while the list has room. A stored condition of an `owned` type with no update is removed.
   * Conditions of other types stay, and so does any that was written for a later generation.
   */
  conditions(
    stored: readonly StoredEntry[],
    updates: readonly ConditionUpdate[],
    owned: readonly string[],
  ): Condition[] {
    if (stored.length === 0) return updates.map((update) => this.next(undefined, update));
    const conditions: Condition[] = [];
    const pending: (ConditionUpdate | undefined)[] = [...updates];
    for (const { fields } of stored) {
      const index = pending.findIndex((update) => update && update.type === fields.type);
      if (index >= 0) {
        conditions.push(this.next(fields, updates[index] as ConditionUpdate));
        pending[index] = undefined;
      } else if (!owned.includes(asStored(fields.type)) || isNewerThan(fields, this.generation)) {
        conditions.push(asStored(fields));
      } else this.changed = true;
    }
    for (const update of pending) {
      if (update && conditions.length < MOST_CONDITIONS) conditions.push(this.next(undefined, update));
    }
    return conditions;
  }

  /** Whether one of these stored conditions was written for a later generation than we have seen. */
  isBehind(conditions: readonly StoredEntry[]): boolean {
    return conditions.some(({ fields }) => isNewerThan(fields, this.generation));
  }

  /** The result. Stored fields that `written` lacks, such as `addresses`, stay. */
  finish<Result extends { readonly status: object }>(written: Result['status']): Result {
    const status: OwnFields = asStored(written);
    for (const field in this.stored) {
      const value = this.stored[field];
      if (value !== null && !Object.hasOwn(status, field)) setOwn<unknown>(status, field, value);
    }
    const { key, kind } = this.object;
    this.copy.status = status;
    // The callers pair each kind with its own shape of status.
    return { key, kind, changed: this.changed, status: written, object: this.copy } as unknown as Result;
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

/** Passes a stored value on unchecked. Other controllers' entries are returned exactly as they were found. */
export function asStored<T>(stored: unknown): T {
  return stored as T;
}
