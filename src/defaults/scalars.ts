import { decodeBase64, encodeBase64 } from '../internal/data/base64.js';
import type { Step } from '../internal/data/describe.js';
import { formatTime } from '../internal/data/time.js';
import type { FieldPath } from '../internal/read/field-path.js';
import { EXPECTED_QUANTITY, storedQuantity } from './quantity.js';

/** A Go type that JSON writes as one value. */
export interface Scalar {
  readonly zero: string | number | boolean | null;
  /** Go counts it as a struct, which `omitempty` never drops. */
  readonly isGoStruct: boolean;
  /** The value as the server would write it. Reports one that it could not decode. */
  readonly decode: (value: unknown, step: Step, at: FieldPath) => unknown;
}

const INT32 = 2 ** 31;
/** The largest double that JavaScript prints as a number within the range of int64. */
const INT64 = 2 ** 63 - 1024;

/** By their names in the shape table. */
export const SCALARS = {
  s: { zero: '', isGoStruct: false, decode: (value, step, at) => at.string(value, step) },
  b: { zero: false, isGoStruct: false, decode: (value, step, at) => at.boolean(value, step) },
  i: { zero: 0, isGoStruct: false, decode: (value, step, at) => at.integer(value, step, -INT32, INT32 - 1) },
  l: { zero: 0, isGoStruct: false, decode: (value, step, at) => at.integer(value, step, -INT64, INT64) },
  f: { zero: 0, isGoStruct: false, decode: decodeFloat },
  Bytes: { zero: '', isGoStruct: false, decode: decodeBytes },
  IntOrString: { zero: 0, isGoStruct: true, decode: decodeIntOrString },
  Quantity: { zero: '0', isGoStruct: true, decode: (value, step, at) => decodeQuantity(value, step, at, -9) },
  /** A quantity in a resource list, which the server rounds up to `1m`. */
  Resource: { zero: '0', isGoStruct: true, decode: (value, step, at) => decodeQuantity(value, step, at, -3) },
  Time: { zero: null, isGoStruct: true, decode: decodeTime },
  MicroTime: { zero: null, isGoStruct: true, decode: decodeMicroTime },
} as const satisfies Record<string, Scalar>;

function decodeFloat(value: unknown, step: Step, at: FieldPath): unknown {
  return Number.isFinite(value) ? value : at.in(step).wrongType('a number', value);
}

function decodeBytes(value: unknown, step: Step, at: FieldPath): string | undefined {
  // Go also reads bytes from a list of numbers.
  if (Array.isArray(value) && value.every((byte) => typeof byte === 'number' && byte === (byte & 255))) {
    return encodeBase64(Uint8Array.from(value));
  }
  const text = at.string(value, step);
  if (text === undefined) return undefined;
  const bytes = decodeBase64(text);
  return bytes ? encodeBase64(bytes) : at.in(step).invalid('base64 text, with its "=" padding', text);
}

function decodeIntOrString(value: unknown, step: Step, at: FieldPath): unknown {
  if (typeof value === 'string') return value;
  if (typeof value === 'number') return at.integer(value, step, -INT32, INT32 - 1);
  return at.in(step).wrongType('a number or a string', value);
}

function decodeQuantity(
  value: unknown,
  step: Step,
  at: FieldPath,
  leastExponent: number,
): string | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') {
    return at.in(step).wrongType(EXPECTED_QUANTITY, value);
  }
  return storedQuantity(value, leastExponent) ?? at.in(step).invalid(EXPECTED_QUANTITY, value);
}

/** Go's zero time, which it writes as `null`. */
const YEAR_ONE = -62_135_596_800_000;

function decodeTime(value: unknown, step: Step, at: FieldPath): string | null | undefined {
  const time = at.time(value, step);
  if (time === undefined) return undefined;
  return time === YEAR_ONE ? null : formatTime(time);
}

/** The server takes exactly six decimals. We write them for a `Date` too, since clients write only three. */
function decodeMicroTime(value: unknown, step: Step, at: FieldPath): string | null | undefined {
  const time = at.time(value, step);
  if (time === undefined) return undefined;
  if (time === YEAR_ONE) return null;
  const decimals = /\.(\d+)/.exec(typeof value === 'string' ? value : new Date(time).toISOString())?.[1];
  return `${formatTime(time).slice(0, -1)}.${(decimals ?? '').padEnd(6, '0').slice(0, 6)}Z`;
}
