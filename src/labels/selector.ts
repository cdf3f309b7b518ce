import { compareText } from '../internal/data/collections.js';
import { NO_ITEMS } from '../internal/data/values.js';
import { type Labels, labelValue } from '../internal/read/label-list.js';

export type Operator = 'In' | 'NotIn' | 'Exists' | 'DoesNotExist';

export interface Requirement {
  readonly key: string;
  readonly operator: Operator;
  /** Sorted and distinct. Empty for `Exists` and `DoesNotExist`, and only for them. */
  readonly values: readonly string[];
}

/** A selector in its normal form. */
export interface ParsedSelector {
  /** Sorted and distinct. */
  readonly requirements: readonly Requirement[];
  /** kubectl's form. Equal for selectors that differ only in spelling, and `""` for "everything". */
  readonly text: string;
}

export const EVERYTHING: ParsedSelector = { requirements: NO_ITEMS, text: '' };

export function selects(selector: ParsedSelector, labels: Labels): boolean {
  for (const requirement of selector.requirements) {
    if (!satisfies(labelValue(labels, requirement.key), requirement)) return false;
  }
  return true;
}

/** Whether a label's value, or its absence, meets a requirement. */
export function satisfies(value: string | undefined, { operator, values }: Requirement): boolean {
  const present = value !== undefined && (values.length === 0 || includesSorted(values, value));
  return present === isPositive(operator);
}

/** Whether only objects that have the label can meet the requirement. A missing label satisfies NotIn. */
export function isPositive(operator: Operator): boolean {
  return operator === 'In' || operator === 'Exists';
}

function includesSorted(values: readonly string[], value: string): boolean {
  let low = 0;
  let high = values.length;
  while (high - low > 4) {
    const middle = (low + high) >>> 1;
    if (value < (values[middle] as string)) high = middle;
    else low = middle;
  }
  for (; low < high; low++) if (values[low] === value) return true;
  return false;
}

export function makeRequirement(key: string, operator: Operator, values: readonly string[]): Requirement {
  return { key, operator, values: values.length < 2 ? values : [...new Set(values)].sort() };
}

export function makeSelector(given: readonly Requirement[]): ParsedSelector {
  const first = given[0];
  if (first === undefined) return EVERYTHING;
  if (given.length === 1) return { requirements: given, text: printRequirement(first) };
  const printed = given.map((requirement) => ({ requirement, text: printRequirement(requirement) }));
  printed.sort((a, b) => compareText(a.requirement.key, b.requirement.key) || compareText(a.text, b.text));
  const distinct = printed.filter(({ text }, index) => index === 0 || text !== printed[index - 1]?.text);
  return {
    requirements: distinct.map(({ requirement }) => requirement),
    text: distinct.map(({ text }) => text).join(),
  };
}

function printRequirement({ key, operator, values }: Requirement): string {
  if (values.length === 0) return operator === 'Exists' ? key : `!${key}`;
  if (operator === 'NotIn') return `${key} notin (${values.join()})`;
  return values.length === 1 ? `${key}=${values[0]}` : `${key} in (${values.join()})`;
}
