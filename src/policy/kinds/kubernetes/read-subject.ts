import { type Fields, isAbsent, NO_FIELDS } from '../../../internal/data/values.js';
import type { FieldPath } from '../../../internal/read/field-path.js';
import type { InputObject } from '../../../internal/read/input-object.js';
import { EVERYTHING, readSelector } from '../../../labels/internal.js';
import type { Subject } from '../../model/policy.js';

/** Reads the subject of a policy of any kind. `at` is the place of its `spec`. */
export function readSubject(object: InputObject, spec: Fields | undefined, at: FieldPath): Subject {
  const unreadable = spec === undefined && !isAbsent(object.fields.spec);
  if (object.kind === 'NetworkPolicy') {
    const pods = readSelector(spec?.podSelector, at.in('podSelector'), 'built-in');
    return {
      namespaces: object.namespace,
      pods: pods ?? EVERYTHING,
      exact: pods !== undefined && !unreadable,
    };
  }
  const subject = unreadable ? undefined : at.fields(at.required(spec?.subject, 'subject'), 'subject');
  if (subject === undefined) return UNKNOWN_SUBJECT;
  const place = at.in('subject');
  place.noteUnknownFields(subject, ['namespaces', 'pods']);
  if (isAbsent(subject.namespaces) !== isAbsent(subject.pods))
    return readAdminSelection(object, subject, place);
  place.report('invalid-value', 'expected exactly one of namespaces and pods');
  return UNKNOWN_SUBJECT;
}

const UNKNOWN_SUBJECT: Subject = { namespaces: EVERYTHING, pods: EVERYTHING, exact: false };

/** Reads `namespaces`, or else `pods`, of an admin policy's subject or peer. */
export function readAdminSelection(object: InputObject, holder: Fields, at: FieldPath): Subject {
  if (!isAbsent(holder.namespaces)) {
    const namespaces = readSelector(holder.namespaces, at.in('namespaces'), 'custom');
    return { namespaces: namespaces ?? EVERYTHING, pods: EVERYTHING, exact: namespaces !== undefined };
  }
  const faults = at.input.faults;
  const place = at.in('pods');
  const fields = place.fields(holder.pods ?? NO_FIELDS);
  if (fields === undefined) return UNKNOWN_SUBJECT;
  place.noteUnknownFields(fields, ['namespaceSelector', 'podSelector']);
  if (object.kind !== 'ClusterNetworkPolicy') place.required(fields.namespaceSelector, 'namespaceSelector');
  place.required(fields.podSelector, 'podSelector');
  const namespaces = readSelector(fields.namespaceSelector, place.in('namespaceSelector'), 'custom');
  const pods = readSelector(fields.podSelector, place.in('podSelector'), 'custom');
  const exact = namespaces !== undefined && pods !== undefined && at.input.faults === faults;
  return { namespaces: namespaces ?? EVERYTHING, pods: pods ?? EVERYTHING, exact };
}
