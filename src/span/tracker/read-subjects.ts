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

/** A policy, as far as its span goes. */
export interface PolicySubject extends Identity {
  readonly subject: PodSelection;
}

/** All that spans depend on. Rules are not read, so a fault in one is not the tracker's to find. */
export const SUBJECT_READERS: Readers<CountedPod, PolicySubject> = {
  pod: readCountedPod,
  policy: readPolicySubject,
};

/**
 * Lets a pod share its neighbour's labels, or the texts in them. Replicas come side by side in a list, each
 * with its own copy of every text.
 */
export function shareLabels(pod: CountedPod, neighbour: Labels): void {
  if (isSameLabelList(pod.labels, neighbour)) pod.labels = neighbour;
  else {
    pod.labels = pod.labels.map((text, index) => {
      const twin = neighbour[index];
      return text === twin ? twin : text === pod.name ? pod.name : text;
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
