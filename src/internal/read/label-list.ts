import { describe, quote, type Step } from '../data/describe.js';
import { NO_ITEMS } from '../data/values.js';
import { LABEL_KEY, LABEL_VALUE } from '../kube/formats.js';
import type { FieldPath } from './field-path.js';
import type { InputObject } from './input-object.js';

/**
 * An object's labels as `[key, value, key, value, …]`, in no defined order. A cluster has very many short
 * label sets, and a flat list is smaller and faster than a Map. Keys such as `__proto__` need no care.
 */
export type Labels = readonly string[];

export const NAMESPACE_NAME_LABEL = 'kubernetes.io/metadata.name';

export function labelValue(labels: Labels, key: string): string | undefined {
  for (let index = 0; index < labels.length; index += 2) {
    if (labels[index] === key) return labels[index + 1];
  }
  return undefined;
}

/** Whether two lists are equal, order included. That is enough to detect an unchanged object. */
export function isSameLabelList(a: Labels, b: Labels): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

/** The labels with one of them added or replaced. */
export function withLabel(labels: Labels, key: string, value: string): Labels {
  const others = labels.filter((_, index) => labels[index - (index % 2)] !== key);
  return others.concat(key, value);
}

/** Reads a map of strings without checking their format. A `null` value is `""`; one of another type is left out. */
export function readStringPairs(value: unknown, step: Step | undefined, at: FieldPath): Labels {
  const fields = at.fields(value, step);
  if (fields === undefined) return NO_ITEMS;
  const keys = Object.keys(fields);
  if (!at.input.admits(keys.length)) return NO_ITEMS;
  const pairs = new Array<string>(keys.length * 2);
  let length = 0;
  for (const key of keys) {
    const given = fields[key];
    const text = typeof given === 'string' ? given : given === null ? '' : at.in(step).string(given, key);
    if (text === undefined) continue;
    pairs[length++] = key;
    pairs[length++] = text;
  }
  if (length < pairs.length) pairs.length = length;
  return pairs;
}

/** Why the API server would refuse a label, if it would. */
export function explainBadLabel(key: string, value: string): string | undefined {
  if (!LABEL_KEY.accepts(key)) return `expected ${LABEL_KEY.expected}; got ${quote(key)}`;
  if (LABEL_VALUE.accepts(value)) return undefined;
  return `for ${quote(key)}, expected ${LABEL_VALUE.expected}; got ${describe(value)}`;
}

/** Reads the `labels` of the metadata at `at`. */
export function readLabels(value: unknown, at: FieldPath): Labels {
  const labels = readStringPairs(value, 'labels', at);
  for (let index = 0; index < labels.length; index += 2) {
    const problem = explainBadLabel(labels[index] as string, labels[index + 1] as string);
    if (problem) at.in('labels').report('invalid-value', problem);
  }
  return labels;
}

/** A Namespace's labels, with the one that the API server sets to its name. */
export function readNamespaceLabels(object: InputObject): Labels {
  const labels = readLabels(object.metadata.labels, object.at.in('metadata'));
  return withLabel(labels, NAMESPACE_NAME_LABEL, object.name);
}

/** The labels of a namespace for which we have no object. */
export function impliedNamespaceLabels(name: string): Labels {
  return [NAMESPACE_NAME_LABEL, name];
}
