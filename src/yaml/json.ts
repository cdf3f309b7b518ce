import { MAX_DEPTH, TOO_DEEP } from '../internal/data/limits.js';
import type { Section } from './manifest-text.js';

/**
 * The fast path for JSON: a section's value if it is a JSON object or list. Anything else gives `undefined` and is
 * read as YAML, which either takes it or finds the line with the error.
 */
export function readJson(section: Section): object | undefined {
  const start = section.text.search(/\S/);
  const value = /[{[]/.test(section.text.charAt(start)) ? parse(section.text) : undefined;
  const problem = value && findProblem(value, 1);
  if (problem) section.report(start, problem.code, `the document ${problem.message}`);
  return value;
}

function parse(text: string): object | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const HUGE_NUMBER = { code: 'invalid-value', message: 'has a number beyond 1e308; quote it' };

/** JSON shares no parts, so its size needs no limit: a List may hold a whole cluster. */
function findProblem(value: object, depth: number): typeof HUGE_NUMBER | undefined {
  if (depth > MAX_DEPTH) return TOO_DEEP;
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    if (typeof child === 'number' && !Number.isFinite(child)) return HUGE_NUMBER;
    const problem = typeof child === 'object' && child !== null ? findProblem(child, depth + 1) : undefined;
    if (problem) return problem;
  }
  return undefined;
}
