import { describe } from '../../internal/data/describe.js';
import { isFields } from '../../internal/data/values.js';
import { KINDS, type ResourceField } from '../../internal/kube/kinds.js';
import type { KubeObject } from '../../internal/kube/object-types.js';
import type { Resources } from '../../internal/kube/resources.js';
import { requireIterable } from '../../internal/read/arguments.js';
import type { ReadOptions } from '../../internal/read/errors.js';
import { type FieldPath, Input } from '../../internal/read/field-path.js';
import { type InputObject, readInputObject, readKind, readObject } from '../../internal/read/input-object.js';
import { readNamespaceLabels } from '../../internal/read/label-list.js';
import { Problems } from '../../internal/read/problems.js';
import { readInputObjects, requireResources } from '../../internal/read/read-resources.js';
import { readUid } from '../../internal/read/uid.js';
import { POLICY_FIELDS } from '../../policy/internal.js';
import { Batch, type Edit, type Identity, Removal } from './batch.js';

/** An event of a watch or an informer. */
export interface WatchEvent {
  /** `ADDED`, `MODIFIED` or `DELETED`. `BOOKMARK` is skipped, and `ERROR` is a problem. */
  readonly type: string;
  /** The object as it is now. Of a deleted one, only the kind, namespace, name and uid are read. */
  readonly object: KubeObject;
  /** The object's kind, if it has no `kind` field. Objects from an informer's list have none. */
  readonly kind?: string | undefined;
}

/** Copy the fields that a tracker or feed needs from each kind. A pod that does not count gives `undefined`. */
export interface Readers<Pod, Policy> {
  readonly pod: (object: InputObject, uid: string | undefined) => Pod | undefined;
  /** Without it, policies are ignored. */
  readonly policy?: (object: InputObject, uid: string | undefined) => Policy;
  /** Without it, Nodes are ignored. */
  readonly node?: (object: InputObject, uid: string | undefined) => Pod | undefined;
}

/** What a tracker or feed has stored. A relist removes those that it does not list. */
export interface StoredObjects {
  namespaces(): Iterable<Identity>;
  pods(): Iterable<Identity>;
  nodes(): Iterable<Identity>;
  policies(): Iterable<Identity>;
}

type Section = keyof StoredObjects;

const FIELDS: readonly ResourceField[] = ['namespaces', 'nodes', 'pods', ...POLICY_FIELDS];
const EVENT_TYPES = ['MODIFIED', 'ADDED', 'DELETED', 'BOOKMARK', 'ERROR'] as const;

/** Reads every event before anything is applied, so that a refused batch changes nothing. */
export function readEvents<Pod, Policy>(
  events: Iterable<WatchEvent>,
  readers: Readers<Pod, Policy>,
  options: ReadOptions | undefined,
): Batch<Pod, Policy> {
  requireIterable(events, 'events', 'a list of events');
  const problems = new Problems();
  const at = new Input(problems, undefined).at.in('events');
  const batch = new Batch<Pod, Policy>();
  let index = 0;
  for (const event of events) readEvent(event, at.in(index++), readers, batch);
  problems.settle(options);
  return batch;
}

function readEvent<Pod, Policy>(
  value: unknown,
  at: FieldPath,
  readers: Readers<Pod, Policy>,
  batch: Batch<Pod, Policy>,
): void {
  const event = at.fields(at.required(value));
  if (event === undefined) return;
  const type = at.oneOf(at.required(event.type, 'type'), 'type', EVENT_TYPES);
  if (type === 'ERROR') {
    const cause = isFields(event.object) ? event.object.message : undefined;
    at.report(
      'watch-error',
      `the watch failed${cause ? ` with ${describe(cause)}` : ''}; list again and call replace`,
    );
  }
  if (type === undefined || type === 'ERROR' || type === 'BOOKMARK') return;

  const atObject = at.in('object');
  const fields = readObject(event.object, atObject);
  const info = fields && readKind(fields, at.string(event.kind, 'kind'), atObject);
  const section = info && sectionOf(info.field, readers);
  const object = fields && info && section && readInputObject(fields, info, atObject);
  if (!object || !section) return;
  if (type === 'DELETED') batch[section].push(removalOf(object, section, readUid(object)));
  else addObject(object, section, readers, batch);
}

/** Reads a relist: each field that is given replaces all stored objects of that kind. */
export function readRelist<Pod extends Identity, Policy extends Identity>(
  resources: Resources,
  readers: Readers<Pod, Policy>,
  stored: StoredObjects,
  options: ReadOptions | undefined,
): Batch<Pod, Policy> {
  requireResources(resources);
  const problems = new Problems();
  const batch = new Batch<Pod, Policy>();
  for (const field of FIELDS) {
    const section = sectionOf(field, readers);
    if (section === undefined) continue;
    for (const object of readInputObjects(resources, field, problems))
      addObject(object, section, readers, batch);
  }
  problems.settle(options);

  // A field that is not a list was reported above. It must not remove the stored objects of its kind.
  const kinds = KINDS.filter(({ field }) => Array.isArray(resources[field]));
  for (const section of ['namespaces', 'nodes', 'pods'] as const) {
    if (kinds.some(({ field }) => field === section)) removeUnlisted(batch[section], [...stored[section]()]);
  }
  const relisted = [...stored.policies()].filter(({ name }) =>
    kinds.some(({ kind }) => name.startsWith(`${kind}/`)),
  );
  removeUnlisted(batch.policies, relisted);
  return batch;
}

function removeUnlisted(edits: Edit<Identity>[], stored: readonly Identity[]): void {
  if (stored.length === 0) return;
  const listed = new Set(edits.map(({ namespace, name }) => `${namespace}/${name}`));
  for (const { namespace, name } of stored) {
    if (!listed.has(`${namespace}/${name}`)) edits.push(new Removal(namespace, name, undefined));
  }
}

function sectionOf(field: ResourceField, readers: Readers<unknown, unknown>): Section | undefined {
  if (field === 'pods' || field === 'namespaces') return field;
  if (field === 'nodes') return readers.node && field;
  return readers.policy && FIELDS.includes(field) ? 'policies' : undefined;
}

function addObject<Pod, Policy>(
  object: InputObject,
  section: Section,
  readers: Readers<Pod, Policy>,
  batch: Batch<Pod, Policy>,
): void {
  const uid = readUid(object);
  if (section === 'policies') {
    if (readers.policy) batch.policies.push(readers.policy(object, uid));
  } else if (section === 'namespaces') {
    batch.namespaces.push({ namespace: '', name: object.name, uid, labels: readNamespaceLabels(object) });
  } else {
    const record = section === 'pods' ? readers.pod(object, uid) : readers.node?.(object, uid);
    batch[section].push(record ?? removalOf(object, section, undefined));
  }
}

function removalOf(object: InputObject, section: Section, uid: string | undefined): Removal {
  return section === 'policies'
    ? new Removal('', object.key, uid)
    : new Removal(object.namespace, object.name, uid);
}
