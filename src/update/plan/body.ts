import { decodeStruct, metadataShape } from '../../defaults/internal.js';
import { objectAt } from '../../internal/data/reach.js';
import { type Fields, isAbsent, NO_FIELDS, type OwnFields } from '../../internal/data/values.js';
import { copyJson } from '../../internal/read/copy.js';
import { addClientAliases } from '../../internal/read/renamed-fields.js';
import type { LiveObject, Pair } from '../read/pair.js';
import type { Settings } from '../read/settings.js';
import { makeStamp, STAMP_ANNOTATION } from '../read/stamp.js';

/** The body of a POST, from the desired object alone. */
export function creationBody(pair: Pair, settings: Settings): OwnFields {
  const body = { ...pair.desired };
  if (pair.rules.createsStatus && pair.setsStatus)
    body.status = copyJson(pair.given.status, 'status', pair.at);
  return finish(body, NO_FIELDS, pair, settings);
}

/** The body of a PUT. It leaves out `managedFields`, which the server then keeps as they are. */
export function updateBody(merged: Fields, pair: Pair, live: LiveObject, settings: Settings): OwnFields {
  const body = { ...merged };
  pair.rules.adjustBody?.(body, pair.desired, live.content);
  // Without a status subresource, a PUT that left the status out would erase it.
  if (!pair.comparesStatus && !isAbsent(live.given.status)) {
    body.status = copyJson(live.given.status, 'status', live.at);
  }
  // `merged` has the metadata that users set. The rest, such as uid and resourceVersion, comes from the live object.
  const { labels, annotations, ownerReferences, finalizers, managedFields, namespace, ...servers } =
    objectAt(live.given, 'metadata') ?? NO_FIELDS;
  return finish(body, decodeStruct(servers, metadataShape(), live.at.in('metadata')), pair, settings);
}

function finish(body: OwnFields, serverMetadata: Fields, pair: Pair, settings: Settings): OwnFields {
  const metadata = { ...serverMetadata, ...objectAt(body, 'metadata') };
  if (settings.stamps) {
    const stamp = makeStamp(pair.desired, pair.type);
    metadata.annotations = { ...objectAt(metadata, 'annotations'), [STAMP_ANNOTATION]: stamp };
  }
  body.metadata = metadata;
  addClientAliases(body, pair.at);
  return body;
}
