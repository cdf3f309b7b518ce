import { type Fields, isAbsent, NO_FIELDS } from '../../../internal/data/values.js';
import type { FieldPath } from '../../../internal/read/field-path.js';
import type { InputObject } from '../../../internal/read/input-object.js';
import { EVERYTHING, readSelector } from '../../../labels/internal.js';
import type { Subject } from '../../model/policy.js';
import type { AdminSchema } from './admin-schemas.js';

const INVALID_SUBJECT: Subject = {
  namespaces: EVERYTHING,
  pods: EVERYTHING,
  path: 'spec.subject',
  valid: false,
};

/** Reads the `podSelector` of the NetworkPolicy whose `spec` is at `at`. */
export function readNetworkPolicySubject(
  object: InputObject,
  spec: Fields | undefined,
  at: FieldPath,
): Subject {
  const pods = readSelector(spec?.podSelector, at.in('podSelector'), 'built-in');
  return {
    namespaces: object.namespace,
    pods: pods ?? EVERYTHING,
    path: 'spec.podSelector',
    valid: pods !== undefined && !hasInvalidSpec(object, spec),
  };
}

/** Reads the `subject` of the admin policy whose `spec` is at `at`. */
export function readAdminSubject(
  schema: AdminSchema,
  object: InputObject,
  spec: Fields | undefined,
  at: FieldPath,
): Subject {
  if (hasInvalidSpec(object, spec)) return INVALID_SUBJECT;
  const inSubject = at.in('subject');
  const subject = inSubject.fields(inSubject.required(spec?.subject));
  if (subject === undefined) return INVALID_SUBJECT;
  inSubject.noteUnknownFields(subject, ['namespaces', 'pods']);
  if (isAbsent(subject.namespaces) !== isAbsent(subject.pods))
    return readAdminSelection(schema, subject, inSubject);
  inSubject.report('invalid-value', 'expected exactly one of namespaces and pods');
  return INVALID_SUBJECT;
}

/** Reads `namespaces`, or else `pods`, of an admin policy's subject or peer. */
export function readAdminSelection(schema: AdminSchema, holder: Fields, at: FieldPath): Subject {
  if (!isAbsent(holder.namespaces)) {
    const namespaces = readSelector(holder.namespaces, at.in('namespaces'), 'custom');
    return {
      namespaces: namespaces ?? EVERYTHING,
      pods: EVERYTHING,
      path: at.path,
      valid: namespaces !== undefined,
    };
  }
  const inPods = at.in('pods');
  const fields = inPods.fields(holder.pods ?? NO_FIELDS);
  if (fields === undefined) return INVALID_SUBJECT;
  inPods.noteUnknownFields(fields, ['namespaceSelector', 'podSelector']);
  const required = schema.requiresNamespaceSelector ? ['namespaceSelector', 'podSelector'] : ['podSelector'];
  const missing = required.filter((field) => inPods.required(fields[field], field) === undefined);
  const namespaces = readSelector(fields.namespaceSelector, inPods.in('namespaceSelector'), 'custom');
  const pods = readSelector(fields.podSelector, inPods.in('podSelector'), 'custom');
  const valid = namespaces !== undefined && pods !== undefined && missing.length === 0;
  return { namespaces: namespaces ?? EVERYTHING, pods: pods ?? EVERYTHING, path: at.path, valid };
}

/** Whether the object has a `spec` that is not an object. `spec` is what reading it gave. */
export function hasInvalidSpec(object: InputObject, spec: Fields | undefined): boolean {
  return spec === undefined && !isAbsent(object.fields.spec);
}
