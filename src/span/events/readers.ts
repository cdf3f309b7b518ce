import type { ResourceField } from '../../internal/kube/kinds.js';
import type { VendorKind } from '../../internal/kube/vendor-kinds.js';
import type { InputObject } from '../../internal/read/input-object.js';
import { readNamespaceLabels } from '../../internal/read/label-list.js';
import { readUid } from '../../internal/read/uid.js';
import { POLICY_FIELDS, readServiceAccount } from '../../policy/internal.js';
import { type Batch, type PluginObject, Removal } from './batch.js';

/** Copy the fields that a tracker or feed needs from each kind. A pod that does not count gives `undefined`. */
export interface Readers<Pod, Policy> {
  readonly pod: (object: InputObject, uid: string | undefined) => Pod | undefined;
  /** For Kubernetes' own kinds, unless `plugin` reads them. */
  readonly policy?: (object: InputObject, uid: string | undefined) => Policy;
  /** Without it, Nodes are ignored. */
  readonly node?: (object: InputObject, uid: string | undefined) => Pod | undefined;
  /** Without it, other projects' objects are ignored. */
  readonly plugin?: PluginReader;
}

/** Reads other projects' objects, and whatever else the user's plugin needs. */
export interface PluginReader {
  /** The fields of `Resources` that it reads besides `vendorObjects`. */
  readonly fields: readonly ResourceField[];
  /** Whether a kind of another project is read. An object of any other kind is only listed, and has no problems. */
  readonly isRead: (kind: VendorKind) => boolean;
  readonly read: (object: InputObject) => Pick<PluginObject, 'input' | 'unmodelled'>;
}

/** One of a batch's lists. */
export type BatchSection = keyof Batch<unknown, unknown>;

/** Where the objects of a field of `Resources` go; `undefined` if they are ignored. */
export function sectionOf(
  field: ResourceField,
  readers: Readers<unknown, unknown>,
): BatchSection | undefined {
  if (field === 'pods' || field === 'namespaces') return field;
  if (field === 'nodes') return readers.node && field;
  if (field === 'vendorObjects') return readers.plugin && 'pluginObjects';
  if (readers.plugin?.fields.includes(field)) return field === 'serviceAccounts' ? field : 'pluginObjects';
  return readers.policy && POLICY_FIELDS.some((one) => one === field) ? 'policies' : undefined;
}

/** Reads an object into its section of a batch. `field` is the one in which it was listed. */
export function addObject<Pod, Policy>(
  object: InputObject,
  section: BatchSection,
  readers: Readers<Pod, Policy>,
  batch: Batch<Pod, Policy>,
  field: ResourceField = object.info.field,
): void {
  const { namespace, name } = object;
  const uid = readUid(object);
  switch (section) {
    case 'pods':
    case 'nodes': {
      const record = section === 'pods' ? readers.pod(object, uid) : readers.node?.(object, uid);
      batch[section].push(record ?? removalOf(object, section, undefined));
      break;
    }
    case 'namespaces':
      batch.namespaces.push({ namespace, name, uid, labels: readNamespaceLabels(object) });
      break;
    case 'serviceAccounts':
      batch.serviceAccounts.push({ namespace, name, uid, labels: readServiceAccount(object).labels });
      break;
    case 'policies':
      if (readers.policy) batch.policies.push(readers.policy(object, uid));
      break;
    case 'pluginObjects':
      if (readers.plugin) {
        const { input, unmodelled } = readers.plugin.read(object);
        batch.pluginObjects.push({
          namespace: object.info.group,
          name: object.key,
          uid,
          field,
          input,
          unmodelled,
        });
      }
  }
}

export function removalOf(object: InputObject, section: BatchSection, uid: string | undefined): Removal {
  if (section === 'pluginObjects') return new Removal(object.info.group, object.key, uid);
  return section === 'policies'
    ? new Removal('', object.key, uid)
    : new Removal(object.namespace, object.name, uid);
}
