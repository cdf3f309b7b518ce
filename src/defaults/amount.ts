import { compareText } from '../internal/data/collections.js';

/**
 * The exact value of a quantity: `digits` times ten to the `exponent`. Digits stay text, so that neither
 * `1e900000000` nor a megabyte of them needs a huge number.
 */
export interface Amount {
  readonly isNegative: boolean;
  /** With no zero at either end, and so empty for zero. */
  readonly digits: string;
  readonly exponent: number;
  /** The kind of suffix that it came with, and is printed with. */
  readonly family: 'decimal' | 'binary' | 'exponent';
  /** The text as it was sent, if the server treats that spelling as canonical and stores it unchanged. */
  readonly keptText?: string | undefined;
}

/** From 10^-9, in steps of 10^3. */
const DECIMAL_SUFFIXES = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
/** From 1, in steps of 1024. */
const BINARY_SUFFIXES = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const SYNTAX = /^([+-]?)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d{1,10})|([KMGTPE]i)|([numkMGTPE]?))$/;
const NANO = -9;
const LARGEST_BINARY = '9223372036854775807';

/** The amount that a text stands for, or `undefined` if the server would refuse it. */
export function readAmount(given: string): Amount | undefined {
  const text = given.trim();
  const match = text === '' ? null : SYNTAX.exec(text);
  if (match === null) return undefined;
  const [, sign, integer = '', fraction = '', power, binary, decimal = ''] = match;
  const isNegative = sign === '-';
  const whole = integer.replace(/^0+/, '') || '0';
  const digits = whole + fraction;
  const hasNoDigits = integer === '' && fraction === '';

  // The server reads short numbers in 64 bits. Only then does it keep a spelling, or read a bare "Gi" as zero.
  if (binary !== undefined) {
    const steps = BINARY_SUFFIXES.indexOf(binary);
    const isShort = fraction === '' && whole.length + 3 * steps <= 14;
    if (hasNoDigits && !isShort) return undefined;
    const amount = timesPowerOf1024(normalise(isNegative, digits, -fraction.length, 'binary'), steps);
    return isShort && Number(whole) % 8 !== 0 ? { ...amount, keptText: text } : amount;
  }
  const exponent = (power ? Number(power) : DECIMAL_SUFFIXES.indexOf(decimal) * 3 + NANO) - fraction.length;
  const isShort = digits.length <= 18 && exponent >= NANO;
  if ((hasNoDigits && !isShort) || Math.abs(exponent) >= 2 ** 31) return undefined;
  const amount = roundUp(normalise(isNegative, digits, exponent, power ? 'exponent' : 'decimal'), NANO);
  const isKept = isShort && exponent % 3 === 0 && whole !== '0' && !digits.endsWith('000');
  return isKept ? { ...amount, keptText: text } : amount;
}

function normalise(isNegative: boolean, digits: string, exponent: number, family: Amount['family']): Amount {
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  if (end === 0) return { isNegative: false, digits: '', exponent: 0, family };
  const significant = digits.slice(0, end).replace(/^0+/, '');
  return { isNegative, digits: significant, exponent: exponent + digits.length - end, family };
}

/** Binary amounts are capped at the largest 64-bit number. */
function timesPowerOf1024(amount: Amount, steps: number): Amount {
  const largest = { ...amount, digits: LARGEST_BINARY, exponent: 0 };
  if (compareSizes(amount, largest) > 0) return largest;
  // 10^-9 / 1024^6 has 69 decimals, so digits beyond these cannot change the rounded product.
  const { digits, exponent } = roundUp(amount, -69);
  const product = String(BigInt(digits) << BigInt(10 * steps));
  const result = roundUp(normalise(amount.isNegative, product, exponent, 'binary'), NANO);
  return compareSizes(result, largest) > 0 ? largest : result;
}

/** Rounds away from zero, to a multiple of a power of ten. */
export function roundUp(amount: Amount, exponent: number): Amount {
  if (amount.exponent >= exponent) return amount;
  const kept = amount.digits.slice(0, Math.max(0, amount.digits.length - (exponent - amount.exponent)));
  // Adding one turns the nines at the end into zeros.
  let end = kept.length;
  while (kept[end - 1] === '9') end--;
  const digits = end === 0 ? '1' : kept.slice(0, end - 1) + (Number(kept[end - 1]) + 1);
  return {
    isNegative: amount.isNegative,
    digits,
    exponent: exponent + kept.length - end,
    family: amount.family,
  };
}

/** With the largest suffix of its family that leaves a whole number. */
export function formatAmount({ isNegative, digits, exponent, family, keptText }: Amount): string {
  if (keptText !== undefined) return keptText;
  if (digits === '') return '0';
  const sign = isNegative ? '-' : '';
  if (family === 'binary' && exponent >= 0) {
    let whole = BigInt(digits + '0'.repeat(exponent));
    let steps = 0;
    for (; whole % 1024n === 0n; steps++) whole /= 1024n;
    if (steps > 0 || whole >= 1024n) return `${sign}${whole}${BINARY_SUFFIXES[steps]}`;
  }
  const power = Math.floor(exponent / 3) * 3;
  const named = family !== 'exponent' || power === 0 ? DECIMAL_SUFFIXES[(power - NANO) / 3] : undefined;
  return `${sign}${digits}${'0'.repeat(exponent - power)}${named ?? `e${power}`}`;
}

export function compareAmounts(a: Amount, b: Amount): number {
  if (a.isNegative !== b.isNegative) return a.isNegative ? -1 : 1;
  return a.isNegative ? compareSizes(b, a) : compareSizes(a, b);
}

function compareSizes(a: Amount, b: Amount): number {
  if (a.digits === '' || b.digits === '') return Math.sign(a.digits.length - b.digits.length);
  const longer = a.digits.length + a.exponent - (b.digits.length + b.exponent);
  return Math.sign(longer) || compareText(a.digits, b.digits);
}

/** The sum, in the family of the first that is not zero. `undefined` if it would need over 100 digits. */
export function addAmounts(a: Amount, b: Amount): Amount | undefined {
  const exponent = Math.min(a.exponent, b.exponent);
  if ([a, b].some((amount) => amount.digits.length + amount.exponent - exponent > 100)) return undefined;
  const scaled = (amount: Amount): bigint =>
    BigInt(amount.digits + '0'.repeat(amount.exponent - exponent)) * (amount.isNegative ? -1n : 1n);
  const sum = scaled(a) + scaled(b);
  return normalise(sum < 0n, String(sum < 0n ? -sum : sum), exponent, a.digits ? a.family : b.family);
}
