import { quote, shorten } from '../../internal/data/describe.js';
import { isAbsent, NO_FIELDS } from '../../internal/data/values.js';
import { readArgument } from '../../internal/read/arguments.js';
import { copyJson } from '../../internal/read/copy.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { ApplyPlan, UpdatePlan } from '../read/plan-types.js';

const ACTIONS = ['none', 'create', 'update', 'recreate'];
const LONGEST_VALUE = 120;
const MOST_LINES = 100;

/**
 * A plan for a log: the action, then a line for each of the first 100 changes and conflicts. Long values are cut, and a
 * Secret's stay hidden. It is for people, so the wording may change.
 *
 * @example formatPlan({ action: 'none', changes: [] }) // 'none'
 */
export function formatPlan(plan: UpdatePlan<unknown> | ApplyPlan<unknown>): string {
  return readArgument(plan, 'plan', (at) => printPlan(plan, at));
}

function printPlan(plan: unknown, at: FieldPath): string {
  const fields = at.fields(at.required(plan));
  const { action, immutable, losesData, changes, conflicts, handover } = fields ?? NO_FIELDS;
  let title = fields && at.oneOf(at.required(action, 'action'), 'action', ACTIONS);
  const paths = at.items(immutable, 'immutable', (path, inItem) => inItem.string(path));
  if (paths.length > 0) title += `, since ${printable(shorten(paths.join(', '), 400))} cannot change`;
  if (at.boolean(losesData, 'losesData')) title += '; this loses data';

  const changeLines = formatEach(changes, at.in('changes'), formatChange);
  if (action === 'update' && !isAbsent(conflicts) && changeLines.length === 0) title += ', of ownership only';
  if (at.list(handover, 'handover').length > 0) title += ', after a handover of managedFields';
  return [title, ...changeLines, ...formatEach(conflicts, at.in('conflicts'), formatConflict)].join('\n  ');
}

function formatEach(
  list: unknown,
  at: FieldPath,
  format: (item: unknown, at: FieldPath) => string,
): string[] {
  const all = at.list(list);
  const lines = at.items(all.slice(0, MOST_LINES), undefined, format);
  return all.length > MOST_LINES ? [...lines, `and ${all.length - MOST_LINES} more`] : lines;
}

function formatConflict(conflict: unknown, at: FieldPath): string {
  const { path, manager } = at.fields(conflict) ?? NO_FIELDS;
  return printable(
    `! ${at.string(path, 'path')}: conflict with ${quote(at.string(manager, 'manager') ?? '')}`,
  );
}

function formatChange(change: unknown, at: FieldPath): string {
  const { path, live, desired, manager } = at.fields(change) ?? NO_FIELDS;
  const print = (value: unknown, step: string): string => {
    const json = copyJson(value, step, at);
    return at.input.isValid ? shorten(JSON.stringify(json), LONGEST_VALUE) : '';
  };
  const values = [
    isAbsent(live) ? [] : print(live, 'live'),
    isAbsent(desired) ? [] : print(desired, 'desired'),
  ];
  const sign = isAbsent(live) ? '+' : isAbsent(desired) ? '-' : '~';
  const name = at.string(manager, 'manager');
  const line = `${sign} ${at.string(path, 'path')}: ${values.flat().join(' -> ')}`;
  return printable(name ? `${line} (set by ${quote(name)})` : line);
}

/** Escapes control characters, so that a value cannot add a line to the log or control a terminal. */
function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
