import { KINDS, type ResourceField } from '../../internal/kube/kinds.js';
import type { Resources } from '../../internal/kube/resources.js';
import type { ReadOptions } from '../../internal/read/errors.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { Problems } from '../../internal/read/problems.js';
import {
  readInputObjects,
  requireResources,
  SHARED_POLICY_KINDS,
} from '../../internal/read/read-resources.js';
import { readVendorObjects } from '../../internal/read/vendor-objects.js';
import { POLICY_FIELDS } from '../../policy/internal.js';
import { Batch, type Edit, type PluginObject, Removal, type StoredIdentity } from './batch.js';
import { addObject, type Readers, sectionOf } from './readers.js';

/** What a tracker or feed has stored. A relist removes those that it does not list. */
export interface StoredObjects {
  namespaces(): Iterable<StoredIdentity>;
  pods(): Iterable<StoredIdentity>;
  nodes?(): Iterable<StoredIdentity>;
  serviceAccounts?(): Iterable<StoredIdentity>;
  policies(): Iterable<StoredIdentity>;
  pluginObjects(): Iterable<PluginObject>;
}

const FIELDS: readonly ResourceField[] = [
  'namespaces',
  'nodes',
  'pods',
  'services',
  'serviceAccounts',
  ...POLICY_FIELDS,
];

/** Reads a relist: each field that is given replaces all stored objects of that field. */
export function readRelist<Pod extends StoredIdentity, Policy extends StoredIdentity>(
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
  const vendorObjects = readers.plugin ? readVendorObjects(resources, problems, readers.plugin.isRead) : [];
  if (vendorObjects.length > 0) {
    const fieldOf = listedFields(resources);
    for (const object of vendorObjects) addObject(object, 'pluginObjects', readers, batch, fieldOf(object));
  }
  problems.settle(options);

  // A field that is not a list was reported above. It must not remove the stored objects of its kind.
  const isRelisted = (field: ResourceField): boolean => Array.isArray(resources[field]);
  for (const section of ['namespaces', 'nodes', 'pods', 'serviceAccounts'] as const) {
    if (isRelisted(section)) removeUnlisted(batch[section], [...(stored[section]?.() ?? [])]);
  }
  const prefixes = KINDS.filter(
    ({ field }) => isRelisted(field) && sectionOf(field, readers) === 'policies',
  ).map(({ kind }) => `${kind}/`);
  removeUnlisted(
    batch.policies,
    [...stored.policies()].filter(({ name }) => prefixes.some((prefix) => name.startsWith(prefix))),
  );
  removeUnlisted(
    batch.pluginObjects,
    [...stored.pluginObjects()].filter(({ field }) => isRelisted(field)),
  );
  return batch;
}

/** Tells where another project's object was listed: its `NetworkPolicy` may be in `networkPolicies`. */
function listedFields(resources: Resources): (object: InputObject) => ResourceField {
  const lists = Array.from(SHARED_POLICY_KINDS.keys(), (field) => {
    const list: unknown = resources[field];
    return { field, items: new Set<unknown>(Array.isArray(list) ? list : []) };
  });
  return ({ fields }) => lists.find(({ items }) => items.has(fields))?.field ?? 'vendorObjects';
}

function removeUnlisted(edits: Edit<StoredIdentity>[], stored: readonly StoredIdentity[]): void {
  if (stored.length === 0) return;
  const listed = new Set(edits.map(({ namespace, name }) => `${namespace}/${name}`));
  for (const { namespace, name } of stored) {
    if (!listed.has(`${namespace}/${name}`)) edits.push(new Removal(namespace, name, undefined));
  }
}
