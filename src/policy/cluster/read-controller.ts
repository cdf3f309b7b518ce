// The fields of a workload that are about its controller, and not its pod template. No verdict on the workload
// itself depends on them, so an invalid one reads as absent and is not reported.

import { type Fields, isFields, NO_FIELDS } from '../../internal/data/values.js';
import { Input } from '../../internal/read/field-path.js';
import { type Labels, readStringPairs } from '../../internal/read/label-list.js';
import { Problems } from '../../internal/read/problems.js';
import { makeRequirement, makeSelector, type ParsedSelector, readSelector } from '../../labels/internal.js';
import type { ControllerSpec } from '../model/added-labels.js';

/** `spec` is the one that holds the pod template: in a CronJob, that of its Job template. */
export function readControllerSpec(kind: string, name: string, spec: Fields): ControllerSpec {
  const count = countOf(kind === 'StatefulSet' ? spec.replicas : spec.completions);
  const first = countOf((isFields(spec.ordinals) ? spec.ordinals : NO_FIELDS).start) ?? 0;
  return {
    name,
    range: { first, count: count ?? 1, isDefault: count === undefined },
    indexed: spec.completionMode === 'Indexed',
    manualSelector: spec.manualSelector === true,
  };
}

function countOf(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isInteger(value) && value >= 0 && value < 2 ** 31
    ? value
    : undefined;
}

export function readWorkloadSelector(kind: string, { selector: value }: Fields): ParsedSelector | undefined {
  if (!isFields(value)) return undefined;
  const { at } = new Input(new Problems(), value);
  const selector =
    kind === 'ReplicationController'
      ? selectorOfLabels(readStringPairs(value, undefined, at))
      : readSelector(value, at, 'built-in');
  return at.input.isValid && selector?.requirements.length ? selector : undefined;
}

/** The selector that requires each of these labels. */
export function selectorOfLabels(labels: Labels): ParsedSelector {
  return makeSelector(
    labels.flatMap((key, index) =>
      index % 2 === 0 ? [makeRequirement(key, 'In', labels.slice(index + 1, index + 2))] : [],
    ),
  );
}
