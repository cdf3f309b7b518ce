import { describe, quote } from '../internal/data/describe.js';
import { NO_FIELDS } from '../internal/data/values.js';
import { LABEL_KEY, LABEL_VALUE } from '../internal/kube/formats.js';
import type { FieldPath } from '../internal/read/field-path.js';
import { explainBadLabel, readStringPairs } from '../internal/read/label-list.js';
import {
  makeRequirement,
  makeSelector,
  type Operator,
  type ParsedSelector,
  type Requirement,
} from './selector.js';

/**
 * The sort of object that holds a selector. In a built-in kind the API server refuses an invalid selector,
 * so we report a problem. A CRD checks only types, so the selector is stored although it has no meaning.
 */
export type SelectorHome = 'built-in' | 'custom';

const SELECTOR_FIELDS = ['matchLabels', 'matchExpressions'];
const REQUIREMENT_FIELDS = ['key', 'operator', 'values'];
const OPERATORS: readonly Operator[] = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

/**
 * Reads the selector at `at`; an absent one selects everything. Gives `undefined` if it is invalid or has
 * no meaning, and the caller must then fail closed.
 */
export function readSelector(value: unknown, at: FieldPath, home: SelectorHome): ParsedSelector | undefined {
  const requirements = at.attempt(() => readRequirements(value, at, home));
  return requirements && makeSelector(requirements);
}

function readRequirements(value: unknown, at: FieldPath, home: SelectorHome): Requirement[] | undefined {
  const fields = at.fields(value) ?? NO_FIELDS;
  at.noteUnknownFields(fields, SELECTOR_FIELDS);
  const requirements: Requirement[] = [];
  let meaningful = true;

  const pairs = readStringPairs(fields.matchLabels, 'matchLabels', at);
  for (let index = 0; index < pairs.length; index += 2) {
    const key = pairs[index] as string;
    const text = pairs[index + 1] as string;
    const problem = explainBadLabel(key, text);
    if (problem) meaningful = reportContent(at.in('matchLabels'), home, problem);
    requirements.push({ key, operator: 'In', values: [text] });
  }

  const expressions = at.list(fields.matchExpressions, 'matchExpressions');
  for (let index = 0; index < expressions.length; index++) {
    const requirement = readRequirement(expressions[index], at.in('matchExpressions').in(index), home);
    if (requirement) requirements.push(requirement);
    else meaningful = false;
  }
  return meaningful ? requirements : undefined;
}

function readRequirement(value: unknown, at: FieldPath, home: SelectorHome): Requirement | undefined {
  const fields = at.fields(value ?? NO_FIELDS);
  if (fields === undefined) return undefined;
  at.noteUnknownFields(fields, REQUIREMENT_FIELDS);
  const key = at.string(at.required(fields.key, 'key'), 'key');
  const name = at.string(at.required(fields.operator, 'operator'), 'operator');
  let meaningful = true;
  const readValue = (item: unknown, atItem: FieldPath): string | undefined => {
    const text = atItem.string(item ?? '');
    if (text !== undefined && !LABEL_VALUE.accepts(text)) {
      meaningful = reportContent(atItem, home, `expected ${LABEL_VALUE.expected}; got ${quote(text)}`);
    }
    return text;
  };
  const values = at.attempt(() => at.items(fields.values, 'values', readValue));
  if (key !== undefined && !LABEL_KEY.accepts(key)) {
    meaningful = reportContent(at.in('key'), home, `expected ${LABEL_KEY.expected}; got ${quote(key)}`);
  }
  const operator = OPERATORS.find((known) => known === name);
  if (operator === undefined) {
    if (name !== undefined)
      reportContent(at.in('operator'), home, `expected ${OPERATORS.join(', ')}; got ${describe(name)}`);
    return undefined;
  }
  const needsValues = operator === 'In' || operator === 'NotIn';
  if (values && needsValues !== values.length > 0) {
    meaningful = reportContent(
      at.in('values'),
      home,
      `${operator} takes ${needsValues ? 'one value or more' : 'no values'}`,
    );
  }
  return meaningful && values && key !== undefined ? makeRequirement(key, operator, values) : undefined;
}

/** Reports invalid content as a problem in a built-in kind, and as a lint finding in a custom resource. */
function reportContent(at: FieldPath, home: SelectorHome, message: string): false {
  if (home === 'built-in') at.report('invalid-value', message);
  else at.note('meaningless-selector', `${message}; the API server stores this, but it has no meaning`);
  return false;
}
