import { compareAmounts, readAmount } from '../../defaults/internal.js';
import { objectAt, objectsAt, valueAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import { type Fields, isAbsent } from '../../internal/data/values.js';
import type { FieldPair } from '../fields/field-pair.js';
import {
  type Exception,
  fixed,
  ifUnowned,
  type KeepContext,
  type KeepTest,
  type KindRows,
  keepIf,
  unlessOurs,
  wasUnset,
} from './kind-row.js';

const MUTABLE_IN_VOLUME = [
  'accessModes',
  'capacity',
  'claimRef',
  'csi',
  'mountOptions',
  'nodeAffinity',
  'persistentVolumeReclaimPolicy',
  'storageClassName',
  'volumeAttributesClassName',
];

/** Kinds that hold data, and those that describe storage. */
export function storageRows(): KindRows {
  return {
    ConfigMap: {
      dataFields: ['data', 'binaryData'],
      immutable: ['data', 'binaryData', 'immutable'].map((path) => ({ path, unless: isMutable })),
    },
    Secret: {
      dataFields: ['data'],
      kept: [{ path: 'data.*', decide: keepsSecretKey }],
      immutable: [{ path: 'type' }, ...['data', 'immutable'].map((path) => ({ path, unless: isMutable }))],
    },
    PersistentVolumeClaim: {
      kept: [
        { path: 'spec.volumeName' },
        { path: 'spec.storageClassName' },
        { path: 'spec.*', decide: ifUnowned },
        {
          path: 'spec.resources.requests.storage',
          decide: ifGrownByOthers,
          evenIfSet: true,
          inApply: 'ignored',
        },
      ],
      immutable: [
        {
          path: 'spec.*',
          except: ['volumeName', 'storageClassName', 'resources', 'volumeAttributesClassName'],
        },
        { path: 'spec.volumeName', unless: wasUnset },
        { path: 'spec.storageClassName', unless: wasUnset },
        { path: 'spec.volumeAttributesClassName', unless: isBound },
        { path: 'spec.resources.limits' },
        { path: 'spec.resources.requests.*', except: ['storage'] },
        { path: 'spec.resources.requests.storage', unless: isResize },
      ],
      losesData: () => true,
    },
    PersistentVolume: {
      kept: [
        { path: 'spec.claimRef', decide: keepsBinding },
        { path: 'spec.claimRef.*', decide: unlessOurs },
        { path: 'spec.nodeAffinity', decide: ifUnowned },
      ],
      immutable: [
        { path: 'spec.*', except: MUTABLE_IN_VOLUME },
        { path: 'spec.csi.*', except: ['controllerExpandSecretRef'] },
        { path: 'spec.csi.controllerExpandSecretRef', unless: wasUnset },
        { path: 'spec.nodeAffinity', unless: wasUnset },
        { path: 'spec.volumeAttributesClassName', unless: (_before, after) => !isAbsent(after) },
      ],
      losesData: () => true,
    },
    StorageClass: { immutable: fixed('provisioner', 'parameters', 'reclaimPolicy', 'volumeBindingMode') },
    VolumeAttributesClass: { immutable: fixed('driverName', 'parameters') },
    VolumeAttachment: { immutable: fixed('spec.*') },
    CSIDriver: { immutable: fixed('spec.attachRequired', 'spec.volumeLifecycleModes') },
    CSINode: { immutable: [{ path: 'spec.drivers', unless: keepsDrivers }] },
    CSIStorageCapacity: { immutable: fixed('nodeTopology', 'storageClassName') },
  };
}

/** Others fill in a service account's token, and a Secret that is declared with no data. */
const keepsSecretKey: KeepTest = (key, context) => {
  const { type, data } = objectAt(context.root.desired) ?? {};
  if (data !== undefined && type !== 'kubernetes.io/service-account-token') return undefined;
  if (context.hasManagedFields) return unlessOurs(key, context);
  return keepIf(!context.once(wroteAllKeys));
};

function wroteAllKeys(context: KeepContext): boolean {
  const { root } = context;
  return context.isOurs(root.field('data', undefined, valueAt(root.live, 'data'))) === true;
}

/** A claim cannot shrink, so to enforce a smaller size would delete its data. */
const ifGrownByOthers: KeepTest = (size, context) => {
  if (!isLarger(size.live, size.desired) || valueAt(context.liveStatus, 'phase') === 'Pending')
    return undefined;
  return keepIf(!(context.isOurs(size) ?? isSetByCreator(size, context.root)));
};

/** Whoever owns the immutable `accessModes` created the claim. */
function isSetByCreator({ owners }: FieldPair, root: FieldPair): boolean {
  const creators = root.owners.filter((owner) => owner.onField('spec')?.onField('accessModes'));
  return owners.every((owner) => creators.some(({ manager }) => manager.name === owner.manager.name));
}

/** A reference with a uid is a binding. Without one it is a reservation, which we may take back. */
const keepsBinding: KeepTest = (reference, context) =>
  valueAt(reference.live, 'uid') ? 'keep' : unlessOurs(reference, context);

function isLarger(size: unknown, other: unknown): boolean {
  const [a, b] = [size, other].map((value) => (isAbsent(value) ? undefined : readAmount(String(value))));
  return a !== undefined && b !== undefined && compareAmounts(a, b) > 0;
}

const isMutable: Exception = (_before, _after, { live }) => live.immutable !== true;
const isBound: Exception = (_before, _after, { status }) => valueAt(status, 'phase') === 'Bound';

/** A bound claim may grow. It may also lower its request, to a size above its current capacity. */
const isResize: Exception = (before, after, transition) => {
  const capacity = valueAt(transition.status, 'capacity', 'storage');
  return isBound(before, after, transition) && (isLarger(after, before) || isLarger(after, capacity));
};

/** A node's driver may be added or removed, but not changed, except for its `allocatable` count from 1.35. */
const keepsDrivers: Exception = (before, after, { serverMinor }) => {
  const fixedParts = (list: unknown): Fields[] =>
    objectsAt(list).map((driver) => (serverMinor >= 35 ? { ...driver, allocatable: null } : driver));
  const byName = new Map(fixedParts(before).map((driver) => [driver.name, driver]));
  return fixedParts(after).every((driver) => isSame(driver, byName.get(driver.name) ?? driver));
};
