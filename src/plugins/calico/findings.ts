import { quote } from '../../internal/data/describe.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { hasUnrenderedVariable, type UnmodelledList } from '../../policy/internal.js';
import { anyEffectOf } from '../shared/policy-scope.js';

/** A field that the API server accepts, and that needs an entry in `unmodelled()`. */
export interface Finding {
  readonly at: FieldPath;
  readonly message: string;
  readonly value: unknown;
}

/** One is enough to decide how a rule is read, and a list may have a million bad entries. */
const MOST_FINDINGS = 20;

/** Gathers the findings of one rule or subject. They are listed later, once it is known whether Calico drops the policy. */
export class Findings {
  /** Fields for which Calico drops the whole policy. */
  readonly fatal: Finding[] = [];
  /** Fields whose effect is not known. */
  readonly unread: Finding[] = [];

  addFatal(at: FieldPath, cause: string, value: unknown): undefined {
    const message = `${cause}; Calico ignores the whole policy, so it neither allows nor denies`;
    if (this.fatal.length < MOST_FINDINGS) this.fatal.push({ at, message, value });
    return undefined;
  }

  addUnread(at: FieldPath, message: string, value: unknown): undefined {
    if (this.unread.length < MOST_FINDINGS) this.unread.push({ at, message, value });
    return undefined;
  }

  /** `text` has a `${VARIABLE}`. */
  addVariable(at: FieldPath, text: string): undefined {
    const start = text.indexOf('${');
    const variable = text.slice(start, text.indexOf('}', start) + 1);
    return this.addUnread(at, `is not read, since it has ${quote(variable)}`, text);
  }
}

/** Lists the fields for which Calico drops a policy. */
export function listFatal(object: InputObject, fatal: readonly Finding[], unmodelled: UnmodelledList): void {
  // Once its variables are rendered, the policy may well be in force.
  const unrendered = fatal.find(({ value }) => typeof value === 'string' && hasUnrenderedVariable(value));
  for (const finding of fatal) {
    const { at, message, value } = finding;
    unmodelled.add(
      'ignored-by-plugin',
      at,
      message,
      finding === unrendered ? anyEffectOf(object) : { value },
    );
  }
}

/** Lists unread fields on which the whole policy depends. */
export function listUnread(
  object: InputObject,
  unread: readonly Finding[],
  unmodelled: UnmodelledList,
): void {
  unread.forEach(({ at, message, value }, index) => {
    unmodelled.add('unmodelled-field', at, message, index === 0 ? anyEffectOf(object) : { value });
  });
}
