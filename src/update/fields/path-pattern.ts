import { lazy } from '../../internal/data/lazy.js';
import { valueAt } from '../../internal/data/reach.js';
import type { FieldPair } from './field-pair.js';

/** One step of a pattern: a field, an index, any of either, or the items in which a field has a value. */
export type PatternStep = string | number | typeof ANY | { readonly field: string; readonly value: string };
export type PathPattern = readonly PatternStep[];

export const ANY = null;

const STEP = /(?:^|\.)([^.[\]\s"]+)|\[(?:(\d+)|(\*)|("(?:[^"\\]|\\.)*")|([\w-]+)=([^\]]*))\]/y;
const LONGEST_PATTERN = 2000;

/** Reads a path as changes print it, with `*`, `[*]` and `[name=web]` besides; `undefined` if it is none. */
export function parsePathPattern(text: string): PathPattern | undefined {
  if (text === '' || text.length > LONGEST_PATTERN || text.startsWith('/')) return undefined;
  const steps: PatternStep[] = [];
  const scanner = new RegExp(STEP);
  while (scanner.lastIndex < text.length) {
    const match = scanner.exec(text);
    const step = match === null ? undefined : stepOf(match);
    if (step === undefined) return undefined;
    steps.push(step);
  }
  return steps;
}

function stepOf([, name, index, star, quoted, field, value = '']: RegExpExecArray): PatternStep | undefined {
  if (name === '*' || star) return ANY;
  if (index !== undefined) return Number(index);
  if (field !== undefined) return { field, value };
  if (quoted === undefined) return name;
  try {
    return JSON.parse(quoted);
  } catch {
    return undefined;
  }
}

/** Whether a pattern and a position agree as far as the shorter of them goes. */
export function overlaps(pattern: PathPattern, position: FieldPair): boolean {
  for (let at = position; at.parent !== undefined; at = at.parent) {
    const step = pattern[at.depth - 1];
    if (step !== undefined && !admits(step, at)) return false;
  }
  return true;
}

function admits(step: PatternStep, position: FieldPair): boolean {
  if (step === ANY) return true;
  if (typeof step !== 'object') return step === position.step;
  const value = valueAt(position.live ?? position.desired, step.field);
  return typeof position.step === 'number' && typeof value !== 'object' && String(value) === step.value;
}

/** Looks up a kind's rows in a constant table, which is built, and its paths parsed, on first use. */
export function lazyRules<Row extends { readonly path: string }>(
  build: () => Readonly<Record<string, readonly Row[]>>,
): (id: string) => readonly (Row & { readonly pattern: PathPattern })[] {
  const parse = (row: Row) => {
    const pattern = parsePathPattern(row.path);
    if (pattern === undefined) throw new Error(`${row.path} is no path`);
    return { ...row, pattern };
  };
  const rulesById = lazy(() => new Map(Object.entries(build()).map(([id, rows]) => [id, rows.map(parse)])));
  return (id) => rulesById().get(id) ?? [];
}
