import type { CelRule, Schema } from '../../defaults/internal.js';
import { getOrCreate } from '../../internal/data/collections.js';
import { joinPath } from '../../internal/data/describe.js';
import { valueAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import { isAbsent, isFields } from '../../internal/data/values.js';
import { itemKey } from '../fields/item-key.js';
import { type Expression, parseRule } from './cel-syntax.js';
import { evaluate, type Value } from './cel-values.js';

type Path = readonly string[];

/** One operand of a rule's top-level `&&`, or the whole rule. Each must hold. */
interface Clause {
  readonly expression: Expression;
  readonly optionalOldSelf: boolean;
  /** The paths that it reads below `oldSelf`. */
  readonly oldPaths: readonly Path[];
  /** Those that the whole rule reads there. */
  readonly comparedPaths: readonly Path[];
}

/** The paths at which a change breaks a rule of the schema such as `self == oldSelf`. */
export function findBrokenTransitions(root: Schema, live: unknown, body: unknown): string[] {
  const found: string[] = [];
  const clausesBySchema = new Map<Schema, Clause[]>();

  // The server runs such a rule only where it can pair an old value with a new one.
  const visit = (schema: Schema | undefined, before: unknown, after: unknown, path: string): void => {
    if (schema === undefined || isAbsent(before) || isAbsent(after) || before === after) return;
    for (const clause of getOrCreate(clausesBySchema, schema, () => schema.rules.flatMap(readClauses))) {
      // Plans do not compare the status of an object, so a rule about it has nothing to read.
      if (schema === root && clause.oldPaths.some(([name]) => name === 'status')) continue;
      if (!needsRecreate(clause, schema, before, after)) continue;
      for (const fields of changedPaths(clause, before, after)) found.push(fields.reduce(joinPath, path));
    }
    if (isFields(before)) {
      for (const name of Object.keys(before))
        visit(schema.below(name), before[name], valueAt(after, name), joinPath(path, name));
    }
    const keys = Array.isArray(before) ? schema.listKeys : undefined;
    if (!Array.isArray(before) || !Array.isArray(after) || !keys?.length) return;
    const afterByKey = new Map(after.map((item) => [itemKey(item, keys), item]));
    for (const [index, item] of before.entries()) {
      visit(schema.below(0), item, afterByKey.get(itemKey(item, keys)), joinPath(path, index));
    }
  };
  visit(root, live, body, '');
  return found;
}

/** Whether the clause refuses the change, and would accept the new value in a new object. */
function needsRecreate(clause: Clause, schema: Schema, before: unknown, after: unknown): boolean {
  const refuses = (old: unknown): boolean => {
    const oldSelf: Value = { data: old, schema, isOptional: clause.optionalOldSelf };
    const canRead = (selection: Expression): boolean => isCompared(selection, clause);
    const result = evaluate(clause.expression, { self: { data: after, schema }, oldSelf, canRead });
    return result === 'error' || (result !== 'unknown' && result.data === false);
  };
  return refuses(before) && !isSame(before, after) && !(clause.optionalOldSelf && refuses(undefined));
}

/**
 * False for a field that the rule reads only from `self`, as in `self.paused || self.zone == oldSelf.zone`.
 * Such a field can allow the change in place, so the rule is no reason to delete the object.
 */
function isCompared(selection: Expression, { comparedPaths }: Clause): boolean {
  const path = pathBelow('self', selection);
  return path === undefined || comparedPaths.some((old) => path.every((name, index) => old[index] === name));
}

/** The fields that a clause compares and that have changed, or else the rule's own field. */
function changedPaths({ oldPaths }: Clause, before: unknown, after: unknown): readonly Path[] {
  const changed = oldPaths.filter((path) => !isSame(valueAt(before, ...path), valueAt(after, ...path)));
  const longest = Math.max(0, ...changed.map((path) => path.length));
  return longest > 0 ? changed.filter((path) => path.length === longest) : [[]];
}

function readClauses({ text, optionalOldSelf }: CelRule): Clause[] {
  if (!text.includes('oldSelf')) return [];
  const rule = parseRule(text);
  const comparedPaths = findOldPaths(rule);
  if (comparedPaths.length === 0) return [];
  return splitConjunction(rule).map((expression) => {
    const own = findOldPaths(expression);
    return { expression, optionalOldSelf, comparedPaths, oldPaths: own.length > 0 ? own : comparedPaths };
  });
}

function splitConjunction(expression: Expression): Expression[] {
  return expression.op === '&&' ? expression.args.flatMap(splitConjunction) : [expression];
}

function findOldPaths(expression: Expression): string[][] {
  const path = pathBelow('oldSelf', expression);
  if (path) return [path];
  return 'args' in expression ? expression.args.flatMap(findOldPaths) : [];
}

/** The field names in an expression such as `oldSelf.value().a.?b`, if it starts at the variable. */
function pathBelow(variable: 'self' | 'oldSelf', expression: Expression): string[] | undefined {
  if (!('args' in expression)) return expression.op === variable ? [] : undefined;
  const { op, args } = expression;
  const isSelection = op === '.' || op === '.?' || op === 'value' || op === 'orValue';
  const outer = isSelection && args[0] ? pathBelow(variable, args[0]) : undefined;
  return outer && 'name' in expression ? [...outer, expression.name] : outer;
}
