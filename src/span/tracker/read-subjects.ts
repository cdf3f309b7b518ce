import { NO_FIELDS } from '../../internal/data/values.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { isSameLabelList, type Labels, readLabels } from '../../internal/read/label-list.js';
import {
  type PodSelection,
  readFinished,
  readHostNetwork,
  readNodeName,
  readSubject,
} from '../../policy/internal.js';
import type { Identity, Labelled } from '../events/batch.js';
import type { Readers } from '../events/read-batch.js';
import type { BoundPod } from './node-table.js';

/** A pod that counts towards spans: bound to a node, not finished, and not on the host's network. */
export interface CountedPod extends Labelled, BoundPod {
  labels: Labels;
  deleted: boolean;
  uid: string | undefined;
}

/** The part of a policy that decides its span. */
export interface PolicySubject extends Identity {
  readonly subject: PodSelection;
}

/** Reads only what spans depend on. Rules are not read, so the tracker reports no problem in a rule. */
export const SUBJECT_READERS: Readers<CountedPod, PolicySubject> = {
  pod: readCountedPod,
  policy: readPolicySubject,
};

/**
 * Makes a pod reuse the label list, or the equal strings, of the pod before it. Replicas are adjacent in a
 * list, and each comes with its own copy of every string. Without this a tracker's heap is 1.15 times larger.
 */
export function shareLabels(pod: CountedPod, previous: Labels): void {
  if (isSameLabelList(pod.labels, previous)) pod.labels = previous;
  else {
    pod.labels = pod.labels.map((text, index) => {
      const other = previous[index];
      return text === other ? other : text === pod.name ? pod.name : text;
    });
  }
}

function readCountedPod(object: InputObject, uid: string | undefined): CountedPod | undefined {
  const { at, fields, namespace, name } = object;
  const labels = readLabels(object.metadata.labels, at.in('metadata'));
  const spec = at.fields(fields.spec, 'spec') ?? NO_FIELDS;
  const inSpec = at.in('spec');
  const nodeName = readNodeName(spec, inSpec);
  const hostNetwork = readHostNetwork(spec, inSpec);
  const finished = readFinished(at.fields(fields.status, 'status') ?? NO_FIELDS, at.in('status'));
  if (nodeName === undefined || hostNetwork || finished) return undefined;
  return { namespace, name, uid, labels, nodeName, node: -1, slot: -1, deleted: false };
}

function readPolicySubject(object: InputObject, uid: string | undefined): PolicySubject {
  const { at } = object;
  const subject = readSubject(object, at.fields(object.fields.spec, 'spec'), at.in('spec'));
  return { namespace: '', name: object.key, uid, subject };
}
