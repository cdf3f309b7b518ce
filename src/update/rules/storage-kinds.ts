import { compareAmounts, readAmount } from '../../defaults/internal.js';
import { objectsAt, valueAt } from '../../internal/data/reach.js';
import { isSame } from '../../internal/data/same.js';
import { isAbsent } from '../../internal/data/values.js';
import {
  type Exception,
  fixed,
  ifUnowned,
  type KeepTest,
  type KindRows,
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
      immutable: ['data', 'binaryData', 'immutable'].map((path) => ({ path, unless: isMutable })),
    },
    Secret: {
      kept: [{ path: 'data.*', decide: keepsTokenData }],
      immutable: [{ path: 'type' }, ...['data', 'immutable'].map((path) => ({ path, unless: isMutable }))],
    },
    PersistentVolumeClaim: {
      kept: [
        { path: 'spec.volumeName' },
        { path: 'spec.storageClassName' },
        { path: 'spec.*', decide: ifUnowned },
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
        { path: 'spec.claimRef' },
        { path: 'spec.claimRef.*' },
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

/** The token controller fills in the Secret of a service account. */
const keepsTokenData: KeepTest = (field, context) =>
  valueAt(context.root.desired, 'type') === 'kubernetes.io/service-account-token'
    ? unlessOurs(field, context)
    : undefined;

const isMutable: Exception = (_before, _after, { live }) => live.immutable !== true;
const isBound: Exception = (_before, _after, { status }) => valueAt(status, 'phase') === 'Bound';

/** A bound claim may grow. It may also lower its request, to a size above its current capacity. */
const isResize: Exception = (before, after, transition) => {
  const isLargerThan = (other: unknown): boolean => {
    const [a, b] = [after, other].map((text) => (typeof text === 'string' ? readAmount(text) : undefined));
    return a !== undefined && b !== undefined && compareAmounts(a, b) > 0;
  };
  const capacity = valueAt(transition.status, 'capacity', 'storage');
  return isBound(before, after, transition) && (isLargerThan(before) || isLargerThan(capacity));
};

/** A node's driver may be added or removed, but not changed. */
const keepsDrivers: Exception = (before, after) => {
  const byName = new Map(objectsAt(before).map((driver) => [driver.name, driver]));
  return objectsAt(after).every((driver) => isSame(driver, byName.get(driver.name) ?? driver));
};
