import { type Fields, isAbsent, isFields, NO_FIELDS, NO_ITEMS } from '../../internal/data/values.js';
import type { FieldPath } from '../../internal/read/field-path.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { withItem } from '../model/short-list.js';
import {
  isSameParent,
  type ParentRef,
  type Reference,
  readParentRef,
  readReference,
  SERVICE,
} from './read-reference.js';
import { HOSTNAME, readBoundedList } from './schema.js';

/** What decides where a route of any kind attaches. */
export interface RouteSpec {
  readonly object: InputObject;
  /** The readable ones, each once. */
  readonly parentRefs: readonly ParentRef[];
  /** False if a parentRef is malformed, so that we cannot tell which stored entries are stale. */
  readonly hasAllParents: boolean;
  /** None matches every listener. Absent if one is malformed: to leave it out could widen the route. */
  readonly hostnames: readonly string[] | undefined;
}

/** All that differs between the kinds: the CRD's limits, and which fields it has. */
interface RouteShape {
  readonly hostnames: number;
  readonly hasFilters: boolean;
}

const SHAPES: ReadonlyMap<string, RouteShape> = /* @__PURE__ */ new Map([
  ['HTTPRoute', { hostnames: 16, hasFilters: true }],
  ['GRPCRoute', { hostnames: 16, hasFilters: true }],
  ['TLSRoute', { hostnames: 1024, hasFilters: false }],
]);
const PORT_ONLY: RouteShape = { hostnames: 0, hasFilters: false };

export function readRoute(object: InputObject): RouteSpec {
  const root = object.at;
  const faults = object.faults;
  const spec = root.fields(root.required(object.fields.spec, 'spec'), 'spec') ?? NO_FIELDS;
  const at = root.in('spec');
  const parentRefs = readParentRefs(spec, at);
  const hasAllParents = object.faults === faults;
  const hostnames = readHostnames(spec, SHAPES.get(object.kind) ?? PORT_ONLY, at);
  return { object, parentRefs, hasAllParents, hostnames };
}

function readParentRefs(spec: Fields, at: FieldPath): readonly ParentRef[] {
  const items = readBoundedList(spec.parentRefs, 'parentRefs', 32, at);
  let refs: readonly ParentRef[] = NO_ITEMS;
  for (let index = 0; index < items.length; index++) {
    const ref = readParentRef(items[index], at.in('parentRefs').in(index));
    if (ref && !includesParent(refs, ref)) refs = withItem(refs, ref);
  }
  return refs;
}

function includesParent(refs: readonly ParentRef[], ref: ParentRef): boolean {
  for (const other of refs) if (isSameParent(other, ref)) return true;
  return false;
}

function readHostnames(spec: Fields, shape: RouteShape, at: FieldPath): readonly string[] | undefined {
  if (shape.hostnames === 0 || isAbsent(spec.hostnames)) return NO_ITEMS;
  const faults = at.input.faults;
  const items = readBoundedList(spec.hostnames, 'hostnames', shape.hostnames, at);
  const inList = at.in('hostnames');
  for (let index = 0; index < items.length; index++) inList.string(items[index] ?? '', index, HOSTNAME);
  return at.input.faults > faults ? undefined : (items as readonly string[]);
}

/** The backends of a route's rules and mirror filters. Absent if one is malformed. */
export function readBackends(object: InputObject): readonly Reference[] | undefined {
  const { spec } = object.fields;
  const faults = object.faults;
  const { hasFilters } = SHAPES.get(object.kind) ?? PORT_ONLY;
  const found: FoundBackends = { hasFilters, backends: NO_ITEMS };
  if (isFields(spec)) readParts(spec.rules, 'rules', object.at.in('spec'), readRule, found);
  return object.faults > faults ? undefined : found.backends;
}

interface FoundBackends {
  readonly hasFilters: boolean;
  backends: readonly Reference[];
}

function readRule(rule: Fields, at: FieldPath, found: FoundBackends): void {
  readParts(rule.backendRefs, 'backendRefs', at, readBackendRef, found);
  if (found.hasFilters) readParts(rule.filters, 'filters', at, readFilter, found);
}

function readBackendRef(entry: Fields, at: FieldPath, found: FoundBackends): void {
  addBackend(entry, at, found);
  if (found.hasFilters) readParts(entry.filters, 'filters', at, readFilter, found);
}

function readFilter(filter: Fields, at: FieldPath, found: FoundBackends): void {
  const mirror = at.fields(filter.requestMirror, 'requestMirror');
  if (mirror) addBackend(mirror.backendRef, at.in('requestMirror').in('backendRef'), found);
}

function addBackend(value: unknown, at: FieldPath, found: FoundBackends): void {
  const backend = readReference(value, SERVICE, at);
  if (backend) found.backends = withItem(found.backends, backend);
}

/** Reads each object in a list of rules, backends or filters. None may have over 16. */
function readParts(
  list: unknown,
  field: string,
  at: FieldPath,
  read: typeof readRule,
  found: FoundBackends,
): void {
  const items = readBoundedList(list, field, 16, at);
  for (let index = 0; index < items.length; index++) {
    const place = at.in(field).in(index);
    const entry = place.fields(items[index] ?? NO_FIELDS);
    if (entry) read(entry, place, found);
  }
}
