import { quote } from '../../internal/data/describe.js';
import { type Fields, NO_FIELDS, NO_ITEMS } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import {
  allOf,
  type LookUp,
  type PodSelection,
  type Subject,
  selectionsWhere,
  selectorCondition,
  soleNamespaceOf,
} from '../../policy/internal.js';
import { groupKey, resolveGroup } from './groups.js';
import {
  checkSoleFields,
  fieldsIn,
  INVALID_MEMBERS,
  type Members,
  NO_MEMBERS,
  readSelectors,
  readServiceAccount,
} from './members.js';

/** One `appliedTo` list, before its groups are looked up. It is plain data, which the span tracker keeps. */
export interface AppliedTo {
  /** Such as `spec.ingress[0].appliedTo`. */
  readonly path: string;
  /** The policy's, or `undefined` if it is cluster-scoped. */
  readonly namespace: string | undefined;
  readonly entries: readonly Entry[];
}

interface Entry {
  /** The members, or the key of a group. */
  readonly target: Members | string;
  /** A field that selects something other than pods. */
  readonly nonPodField?: string | undefined;
}

export interface ResolvedAppliedTo {
  readonly subjects: readonly Subject[];
  readonly unmodelledSubjects: readonly UnmodelledSubject[];
}

/** A field of an `appliedTo` entry whose effect is not known. */
export interface UnmodelledSubject {
  readonly code: 'unmodelled-field' | 'unresolved-reference';
  readonly index: number;
  readonly field: string;
  readonly message: string;
  /** Whose sides it could change. A missing reference has none, since it gives uncertain rules instead. */
  readonly ends: readonly PodSelection[] | 'non-pods' | undefined;
}

const NAMESPACED_FIELDS = ['podSelector', 'externalEntitySelector', 'group'];
const CLUSTER_FIELDS = [
  'podSelector',
  'namespaceSelector',
  'externalEntitySelector',
  'group',
  'serviceAccount',
  'service',
  'nodeSelector',
];
const SOLE_FIELDS = ['group', 'serviceAccount', 'service', 'nodeSelector'];
const INVALID_ENTRY: Entry = { target: INVALID_MEMBERS };

/** A value that is not a list is read as one invalid entry. */
export function readAppliedTo(value: unknown, namespace: string | undefined, at: FieldPath): AppliedTo {
  const items = at.attempt(() => at.list(value));
  const entries = items
    ? Array.from(items, (item, index) => readEntry(item, namespace, at.in(index)))
    : [INVALID_ENTRY];
  return { path: at.path, namespace, entries };
}

/** Stands for an `appliedTo` that is required and absent. It selects every pod that the policy could select. */
export function missingAppliedTo(namespace: string | undefined, at: FieldPath): AppliedTo {
  return { path: at.path, namespace, entries: [INVALID_ENTRY] };
}

function readEntry(value: unknown, namespace: string | undefined, at: FieldPath): Entry {
  const fields = at.fields(value ?? NO_FIELDS);
  if (fields === undefined) return INVALID_ENTRY;
  const known = namespace === undefined ? CLUSTER_FIELDS : NAMESPACED_FIELDS;
  at.noteUnknownFields(fields, known);
  const present = fieldsIn(fields, known);
  if (!checkSoleFields(present, SOLE_FIELDS, at)) return INVALID_ENTRY;
  const [field] = present;
  if (field === 'group') {
    const name = at.string(fields.group, field);
    return name === undefined ? INVALID_ENTRY : { target: groupKey(namespace, name) };
  }
  if (field === 'serviceAccount') return { target: readServiceAccount(fields[field], at.in(field)) };
  if (field === 'service' || field === 'nodeSelector') {
    return at.fields(fields[field], field) ? { target: NO_MEMBERS, nonPodField: field } : INVALID_ENTRY;
  }
  // The API server drops a namespaced policy's `namespaceSelector`.
  const selectors: Fields = namespace === undefined ? fields : { ...fields, namespaceSelector: undefined };
  const target = readSelectors(selectors, namespace, at);
  return { target, nonPodField: target.hasExternal ? 'externalEntitySelector' : undefined };
}

const NOT_PODS = 'is not read: it selects something other than pods, whose traffic the policy could change';
const OTHER_NAMESPACES =
  "can have pods of other namespaces, and Antrea then selects none of the group's pods; those of the policy's namespace are taken to be selected";

export function resolveAppliedTo({ path, namespace, entries }: AppliedTo, lookUp: LookUp): ResolvedAppliedTo {
  const subjects: Subject[] = [];
  const unmodelledSubjects: UnmodelledSubject[] = [];
  entries.forEach(({ target, nonPodField }, index) => {
    const addUnmodelled = (
      code: UnmodelledSubject['code'],
      message: string,
      ends?: UnmodelledSubject['ends'],
    ) => unmodelledSubjects.push({ code, index, field: nonPodField ?? 'group', message, ends });
    const members = typeof target === 'string' ? resolveGroup(target, lookUp) : target;
    const { isValid, hasExternal, others, missing } = members;
    for (const key of missing) addUnmodelled('unresolved-reference', explainMissing(key));
    if (nonPodField || hasExternal || others.some(({ type }) => type === 'nodes'))
      addUnmodelled('unmodelled-field', NOT_PODS, 'non-pods');
    const pods =
      namespace === undefined ? members.pods : members.pods.flatMap((one) => confine(one, namespace));
    const staysInside =
      namespace === undefined || members.pods.every((one) => soleNamespaceOf(one) === namespace);
    if (isValid && !staysInside) addUnmodelled('unmodelled-field', OTHER_NAMESPACES, pods);
    for (const { namespaces, pods: selector, where } of pods) {
      subjects.push({ namespaces, pods: selector, where, path: `${path}[${index}]`, valid: isValid });
    }
  });
  return { subjects, unmodelledSubjects };
}

export function explainMissing(key: string): string {
  return `needs ${quote(key)}, which is not given; it is taken to have no members`;
}

/** Those pods of a group's selection that are in one namespace. */
function confine(selection: PodSelection, namespace: string): readonly PodSelection[] {
  const { namespaces, pods } = selection;
  if (typeof namespaces === 'string') return namespaces === namespace ? [selection] : NO_ITEMS;
  return selectionsWhere(
    allOf([selectorCondition('namespace', namespaces), selectorCondition('pod', pods)]),
    namespace,
  );
}
