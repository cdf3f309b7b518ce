import type { InputObject } from '../../internal/read/input-object.js';
import type { PodSelection } from '../model/pod-selection.js';
import type { SpanInput } from './plugin.js';
import { readSubject } from './read-policy.js';

/** The span input of a policy whose subjects depend on no other object. */
export function fixedSubjects(selections: readonly PodSelection[]): SpanInput {
  return { type: 'policy', subjects: () => ({ selections }) };
}

/** The span input of one of Kubernetes' own policies, for a plugin that reads it as Kubernetes does. */
export function readKubernetesSpanInput(object: InputObject): SpanInput {
  const { at, fields } = object;
  return fixedSubjects([readSubject(object, at.fields(fields.spec, 'spec'), at.in('spec'))]);
}
