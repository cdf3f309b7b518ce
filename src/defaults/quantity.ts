import { describe } from '../internal/data/describe.js';
import { badArgument } from '../internal/read/arguments.js';
import { InvalidInputError } from '../internal/read/errors.js';
import { type Amount, compareAmounts, formatAmount, readAmount, roundUp } from './amount.js';

/** A quantity, such as a CPU request or a volume's size. */
export interface Quantity {
  /** As the API server stores it. A few odd spellings stay as they are, so equal values may differ here. */
  readonly text: string;
  /** The nearest JavaScript number, in the base unit: cores, or bytes. */
  readonly value: number;
  /** The exact value is `BigInt(digits)` times ten to the `exponent`. It has a sign, and no trailing zero. */
  readonly digits: string;
  /** The power of ten that goes with `digits`: at least -9, since finer values are rounded up. */
  readonly exponent: number;
}

export const EXPECTED_QUANTITY = 'a quantity, such as "500m", "1.5Gi" or 2';

/**
 * Reads a quantity as the API server does. Throws `InvalidInputError` for one that it would refuse.
 *
 * @example parseQuantity('1.5Gi') // { text: '1536Mi', value: 1610612736, digits: '1610612736', exponent: 0 }
 */
export function parseQuantity(quantity: string | number): Quantity {
  const amount = requireAmount(quantity, 'quantity');
  const digits = (amount.isNegative ? '-' : '') + (amount.digits || '0');
  const { exponent } = amount;
  return { text: formatAmount(amount), value: Number(`${digits}e${exponent}`), digits, exponent };
}

/**
 * Orders two quantities by their exact values: -1, 0 or 1. It suits `Array.prototype.sort`.
 *
 * @example compareQuantities('1Gi', '1073741824') // 0
 */
export function compareQuantities(a: string | number, b: string | number): number {
  return compareAmounts(requireAmount(a, 'a'), requireAmount(b, 'b'));
}

function requireAmount(quantity: unknown, path: string): Amount {
  if (typeof quantity !== 'string' && typeof quantity !== 'number') {
    throw badArgument(path, EXPECTED_QUANTITY, quantity);
  }
  const amount = readAmount(String(quantity));
  if (amount) return amount;
  const message = `expected ${EXPECTED_QUANTITY}; got ${describe(quantity)}`;
  throw new InvalidInputError([{ code: 'invalid-value', path, message }]);
}

/** The usual spellings: under 1,000 of a unit, so that no larger unit fits. */
const PLAINLY_CANONICAL = /^[1-9]\d{0,2}(?:m|[kMGT]|[KMGT]i)?$/;

/** A quantity's stored text, rounded up to a power of ten; `undefined` if it is invalid. */
export function storedQuantity(quantity: string | number, leastExponent: number): string | undefined {
  const text = String(quantity);
  if (PLAINLY_CANONICAL.test(text)) return text;
  const amount = readAmount(text);
  return amount && formatAmount(roundUp(amount, leastExponent));
}

/** Whether two values are quantities, and equal ones. */
export function isSameQuantity(a: unknown, b: unknown): boolean {
  const [first, second] = [a, b].map((value) =>
    typeof value === 'string' || typeof value === 'number' ? readAmount(String(value)) : undefined,
  );
  return first !== undefined && second !== undefined && compareAmounts(first, second) === 0;
}
