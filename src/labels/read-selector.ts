import { describe, quote } from '../internal/data/describe.js';
import { NO_FIELDS } from '../internal/data/values.js';
import { LABEL_KEY, LABEL_VALUE } from '../internal/kube/formats.js';
import type { FieldPath } from '../internal/read/field-path.js';
import { explainBadLabel, readStringPairs } from '../internal/read/label-list.js';
import { makeRequirement, makeSelector, type Operator, type Requirement, type Selector } from './selector.js';

/**
 * Who checks a selector's content. The API server does in a built-in kind, so a fault there is a problem.
 * A CRD checks only types, so a fault there is stored, and leaves a selector that has no meaning.
 */
export type SelectorHome = 'built-in' | 'custom';

const SELECTOR_FIELDS = ['matchLabels', 'matchExpressions'];
const REQUIREMENT_FIELDS = ['key', 'operator', 'values'];
const OPERATORS: readonly Operator[] = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

/**
 * Reads the selector at `at`; an absent one selects everything. Gives `undefined` for one that is refused
 * or has no meaning, and the caller then fails closed.
 */
export function readSelector(value: unknown, at: FieldPath, home: SelectorHome): Selector | undefined {
  const faults = at.input.faults;
  const fields = at.fields(value) ?? NO_FIELDS;
  at.noteUnknownFields(fields, SELECTOR_FIELDS);
  const requirements: Requirement[] = [];
  let meaningful = true;

  const pairs = readStringPairs(fields.matchLabels, 'matchLabels', at);
  for (let index = 0; index < pairs.length; index += 2) {
    const key = pairs[index] as string;
    const text = pairs[index + 1] as string;
    const fault = explainBadLabel(key, text);
    if (fault) meaningful = flag(at.in('matchLabels'), home, fault);
    requirements.push({ key, operator: 'In', values: [text] });
  }

  const expressions = at.list(fields.matchExpressions, 'matchExpressions');
  for (let index = 0; index < expressions.length; index++) {
    const requirement = readRequirement(expressions[index], at.in('matchExpressions').in(index), home);
    if (requirement) requirements.push(requirement);
    else meaningful = false;
  }
  return meaningful && at.input.faults === faults ? makeSelector(requirements) : undefined;
}

function readRequirement(value: unknown, at: FieldPath, home: SelectorHome): Requirement | undefined {
  const fields = at.fields(value ?? NO_FIELDS);
  if (fields === undefined) return undefined;
  at.noteUnknownFields(fields, REQUIREMENT_FIELDS);
  const key = at.string(at.required(fields.key, 'key'), 'key');
  const name = at.string(at.required(fields.operator, 'operator'), 'operator');
  const faults = at.input.faults;
  let meaningful = true;
  const values = at.items(fields.values, 'values', (item, place) => {
    const text = place.string(item ?? '');
    if (text !== undefined && !LABEL_VALUE.accepts(text)) {
      meaningful = flag(place, home, `expected ${LABEL_VALUE.expected}; got ${quote(text)}`);
    }
    return text;
  });
  const valuesAreSound = at.input.faults === faults;
  if (key !== undefined && !LABEL_KEY.accepts(key)) {
    meaningful = flag(at.in('key'), home, `expected ${LABEL_KEY.expected}; got ${quote(key)}`);
  }
  const operator = OPERATORS.find((known) => known === name);
  if (operator === undefined) {
    if (name !== undefined)
      flag(at.in('operator'), home, `expected ${OPERATORS.join(', ')}; got ${describe(name)}`);
    return undefined;
  }
  const needsValues = operator === 'In' || operator === 'NotIn';
  if (valuesAreSound && needsValues !== values.length > 0) {
    meaningful = flag(
      at.in('values'),
      home,
      `${operator} takes ${needsValues ? 'one value or more' : 'no values'}`,
    );
  }
  return meaningful && key !== undefined ? makeRequirement(key, operator, values) : undefined;
}

/** Flags a fault in a selector's content, in the way that its home calls for. */
function flag(at: FieldPath, home: SelectorHome, message: string): false {
  if (home === 'built-in') at.report('invalid-value', message);
  else at.note('meaningless-selector', `${message}; the API server stores this, but it has no meaning`);
  return false;
}
