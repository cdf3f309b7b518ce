import { describe, joinPath } from '../data/describe.js';
import { type Fields, isAbsent, isFields, NO_ITEMS } from '../data/values.js';
import { ALL_KINDS, type ResourceField } from '../kube/kinds.js';
import type { Resources } from '../kube/resources.js';
import { findVendorKind } from '../kube/vendor-kinds.js';
import { badArgument } from './arguments.js';
import { distinctObjects } from './distinct.js';
import { InvalidInputError } from './errors.js';
import { type FieldPath, Input } from './field-path.js';
import { atNamedObject, type InputObject, readInputObject, readObject } from './input-object.js';
import { isList } from './lists.js';
import type { Problems } from './problems.js';
import { readKind } from './read-kind.js';
import { explainReply } from './replies.js';

/** The fields whose kind's name Calico or Antrea also uses. Their objects here count as in `vendorObjects`. */
export const SHARED_POLICY_KINDS: ReadonlyMap<ResourceField, string> = /* @__PURE__ */ new Map([
  ['networkPolicies', 'NetworkPolicy'],
  ['clusterNetworkPolicies', 'ClusterNetworkPolicy'],
]);

/** Throws unless the argument is `Resources`. A misspelt field would read as "no policies". */
export function requireResources(resources: Resources, path = 'resources'): void {
  const value: unknown = resources;
  if (!isFields(value)) throw badArgument(path, 'Resources, as collectResources returns', value);
  const unknown = Object.keys(value).filter(
    (name) => !isResourceField(name) && holdsObjects(name, value[name]),
  );
  if (unknown.length === 0) return;
  const message = 'is not a field of Resources; collectResources sorts objects into the right ones';
  throw new InvalidInputError(
    unknown.sort().map((name) => ({ code: 'unknown-field', path: joinPath(path, name), message })),
  );
}

function isResourceField(name: string): boolean {
  return name === 'vendorObjects' || ALL_KINDS.some(({ field }) => field === name);
}

/** Whether an unknown field holds Kubernetes objects, or is `metadata`: then one object was passed. */
function holdsObjects(name: string, value: unknown): boolean {
  const first: unknown = Array.isArray(value) ? value[0] : value;
  if (!isFields(first)) return false;
  return name === 'metadata' || first.metadata !== undefined || first.items !== undefined;
}

/** What one field of `Resources` holds. */
export interface ResourceList {
  /** One for each key, in no defined order. */
  readonly objects: readonly InputObject[];
  /** True if an item was too malformed to identify. An object that seems to be missing may be that item. */
  readonly mayHaveLost: boolean;
}

/** Reads the identity of each object in one field of `Resources`. For `vendorObjects`, see `readVendorObjects`. */
export function readResourceList(
  resources: Resources,
  field: ResourceField,
  problems: Problems,
): ResourceList {
  const at = new Input(problems, undefined).at.in(field);
  const list = readList(resources[field], at);
  const kinds = ALL_KINDS.filter((info) => info.field === field);
  const kind = kinds.length === 1 ? kinds[0]?.kind : undefined;
  const objects: InputObject[] = [];
  for (let index = 0; index < list.length; index++) {
    const object = readItem(list[index], field, kind, at.in(index));
    if (object) objects.push(object);
  }
  // The problems of an object that has a key are reported on that object, not on the list.
  return { objects: distinctObjects(objects), mayHaveLost: !at.input.isValid };
}

/** The `objects` of `readResourceList`. */
export function readInputObjects(
  resources: Resources,
  field: ResourceField,
  problems: Problems,
): readonly InputObject[] {
  return readResourceList(resources, field, problems).objects;
}

/** The items of one field of `Resources`. */
export function readList(list: unknown, at: FieldPath): readonly unknown[] {
  if (Array.isArray(list)) return list;
  const fix = isFields(list) && Array.isArray(list.items) ? '; pass its .items' : '';
  if (!isAbsent(list)) at.report('wrong-type', `expected a list; got ${describe(list)}${fix}`);
  return NO_ITEMS;
}

/** Reads one item of a field. `kind` is the field's kind, if it has only one. */
export function readItem(
  item: unknown,
  field: ResourceField,
  kind: string | undefined,
  at: FieldPath,
): InputObject | undefined {
  const fields = readObject(item, at);
  if (fields === undefined) return undefined;
  const info = readKind(fields, field === 'endpoints' ? endpointsKindOf(fields) : kind, at, field);
  if (info === undefined) return checkOtherKind(fields, field, kind, at);
  if (info.field === field) return readInputObject(fields, info, at);
  return atNamedObject(fields, info, at)
    .in('kind')
    .report('wrong-kind', `belongs in ${info.field}, not in ${field}`);
}

/** Informers give these two kinds without `kind`. Every EndpointSlice has an `addressType`. */
function endpointsKindOf(fields: Fields): string {
  return isAbsent(fields.addressType ?? fields.endpoints) ? 'Endpoints' : 'EndpointSlice';
}

/** A field that mixes kinds may hold others, which are skipped, unless that would lose objects. */
function checkOtherKind(
  fields: Fields,
  field: ResourceField,
  kind: string | undefined,
  at: FieldPath,
): undefined {
  if (typeof fields.kind !== 'string' || fields.kind === '') return undefined;
  const vendorKind = findVendorKind(fields);
  if (vendorKind && SHARED_POLICY_KINDS.has(field)) return undefined;
  if (kind === undefined) {
    const advice = explainReply(fields) ?? (isList(fields) ? 'is a list; pass its .items' : undefined);
    return advice === undefined ? undefined : at.report('wrapper', advice);
  }
  if (fields.kind === kind) return undefined;
  return at.in('kind').report('wrong-kind', `expected ${kind}; got ${describe(fields.kind)}`);
}
