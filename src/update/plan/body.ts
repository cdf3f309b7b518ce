import { decodeStruct, metadataShape } from '../../defaults/internal.js';
import { objectAt } from '../../internal/data/reach.js';
import { type Fields, isAbsent, NO_FIELDS, type OwnFields } from '../../internal/data/values.js';
import { copyJson } from '../../internal/read/copy.js';
import { addClientAliases } from '../../internal/read/renamed-fields.js';
import type { Comparison } from '../diff/compare.js';
import { withoutIgnored } from '../diff/last-write.js';
import type { PlanContext } from '../diff/plan-context.js';
import type { FieldPair } from '../fields/field-pair.js';
import { union } from '../fields/fields-v1.js';
import type { FieldSet } from '../fields/managed-fields.js';
import {
  canRewrite,
  hasLostVersion,
  moveFields,
  newManager,
  printEntries,
  relabel,
} from '../patch/managed-entries.js';
import type { Pair } from '../read/pair.js';
import type { Settings } from '../read/settings.js';
import { makeStamp, STAMP_ANNOTATION } from '../read/stamp.js';

/** The body of a POST, from the desired object alone. */
export function creationBody(pair: Pair, settings: Settings): OwnFields {
  const body = { ...pair.desired };
  if (pair.rules.createsStatus && pair.setsStatus)
    body.status = copyJson(pair.given.status, 'status', pair.at);
  return finish(body, NO_FIELDS, pair, settings);
}

/** The body of a PUT. It has `managedFields` only to change them: without, the server keeps them as they are. */
export function updateBody({ result, differences }: Comparison, context: PlanContext): OwnFields {
  const { pair, live, settings } = context;
  const body = { ...result };
  pair.rules.adjustBody?.(body, pair.desired, live.given);
  // Without a status subresource, a PUT that left the status out would erase it.
  if (!pair.comparesStatus && !isAbsent(live.given.status)) {
    body.status = copyJson(live.given.status, 'status', live.at);
  }
  // `result` has the metadata that users set. The rest, such as uid and resourceVersion, comes from the live object.
  const { labels, annotations, ownerReferences, finalizers, managedFields, namespace, ...serverFields } =
    objectAt(live.given, 'metadata') ?? NO_FIELDS;
  const metadata = decodeStruct(serverFields, metadataShape(), live.at.in('metadata'));
  const entries = editManagedFields(differences, context);
  if (entries !== live.owners) metadata.managedFields = printEntries(entries, live);
  return finish(body, metadata, pair, settings);
}

/**
 * Repairs lost versions, and makes us the owner of each field that the write removes. If a default puts such a
 * field back, the server sees no change and leaves it with its old owner. Every later plan would remove it again.
 */
function editManagedFields(
  differences: readonly FieldPair[],
  { pair, live, lastWrite }: PlanContext,
): readonly FieldSet[] {
  // A client that sends this body by server-side apply must not send managedFields.
  if (lastWrite.managers.some(({ applies }) => applies)) return live.owners;
  const [us] = lastWrite.managers;
  const removed = differences.filter(({ desired }) => us !== undefined && isAbsent(desired));
  const taken = removed.flatMap(({ owners }) => owners.filter((owner) => !lastWrite.isOurs(owner)));
  const isNeeded = taken.length > 0 || live.owners.some((entry) => hasLostVersion(entry, pair.type));
  if (!isNeeded || !canRewrite(live)) return live.owners;
  const entries = relabel(live.owners, pair.type);
  const fields = union(taken.map((owner) => owner.fromRoot));
  return us ? moveFields(entries, fields, newManager(us.name, 'Update', pair.type.apiVersion)) : entries;
}

function finish(body: OwnFields, serverMetadata: Fields, pair: Pair, settings: Settings): OwnFields {
  const metadata = { ...serverMetadata, ...objectAt(body, 'metadata') };
  if (settings.stamps) {
    const stamp = makeStamp(withoutIgnored(pair, settings));
    metadata.annotations = { ...objectAt(metadata, 'annotations'), [STAMP_ANNOTATION]: stamp };
  }
  body.metadata = metadata;
  addClientAliases(body, pair.at);
  return body;
}
