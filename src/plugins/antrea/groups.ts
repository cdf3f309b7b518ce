import { NO_FIELDS } from '../../internal/data/values.js';
import { joinKey } from '../../internal/kube/kinds.js';
import type { InputObject } from '../../internal/read/input-object.js';
import type { LookUp, Service } from '../../policy/internal.js';
import { namespaceOf } from '../shared/policy-scope.js';
import {
  fieldsIn,
  INVALID_MEMBERS,
  type Members,
  NO_MEMBERS,
  readAddresses,
  readNamespacedName,
  readNodes,
  readSelectors,
  uniteMembers,
} from './members.js';

/** A Group or ClusterGroup, or a Service that one refers to. It is plain data, which the span tracker keeps. */
export type AntreaGroup =
  | { readonly type: 'members'; readonly members: Members }
  | { readonly type: 'service'; readonly key: string }
  | { readonly type: 'parent'; readonly children: readonly string[] };

const SELECTORS = ['podSelector', 'externalEntitySelector', 'namespaceSelector'];
const GROUP_FIELDS = /* @__PURE__ */ ['ipBlocks', 'serviceReference', 'childGroups'].concat(SELECTORS);
const CLUSTER_GROUP_FIELDS = /* @__PURE__ */ ['nodeSelector'].concat(GROUP_FIELDS);
const INVALID_GROUP: AntreaGroup = { type: 'members', members: INVALID_MEMBERS };

/** The key of the group that a policy or group of this namespace means. A cluster-scoped one means a ClusterGroup. */
export function groupKey(namespace: string | undefined, name: string): string {
  return joinKey(namespace === undefined ? 'ClusterGroup' : 'Group', namespace ?? '', name);
}

export function readGroup(object: InputObject): AntreaGroup {
  const at = object.at.in('spec');
  const namespace = namespaceOf(object);
  const spec = at.attempt(() => at.fields(object.fields.spec) ?? NO_FIELDS);
  if (spec === undefined) return INVALID_GROUP;
  const known = namespace === undefined ? CLUSTER_GROUP_FIELDS : GROUP_FIELDS;
  at.noteUnknownFields(spec, known);
  const [field = 'podSelector', second] = fieldsIn(spec, known);
  if (second !== undefined && !(second === 'namespaceSelector' && SELECTORS.includes(field))) {
    at.in(field).report(
      'invalid-value',
      `cannot be set beside ${second}; make a group for each, and a parent group`,
    );
    return INVALID_GROUP;
  }
  const value = spec[field];
  const inField = at.in(field);
  const read = (): AntreaGroup | undefined => {
    switch (field) {
      case 'nodeSelector':
        return { type: 'members', members: readNodes(value, inField) };
      case 'ipBlocks':
        return { type: 'members', members: uniteMembers(inField.items(value, undefined, readAddresses)) };
      case 'serviceReference': {
        const service = readNamespacedName(value, namespace, inField);
        return service && { type: 'service', key: joinKey('Service', service.namespace, service.name) };
      }
      case 'childGroups': {
        const names = inField.items(value, undefined, (name, inItem) => inItem.string(name ?? ''));
        return { type: 'parent', children: [...new Set(names)].map((name) => groupKey(namespace, name)) };
      }
      default:
        return { type: 'members', members: readSelectors(spec, namespace, at) };
    }
  };
  return at.attempt(read) ?? INVALID_GROUP;
}

/** A Service stands for the pods of its selector, on any port. With no selector it has none. */
export function groupOfService({ namespace, selector }: Service): AntreaGroup {
  const members = selector
    ? { ...NO_MEMBERS, pods: [{ namespaces: namespace, pods: selector }] }
    : NO_MEMBERS;
  return { type: 'members', members };
}

/** The members of the group with this key. `lookUp` gives the `AntreaGroup` of a key. */
export function resolveGroup(key: string, lookUp: LookUp): Members {
  const group = lookUp(key) as AntreaGroup | undefined;
  if (group === undefined) return { ...NO_MEMBERS, missing: [key] };
  if (group.type === 'members') return group.members;
  if (group.type === 'service') return resolveGroup(group.key, lookUp);
  if (findNestedChild(group, lookUp)) return NO_MEMBERS;
  return uniteMembers(group.children.map((child) => resolveGroup(child, lookUp)));
}

/** Groups nest one level deep. A group has no members if a child has children, as it has in any cycle. */
export function findNestedChild(group: AntreaGroup, lookUp: LookUp): string | undefined {
  if (group.type !== 'parent') return undefined;
  return group.children.find((child) => (lookUp(child) as AntreaGroup | undefined)?.type === 'parent');
}
