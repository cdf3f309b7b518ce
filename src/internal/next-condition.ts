import type { Condition, ConditionUpdate } from '../core/conditions.js';
import { formatDate, formatTime, parseTime } from './time.js';
import type { Fields } from './values.js';

/**
 * The condition to store in place of `stored`. Its `lastTransitionTime` is `now`, in whole seconds as Go
 * clients write it, only where the condition is new or its status flips.
 */
export function nextCondition(stored: Fields | undefined, update: ConditionUpdate, now: number): Condition {
  const { type, status, reason, message = '', observedGeneration } = update;
  const since = stored?.status === status ? stored.lastTransitionTime : undefined;
  const time = parseTime(since);
  const lastTransitionTime =
    time === undefined ? formatTime(now) : typeof since === 'string' ? since : formatDate(time);
  return observedGeneration === undefined
    ? { type, status, reason, message, lastTransitionTime }
    : { type, status, reason, message, lastTransitionTime, observedGeneration };
}

/** Whether a stored condition was written for a later generation than the one that we have seen. */
export function isNewerThan(stored: Fields, generation: number | undefined): boolean {
  const observed = stored.observedGeneration;
  return typeof observed === 'number' && generation !== undefined && observed > generation;
}
