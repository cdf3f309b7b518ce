import { formatDate, formatTime, parseTime } from '../data/time.js';
import type { Fields } from '../data/values.js';

/**
 * The condition to store in place of `stored`. Its `lastTransitionTime` is `now`, in whole seconds as Go
 * clients write it, only where the condition is new or its status flips. A caller with many conditions
 * should pass `now` already formatted by `formatTime`, since formatting is the slowest step.
 */
export function nextCondition(
  stored: Fields | undefined,
  update: ConditionUpdate,
  now: number | string,
): Condition {
  const { type, status, reason, message = '', observedGeneration } = update;
  const since = stored?.status === status ? storedTime(stored.lastTransitionTime) : undefined;
  const lastTransitionTime = since ?? (typeof now === 'string' ? now : formatTime(now));
  return observedGeneration === undefined
    ? { type, status, reason, message, lastTransitionTime }
    : { type, status, reason, message, lastTransitionTime, observedGeneration };
}

/** A stored time as text. A string is returned unchanged, so that the status does not seem to differ. */
function storedTime(value: unknown): string | undefined {
  const time = parseTime(value);
  if (time === undefined) return undefined;
  return typeof value === 'string' ? value : formatDate(time);
}

/** Whether a stored condition was written for a later generation than the one that we have seen. */
export function isNewerThan(stored: Fields, generation: number | undefined): boolean {
  const observed = stored.observedGeneration;
  return typeof observed === 'number' && generation !== undefined && observed > generation;
}

/** A status condition, as the API writes it. */
export interface Condition {
  readonly type: string;
  readonly status: 'True' | 'False' | 'Unknown';
  readonly reason: string;
  readonly message: string;
  readonly lastTransitionTime: string;
  readonly observedGeneration?: number;
}

/** What a controller has found: a condition without its time. */
export interface ConditionUpdate {
  readonly type: string;
  readonly status: 'True' | 'False' | 'Unknown';
  readonly reason: string;
  readonly message?: string | undefined;
  readonly observedGeneration?: number | undefined;
}
