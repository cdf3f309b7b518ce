import { isAbsent, isFields, type OwnFields } from '../internal/data/values.js';

export const SECURITY_CONTEXT_CONSTRAINTS = 'security.openshift.io/SecurityContextConstraints';

/** What `*` stands for where host paths are not allowed. */
const OTHER_VOLUME_TYPES = `awsElasticBlockStore azureDisk azureFile cephFS cinder configMap csi downwardAPI
  emptyDir ephemeral fc flexVolume flocker gcePersistentDisk gitRepo glusterfs image iscsi nfs
  persistentVolumeClaim photonPersistentDisk portworxVolume projected quobyte rbd scaleIO secret storageOS vsphere`;

/** The defaults that OpenShift gives SecurityContextConstraints outside their schema. */
export function defaultConstraints(constraints: OwnFields, hasSchema: boolean): void {
  if (!hasSchema) constraints.userNamespaceLevel ??= 'AllowHostLevel';
  constraints.allowPrivilegeEscalation ??= true;
  constraints.users ??= [];
  constraints.groups ??= [];
  for (const name of ['fsGroup', 'supplementalGroups']) {
    const strategy = constraints[name] ?? {};
    if (isFields(strategy) && !strategy.type) constraints[name] = { ...strategy, type: 'RunAsAny' };
  }
  const { volumes, allowHostDirVolumePlugin } = constraints;
  if (isAbsent(volumes) || (Array.isArray(volumes) && volumes.every((type) => typeof type === 'string'))) {
    constraints.volumes = allowedVolumes(volumes ?? ['*'], allowHostDirVolumePlugin === true);
  }
}

/** Sorted, without repeats, and in agreement with `allowHostDirVolumePlugin`, which wins. */
function allowedVolumes(volumes: readonly string[], allowsHostPath: boolean): string[] {
  const types = new Set(volumes);
  if (allowsHostPath) {
    if (!types.has('*')) types.add('hostPath');
  } else {
    if (types.delete('*')) for (const type of OTHER_VOLUME_TYPES.split(/\s+/)) types.add(type);
    types.delete('hostPath');
    if (types.size === 0) types.add('none');
  }
  return [...types].sort();
}
