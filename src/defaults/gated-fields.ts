// Fields of the shape table that some supported server does not store. A row is a struct, then its fields.

/** Behind a feature gate that is closed by default in some version. The server drops them without an error. */
export const GATED_FIELDS: string = `
CSIDriverSpec nodeAllocatableUpdatePeriodSeconds
Container resizePolicy restartPolicyRules
CustomResourceDefinitionVersion selectableFields
Device allNodes allowMultipleAllocations bindingConditions bindingFailureConditions bindsToNode
  consumesCounters nodeName nodeSelector taints
DeviceClassSpec extendedResourceName
EndpointHints forNodes
EnvVarSource fileKeyRef
HPAScalingRules tolerance
JobSpec managedBy successPolicy
LeaseSpec preferredHolder strategy
Lifecycle stopSignal
NodeSpec configSource
PersistentVolumeClaimSpec volumeAttributesClassName
PersistentVolumeSpec volumeAttributesClassName
PodAffinityTerm matchLabelKeys mismatchLabelKeys
PodSecurityContext seLinuxChangePolicy supplementalGroupsPolicy
PodSpec hostUsers hostnameOverride resourceClaims resources
ResourceRequirements claims
ResourceSliceSpec perDeviceNodeSelection
RollingUpdateStatefulSetStrategy maxUnavailable
SecurityContext procMount
ServiceSpec trafficDistribution
Volume image
VolumeMount recursiveReadOnly
VolumeProjection clusterTrustBundle podCertificate
`;

/** Added after 1.34, as `field:minor`. An older server does not know them, and a newer one gates them at first. */
export const NEWER_FIELDS: string = `
CSIDriverSpec preventPodSchedulingIfMissing:36 serviceAccountTokenInSecrets:35
ClusterTrustBundleProjection user:37
ConfigMapVolumeSource defaultUser:37
DeviceAttribute bools:36 ints:36 strings:36 versions:36
DownwardAPIVolumeFile user:37
DownwardAPIVolumeSource defaultUser:37
EmptyDirVolumeSource mode:37
GRPCAction mode:37
HTTPGetAction protocol:37
KeyToPath user:37
NodeSpec podPreemptionPolicy:37
PodCertificateProjection user:37 userAnnotations:35
PodSpec evictionResponders:37 schedulingGroup:36
ProjectedVolumeSource defaultUser:37
ResourceSliceSpec partitionTypeAttribute:37 skipNodeOperations:37
SecretVolumeSource defaultUser:37
ServiceAccountTokenProjection user:37
VolumeMount bindMountOptions:37
`;
