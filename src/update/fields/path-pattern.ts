import { valueAt } from '../../internal/data/reach.js';
import type { FieldPair } from './field-pair.js';

/** One step of a pattern: a field, an index, any of either, or the items in which a field has a value. */
export type PatternStep = string | number | typeof ANY | { readonly field: string; readonly value: string };
export type PathPattern = readonly PatternStep[];

export const ANY = null;

const STEP = /(?:^|\.)([^.[\]\s"]+)|\[(?:(\d+)|(\*)|("(?:[^"\\]|\\.)*")|([\w-]+)=([^\]]*))\]/y;
const LONGEST_PATTERN = 2000;

/** Parses a path such as `spec.ports[0].name`, which may also have `*`, `[*]` and `[name=web]`. `undefined` if invalid. */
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

/** Whether a pattern matches the field, one of its ancestors, or something below it. */
export function overlaps(pattern: PathPattern, field: FieldPair): boolean {
  for (let at = field; at.parent !== undefined; at = at.parent) {
    const step = pattern[at.depth - 1];
    if (step !== undefined && !matchesStep(step, at)) return false;
  }
  return true;
}

function matchesStep(step: PatternStep, field: FieldPair): boolean {
  if (step === ANY) return true;
  if (typeof step !== 'object') return step === field.step;
  const value = valueAt(field.live ?? field.desired, step.field);
  return typeof field.step === 'number' && typeof value !== 'object' && String(value) === step.value;
}
