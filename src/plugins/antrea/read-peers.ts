import { type Fields, isAbsent, NO_FIELDS } from '../../internal/data/values.js';
import { type Format, LABEL_KEY } from '../../internal/kube/formats.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import { NAMESPACE_NAME_LABEL } from '../../internal/read/label-list.js';
import { type Direction, normalizeHost, type Peer, type UnmodelledList } from '../../policy/internal.js';
import { explainMissing } from './applied-to.js';
import { groupKey } from './groups.js';
import {
  checkSoleFields,
  fieldsIn,
  INVALID_MEMBERS,
  type Members,
  membersOf,
  readAddresses,
  readNodes,
  readSelectors,
  readServiceAccount,
} from './members.js';

/** What the peers of one policy need. */
export interface AntreaPeerContext {
  /** The policy's, or `undefined` if it is cluster-scoped. */
  readonly namespace: string | undefined;
  readonly membersOfGroup: (key: string) => Members;
  readonly unmodelled: UnmodelledList;
}

const COMMON_FIELDS = [
  'podSelector',
  'namespaceSelector',
  'externalEntitySelector',
  'ipBlock',
  'group',
  'serviceAccount',
  'nodeSelector',
  'scope',
];
const SOLE_FIELDS = ['group', 'serviceAccount', 'nodeSelector'];
const FQDN: Format = {
  expected: 'a host name of letters, digits, "-", "." and "*"',
  accepts: (text) => /^[-0-9a-zA-Z.*]+$/.test(text),
};

/** Reads a `from` or `to` that has entries. A value that is not a list is read as one invalid entry. */
export function readPeers(
  value: unknown,
  direction: Direction,
  context: AntreaPeerContext,
  at: FieldPath,
): Members[] {
  const known = COMMON_FIELDS.concat(
    context.namespace === undefined ? 'namespaces' : [],
    direction === 'egress' ? 'fqdn' : [],
  );
  const items = at.attempt(() => at.list(value));
  if (items === undefined) return [INVALID_MEMBERS];
  return Array.from(items, (item, index) => {
    const inItem = at.in(index);
    const fields = inItem.fields(item ?? NO_FIELDS);
    if (fields === undefined) return INVALID_MEMBERS;
    inItem.noteUnknownFields(fields, known);
    const present = fieldsIn(fields, known);
    if (!checkSoleFields(present, SOLE_FIELDS, inItem)) return INVALID_MEMBERS;
    return readPeer(fields, present, context, inItem);
  });
}

/** Of several fields that the webhook accepts together, Antrea reads the first in this order. */
function readPeer(
  fields: Fields,
  present: readonly string[],
  context: AntreaPeerContext,
  at: FieldPath,
): Members {
  if (present.includes('namespaces')) return readRelativeNamespaces(fields, context, at);
  if (present.includes('ipBlock')) return readAddresses(fields.ipBlock, at.in('ipBlock'));
  if (present.includes('group')) return readGroupPeer(fields.group, context, at.in('group'));
  if (present.includes('fqdn')) {
    const name = at.string(fields.fqdn, 'fqdn', FQDN);
    return membersOf(
      name === undefined
        ? undefined
        : { type: 'domainNames', names: [normalizeHost(name)], wildcard: 'any-text' },
    );
  }
  if (present.includes('serviceAccount'))
    return readServiceAccount(fields.serviceAccount, at.in('serviceAccount'));
  if (present.includes('nodeSelector')) return readNodes(fields.nodeSelector, at.in('nodeSelector'));
  return readSelectorPeer(fields, context.namespace, context, at);
}

function readSelectorPeer(
  fields: Fields,
  namespace: string | undefined,
  { unmodelled }: AntreaPeerContext,
  at: FieldPath,
): Members {
  const members = readSelectors(fields, namespace, at);
  const scope = at.attempt(() => at.oneOf(fields.scope ?? 'Cluster', 'scope', ['Cluster', 'ClusterSet']));
  if (scope === undefined) return INVALID_MEMBERS;
  if (members.hasExternal) {
    unmodelled.add('unmodelled-field', at.in('externalEntitySelector'), EXTERNAL_ENTITIES, { value: fields });
  }
  if (scope === 'Cluster') return members;
  unmodelled.add(
    'unmodelled-field',
    at.in('scope'),
    'is not read: the pods of other clusters are not known',
    { value: fields },
  );
  return { ...members, hasExternal: true };
}

const EXTERNAL_ENTITIES = 'selects ExternalEntities, which are not read';

function readGroupPeer(
  value: unknown,
  { namespace, membersOfGroup, unmodelled }: AntreaPeerContext,
  at: FieldPath,
): Members {
  const name = at.string(value);
  if (name === undefined) return INVALID_MEMBERS;
  const members = membersOfGroup(groupKey(namespace, name));
  for (const key of members.missing)
    unmodelled.add('unresolved-reference', at, explainMissing(key), { value: key });
  if (members.hasExternal) unmodelled.add('unmodelled-field', at, EXTERNAL_ENTITIES, { value: name });
  return members;
}

/** Reads a peer with `namespaces`, whose pods are in namespaces like the subject's. */
function readRelativeNamespaces(fields: Fields, context: AntreaPeerContext, at: FieldPath): Members {
  const inNamespaces = at.in('namespaces');
  const keys = at.attempt(() => {
    if (!isAbsent(fields.namespaceSelector))
      inNamespaces.report('invalid-value', 'cannot be set beside namespaceSelector');
    return readSameLabels(fields.namespaces, inNamespaces);
  });
  const members = readSelectorPeer({ ...fields, namespaceSelector: NO_FIELDS }, undefined, context, at);
  if (keys === undefined) return { ...members, isValid: false };
  if (!members.isValid) return members;
  const others = members.pods.map(
    (pods): Peer => ({
      type: 'allOf',
      peers: [
        { type: 'pods', ...pods },
        { type: 'sameLabels', keys },
      ],
    }),
  );
  return { ...members, pods: [], others };
}

/** The keys of the labels that the two namespaces must share. */
function readSameLabels(value: unknown, at: FieldPath): string[] | undefined {
  const fields = at.fields(value);
  if (fields === undefined) return undefined;
  at.noteUnknownFields(fields, ['match', 'sameLabels']);
  const isSelf = at.oneOf(fields.match || undefined, 'match', ['Self']) !== undefined;
  const keys = at.items(fields.sameLabels, 'sameLabels', (key, inItem) =>
    inItem.string(key ?? '', undefined, LABEL_KEY),
  );
  if (isSelf && keys.length > 0)
    return at.report('invalid-value', 'expected only one of match and sameLabels');
  if (isSelf) return [NAMESPACE_NAME_LABEL];
  if (keys.length > 0) return [...new Set(keys)].sort();
  return at.note(
    'meaningless-selector',
    'has neither match nor sameLabels; the API server stores this, but it has no meaning',
  );
}
