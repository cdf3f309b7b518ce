import { type Fields, isAbsent, isFields, NO_ITEMS } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import {
  isSameParent,
  type ParentRef,
  type Reference,
  readParentRef,
  readReference,
  SERVICE,
} from './read-reference.js';
import { type RouteShape, shapeOf } from './route-shapes.js';
import { HOSTNAME, readBoundedList, readItems, readPartly } from './schema.js';

/** What decides where a route of any kind attaches. */
export interface RouteSpec {
  readonly object: InputObject;
  /** The valid ones, without duplicates. */
  readonly parentRefs: readonly ParentRef[];
  /** False if a parentRef is malformed, so that we cannot tell which stored entries are stale. */
  readonly hasAllParents: boolean;
  /**
   * An empty list matches every listener. Absent if one is malformed, since dropping it could empty the
   * list.
   */
  readonly hostnames: readonly string[] | undefined;
}

export function readRoute(object: InputObject): RouteSpec {
  const at = object.at.in('spec');
  const spec = at.fields(at.required(object.fields.spec));
  if (spec === undefined) return { object, parentRefs: NO_ITEMS, hasAllParents: false, hostnames: NO_ITEMS };
  const parents = readPartly(at, () => readItems(spec.parentRefs, 'parentRefs', 32, at, readParentRef));
  const hostnames = at.attempt(() => readHostnames(spec, shapeOf(object.kind), at));
  const parentRefs = parents.value.length > 1 ? parents.value.filter(isFirstOfItsValue) : parents.value;
  return { object, parentRefs, hasAllParents: parents.isValid, hostnames };
}

function isFirstOfItsValue(ref: ParentRef, index: number, refs: readonly ParentRef[]): boolean {
  return refs.findIndex((other) => isSameParent(other, ref)) === index;
}

function readHostnames(spec: Fields, shape: RouteShape, at: FieldPath): readonly string[] {
  if (shape.hostnames === 0 || isAbsent(spec.hostnames)) return NO_ITEMS;
  const items = readBoundedList(spec.hostnames, 'hostnames', shape.hostnames, at);
  return [...items].map((item, index) => at.in('hostnames').string(item ?? '', index, HOSTNAME) ?? '');
}

/**
 * The objects that a route's backends, mirrors and ExternalAuth filters name. Absent if one is malformed.
 * Unlike `readRules`, it reads and refuses nothing else, as status must without `checkRules`.
 */
export function readBackends(object: InputObject): readonly Reference[] | undefined {
  const { spec } = object.fields;
  const { filterTypes } = shapeOf(object.kind);
  const backends: Reference[] = [];
  const readRule = (rule: Fields, ruleAt: FieldPath): void => {
    readItems(rule.backendRefs, 'backendRefs', 16, ruleAt, (backendRef, at) => {
      addBackend(backendRef, at, backends);
      addFilterBackends(backendRef.filters, filterTypes, at, backends);
    });
    addFilterBackends(rule.filters, filterTypes, ruleAt, backends);
  };
  return object.attempt(() => {
    if (isFields(spec)) readItems(spec.rules, 'rules', 16, object.at.in('spec'), readRule);
    return backends;
  });
}

function addFilterBackends(
  filters: unknown,
  types: RouteShape['filterTypes'],
  ownerAt: FieldPath,
  backends: Reference[],
): void {
  if (isAbsent(filters) || types.length === 0) return;
  readItems(filters, 'filters', 16, ownerAt, (filter, at) => {
    const mirror = at.fields(filter.requestMirror, 'requestMirror');
    if (mirror) addBackend(mirror.backendRef, at.in('requestMirror').in('backendRef'), backends);
    const auth = types.includes('ExternalAuth') && at.fields(filter.externalAuth, 'externalAuth');
    if (auth) addBackend(auth.backendRef, at.in('externalAuth').in('backendRef'), backends);
  });
}

function addBackend(value: unknown, at: FieldPath, backends: Reference[]): void {
  const backend = readReference(value, SERVICE, at);
  if (backend) backends.push(backend);
}
