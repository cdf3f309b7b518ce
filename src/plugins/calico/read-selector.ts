import { isAbsent } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { hasUnrenderedVariable } from '../../policy/internal.js';
import type { Findings } from './findings.js';
import { type CalicoSelector, parseSelector, SelectorFailure } from './parse-selector.js';

/** `invalid` has been reported as a problem, and `unread` has been added to the findings. */
export type SelectorField = CalicoSelector | undefined | 'invalid' | 'unread';

/** Reads a field that holds a selector. As in Go, empty text is absent. */
export function readSelectorField(
  value: unknown,
  at: FieldPath,
  findings: Findings,
  convert: (selector: CalicoSelector) => CalicoSelector = (selector) => selector,
): SelectorField {
  if (isAbsent(value) || value === '') return undefined;
  if (typeof value !== 'string')
    return at.wrongType(`a selector as text, such as "app == 'web'"`, value) ?? 'invalid';
  const parsed = parseSelector(value);
  if (parsed instanceof SelectorFailure) {
    if (parsed.cause === 'too-deep') return at.report('too-deep', parsed.message) ?? 'invalid';
    return findings.addFatal(at, `does not parse: ${parsed.message}`, value) ?? 'unread';
  }
  return hasUnrenderedVariable(value) ? (findings.addVariable(at, value) ?? 'unread') : convert(parsed);
}

/** The expression that holds if all the fields do, or why there is none. It is absent if all of them are. */
export function joinSelectors(fields: readonly SelectorField[]): SelectorField {
  if (fields.includes('invalid')) return 'invalid';
  if (fields.includes('unread')) return 'unread';
  const operands = fields.filter((field) => typeof field === 'object');
  return operands.length > 1 ? { type: 'and', operands } : operands[0];
}
