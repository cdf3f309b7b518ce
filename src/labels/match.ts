import { isAbsent } from '../internal/data/values.js';
import type { LabelSelector, Maybe, StringMap } from '../internal/kube/object-types.js';
import { readArgument } from '../internal/read/arguments.js';
import { InvalidInputError } from '../internal/read/errors.js';
import { Input } from '../internal/read/field-path.js';
import { type Labels, readLabels } from '../internal/read/label-list.js';
import { Problems } from '../internal/read/problems.js';
import { readSelector } from './read-selector.js';
import { readSelectorText } from './read-selector-text.js';
import { type ParsedSelector, selects } from './selector.js';

/**
 * Whether a selector, as an object or in kubectl's string form, selects these labels. As in Kubernetes,
 * `{}` and `""` select everything, and an absent selector selects nothing.
 *
 * @example matchesSelector({ matchLabels: { app: 'web' } }, { app: 'web', tier: 'front' }) // true
 * @example matchesSelector('tier notin (db)', {}) // true
 */
export function matchesSelector(selector: Maybe<LabelSelector | string>, labels: Maybe<StringMap>): boolean {
  const list = requireLabels(labels);
  return !isAbsent(selector) && selects(requireSelector(selector), list);
}

/**
 * Reads a selector passed as a function argument, or throws. Unknown fields are refused too: otherwise a
 * Service's `{ app: 'web' }`, read as a LabelSelector, would select everything.
 */
export function requireSelector(value: unknown): ParsedSelector {
  const problems = new Problems({ keepNotes: true });
  const at = new Input(problems, value).at.in('selector');
  const selector =
    typeof value === 'string'
      ? readSelectorText(value, at)
      : readSelector(at.required(value), at, 'built-in');
  const all = problems.found.concat(problems.notes ?? []);
  if (selector === undefined || all.length > 0) throw new InvalidInputError(all);
  return selector;
}

/** Reads labels passed as a function argument, or throws. */
export function requireLabels(value: unknown): Labels {
  return readArgument(value, undefined, (at) => readLabels(value, at));
}
