import { Char } from './characters.js';

/** A scalar as Go holds it: a bigint is an integer and a number a float, which matters for keys and tags. */
export type GoScalar = null | boolean | bigint | number | string;

const MAX_INT64 = 9223372036854775807n;
const MIN_INT64 = -9223372036854775808n;
const MAX_UINT64 = 18446744073709551615n;

const WORDS: ReadonlyMap<string, GoScalar> = /* @__PURE__ */ bySpelling([
  [true, 'y Y yes Yes YES true True TRUE on On ON'],
  [false, 'n N no No NO false False FALSE off Off OFF'],
  [null, '~ null Null NULL'],
  [Number.NaN, '.nan .NaN .NAN'],
  [Number.POSITIVE_INFINITY, '.inf .Inf .INF +.inf +.Inf +.INF'],
  [Number.NEGATIVE_INFINITY, '-.inf -.Inf -.INF'],
]);

const NUMBER_LIKE = /^[-+.\d][-+.\w]*$/;
const SHORT_DECIMAL = /^[1-9]\d{0,17}$/;
/** A sign, then binary, octal, hexadecimal or decimal digits: never more of them than fit in 64 bits. */
const INTEGER = /^([-+]?)(?:0b0*([01]{1,64})|0o?0*([0-7]{1,22})|0x0*([\da-f]{1,16})|([1-9]\d{0,19}|0))$/i;
/** go-yaml also takes a sign after `0b`. */
const SIGN_AFTER_PREFIX = /^0b([-+])/;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;

/** What go-yaml v2, which kubectl uses, makes of an unquoted scalar. Dates and `22:22` stay text. */
export function resolveScalar(text: string): GoScalar {
  if (text === '') return null;
  const word = text.length <= 5 ? WORDS.get(text) : undefined;
  if (word !== undefined) return word;
  // Digits, signs and the dot all come before the colon in ASCII.
  if (text.charCodeAt(0) >= Char.Colon || !NUMBER_LIKE.test(text)) return text;
  if (SHORT_DECIMAL.test(text)) return BigInt(text);
  // After a leading dot an underscore must stand between digits. Elsewhere any is dropped.
  const bare = text[0] === '.' ? text.replace(/(\d)_(?=\d)/g, '$1') : text.replaceAll('_', '');
  return parseInteger(bare) ?? parseFloat64(bare) ?? text;
}

function parseInteger(text: string): bigint | undefined {
  const match = INTEGER.exec(text.replace(SIGN_AFTER_PREFIX, '$10b'));
  if (match === null) return undefined;
  const [, sign, binary, octal, hex, decimal = ''] = match;
  const size = BigInt(binary ? `0b${binary}` : octal ? `0o${octal}` : hex ? `0x${hex}` : decimal);
  const value = sign === '-' ? -size : size;
  return value >= MIN_INT64 && value <= (sign ? MAX_INT64 : MAX_UINT64) ? value : undefined;
}

/** A number too large for a float, such as `1e999`, stays text. */
function parseFloat64(text: string): number | undefined {
  const value = FLOAT.test(text) ? Number(text) : undefined;
  return Number.isFinite(value) ? value : undefined;
}

/** The JSON value that kubectl makes of a scalar, if it takes it. */
export function toJson(value: GoScalar): null | boolean | number | string | undefined {
  if (typeof value === 'bigint') return Number(value);
  if (typeof value !== 'number') return value;
  // Adding zero turns -0 into the 0 that kubectl sends.
  return Number.isFinite(value) ? value + 0 : undefined;
}

/** The JSON key that kubectl makes of a scalar, if it takes it: `on` gives "true", and `1.0` gives "1". */
export function toJsonKey(key: GoScalar): string | undefined {
  if (key === null || (typeof key === 'bigint' && key > MAX_INT64)) return undefined;
  return typeof key === 'number' ? printFloat32(Math.fround(key)) : String(key);
}

/** Go's `%g` with the fewest digits that give this 32-bit float back. */
function printFloat32(value: number): string {
  if (Number.isNaN(value)) return '.nan';
  if (!Number.isFinite(value)) return value > 0 ? '.inf' : '-.inf';
  if (Object.is(value, -0)) return '-0';
  let decimals = 0;
  while (Math.fround(Number(value.toExponential(decimals))) !== value) decimals++;
  const shortest = value.toExponential(decimals);
  const exponent = Number(shortest.slice(shortest.indexOf('e') + 1));
  return exponent < -4 || exponent >= 6 ? shortest.replace(/(e.)(\d)$/, '$10$2') : String(Number(shortest));
}

function bySpelling(rows: readonly (readonly [GoScalar, string])[]): Map<string, GoScalar> {
  return new Map(rows.flatMap(([value, words]) => words.split(' ').map((word) => [word, value] as const)));
}
