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
  const { type, given } = pair;
  const body = { ...pair.desired };
  // A Node takes its status at creation, and so may a kind that we do not know.
  const takesStatus = type.id === 'Node' || (!type.shape && !type.definition);
  if (takesStatus && pair.setsStatus) body.status = copyJson(given.status, 'status', pair.at);
  return finish(body, NO_FIELDS, pair, settings);
}

/** The body of a PUT. It leaves out `managedFields`, which the server then keeps as they are. */
export function updateBody(merged: Fields, pair: Pair, live: LiveObject, settings: Settings): OwnFields {
  const body = { ...merged };
  if (pair.type.id === 'Service') body.spec = withUsableFamilies(body, pair, live);
  // Without a status subresource, a PUT that left the status out would erase it.
  if (!pair.comparesStatus && !isAbsent(live.given.status)) {
    body.status = copyJson(live.given.status, 'status', live.at);
  }
  // What `merged` has already is left out, and the rest is the server's.
  const { labels, annotations, ownerReferences, finalizers, managedFields, namespace, ...servers } =
    objectAt(live.given, 'metadata') ?? NO_FIELDS;
  return finish(body, decodeStruct(servers, metadataShape(), live.at.in('metadata')), pair, settings);
}

/**
 * The server gives both address families to a headless Service with no selector, even in a cluster that has
 * one. It refuses a selector for that Service unless told to use a single family, as a new Service would.
 */
function withUsableFamilies(body: Fields, { desired }: Pair, { content }: LiveObject): Fields {
  const [spec, ours, before] = [body, desired, content].map((object) => objectAt(object, 'spec'));
  const gainsSelector = before?.clusterIP === 'None' && !before.selector && ours?.selector;
  if (!gainsSelector || ours.ipFamilyPolicy || ours.type !== 'ClusterIP') return spec ?? NO_FIELDS;
  const { ipFamilies, ...rest } = spec ?? NO_FIELDS;
  return {
    ...rest,
    ipFamilyPolicy: 'SingleStack',
    ...(ours.ipFamilies ? { ipFamilies: ours.ipFamilies } : {}),
  };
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
