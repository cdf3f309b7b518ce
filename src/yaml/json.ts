import { MAX_DEPTH, TOO_DEEP } from '../internal/data/limits.js';
import type { Section } from './manifest-text.js';
import { readDocument } from './read-yaml.js';
import { CopyBudget } from './value-builder.js';

const HUGE_NUMBER = { code: 'invalid-value', message: 'has a number beyond 1e308; quote it' };

/**
 * A section's value if it is a JSON object or list. Anything else gives `undefined` and is read as YAML, which
 * either takes it or finds the line with the error. JSON allows characters in its strings that YAML does not.
 */
export function readJson(section: Section): object | undefined {
  const { text } = section;
  const start = text.search(/\S/);
  const value = /[{[]/.test(text.charAt(start)) ? parse(text) : undefined;
  if (value === undefined) return undefined;
  const walk = new JsonWalk();
  const problem = walk.findProblem(value, 1);
  if (problem) section.report(start, problem.code, `the document ${problem.message}`);
  else if (countKindKeys(text) > walk.kindKeys) {
    // `JSON.parse` has dropped a repeated `kind`. The YAML reader can tell whether an object went with it.
    for (const { offset, code, message } of readDocument(text, new CopyBudget()).problems) {
      if (code === 'duplicate') section.report(offset, code, message);
    }
  }
  return value;
}

function parse(text: string): object | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function countKindKeys(text: string): number {
  const pattern = /"kind"\s*:/g;
  let count = 0;
  while (pattern.test(text)) count++;
  return count;
}

/** JSON shares no parts, so its size needs no limit: a List may hold a whole cluster. */
class JsonWalk {
  kindKeys = 0;

  findProblem(value: object, depth: number): typeof HUGE_NUMBER | undefined {
    if (depth > MAX_DEPTH) return TOO_DEEP;
    if ('kind' in value) this.kindKeys++;
    for (const child of Array.isArray(value) ? value : Object.values(value)) {
      if (typeof child === 'number' && !Number.isFinite(child)) return HUGE_NUMBER;
      const problem =
        typeof child === 'object' && child !== null ? this.findProblem(child, depth + 1) : undefined;
      if (problem) return problem;
    }
    return undefined;
  }
}
