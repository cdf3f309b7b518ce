import { isDate } from './values.js';

const RFC_3339 = /^(\d{4}-\d\d-\d\d)T([01]\d|2[0-3]):\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/;

/** Milliseconds since 1970 of a `Date` or an RFC 3339 text; `undefined` for anything else. */
export function parseTime(value: unknown): number | undefined {
  let time = Number.NaN;
  if (isDate(value)) time = value.getTime();
  else if (typeof value === 'string' && value.length <= 64) {
    const day = RFC_3339.exec(value)?.[1];
    if (day !== undefined && isCalendarDay(day)) time = Date.parse(value);
  }
  // RFC 3339 has the years 0000 to 9999. NaN fails both tests.
  return time >= -62_167_219_200_000 && time < 253_402_300_800_000 ? time : undefined;
}

/** `Date.parse` rolls 30 February over into March. */
function isCalendarDay(day: string): boolean {
  const dayOfMonth = Number(day.slice(8));
  return dayOfMonth <= 28 || new Date(day).getUTCDate() === dayOfMonth;
}

/** An instant as the API server writes it: UTC, in whole seconds. */
export function formatTime(time: number): string {
  return `${new Date(time).toISOString().slice(0, 19)}Z`;
}

/** An instant as RFC 3339 text, with milliseconds only if it has any. */
export function formatDate(time: number): string {
  return time % 1000 === 0 ? formatTime(time) : new Date(time).toISOString();
}
