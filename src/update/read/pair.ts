import {
  ObjectInput,
  type ObjectType,
  type Role,
  readObjectType,
  storedForm,
} from '../../defaults/internal.js';
import { describe } from '../../internal/data/describe.js';
import { objectAt, valueAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import { type Fields, isAbsent, NO_FIELDS, type OwnFields } from '../../internal/data/values.js';
import { InvalidInputError } from '../../internal/read/errors.js';
import { type FieldPath, Input } from '../../internal/read/field-path.js';
import { readObject } from '../../internal/read/input-object.js';
import { Problems } from '../../internal/read/problems.js';
import { FieldPair } from '../fields/field-pair.js';
import { type FieldSet, readManagedFields } from '../fields/managed-fields.js';
import { type KindRules, rulesOf } from '../rules/kind-table.js';
import type { Settings } from './settings.js';
import { STAMP_ANNOTATION } from './stamp.js';

/** The two objects of a plan, as fresh copies with their defaults, without status and server-set metadata. */
export interface Pair extends DesiredObject {
  readonly live: LiveObject | undefined;
  readonly serverMinor: number;
}

interface DesiredObject {
  readonly type: ObjectType;
  readonly rules: KindRules;
  readonly desired: OwnFields;
  /** The desired object before defaulting, which shows what the user set. */
  readonly given: Fields;
  readonly at: FieldPath;
  readonly setsStatus: boolean;
  /** True if the desired object sets `status`, and is a custom resource with no status subresource. */
  readonly comparesStatus: boolean;
}

export interface LiveObject {
  readonly content: OwnFields;
  /** As it was given, for `status` and the server's own metadata. */
  readonly given: Fields;
  readonly at: FieldPath;
  readonly stamp: string | undefined;
  /** What each field manager owns. Empty without `managedFields`. */
  readonly owners: readonly FieldSet[];
}

export function readPair(desired: unknown, live: unknown, settings: Settings): Pair {
  const problems = new Problems();
  const unnamed = new Input(problems, undefined).at;
  const given = readObject(desired, unnamed.in('desired'));
  const givenLive = isAbsent(live) ? undefined : readLiveObject(live, unnamed.in('live'));
  const names = {
    apiVersion: given?.apiVersion || givenLive?.apiVersion,
    kind: given?.kind || givenLive?.kind,
  };
  const type = readObjectType(names, settings.crds, unnamed);
  if (given === undefined || type === undefined) throw new InvalidInputError(problems.found);

  const ours = readDesired(given, type, problems);
  const theirs = givenLive && readLive(givenLive, ours, settings);
  if (theirs) matchIdentity(ours.desired, theirs, ours.at);
  problems.settle();
  return { ...ours, live: theirs, serverMinor: settings.serverMinor };
}

/** Two whole objects of a plan's type, as the root of a walk. */
export function rootPair(
  { type }: Pair,
  desired: unknown,
  live: unknown,
  owners: readonly FieldSet[],
): FieldPair {
  return new FieldPair(undefined, '', type.shape ?? type.definition?.schema, desired, live, owners);
}

function readDesired(given: Fields, type: ObjectType, problems: Problems): DesiredObject {
  const at = new ObjectInput(problems, given, type, 'desired').at;
  // Ignore `status` if `desired` has a resourceVersion: it was copied from a live object.
  const setsStatus = !isAbsent(given.status) && !valueAt(given, 'metadata', 'resourceVersion');
  const comparesStatus = setsStatus && type.definition?.ignoresStatus === false;
  const desired = contentOf(given, { type, comparesStatus }, at, 'desired');
  takeStamp(desired);
  const rules = rulesOf(type);
  rules.dropGenerated?.(desired);
  return { type, rules, desired, given, at, setsStatus, comparesStatus };
}

export function readLiveObject(live: unknown, at: FieldPath): Fields | undefined {
  const fields = readObject(live, at);
  if (fields?.kind !== 'Status' || fields.apiVersion !== 'v1') return fields;
  return at.report('wrapper', 'is a Status reply; pass undefined for an object that does not exist');
}

function readLive(given: Fields, ours: DesiredObject, settings: Settings): LiveObject {
  const { type, desired } = ours;
  const at = new ObjectInput(ours.at.input.problems, given, type, 'live').at;
  const sharesSpec = hasOurSpec(given, ours);
  const content = contentOf(sharesSpec ? { ...given, spec: undefined } : given, ours, at, 'live');
  if (sharesSpec) content.spec = desired.spec;
  const stamp = takeStamp(content);
  const owners = readManagedFields(objectAt(given, 'metadata')?.managedFields, at.in('metadata'));
  return { content, given, at, stamp: settings.stamps ? stamp : undefined, owners };
}

/**
 * Whether the live spec equals the desired one with its defaults, as it does on most passes. The live spec
 * then needs no decoding, and the merge skips it. This makes a `none` plan 1.3 times as fast.
 */
function hasOurSpec(live: Fields, { type, desired }: DesiredObject): boolean {
  return type.shape !== undefined && desired.spec !== undefined && isSame(desired.spec, live.spec);
}

function contentOf(
  given: Fields,
  { type, comparesStatus }: Pick<Pair, 'type' | 'comparesStatus'>,
  at: FieldPath,
  role: Role,
): OwnFields {
  const content = storedForm(withoutServerFields(given, comparesStatus, at), type, at, role);
  // Defaulting can add a status.
  if (content.status !== undefined && !comparesStatus) delete content.status;
  return content;
}

/** A shallow copy without the metadata that the server sets, and without `status` unless it is wanted. */
export function withoutServerFields(given: Fields, hasStatus: boolean, at: FieldPath): Fields {
  const {
    uid,
    resourceVersion,
    generation,
    creationTimestamp,
    deletionTimestamp,
    deletionGracePeriodSeconds,
    managedFields,
    selfLink,
    ...metadata
  } = at.fields(given.metadata, 'metadata') ?? NO_FIELDS;
  return { ...given, metadata, status: hasStatus ? given.status : undefined };
}

/** Removes the stamp from an object of ours, and returns it. */
export function takeStamp(content: OwnFields): string | undefined {
  const metadata = objectAt(content, 'metadata') ?? {};
  const annotations = objectAt(metadata, 'annotations');
  if (annotations?.[STAMP_ANNOTATION] === undefined) return undefined;
  const { [STAMP_ANNOTATION]: stamp, ...others } = annotations;
  if (Object.keys(others).length > 0) metadata.annotations = others;
  else delete metadata.annotations;
  return String(stamp);
}

/** Refuses two different objects, and gives the desired one the name and namespace that it leaves out. */
function matchIdentity(desired: OwnFields, live: LiveObject, at: FieldPath): void {
  const ours = objectAt(desired, 'metadata') ?? {};
  const theirs = objectAt(live.content, 'metadata') ?? {};
  requireSameObject(
    desired,
    { kind: live.given.kind, apiVersion: live.given.apiVersion, metadata: theirs },
    at,
  );
  if (!ours.namespace && theirs.namespace) ours.namespace = theirs.namespace;
  if (!ours.name && !ours.generateName && theirs.name) ours.name = theirs.name;
}

const IDENTITY_PATHS = [['kind'], ['apiVersion'], ['metadata', 'name'], ['metadata', 'namespace']];

/** Reports each of kind, version, name and namespace that both objects have, with different values. */
export function requireSameObject(desired: Fields, live: Fields, at: FieldPath): void {
  for (const path of IDENTITY_PATHS) {
    const [ours, theirs] = [valueAt(desired, ...path), valueAt(live, ...path)];
    if (!ours || !theirs || ours === theirs) continue;
    const fix =
      path[0] === 'apiVersion'
        ? 'read it in this version'
        : 'pass the object that has this kind, namespace and name';
    const message = `is ${describe(ours)}, but ${describe(theirs)} in the live object; ${fix}`;
    path.reduce((outer, name) => outer.in(name), at).report('different-object', message);
  }
}
