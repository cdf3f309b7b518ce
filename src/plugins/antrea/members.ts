import { type Fields, isAbsent, isFields, NO_ITEMS } from '../../internal/data/values.js';
import { LABEL_VALUE } from '../../internal/kube/formats.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { explainBadLabel } from '../../internal/read/label-list.js';
import { readIpBlock } from '../../ip/internal.js';
import { EVERYTHING, type ParsedSelector, readSelector } from '../../labels/internal.js';
import {
  ANY_PEER,
  isOmitted,
  labelTest,
  type Peer,
  type PodSelection,
  SERVICE_ACCOUNT_NAME,
} from '../../policy/internal.js';

/** What a group stands for, or one entry of `appliedTo`, `from` or `to`. */
export interface Members {
  readonly pods: readonly PodSelection[];
  /** Addresses, nodes, host names, and pods that depend on the subject. */
  readonly others: readonly Peer[];
  /** Whether it also has ExternalEntities, or pods of other clusters. They are not modelled. */
  readonly hasExternal: boolean;
  /** The keys of the groups and Services that it needs, and that are not given. */
  readonly missing: readonly string[];
  /** If false, it holds all that it could have meant, and must not be used to allow. */
  readonly isValid: boolean;
}

export const NO_MEMBERS: Members = {
  pods: NO_ITEMS,
  others: NO_ITEMS,
  hasExternal: false,
  missing: NO_ITEMS,
  isValid: true,
};
const ALL_PODS: PodSelection = { namespaces: EVERYTHING, pods: EVERYTHING };
export const INVALID_MEMBERS: Members = {
  pods: [ALL_PODS],
  others: ANY_PEER,
  hasExternal: false,
  missing: NO_ITEMS,
  isValid: false,
};

export function uniteMembers(parts: readonly Members[]): Members {
  return {
    pods: parts.flatMap(({ pods }) => pods),
    others: parts.flatMap(({ others }) => others),
    hasExternal: parts.some(({ hasExternal }) => hasExternal),
    missing: parts.flatMap(({ missing }) => missing),
    isValid: parts.every(({ isValid }) => isValid),
  };
}

/** The members that are one peer. They are invalid if it could not be read. */
export function membersOf(peer: Peer | undefined): Members {
  return peer ? { ...NO_MEMBERS, others: [peer] } : INVALID_MEMBERS;
}

const TEXT_FIELDS = ['group', 'fqdn'];
const LIST_FIELDS = ['ipBlocks', 'childGroups', 'to', 'ports', 'protocols', 'l7Protocols'];

/** Those of the named fields that an entry has. As in Go, an empty text or list is absent. */
export function fieldsIn(entry: Fields, names: readonly string[]): string[] {
  return names.filter((name) => {
    const value = entry[name];
    if (LIST_FIELDS.includes(name)) return !isOmitted(value);
    return !isAbsent(value) && !(value === '' && TEXT_FIELDS.includes(name));
  });
}

/** Antrea accepts each of `soleFields` only in an entry that has no other field. Gives whether that holds. */
export function checkSoleFields(
  present: readonly string[],
  soleFields: readonly string[],
  at: FieldPath,
): boolean {
  const sole = present.find((name) => soleFields.includes(name));
  const other = present.find((name) => name !== sole);
  if (sole === undefined || other === undefined) return true;
  at.in(sole).report('invalid-value', `cannot be set beside ${other}; give each an entry of its own`);
  return false;
}

/**
 * Reads `podSelector`, `namespaceSelector` and `externalEntitySelector`. `namespace` is that of the policy or
 * group, or `undefined` if it is cluster-scoped.
 */
export function readSelectors(entry: Fields, namespace: string | undefined, at: FieldPath): Members {
  const { podSelector, namespaceSelector, externalEntitySelector } = entry;
  const pods = readLabelSelector(podSelector, at.in('podSelector'));
  const namespaces = isAbsent(namespaceSelector)
    ? (namespace ?? EVERYTHING)
    : readLabelSelector(namespaceSelector, at.in('namespaceSelector'));
  const hasExternal = !isAbsent(externalEntitySelector);
  if (hasExternal && !readLabelSelector(externalEntitySelector, at.in('externalEntitySelector')))
    return INVALID_MEMBERS;
  // With no selector at all, a cluster-scoped object selects nothing, and any other its whole namespace.
  const hasPods =
    !isAbsent(podSelector) || (!hasExternal && (namespace !== undefined || !isAbsent(namespaceSelector)));
  return {
    ...NO_MEMBERS,
    pods: hasPods ? [{ namespaces: namespaces ?? EVERYTHING, pods: pods ?? EVERYTHING }] : NO_ITEMS,
    hasExternal,
    isValid: pods !== undefined && namespaces !== undefined,
  };
}

export function readLabelSelector(value: unknown, at: FieldPath): ParsedSelector | undefined {
  return readSelector(value, at, isFields(value) && isRefused(value) ? 'built-in' : 'custom');
}

/**
 * Antrea refuses an invalid label in `matchLabels`, and an invalid operator or value in `matchExpressions`. It
 * stores any other selector, even one with no meaning.
 */
function isRefused({ matchLabels, matchExpressions }: Fields): boolean {
  const isBadLabel = ([key, text]: [string, unknown]) =>
    typeof text === 'string' && explainBadLabel(key, text);
  const isBadValue = (text: unknown) => typeof text === 'string' && !LABEL_VALUE.accepts(text);
  const isBadExpression = ({ operator, values }: Fields) =>
    !OPERATORS.includes(operator) || (Array.isArray(values) && values.some(isBadValue));
  return (
    (isFields(matchLabels) && Object.entries(matchLabels).some(isBadLabel)) ||
    (Array.isArray(matchExpressions) && matchExpressions.filter(isFields).some(isBadExpression))
  );
}

const OPERATORS: readonly unknown[] = ['In', 'NotIn', 'Exists', 'DoesNotExist'];

export function readServiceAccount(value: unknown, at: FieldPath): Members {
  const account = readNamespacedName(value, undefined, at);
  if (account === undefined) return INVALID_MEMBERS;
  const where = labelTest('serviceAccount', {
    key: SERVICE_ACCOUNT_NAME,
    operator: 'In',
    values: [account.name],
  });
  return { ...NO_MEMBERS, pods: [{ namespaces: account.namespace, pods: EVERYTHING, where }] };
}

/** Reads `{ namespace, name }`. The namespace is required if there is no `defaultNamespace`. */
export function readNamespacedName(
  value: unknown,
  defaultNamespace: string | undefined,
  at: FieldPath,
): { namespace: string; name: string } | undefined {
  const fields = at.fields(value);
  if (fields === undefined) return undefined;
  at.noteUnknownFields(fields, ['namespace', 'name']);
  const namespace = at.string(at.required(fields.namespace ?? defaultNamespace, 'namespace'), 'namespace');
  const name = at.string(at.required(fields.name, 'name'), 'name');
  return namespace === undefined || name === undefined
    ? undefined
    : { namespace: namespace || (defaultNamespace ?? ''), name };
}

export function readAddresses(value: unknown, at: FieldPath): Members {
  const addresses = readIpBlock(value, at);
  return membersOf(addresses && { type: 'networks', addresses });
}

export function readNodes(value: unknown, at: FieldPath): Members {
  const selector = readLabelSelector(value, at);
  return membersOf(selector && { type: 'nodes', selector });
}
