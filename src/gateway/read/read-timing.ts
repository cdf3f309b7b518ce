// A rule's `timeouts` and `retry`. They are checked, and passed on as written.

import { isAbsent } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { RouteRetry, RouteTimeouts } from '../model/rule-types.js';
import { DURATION } from './rule-formats.js';
import { LARGEST_INT32 } from './schema.js';

export function readTimeouts(value: unknown, ruleAt: FieldPath): RouteTimeouts | undefined {
  const fields = ruleAt.fields(value, 'timeouts');
  if (fields === undefined) return undefined;
  const at = ruleAt.in('timeouts');
  const request = at.string(fields.request, 'request', DURATION);
  const backendRequest = at.string(fields.backendRequest, 'backendRequest', DURATION);
  // A request timeout of 0 means none.
  const limit = toMilliseconds(request ?? '') || Number.POSITIVE_INFINITY;
  if (toMilliseconds(backendRequest ?? '') > limit) {
    at.in('backendRequest').report('invalid-value', 'is longer than timeouts.request; shorten it');
  }
  return { ...(request && { request }), ...(backendRequest && { backendRequest }) };
}

export function readRetry(value: unknown, ruleAt: FieldPath): RouteRetry | undefined {
  const fields = ruleAt.fields(value, 'retry');
  if (fields === undefined) return undefined;
  const at = ruleAt.in('retry');
  const codes = at.items(fields.codes, 'codes', (item, itemAt) =>
    itemAt.integer(itemAt.required(item), undefined, 400, 599),
  );
  const attempts = at.integer(fields.attempts, 'attempts', 0, LARGEST_INT32);
  const backoff = at.string(fields.backoff, 'backoff', DURATION);
  return {
    ...(!isAbsent(fields.codes) && { codes }),
    ...(attempts !== undefined && { attempts }),
    ...(backoff && { backoff }),
  };
}

const MILLISECONDS: Readonly<Record<string, number>> = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

function toMilliseconds(duration: string): number {
  let total = 0;
  for (const [, count, unit = ''] of duration.matchAll(/(\d+)([a-z]+)/g))
    total += Number(count) * (MILLISECONDS[unit] ?? 0);
  return total;
}
