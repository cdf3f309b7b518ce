import { joinPath, type Step } from '../../internal/data/describe.js';
import { valueAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import { isAbsent } from '../../internal/data/values.js';
import { namesIn } from '../fields/json.js';
import { ANY } from '../fields/path-pattern.js';
import type { LiveObject, Pair } from '../read/pair.js';
import type { ImmutableRule, Transition } from '../rules/kind-row.js';
import type { Parsed } from '../rules/kind-table.js';
import { findBrokenTransitions } from '../rules/transition-rules.js';
import type { Merge } from './merge.js';

/** The sorted paths of the immutable fields that a merge's result changes. */
export function findImmutable({ type, rules, serverMinor }: Pair, live: LiveObject, merge: Merge): string[] {
  if (merge.differences.length === 0) return [];
  const transition = { live: live.content, body: merge.result, status: live.given.status, serverMinor };
  const found = type.definition
    ? findBrokenTransitions(type.definition.schema, live.content, merge.result)
    : rules.immutable.flatMap((rule) => findBroken(rule, transition));
  return [...new Set(found)].sort();
}

function findBroken(rule: Parsed<ImmutableRule>, transition: Transition): string[] {
  const found: string[] = [];
  const visit = (before: unknown, after: unknown, depth: number, path: string, name: Step): void => {
    const step = rule.pattern[depth];
    if (step === undefined) {
      if (rule.except?.includes(String(name)) || isSame(before, after)) return;
      if (!rule.unless?.(before, after, transition)) found.push(path);
      return;
    }
    for (const inner of step === ANY ? stepsIn(before, after) : [step as Step]) {
      visit(partOf(before, inner), partOf(after, inner), depth + 1, joinPath(path, inner), inner);
    }
  };
  visit(transition.live, transition.body, 0, '', '');
  return found;
}

/** The fields of either object, or the indexes that both lists have. */
function stepsIn(before: unknown, after: unknown): Iterable<Step> {
  if (Array.isArray(before) && Array.isArray(after))
    return (before.length < after.length ? before : after).keys();
  return namesIn(before, after);
}

function partOf(value: unknown, step: Step): unknown {
  if (isAbsent(value)) return undefined;
  return typeof step === 'number' && Array.isArray(value) ? value[step] : valueAt(value, String(step));
}
