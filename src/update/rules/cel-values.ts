import type { Schema } from '../../defaults/internal.js';
import { valueAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import { isAbsent, isFields } from '../../internal/data/values.js';
import { itemKey } from '../fields/item-key.js';
import { namesIn } from '../fields/json.js';
import type { Expression } from './cel-syntax.js';

/** The result of an expression. `error` is CEL's own, as for a missing field. `unknown` is what we do not evaluate. */
export type Result = Value | 'error' | 'unknown';

/** `data` is `undefined` only in an optional value that is empty. */
export interface Value {
  readonly data: unknown;
  readonly schema?: Schema | undefined;
  readonly isOptional?: boolean;
}

export interface Scope {
  readonly self: Value;
  readonly oldSelf: Value;
  /** False for a field that is to count as unknown. */
  readonly canRead: (selection: Expression) => boolean;
}

export function evaluate(expression: Expression, scope: Scope): Result {
  const operand = (index: number): Result => {
    const inner = 'args' in expression ? expression.args[index] : undefined;
    return inner ? evaluate(inner, scope) : 'unknown';
  };
  switch (expression.op) {
    case 'unknown':
      return 'unknown';
    case 'literal':
      return { data: expression.value };
    case 'self':
    case 'oldSelf':
      return scope[expression.op];
    case '.':
    case '.?':
      return scope.canRead(expression) ? select(operand(0), expression.name, expression.op) : 'unknown';
    case 'has': {
      const [field] = expression.args;
      if (field?.op !== '.') return 'unknown';
      return evaluate({ op: 'hasValue', args: [{ ...field, op: '.?' }] }, scope);
    }
    case 'hasValue':
      return withValue(operand(0), ({ data }) => ({ data: data !== undefined }));
    case 'value':
    case 'orValue': {
      const fallback = expression.op === 'value' ? 'error' : operand(1);
      return withValue(operand(0), ({ data, schema }) => (data === undefined ? fallback : { data, schema }));
    }
    case '!':
      return withValue(operand(0), ({ data }) => ({ data: !data }));
    case '?:':
      return withValue(operand(0), ({ data }) => operand(data ? 1 : 2));
    case '&&':
    case '||':
      return combine([operand(0), operand(1)], expression.op === '||');
    default:
      return withValue(operand(0), (a) =>
        withValue(operand(1), (b) => ({
          data: isEqual(a.data, b.data, a.schema ?? b.schema) === (expression.op === '=='),
        })),
      );
  }
}

function withValue(result: Result, use: (value: Value) => Result): Result {
  return typeof result === 'string' ? result : use(result);
}

function select(holder: Result, name: string, op: '.' | '.?'): Result {
  return withValue(holder, (outer) => {
    const data = valueAt(outer.data, name) ?? undefined;
    const isOptional = op === '.?' || outer.isOptional === true;
    return isAbsent(data) && !isOptional ? 'error' : { data, schema: outer.schema?.below(name), isOptional };
  });
}

/** `&&` and `||`. One operand with the deciding value settles it, even if the other is an error. */
function combine(operands: readonly Result[], deciding: boolean): Result {
  if (operands.some((operand) => typeof operand !== 'string' && operand.data === deciding))
    return { data: deciding };
  if (operands.includes('unknown')) return 'unknown';
  return operands.includes('error') ? 'error' : { data: !deciding };
}

/** CEL's equality, for which the order of a set or of a keyed list does not count. */
function isEqual(a: unknown, b: unknown, schema: Schema | undefined): boolean {
  if (schema === undefined) return isSame(a, b);
  if (isFields(a) && isFields(b)) {
    return [...namesIn(a, b)].every((name) =>
      isEqual(valueAt(a, name), valueAt(b, name), schema.below(name)),
    );
  }
  if (!Array.isArray(a) || !Array.isArray(b) || a.length !== b.length) return isSame(a, b);
  const keys = schema.listKeys;
  const byKey = keys && new Map(b.map((item) => [itemKey(item, keys), item]));
  return a.every((item, index) =>
    isEqual(item, keys ? byKey?.get(itemKey(item, keys)) : b[index], schema.below(0)),
  );
}
