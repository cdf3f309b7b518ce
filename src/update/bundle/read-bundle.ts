import { getOrCreate } from '../../internal/data/collections.js';
import { objectAt, valueAt } from '../../internal/data/reach.js';
import type { Fields } from '../../internal/data/values.js';
import { requireIterable } from '../../internal/read/arguments.js';
import { canonicalText, copyFields } from '../../internal/read/copy.js';
import { visitDocuments } from '../../internal/read/documents.js';
import { type FieldPath, Input } from '../../internal/read/field-path.js';
import { ListPages } from '../../internal/read/list-pages.js';
import type { Problems } from '../../internal/read/problems.js';
import { useWireNames } from '../../internal/read/renamed-fields.js';
import type { BundleSettings } from './bundle-settings.js';
import type { ObjectRef } from './bundle-types.js';
import { Definitions } from './definitions.js';
import { type Identity, IdentityReader } from './identity.js';
import { compareWriteOrder } from './stages.js';

/** All that the arguments say about one object. */
export interface BundleEntry {
  /** From the desired object if there is one, else from the live one, else from the inventory. */
  readonly identity: Identity;
  desired?: Fields;
  live?: LiveEntry;
  isInInventory?: true;
}

export interface LiveEntry {
  readonly identity: Identity;
  readonly fields: Fields;
}

export interface Bundle {
  /** In the order of writes. */
  readonly entries: readonly BundleEntry[];
  readonly definitions: Definitions;
}

interface GivenObject {
  readonly fields: Fields;
  readonly at: FieldPath;
}

/** Joins the desired objects, the live ones and the inventory by identity. */
export function readBundle(
  desiredDocuments: Iterable<unknown>,
  liveDocuments: Iterable<unknown>,
  settings: BundleSettings,
  problems: Problems,
): Bundle {
  const desired = readObjects(desiredDocuments, 'desired', problems);
  const live = readObjects(liveDocuments, 'live', problems);
  const liveFields = live.map(({ fields }) => fields);
  const definitions = new Definitions(
    desired.map(({ fields }) => fields),
    settings.crds,
    liveFields,
  );
  const identities = new IdentityReader(definitions, liveFields);
  const entriesById = new Map<string, BundleEntry>();
  const entryOf = (identity: Identity): BundleEntry =>
    getOrCreate(entriesById, identity.id, () => ({ identity }));

  for (const { fields, at } of desired) {
    const identity = identities.read(fields, at);
    if (identity) addDesired(entryOf(identity), identity, fields, problems);
  }
  for (const { fields, at } of live) {
    const identity = identities.read(fields, at);
    if (identity) addLive(entryOf(identity), { identity, fields: withNamespace(fields, identity) });
  }
  for (const [index, item] of settings.inventory.entries()) {
    const at = new Input(problems, item).at.in('options').in('inventory').in(index);
    const fields = at.fields(at.required(item));
    const identity =
      fields && at.required(fields.apiVersion, 'apiVersion') ? identities.read(fields, at) : undefined;
    if (identity) entryOf(identity).isInInventory = true;
  }
  const entries = [...entriesById.values()].sort((a, b) => compareWriteOrder(a.identity, b.identity));
  return { entries, definitions };
}

/** A list that lacks a page is refused: its objects would be pruned, or would drop out of the inventory. */
function readObjects(documents: Iterable<unknown>, name: string, problems: Problems): GivenObject[] {
  requireIterable(documents, name, 'a list of objects, as parseManifests returns');
  const objects: GivenObject[] = [];
  const pages = new ListPages();
  visitDocuments(documents, name, problems, {
    kinds: 'all',
    object: (fields, at) => objects.push({ fields, at }),
    list: (fields, at) => pages.add(fields, at),
  });
  pages.reportPartial();
  return objects;
}

function addDesired(entry: BundleEntry, { ref }: Identity, fields: Fields, problems: Problems): void {
  const { at } = new Input(problems, fields, entry.identity.key);
  if (entry.desired && contentOf(entry.desired, entry.identity.ref, at) !== contentOf(fields, ref, at)) {
    at.report('duplicate', 'is given more than once, with different content');
  }
  entry.desired ??= fields;
}

/** Equal for two spellings of one object, such as with and without its `apiVersion` or namespace. */
function contentOf(fields: Fields, { apiVersion }: ObjectRef, at: FieldPath): string {
  const metadata = { ...objectAt(fields, 'metadata'), namespace: undefined };
  const copy = copyFields({ ...fields, apiVersion, metadata }, at) ?? {};
  useWireNames(copy, at);
  return canonicalText(copy);
}

/** A live object that names no namespace is in `default`, as the desired one is. */
function withNamespace(fields: Fields, { ref }: Identity): Fields {
  const { namespace } = ref.metadata;
  const metadata = objectAt(fields, 'metadata');
  return namespace && !metadata?.namespace ? { ...fields, metadata: { ...metadata, namespace } } : fields;
}

/**
 * An object may have been read twice: once as desired and once from the inventory. The copy in the desired
 * version is used. Of two in that version, the one with the higher resourceVersion is.
 */
function addLive(entry: BundleEntry, live: LiveEntry): void {
  const rank = ({ identity, fields }: LiveEntry): string => {
    const isDesiredVersion = entry.desired && identity.ref.apiVersion === entry.identity.ref.apiVersion;
    const version = valueAt(fields, 'metadata', 'resourceVersion');
    const sortable = typeof version === 'string' ? version.padStart(20, '0') : '';
    return `${isDesiredVersion ? 1 : 0} ${sortable} ${identity.ref.apiVersion}`;
  };
  if (entry.live === undefined || rank(live) > rank(entry.live)) entry.live = live;
}
