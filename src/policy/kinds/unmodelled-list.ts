import { compareText } from '../../internal/data/collections.js';
import type { Fields } from '../../internal/data/values.js';
import { canonicalText, copyFields } from '../../internal/read/copy.js';
import { type FieldPath, Input } from '../../internal/read/field-path.js';
import { Problems } from '../../internal/read/problems.js';
import {
  compareProblems,
  type UnknownSides,
  type Unmodelled,
  type UnmodelledCode,
} from '../model/unmodelled.js';
import { nameVariable } from './variables.js';

/** Gathers what is not modelled. Its entries are never thrown, and never sent to `onInvalid`. */
export class UnmodelledList {
  private readonly entries: Unmodelled[] = [];

  /** `value` is the part of the object that is not read. */
  add(
    code: UnmodelledCode,
    at: FieldPath,
    message: string,
    details?: { readonly value?: unknown; readonly sides?: UnknownSides },
  ): void {
    const problem = nameVariable(at.input.problem(code, at.path, message));
    this.entries.push({ problem, content: contentOf({ value: details?.value }), sides: details?.sides });
  }

  /** Takes over the entries of another list. A reader keeps a list for a policy that it may yet drop. */
  addAll(other: UnmodelledList): void {
    for (const entry of other.entries) this.entries.push(entry);
  }

  /** By object, and then by path. An object that is given in two API groups is listed once. */
  sorted(): Unmodelled[] {
    const entries = [...this.entries].sort(
      (a, b) => compareProblems(a.problem, b.problem) || compareText(a.content, b.content),
    );
    return entries.filter(
      ({ problem }, index) =>
        index === 0 || compareProblems(problem, (entries[index - 1] as Unmodelled).problem) !== 0,
    );
  }
}

/** A value that is too large or too deep to copy has the empty text. */
function contentOf(fields: Fields): string {
  const copy = copyFields(fields, new Input(new Problems(), fields).at);
  return copy === undefined ? '' : canonicalText(copy);
}
