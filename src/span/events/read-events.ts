import { describe } from '../../internal/data/describe.js';
import { type Fields, isFields } from '../../internal/data/values.js';
import type { KubeObject } from '../../internal/kube/object-types.js';
import { findVendorKind } from '../../internal/kube/vendor-kinds.js';
import { requireIterable } from '../../internal/read/arguments.js';
import type { ReadOptions } from '../../internal/read/errors.js';
import { type FieldPath, Input } from '../../internal/read/field-path.js';
import { type InputObject, readInputObject, readObject } from '../../internal/read/input-object.js';
import { Problems } from '../../internal/read/problems.js';
import { readKind } from '../../internal/read/read-kind.js';
import { readUid } from '../../internal/read/uid.js';
import { identifyUnchecked } from '../../internal/read/vendor-objects.js';
import { Batch } from './batch.js';
import { addObject, type Readers, removalOf, sectionOf } from './readers.js';

/** An event of a watch or an informer. */
export interface WatchEvent {
  /** `ADDED`, `MODIFIED` or `DELETED`. `BOOKMARK` is skipped, and `ERROR` is a problem. */
  readonly type: string;
  /** The object as it is now. Of a deleted one, only the kind, namespace, name and uid are read. */
  readonly object: KubeObject;
  /** The object's kind, if it has no `kind` field. Objects from an informer's list have none. */
  readonly kind?: string | undefined;
}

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
  const object = fields && identify(fields, at.string(event.kind, 'kind'), readers, atObject);
  const section = object && sectionOf(object.info.field, readers);
  if (!object || !section) return;
  if (type === 'DELETED') batch[section].push(removalOf(object, section, readUid(object)));
  else addObject(object, section, readers, batch);
}

/** The object of an event, unless its kind is ignored. Nothing in an ignored object is a problem. */
function identify(
  fields: Fields,
  eventKind: string | undefined,
  readers: Readers<unknown, unknown>,
  at: FieldPath,
): InputObject | undefined {
  const { plugin } = readers;
  const accounts = plugin?.fields.includes('serviceAccounts') ? 'serviceAccounts' : undefined;
  const info = readKind(fields, eventKind, at, accounts);
  if (info) return sectionOf(info.field, readers) && readInputObject(fields, info, at);
  const kind = plugin && findVendorKind({ apiVersion: fields.apiVersion, kind: fields.kind || eventKind });
  return kind && (plugin.isRead(kind) ? readInputObject(fields, kind, at) : identifyUnchecked(fields, kind));
}
