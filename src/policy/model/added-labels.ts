// The labels that controllers add to a workload's pods. Its pod template does not show them.

import { type Labels, labelValue, withLabel } from '../../internal/read/label-list.js';

/** Labels whose values all follow from one variable, such as a replica's ordinal. */
export interface AddedLabels {
  /** Each label's value is its `prefix`, and then the variable. */
  readonly labels: readonly { readonly key: string; readonly prefix: string }[];
  readonly values: 'any' | 'ordinal';
  /** The ordinals that the workload's spec gives. */
  readonly range?: OrdinalRange | undefined;
  /** How the controller starts the variable, as `nightly-` in the names of a CronJob's Jobs. */
  readonly start?: string;
}

export interface OrdinalRange {
  readonly first: number;
  readonly count: number;
  /** Whether the spec leaves the count out, as it does if an autoscaler sets it. There may then be more. */
  readonly isDefault: boolean;
}

/** The parts of a workload that decide which labels are added. */
export interface ControllerSpec {
  readonly name: string;
  /** A StatefulSet's replicas, or an Indexed Job's completions. */
  readonly range?: OrdinalRange | undefined;
  readonly indexed?: boolean;
  readonly manualSelector?: boolean;
}

export const POD_TEMPLATE_HASH = 'pod-template-hash';
export const JOB_NAME_LABELS = ['job-name', 'batch.kubernetes.io/job-name'];
export const COMPLETION_INDEX = 'batch.kubernetes.io/job-completion-index';
const CONTROLLER_UID_LABELS = ['controller-uid', 'batch.kubernetes.io/controller-uid'];
const REVISION_HASH = 'controller-revision-hash';
const GENERATION = 'pod-template-generation';
const POD_NAME = 'statefulset.kubernetes.io/pod-name';
const POD_INDEX = 'apps.kubernetes.io/pod-index';

const ADDED_BY_KIND: Readonly<Record<string, (spec: ControllerSpec) => AddedLabels[]>> = {
  Deployment: () => [anyValue(POD_TEMPLATE_HASH)],
  DaemonSet: () => [anyValue(REVISION_HASH), anyValue(GENERATION)],
  StatefulSet: ({ name, range }) => [
    {
      labels: [
        { key: POD_NAME, prefix: `${name}-` },
        { key: POD_INDEX, prefix: '' },
      ],
      values: 'ordinal',
      range,
    },
    anyValue(REVISION_HASH),
  ],
  Job: (spec) => addedToJob(spec, spec.name),
  CronJob: (spec) => addedToJob(spec, `${spec.name}-`),
};

function addedToJob({ indexed, manualSelector, range }: ControllerSpec, start: string): AddedLabels[] {
  const added: AddedLabels[] = indexed ? [{ ...anyValue(COMPLETION_INDEX), values: 'ordinal', range }] : [];
  if (!manualSelector)
    added.push({ ...anyValue(...JOB_NAME_LABELS), start }, anyValue(...CONTROLLER_UID_LABELS));
  return added;
}

function anyValue(...keys: string[]): AddedLabels {
  return { labels: keys.map((key) => ({ key, prefix: '' })), values: 'any' };
}

/** The labels of a workload's own template that its controller leaves as they are. Only a Job's name and uid can be set there. */
export function keptLabelsOf(template: Labels): Labels {
  return [...JOB_NAME_LABELS, ...CONTROLLER_UID_LABELS].flatMap((key) => {
    const value = labelValue(template, key);
    return value === undefined ? [] : [key, value];
  });
}

/** What the controller of a kind adds to its pods, other than the labels whose values are known. */
export function addedLabelsOf(kind: string, spec: ControllerSpec, known: Labels): AddedLabels[] {
  return (ADDED_BY_KIND[kind]?.(spec) ?? []).flatMap((added) => {
    const labels = added.labels.filter(({ key }) => labelValue(known, key) === undefined);
    return labels.length === 0 ? [] : [{ ...added, labels }];
  });
}

/** Whether some controller adds this label. */
export function isAddedLabel(key: string): boolean {
  return (
    [POD_TEMPLATE_HASH, REVISION_HASH, GENERATION, POD_NAME, POD_INDEX, COMPLETION_INDEX].includes(key) ||
    JOB_NAME_LABELS.includes(key) ||
    CONTROLLER_UID_LABELS.includes(key)
  );
}

/** A template's labels, as the controller sets them for one value of the variable. */
export function withAddedLabels(template: Labels, { labels }: AddedLabels, value: string): Labels {
  return labels.reduce((all, { key, prefix }) => withLabel(all, key, prefix + value), template);
}

/** The number that a text spells as a controller would, with no sign or leading zero. */
export function parseOrdinal(text: string): number | undefined {
  return /^(?:0|[1-9]\d{0,9})$/.test(text) ? Number(text) : undefined;
}

export function isInRange(ordinal: number, { first, count }: OrdinalRange): boolean {
  return ordinal >= first && ordinal < first + count;
}
