import { setOwn } from '../internal/data/values.js';
import type { LabelSelector } from '../internal/kube/object-types.js';
import { requireString } from '../internal/read/arguments.js';
import { requireSelector } from './match.js';
import type { ParsedSelector } from './selector.js';

/** A selector in normal form: sorted, with no repeats and no empty field. It fits any client's type. */
export interface NormalSelector {
  /** The keys that must have one particular value. */
  matchLabels?: Record<string, string>;
  /** Every other requirement. */
  matchExpressions?: {
    key: string;
    operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist';
    values?: string[];
  }[];
}

/**
 * Parses kubectl's string form. It refuses `<` and `>`, which no LabelSelector can hold.
 *
 * @example parseSelector('app=web,!canary')
 * // { matchLabels: { app: 'web' }, matchExpressions: [{ key: 'canary', operator: 'DoesNotExist' }] }
 */
export function parseSelector(text: string): NormalSelector {
  return toNormalSelector(requireSelector(requireString(text, 'selector')));
}

/**
 * Prints a selector in kubectl's string form. Selectors that differ only in order, repeats or spelling
 * give one text, so it serves as a key. The empty selector gives `""`.
 *
 * @example formatSelector({ matchExpressions: [{ key: 'app', operator: 'In', values: ['web', 'web'] }] }) // 'app=web'
 */
export function formatSelector(selector: LabelSelector): string {
  return requireSelector(selector).text;
}

export function toNormalSelector({ requirements }: ParsedSelector): NormalSelector {
  const matchLabels: Record<string, string> = {};
  const matchExpressions: NonNullable<NormalSelector['matchExpressions']> = [];
  for (const { key, operator, values } of requirements) {
    const only = values.length === 1 ? values[0] : undefined;
    if (operator === 'In' && only !== undefined && !Object.hasOwn(matchLabels, key))
      setOwn(matchLabels, key, only);
    else
      matchExpressions.push(values.length > 0 ? { key, operator, values: [...values] } : { key, operator });
  }
  return {
    ...(matchExpressions.length < requirements.length && { matchLabels }),
    ...(matchExpressions.length > 0 && { matchExpressions }),
  };
}
