import { NO_ITEMS } from '../../internal/data/values.js';
import type { Labels } from '../../internal/read/label-list.js';
import { makeSelector, type ParsedSelector } from '../../labels/internal.js';
import {
  type AddedLabels,
  isAddedLabel,
  isInRange,
  parseOrdinal,
  withAddedLabels,
} from '../model/added-labels.js';
import { changeTemplate, type PodOrWorkload, type PodTemplate } from '../model/endpoints.js';
import { type LabelTest, type TextTest, testsOf } from '../model/pod-condition.js';
import { selectionKey } from '../model/pod-selection.js';
import { SelectionIndex } from '../model/selection-index.js';
import type { Cluster } from './cluster.js';
import { PolicyParts } from './policy-parts.js';

export type ValueTest = LabelTest | TextTest;

/** Where every ordinal could matter, only this many are tried. */
export const MOST_ORDINALS = 1000;

/** Finds the values of added labels that policies could tell apart. */
export class AddedValues {
  /** Each selection that tests an added label, without those tests. */
  private readonly index = new SelectionIndex<readonly ValueTest[]>();

  constructor(cluster: Cluster) {
    const keys = new Set<string>();
    for (const selection of cluster.index(PolicyParts).selections) {
      const { namespaces, pods, where } = selection;
      const tests = [...addedTestsOf(pods), ...(where ? testsOf(where) : []).filter(testsAddedLabel)];
      if (tests.length === 0 || keys.has(selectionKey(selection))) continue;
      keys.add(selectionKey(selection));
      this.index.add({ namespaces, pods: withoutAddedLabels(pods) }, tests);
    }
  }

  /** The tests on added labels that could decide whether a policy selects a pod of this template. */
  testsFor(template: PodTemplate): ValueTest[] {
    return this.index.matching(template).flat();
  }

  /** One template for each way in which a controller could label these pods. Empty if no policy would notice. */
  templatesOf({ template, added }: PodOrWorkload): PodTemplate[] {
    const tests = added.length === 0 ? NO_ITEMS : this.testsFor(template);
    let choices: Labels[] = [template.labels];
    for (const one of added.filter((each) => isTested(each, tests))) {
      const values = distinctValues(one, tests);
      choices = choices.flatMap((labels) => values.map((value) => withAddedLabels(labels, one, value)));
    }
    return choices[0] === template.labels
      ? []
      : choices.map((labels) => changeTemplate(template, { labels }));
  }
}

/** A selector's requirements on added labels. */
export function addedTestsOf({ requirements }: ParsedSelector): ValueTest[] {
  return requirements
    .filter(({ key }) => isAddedLabel(key))
    .map((one) => ({ ...one, type: 'label', of: 'pod' }));
}

export function withoutAddedLabels({ requirements }: ParsedSelector): ParsedSelector {
  return makeSelector(requirements.filter(({ key }) => !isAddedLabel(key)));
}

function testsAddedLabel({ of, key }: ValueTest): boolean {
  return of === 'pod' && isAddedLabel(key);
}

export function isTested({ labels }: AddedLabels, tests: readonly ValueTest[]): boolean {
  return labels.some(({ key }) => tests.some((test) => test.key === key));
}

/** Values of the variable: each that a test names and that it can take, and one that no test names. */
export function distinctValues(added: AddedLabels, tests: readonly ValueTest[]): string[] {
  const named = new Set<string>();
  let testsText = false;
  for (const { key, prefix } of added.labels) {
    for (const test of tests.filter((one) => one.key === key)) {
      testsText ||= test.type !== 'label';
      for (const value of test.type === 'label'
        ? test.values
        : [test.text, prefix + (added.start ?? '') + test.text]) {
        if (value.startsWith(prefix)) named.add(value.slice(prefix.length));
      }
    }
  }
  if (added.values === 'ordinal')
    return distinctOrdinals(added, named, testsText ? MOST_ORDINALS : 1).map(String);
  const { start = '' } = added;
  // No label value has a `*`, so no test names it.
  return [...named].filter((value) => value.startsWith(start)).concat(`${start}*`);
}

/** The named ordinals that a workload can have, and its first few others. */
function distinctOrdinals(
  { range: given }: AddedLabels,
  named: ReadonlySet<string>,
  others: number,
): number[] {
  const isOpen = given === undefined || given.isDefault;
  const range = {
    first: given?.first ?? 0,
    count: isOpen ? Number.POSITIVE_INFINITY : given.count,
    isDefault: false,
  };
  const ordinals = [...named]
    .flatMap((text) => parseOrdinal(text) ?? [])
    .filter((one) => isInRange(one, range));
  const wanted = ordinals.length + others;
  for (let next = range.first; ordinals.length < wanted && isInRange(next, range); next++) {
    if (!named.has(String(next))) ordinals.push(next);
  }
  return ordinals.sort((a, b) => a - b);
}
