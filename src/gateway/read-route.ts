import type { Place } from '../internal/place.js';
import type { Source } from '../internal/source.js';
import { type Fields, isAbsent, NO_FIELDS, NO_ITEMS } from '../internal/values.js';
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
  readonly source: Source;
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

export function readRoute(source: Source): RouteSpec {
  const root = source.at;
  const faults = source.faults;
  const spec = root.fields(root.required(source.fields.spec, 'spec'), 'spec') ?? NO_FIELDS;
  const at = root.in('spec');
  const parentRefs = readParentRefs(spec, at);
  const hasAllParents = source.faults === faults;
  const hostnames = readHostnames(spec, SHAPES.get(source.kind) ?? PORT_ONLY, at);
  return { source, parentRefs, hasAllParents, hostnames };
}

function readParentRefs(spec: Fields, at: Place): ParentRef[] {
  const items = readBoundedList(spec.parentRefs, 'parentRefs', 32, at);
  const refs: ParentRef[] = [];
  for (let index = 0; index < items.length; index++) {
    const ref = readParentRef(items[index], at.in('parentRefs').in(index));
    if (ref && !refs.some((earlier) => isSameParent(earlier, ref))) refs.push(ref);
  }
  return refs;
}

function readHostnames(spec: Fields, shape: RouteShape, at: Place): readonly string[] | undefined {
  if (shape.hostnames === 0 || isAbsent(spec.hostnames)) return NO_ITEMS;
  const faults = at.input.faults;
  const items = readBoundedList(spec.hostnames, 'hostnames', shape.hostnames, at);
  const inList = at.in('hostnames');
  const hostnames: string[] = [];
  for (let index = 0; index < items.length; index++) {
    const hostname = inList.string(items[index] ?? '', index, HOSTNAME);
    if (hostname !== undefined) hostnames.push(hostname);
  }
  return at.input.faults > faults ? undefined : hostnames;
}

/** The backends of a route's rules and mirror filters. Absent if one is malformed. */
export function readBackends(source: Source, spec: Fields): Reference[] | undefined {
  const faults = source.faults;
  const { hasFilters } = SHAPES.get(source.kind) ?? PORT_ONLY;
  const backends: Reference[] = [];
  const addMirrors = (holder: Fields, at: Place): void => {
    if (hasFilters)
      forEachEntry(holder, 'filters', at, (filter, place) => addMirror(filter, place, backends));
  };
  forEachEntry(spec, 'rules', source.at.in('spec'), (rule, ruleAt) => {
    forEachEntry(rule, 'backendRefs', ruleAt, (entry, at) => {
      const backend = readReference(entry, SERVICE, at);
      if (backend) backends.push(backend);
      addMirrors(entry, at);
    });
    addMirrors(rule, ruleAt);
  });
  return source.faults > faults ? undefined : backends;
}

function addMirror(filter: Fields, at: Place, backends: Reference[]): void {
  const mirror = at.fields(filter.requestMirror, 'requestMirror');
  const backend =
    mirror && readReference(mirror.backendRef, SERVICE, at.in('requestMirror').in('backendRef'));
  if (backend) backends.push(backend);
}

/** Visits each object in a list of rules, backends or filters. None may have over 16. */
function forEachEntry(
  holder: Fields,
  field: string,
  at: Place,
  visit: (entry: Fields, at: Place) => void,
): void {
  const items = readBoundedList(holder[field], field, 16, at);
  for (let index = 0; index < items.length; index++) {
    const place = at.in(field).in(index);
    const entry = place.fields(items[index] ?? NO_FIELDS);
    if (entry) visit(entry, place);
  }
}
