import { isFields, NO_FIELDS } from '../../internal/data/values.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { isSameLabelList, type Labels, readLabels, withLabel } from '../../internal/read/label-list.js';
import {
  type PluginDefinition,
  readFinished,
  readHostNetwork,
  readNodeName,
  readServiceAccountName,
  readSubject,
  SERVICE_ACCOUNT_NAME,
} from '../../policy/internal.js';
import type { Labelled } from '../events/batch.js';
import { pluginReaderOf } from '../events/plugin-reader.js';
import type { Readers } from '../events/readers.js';
import type { PolicySubjects } from '../groups/plugin-objects.js';
import type { BoundPod } from './node-table.js';

/** A pod that counts towards spans: bound to a node, not finished, and not on the host's network. */
export interface CountedPod extends Labelled, BoundPod {
  labels: Labels;
  deleted: boolean;
  uid: string | undefined;
}

/** Reads only what spans depend on. Rules are not read, so the tracker reports no problem in a rule. */
export function subjectReaders(plugin: PluginDefinition | undefined): Readers<CountedPod, PolicySubjects> {
  const reader = pluginReaderOf(plugin);
  return plugin
    ? { pod: readPodWithAccount, plugin: reader }
    : { pod: readCountedPod, policy: readPolicySubjects, plugin: reader };
}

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

export function readCountedPod(object: InputObject, uid: string | undefined): CountedPod | undefined {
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

/** Plugins select pods by service account. Its name is kept as one more label, so that the indexes find it. */
function readPodWithAccount(object: InputObject, uid: string | undefined): CountedPod | undefined {
  const pod = readCountedPod(object, uid);
  const { spec } = object.fields;
  const account = readServiceAccountName(isFields(spec) ? spec : NO_FIELDS, object.at.in('spec'));
  if (pod) pod.labels = withLabel(pod.labels, SERVICE_ACCOUNT_NAME, account);
  return pod;
}

function readPolicySubjects(object: InputObject, uid: string | undefined): PolicySubjects {
  const { at } = object;
  const subject = readSubject(object, at.fields(object.fields.spec, 'spec'), at.in('spec'));
  return { namespace: '', name: object.key, uid, subjects: [subject] };
}
