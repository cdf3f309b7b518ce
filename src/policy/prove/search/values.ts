// Every variable of the search has whole numbers from 1 as its values. A set of them has the form of a set of
// ports, `[first, last, first, last, …]`, and shares its arithmetic.
import type { PortSet } from '../../model/port-set.js';

export {
  countPorts as countValues,
  intersectPorts as intersectValues,
  samePorts as sameValues,
  subtractPorts as subtractValues,
  uniteAllPorts as uniteValues,
} from '../../model/port-set.js';

export type Values = PortSet;

export const EVERY_VALUE: Values = [1, 1_000_000_000];

/** The set of these numbers, given in any order. */
export function valuesOf(numbers: readonly number[]): Values {
  const values: number[] = [];
  for (const number of numbers.length > 1 ? [...numbers].sort((a, b) => a - b) : numbers) {
    if (number <= (values.at(-1) ?? -1) + 1) values[values.length - 1] = number;
    else values.push(number, number);
  }
  return values;
}

export function hasValue(values: Values, value: number): boolean {
  return firstFrom(values, value) === value;
}

/** The lowest value that is in both sets, if there is one. */
export function firstCommon(a: Values, b: Values): number | undefined {
  if (a.length > b.length) return firstCommon(b, a);
  for (let index = 0; index < a.length; index += 2) {
    const found = firstFrom(b, a[index] as number);
    if (found === undefined || found <= (a[index + 1] as number)) return found;
  }
  return undefined;
}

/** The lowest value of the set that is not below `least`. */
function firstFrom(values: Values, least: number): number | undefined {
  let low = 0;
  let high = values.length >> 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((values[2 * middle + 1] as number) < least) low = middle + 1;
    else high = middle;
  }
  return 2 * low < values.length ? Math.max(least, values[2 * low] as number) : undefined;
}
