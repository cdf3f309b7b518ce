import { append } from '../data/collections.js';
import { type Fields, isFields, NO_FIELDS, NO_ITEMS } from '../data/values.js';
import type { KindInfo } from '../kube/kinds.js';
import type { Resources } from '../kube/resources.js';
import { findVendorKind, type VendorKind } from '../kube/vendor-kinds.js';
import { distinctObjects } from './distinct.js';
import { type FieldPath, Input } from './field-path.js';
import { InputObject, readInputObject, readObject } from './input-object.js';
import { Problems } from './problems.js';
import { readItem, readList, SHARED_POLICY_KINDS } from './read-resources.js';

/** An object of another project, whose identity has been read. */
export type VendorObject = InputObject & { readonly info: VendorKind };

/**
 * Other projects' objects, one for each API group and key, in no defined order. They come from
 * `vendorObjects`, and from the fields for Kubernetes' policies of the same names.
 *
 * Only the kinds for which `isRead` holds are checked, since a policy must not throw without its plugin.
 * Problems reported on the other objects are dropped.
 */
export function readVendorObjects(
  resources: Resources,
  problems: Problems,
  isRead: (info: VendorKind) => boolean,
): VendorObject[] {
  const objectsByKind = new Map<string, InputObject[]>();
  const root = new Input(problems, undefined).at;
  const add = (fields: Fields, info: VendorKind, at: FieldPath): void => {
    const object = isRead(info)
      ? readObject(fields, at) && readInputObject(fields, info, at)
      : identifyUnchecked(fields, info);
    if (object) append(objectsByKind, info.groupKind, object);
  };
  for (const [field, kind] of SHARED_POLICY_KINDS) {
    const list = resources[field];
    // `readResourceList` reports what else is wrong with these fields.
    for (const [index, item] of (Array.isArray(list) ? list : NO_ITEMS).entries()) {
      const info = isFields(item) && findVendorKind({ apiVersion: item.apiVersion, kind: item.kind || kind });
      if (info) add(item, info, root.in(field).in(index));
    }
  }
  const at = root.in('vendorObjects');
  for (const [index, item] of readList(resources.vendorObjects, at).entries()) {
    const fields = isFields(item) ? item : NO_FIELDS;
    const info = findVendorKind(fields);
    if (info) add(fields, info, at.in(index));
    else checkOtherItem(item, at.in(index));
  }
  // Each object was made with a `VendorKind`, and `distinctObjects` keeps it.
  return [...objectsByKind.values()].flatMap(distinctObjects) as VendorObject[];
}

/** An object's identity, however malformed it is. Problems reported on the result are dropped. */
export function identifyUnchecked(fields: Fields, info: KindInfo): InputObject {
  const { at } = new Input(new Problems(), fields);
  const object = readInputObject(fields, info, at);
  if (object) return object;
  const metadata = isFields(fields.metadata) ? fields.metadata : NO_FIELDS;
  const given = typeof metadata.namespace === 'string' && metadata.namespace;
  const namespace = info.namespaced ? given || 'default' : '';
  return new InputObject(at.input.problems, info, namespace, '(unnamed)', fields, metadata);
}

/** Reports an item of `vendorObjects` that may be a policy: it has no type, is a list, or is one of ours. */
function checkOtherItem(item: unknown, at: FieldPath): void {
  if (isFields(item) && item.kind && !item.apiVersion) {
    at.in('apiVersion').report('required', 'is required, since projects share the names of kinds');
  } else readItem(item, 'vendorObjects', undefined, at);
}
