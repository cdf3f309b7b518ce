/**
 * The fields of the built-in kinds, as facts about their Go structs. `docs/defaults-versions.md` has the notation,
 * and `test/tools/renew-shapes.ts` adds what a newer API server has. An indented line continues a row.
 */

/** An API version, then its kinds. A kind's struct has its name, unless another follows a colon. */
export const KIND_TABLE: string = `
admissionregistration.k8s.io/v1 MutatingAdmissionPolicy MutatingAdmissionPolicyBinding
  MutatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding
  ValidatingWebhookConfiguration
apiextensions.k8s.io/v1 CustomResourceDefinition
apiregistration.k8s.io/v1 APIService
apps/v1 ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet
authentication.k8s.io/v1 SelfSubjectReview TokenReview
authorization.k8s.io/v1 LocalSubjectAccessReview SelfSubjectAccessReview SelfSubjectRulesReview
  SubjectAccessReview
autoscaling/v1 HorizontalPodAutoscaler:V1HorizontalPodAutoscaler
autoscaling/v2 HorizontalPodAutoscaler
batch/v1 CronJob Job
certificates.k8s.io/v1 CertificateSigningRequest ClusterTrustBundle PodCertificateRequest
coordination.k8s.io/v1 Lease
discovery.k8s.io/v1 EndpointSlice
events.k8s.io/v1 Event
flowcontrol.apiserver.k8s.io/v1 FlowSchema PriorityLevelConfiguration
flowcontrol.apiserver.k8s.io/v1beta3 FlowSchema PriorityLevelConfiguration:BetaPriorityLevelConfiguration
networking.k8s.io/v1 IPAddress Ingress IngressClass NetworkPolicy ServiceCIDR
node.k8s.io/v1 RuntimeClass
policy/v1 Eviction PodDisruptionBudget
rbac.authorization.k8s.io/v1 ClusterRole ClusterRoleBinding Role RoleBinding
resource.k8s.io/v1 DeviceClass DeviceTaintRule ResourceClaim ResourceClaimTemplate ResourceSlice
scheduling.k8s.io/v1 PriorityClass
storage.k8s.io/v1 CSIDriver CSINode CSIStorageCapacity StorageClass VolumeAttachment VolumeAttributesClass
storagemigration.k8s.io/v1 StorageVersionMigration
v1 Binding ConfigMap Endpoints Event:CoreEvent LimitRange Namespace Node PersistentVolume
  PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount
`;

/** A struct, then its fields. */
export const STRUCT_TABLE: string = `
APIService apiVersion:s kind:s metadata:ObjectMeta spec:APIServiceSpec status:JSON
APIServiceSpec caBundle:Bytes group:s groupPriorityMinimum:i! insecureSkipTLSVerify:b
  service:*ApiregistrationServiceReference version:s versionPriority:i!
AWSElasticBlockStoreVolumeSource volumeID:s! fsType:s partition:i readOnly:b
Affinity nodeAffinity:*NodeAffinity podAffinity:*PodAffinity podAntiAffinity:*PodAntiAffinity
AggregationRule clusterRoleSelectors:[]LabelSelector
ApiregistrationServiceReference name:s namespace:s port:*i
AppArmorProfile type:s! localhostProfile:*s
AuditAnnotation key:s! valueExpression:s!
AzureDiskVolumeSource diskName:s! diskURI:s! cachingMode:*s fsType:*s readOnly:*b kind:*s
AzureFilePersistentVolumeSource secretName:s! shareName:s! readOnly:b secretNamespace:*s!
AzureFileVolumeSource secretName:s! shareName:s! readOnly:b
BetaLimitedPriorityLevelConfiguration nominalConcurrencyShares:i! limitResponse:LimitResponse
  lendablePercent:*i borrowingLimitPercent:*i
BetaPriorityLevelConfiguration apiVersion:s kind:s metadata:ObjectMeta spec:BetaPriorityLevelConfigurationSpec
  status:JSON
BetaPriorityLevelConfigurationSpec type:s! limited:*BetaLimitedPriorityLevelConfiguration
  exempt:*ExemptPriorityLevelConfiguration
Binding apiVersion:s kind:s metadata:ObjectMeta target:ObjectReference
CELDeviceSelector expression:s!
CSIDriver apiVersion:s kind:s metadata:ObjectMeta spec:CSIDriverSpec
CSIDriverSpec attachRequired:*b podInfoOnMount:*b volumeLifecycleModes:[=]s storageCapacity:*b
  fsGroupPolicy:*s tokenRequests:[]TokenRequest requiresRepublish:*b seLinuxMount:*b
  nodeAllocatableUpdatePeriodSeconds:*l serviceAccountTokenInSecrets:*b preventPodSchedulingIfMissing:*b
CSINode apiVersion:s kind:s metadata:ObjectMeta spec:CSINodeSpec
CSINodeDriver allocatable:*VolumeNodeResources name:s! nodeID:s! topologyKeys:[]s!
CSINodeSpec drivers:[name]CSINodeDriver!
CSIPersistentVolumeSource driver:s! volumeHandle:s! readOnly:b fsType:s volumeAttributes:{}s
  controllerPublishSecretRef:*SecretReference nodeStageSecretRef:*SecretReference
  nodePublishSecretRef:*SecretReference controllerExpandSecretRef:*SecretReference
  nodeExpandSecretRef:*SecretReference
CSIStorageCapacity apiVersion:s kind:s metadata:ObjectMeta nodeTopology:*LabelSelector storageClassName:s!
  capacity:*Quantity maximumVolumeSize:*Quantity
CSIVolumeSource driver:s! readOnly:*b fsType:*s volumeAttributes:{}s
  nodePublishSecretRef:*LocalObjectReference
Capabilities add:[]s drop:[]s
CapacityRequestPolicy default:*Quantity! validRange:*CapacityRequestPolicyRange validValues:[]Quantity
CapacityRequestPolicyRange max:*Quantity min:*Quantity step:*Quantity
CapacityRequirements requests:{}Quantity
CephFSPersistentVolumeSource monitors:[]s! path:s user:s secretFile:s secretRef:*SecretReference readOnly:b
CephFSVolumeSource monitors:[]s! path:s user:s secretFile:s secretRef:*LocalObjectReference readOnly:b
CertificateSigningRequest apiVersion:s kind:s metadata:ObjectMeta spec:CertificateSigningRequestSpec
  status:JSON
CertificateSigningRequestSpec request:Bytes! signerName:s! expirationSeconds:*i usages:[]s username:s uid:s
  groups:[]s extra:{}[]s
CinderPersistentVolumeSource volumeID:s! fsType:s readOnly:b secretRef:*SecretReference
CinderVolumeSource volumeID:s! fsType:s readOnly:b secretRef:*LocalObjectReference
ClaimReference kind:s namespace:s name:s uid:s apiVersion:s resourceVersion:s fieldPath:s
ClaimSource resourceClaimName:*s resourceClaimTemplateName:*s
ClientIPConfig timeoutSeconds:*i
ClusterRole apiVersion:s kind:s metadata:ObjectMeta rules:[]PolicyRule! aggregationRule:*AggregationRule
ClusterRoleBinding apiVersion:s kind:s metadata:ObjectMeta subjects:[]Subject roleRef:RoleRef
ClusterTrustBundle apiVersion:s kind:s metadata:ObjectMeta spec:ClusterTrustBundleSpec
ClusterTrustBundleProjection name:*s signerName:*s labelSelector:*LabelSelector optional:*b path:s! user:*l
ClusterTrustBundleSpec signerName:s trustBundle:s!
ConfigMap apiVersion:s kind:s metadata:ObjectMeta immutable:*b data:{}s binaryData:{}Bytes
ConfigMapEnvSource name:s optional:*b
ConfigMapKeySelector@ name:s key:s! optional:*b
ConfigMapNodeConfigSource namespace:s! name:s! uid:s resourceVersion:s kubeletConfigKey:s!
ConfigMapProjection name:s items:[]KeyToPath optional:*b
ConfigMapVolumeSource name:s items:[]KeyToPath defaultMode:*i optional:*b defaultUser:*l
Container name:s! image:s command:[]s args:[]s workingDir:s ports:[containerPort,protocol]ContainerPort
  envFrom:[]EnvFromSource env:[name]EnvVar resources:ResourceRequirements resizePolicy:[]ContainerResizePolicy
  restartPolicy:*s restartPolicyRules:[]ContainerRestartRule volumeMounts:[mountPath]VolumeMount
  volumeDevices:[devicePath]VolumeDevice livenessProbe:*Probe readinessProbe:*Probe startupProbe:*Probe
  lifecycle:*Lifecycle terminationMessagePath:s terminationMessagePolicy:s imagePullPolicy:s
  securityContext:*SecurityContext stdin:b stdinOnce:b tty:b
ContainerPort name:s hostPort:i containerPort:i! protocol:s hostIP:s
ContainerResizePolicy resourceName:s! restartPolicy:s!
ContainerResourceClaim name:s! request:s
ContainerResourceMetricSource name:s! target:MetricTarget container:s!
ContainerRestartRule action:s exitCodes:*ContainerRestartRuleOnExitCodes
ContainerRestartRuleOnExitCodes operator:s values:[=]i
ControllerRevision apiVersion:s kind:s metadata:ObjectMeta data:JSON! revision:l!
ConversionServiceReference namespace:s! name:s! path:*s port:*i
ConversionWebhookClientConfig url:*s service:*ConversionServiceReference caBundle:Bytes
CoreEvent action:s apiVersion:s count:i eventTime:MicroTime firstTimestamp:Time involvedObject:ObjectReference
  kind:s lastTimestamp:Time message:s metadata:ObjectMeta reason:s related:*ObjectReference
  reportingComponent:s! reportingInstance:s! series:*CoreEventSeries source:EventSource type:s
CoreEventSeries count:i lastObservedTime:MicroTime
Counter value:Quantity
CounterSet counters:{}Counter name:s!
CronJob apiVersion:s kind:s metadata:ObjectMeta spec:CronJobSpec status:JSON
CronJobSpec schedule:s! timeZone:*s startingDeadlineSeconds:*l concurrencyPolicy:s suspend:*b
  jobTemplate:JobTemplateSpec successfulJobsHistoryLimit:*i failedJobsHistoryLimit:*i
CrossVersionObjectReference kind:s! name:s! apiVersion:s
CustomResourceColumnDefinition name:s! type:s! format:s description:s priority:i jsonPath:s!
CustomResourceConversion strategy:s! webhook:*WebhookConversion
CustomResourceDefinition apiVersion:s kind:s metadata:ObjectMeta spec:CustomResourceDefinitionSpec status:JSON
CustomResourceDefinitionNames plural:s! singular:s shortNames:[]s kind:s! listKind:s categories:[]s
CustomResourceDefinitionSpec group:s! names:CustomResourceDefinitionNames scope:s!
  versions:[]CustomResourceDefinitionVersion! conversion:*CustomResourceConversion preserveUnknownFields:b
CustomResourceDefinitionVersion name:s! served:b! storage:b! deprecated:b deprecationWarning:*s
  schema:*CustomResourceValidation subresources:*CustomResourceSubresources
  additionalPrinterColumns:[]CustomResourceColumnDefinition selectableFields:[]SelectableField
CustomResourceSubresourceScale specReplicasPath:s! statusReplicasPath:s! labelSelectorPath:*s
CustomResourceSubresourceStatus
CustomResourceSubresources status:*CustomResourceSubresourceStatus scale:*CustomResourceSubresourceScale
CustomResourceValidation openAPIV3Schema:*JSONSchemaProps
DaemonSet apiVersion:s kind:s metadata:ObjectMeta spec:DaemonSetSpec status:JSON
DaemonSetSpec selector:*LabelSelector! template:PodTemplateSpec updateStrategy:DaemonSetUpdateStrategy
  minReadySeconds:i revisionHistoryLimit:*i
DaemonSetUpdateStrategy type:s rollingUpdate:*RollingUpdateDaemonSet
DeleteOptions kind:s apiVersion:s gracePeriodSeconds:*l preconditions:*Preconditions orphanDependents:*b
  propagationPolicy:*s dryRun:[]s ignoreStoreReadErrorWithClusterBreakingPotential:*b
Deployment apiVersion:s kind:s metadata:ObjectMeta spec:DeploymentSpec status:JSON
DeploymentSpec replicas:*i selector:*LabelSelector! template:PodTemplateSpec strategy:DeploymentStrategy
  minReadySeconds:i revisionHistoryLimit:*i paused:b progressDeadlineSeconds:*i
DeploymentStrategy type:s rollingUpdate:*RollingUpdateDeployment
Device allNodes:*b allowMultipleAllocations:*b attributes:{}DeviceAttribute bindingConditions:[]s
  bindingFailureConditions:[]s bindsToNode:*b capacity:{}DeviceCapacity
  consumesCounters:[]DeviceCounterConsumption name:s! nodeName:*s nodeSelector:*NodeSelector
  taints:[]DeviceTaint
DeviceAttribute bool:*b int:*l string:*s version:*s ints:[]l bools:[]b strings:[]s versions:[]s
DeviceCapacity requestPolicy:*CapacityRequestPolicy value:Quantity
DeviceClaim requests:[]DeviceRequest! constraints:[]DeviceConstraint config:[]DeviceClaimConfiguration
DeviceClaimConfiguration requests:[]s opaque:*OpaqueDeviceConfiguration
DeviceClass apiVersion:s kind:s metadata:ObjectMeta spec:DeviceClassSpec
DeviceClassConfiguration opaque:*OpaqueDeviceConfiguration
DeviceClassSpec selectors:[]DeviceSelector config:[]DeviceClassConfiguration extendedResourceName:*s
DeviceConstraint requests:[]s matchAttribute:*s distinctAttribute:*s
DeviceCounterConsumption counterSet:s! counters:{}Counter
DeviceRequest name:s! exactly:*ExactDeviceRequest firstAvailable:[]DeviceSubRequest
DeviceSelector cel:*CELDeviceSelector
DeviceSubRequest name:s! deviceClassName:s! selectors:[]DeviceSelector allocationMode:s count:l
  tolerations:[]DeviceToleration capacity:*CapacityRequirements
DeviceTaint effect:s! key:s! timeAdded:*Time value:s
DeviceTaintRule apiVersion:s kind:s metadata:ObjectMeta spec:DeviceTaintRuleSpec status:JSON
DeviceTaintRuleSpec deviceSelector:*DeviceTaintSelector taint:DeviceTaint
DeviceTaintSelector driver:*s pool:*s device:*s
DeviceToleration key:s operator:s value:s effect:s tolerationSeconds:*l
DownwardAPIProjection items:[]DownwardAPIVolumeFile
DownwardAPIVolumeFile path:s! fieldRef:*ObjectFieldSelector resourceFieldRef:*ResourceFieldSelector mode:*i
  user:*l
DownwardAPIVolumeSource items:[]DownwardAPIVolumeFile defaultMode:*i defaultUser:*l
EmptyDirVolumeSource medium:s sizeLimit:*Quantity mode:*i
Endpoint addresses:[=]s! conditions:EndpointConditions hostname:*s targetRef:*ObjectReference
  deprecatedTopology:{}s nodeName:*s zone:*s hints:*EndpointHints
EndpointAddress@ ip:s! hostname:s nodeName:*s targetRef:*ObjectReference
EndpointConditions ready:*b serving:*b terminating:*b
EndpointHints forZones:[]ForZone forNodes:[]ForNode
EndpointPort@ name:s port:i! protocol:s appProtocol:*s
EndpointSlice apiVersion:s kind:s metadata:ObjectMeta addressType:s! endpoints:[]Endpoint!
  ports:[]SliceEndpointPort!
EndpointSubset addresses:[]EndpointAddress notReadyAddresses:[]EndpointAddress ports:[]EndpointPort
Endpoints apiVersion:s kind:s metadata:ObjectMeta subsets:[]EndpointSubset
EnvFromSource prefix:s configMapRef:*ConfigMapEnvSource secretRef:*SecretEnvSource
EnvVar name:s! value:s valueFrom:*EnvVarSource
EnvVarSource fieldRef:*ObjectFieldSelector resourceFieldRef:*ResourceFieldSelector
  configMapKeyRef:*ConfigMapKeySelector secretKeyRef:*SecretKeySelector fileKeyRef:*FileKeySelector
EphemeralContainer name:s! image:s command:[]s args:[]s workingDir:s
  ports:[containerPort,protocol]ContainerPort envFrom:[]EnvFromSource env:[name]EnvVar
  resources:ResourceRequirements resizePolicy:[]ContainerResizePolicy restartPolicy:*s
  restartPolicyRules:[]ContainerRestartRule volumeMounts:[mountPath]VolumeMount
  volumeDevices:[devicePath]VolumeDevice livenessProbe:*Probe readinessProbe:*Probe startupProbe:*Probe
  lifecycle:*Lifecycle terminationMessagePath:s terminationMessagePolicy:s imagePullPolicy:s
  securityContext:*SecurityContext stdin:b stdinOnce:b tty:b targetContainerName:s
EphemeralVolumeSource volumeClaimTemplate:*PersistentVolumeClaimTemplate
Event action:s apiVersion:s deprecatedCount:i deprecatedFirstTimestamp:Time deprecatedLastTimestamp:Time
  deprecatedSource:EventSource eventTime:MicroTime kind:s metadata:ObjectMeta note:s reason:s
  regarding:ObjectReference related:*ObjectReference reportingController:s reportingInstance:s
  series:*EventSeries type:s
EventSeries count:i! lastObservedTime:MicroTime
EventSource component:s host:s
Eviction apiVersion:s kind:s metadata:ObjectMeta deleteOptions:*DeleteOptions
EvictionResponder@ name:s! priority:*i!
ExactDeviceRequest deviceClassName:s! selectors:[]DeviceSelector allocationMode:s count:l adminAccess:*b
  tolerations:[]DeviceToleration capacity:*CapacityRequirements
ExecAction command:[]s
ExemptPriorityLevelConfiguration nominalConcurrencyShares:*i lendablePercent:*i
ExternalDocumentation description:s url:s
ExternalMetricSource metric:MetricIdentifier target:MetricTarget
FCVolumeSource targetWWNs:[]s lun:*i fsType:s readOnly:b wwids:[]s
FieldSelectorAttributes rawSelector:s requirements:[]FieldSelectorRequirement
FieldSelectorRequirement key:s! operator:s! values:[]s
FileKeySelector@ volumeName:s! path:s! key:s! optional:*b
FlexPersistentVolumeSource driver:s! fsType:s secretRef:*SecretReference readOnly:b options:{}s
FlexVolumeSource driver:s! fsType:s secretRef:*LocalObjectReference readOnly:b options:{}s
FlockerVolumeSource datasetName:s datasetUUID:s
FlowDistinguisherMethod type:s!
FlowSchema apiVersion:s kind:s metadata:ObjectMeta spec:FlowSchemaSpec status:JSON
FlowSchemaSpec priorityLevelConfiguration:PriorityLevelConfigurationReference matchingPrecedence:i!
  distinguisherMethod:*FlowDistinguisherMethod rules:[]PolicyRulesWithSubjects
FlowSubject kind:s! user:*UserSubject group:*GroupSubject serviceAccount:*ServiceAccountSubject
ForNode name:s!
ForZone name:s!
GCEPersistentDiskVolumeSource pdName:s! fsType:s partition:i readOnly:b
GRPCAction port:i! service:*s! mode:*s
GitRepoVolumeSource repository:s! revision:s directory:s
GlusterfsPersistentVolumeSource endpoints:s! path:s! readOnly:b endpointsNamespace:*s
GlusterfsVolumeSource endpoints:s! path:s! readOnly:b
GroupResource group:s! resource:s!
GroupSubject name:s!
HPAScalingPolicy type:s! value:i! periodSeconds:i!
HPAScalingRules stabilizationWindowSeconds:*i selectPolicy:*s policies:[]HPAScalingPolicy tolerance:*Quantity
HTTPGetAction path:s port:IntOrString host:s scheme:s httpHeaders:[]HTTPHeader protocol:*s
HTTPHeader name:s! value:s!
HTTPIngressPath path:s pathType:*s! backend:IngressBackend
HTTPIngressRuleValue paths:[]HTTPIngressPath!
HorizontalPodAutoscaler apiVersion:s kind:s metadata:ObjectMeta spec:HorizontalPodAutoscalerSpec status:JSON
HorizontalPodAutoscalerBehavior scaleUp:*HPAScalingRules scaleDown:*HPAScalingRules
HorizontalPodAutoscalerSpec scaleTargetRef:CrossVersionObjectReference minReplicas:*i maxReplicas:i!
  metrics:[]MetricSpec behavior:*HorizontalPodAutoscalerBehavior
HostAlias ip:s! hostnames:[]s
HostPathVolumeSource path:s! type:*s
IPAddress apiVersion:s kind:s metadata:ObjectMeta spec:IPAddressSpec
IPAddressSpec parentRef:*ParentReference
IPBlock cidr:s! except:[]s
ISCSIPersistentVolumeSource targetPortal:s! iqn:s! lun:i! iscsiInterface:s fsType:s readOnly:b portals:[]s
  chapAuthDiscovery:b chapAuthSession:b secretRef:*SecretReference initiatorName:*s
ISCSIVolumeSource targetPortal:s! iqn:s! lun:i! iscsiInterface:s fsType:s readOnly:b portals:[]s
  chapAuthDiscovery:b chapAuthSession:b secretRef:*LocalObjectReference initiatorName:*s
ImageVolumeSource reference:s pullPolicy:s
Ingress apiVersion:s kind:s metadata:ObjectMeta spec:IngressSpec status:JSON
IngressBackend service:*IngressServiceBackend resource:*TypedLocalObjectReference
IngressClass apiVersion:s kind:s metadata:ObjectMeta spec:IngressClassSpec
IngressClassParametersReference apiGroup:*s kind:s! name:s! scope:*s! namespace:*s
IngressClassSpec controller:s parameters:*IngressClassParametersReference
IngressRule host:s http:*HTTPIngressRuleValue
IngressServiceBackend name:s! port:ServiceBackendPort
IngressSpec ingressClassName:*s defaultBackend:*IngressBackend tls:[]IngressTLS rules:[]IngressRule
IngressTLS hosts:[]s secretName:s
JSONSchemaProps id:s $schema:s $ref:*s description:s type:s format:s title:s default:JSON maximum:*f
  exclusiveMaximum:b minimum:*f exclusiveMinimum:b maxLength:*l minLength:*l pattern:s maxItems:*l minItems:*l
  uniqueItems:b multipleOf:*f enum:[]JSON maxProperties:*l minProperties:*l required:[]s items:*SchemaOr
  allOf:[]JSONSchemaProps oneOf:[]JSONSchemaProps anyOf:[]JSONSchemaProps not:*JSONSchemaProps
  properties:{}JSONSchemaProps additionalProperties:*SchemaOr patternProperties:{}JSONSchemaProps
  dependencies:{}SchemaOr additionalItems:*SchemaOr definitions:{}JSONSchemaProps
  externalDocs:*ExternalDocumentation example:JSON nullable:b x-kubernetes-preserve-unknown-fields:*b
  x-kubernetes-embedded-resource:b x-kubernetes-int-or-string:b x-kubernetes-list-map-keys:[]s
  x-kubernetes-list-type:*s x-kubernetes-map-type:*s x-kubernetes-validations:[rule]ValidationRule
Job apiVersion:s kind:s metadata:ObjectMeta spec:JobSpec status:JSON
JobSpec parallelism:*i completions:*i activeDeadlineSeconds:*l podFailurePolicy:*PodFailurePolicy
  successPolicy:*SuccessPolicy backoffLimit:*i backoffLimitPerIndex:*i maxFailedIndexes:*i
  selector:*LabelSelector manualSelector:*b template:PodTemplateSpec ttlSecondsAfterFinished:*i
  completionMode:*s suspend:*b podReplacementPolicy:*s managedBy:*s
JobTemplateSpec metadata:ObjectMeta spec:JobSpec
KeyToPath key:s! path:s! mode:*i user:*l
LabelSelector@ matchLabels:{}s matchExpressions:[]LabelSelectorRequirement
LabelSelectorAttributes rawSelector:s requirements:[]LabelSelectorRequirement
LabelSelectorRequirement key:s! operator:s! values:[]s
Lease apiVersion:s kind:s metadata:ObjectMeta spec:LeaseSpec
LeaseSpec holderIdentity:*s leaseDurationSeconds:*i acquireTime:*MicroTime renewTime:*MicroTime
  leaseTransitions:*i strategy:*s preferredHolder:*s
Lifecycle postStart:*LifecycleHandler preStop:*LifecycleHandler stopSignal:*s
LifecycleHandler exec:*ExecAction httpGet:*HTTPGetAction tcpSocket:*TCPSocketAction sleep:*SleepAction
LimitRange apiVersion:s kind:s metadata:ObjectMeta spec:LimitRangeSpec
LimitRangeItem type:s! max:{}Resource min:{}Resource default:{}Resource defaultRequest:{}Resource
  maxLimitRequestRatio:{}Resource
LimitRangeSpec limits:[]LimitRangeItem!
LimitResponse type:s! queuing:*QueuingConfiguration
LimitedPriorityLevelConfiguration nominalConcurrencyShares:*i! limitResponse:LimitResponse lendablePercent:*i
  borrowingLimitPercent:*i
LocalObjectReference@ name:s
LocalSubjectAccessReview apiVersion:s kind:s metadata:ObjectMeta spec:SubjectAccessReviewSpec status:JSON
LocalVolumeSource path:s! fsType:*s
ManagedFieldsEntry manager:s operation:s apiVersion:s time:*Time fieldsType:s fieldsV1:JSON subresource:s
MatchCondition name:s! expression:s!
MatchResources@ namespaceSelector:*LabelSelector objectSelector:*LabelSelector
  resourceRules:[]NamedRuleWithOperations excludeResourceRules:[]NamedRuleWithOperations matchPolicy:*s
MetricIdentifier name:s! selector:*LabelSelector
MetricSpec type:s! object:*ObjectMetricSource pods:*PodsMetricSource resource:*ResourceMetricSource
  containerResource:*ContainerResourceMetricSource external:*ExternalMetricSource
MetricTarget type:s! value:*Quantity averageValue:*Quantity averageUtilization:*i
ModifyVolumeStatus targetVolumeAttributesClassName:s status:s!
MutatingAdmissionPolicy apiVersion:s kind:s metadata:ObjectMeta spec:MutatingAdmissionPolicySpec
MutatingAdmissionPolicyBinding apiVersion:s kind:s metadata:ObjectMeta spec:MutatingAdmissionPolicyBindingSpec
MutatingAdmissionPolicyBindingSpec policyName:s paramRef:*ParamRef matchResources:*MatchResources
MutatingAdmissionPolicySpec paramKind:*ParamKind matchConstraints:*MatchResources variables:[]Variable
  mutations:[]Mutation failurePolicy:*s matchConditions:[name]MatchCondition reinvocationPolicy:s
MutatingWebhook name:s! clientConfig:WebhookClientConfig rules:[]RuleWithOperations failurePolicy:*s
  matchPolicy:*s namespaceSelector:*LabelSelector objectSelector:*LabelSelector sideEffects:*s!
  timeoutSeconds:*i admissionReviewVersions:[]s! reinvocationPolicy:*s matchConditions:[name]MatchCondition
MutatingWebhookConfiguration apiVersion:s kind:s metadata:ObjectMeta webhooks:[name]MutatingWebhook
Mutation patchType:s! applyConfiguration:*MutationExpression jsonPatch:*MutationExpression
MutationExpression expression:s
NFSVolumeSource server:s! path:s! readOnly:b
NamedRuleWithOperations@ resourceNames:[]s operations:[]s apiGroups:[]s apiVersions:[]s resources:[]s scope:*s
Namespace apiVersion:s kind:s metadata:ObjectMeta spec:NamespaceSpec status:JSON
NamespaceSpec finalizers:[]s
NetworkPolicy apiVersion:s kind:s metadata:ObjectMeta spec:NetworkPolicySpec
NetworkPolicyEgressRule ports:[]NetworkPolicyPort to:[]NetworkPolicyPeer
NetworkPolicyIngressRule ports:[]NetworkPolicyPort from:[]NetworkPolicyPeer
NetworkPolicyPeer podSelector:*LabelSelector namespaceSelector:*LabelSelector ipBlock:*IPBlock
NetworkPolicyPort protocol:*s port:*IntOrString endPort:*i
NetworkPolicySpec podSelector:LabelSelector ingress:[]NetworkPolicyIngressRule
  egress:[]NetworkPolicyEgressRule policyTypes:[]s
Node apiVersion:s kind:s metadata:ObjectMeta spec:NodeSpec status:JSON
NodeAffinity requiredDuringSchedulingIgnoredDuringExecution:*NodeSelector
  preferredDuringSchedulingIgnoredDuringExecution:[]PreferredSchedulingTerm
NodeConfigSource configMap:*ConfigMapNodeConfigSource
NodePodPreemptionPolicy disableResizePreemption:[=]s
NodeSelector@ nodeSelectorTerms:[]NodeSelectorTerm!
NodeSelectorRequirement key:s! operator:s! values:[]s
NodeSelectorTerm@ matchExpressions:[]NodeSelectorRequirement matchFields:[]NodeSelectorRequirement
NodeSpec podCIDR:s podCIDRs:[=]s providerID:s unschedulable:b taints:[]Taint configSource:*NodeConfigSource
  externalID:s podPreemptionPolicy:*NodePodPreemptionPolicy
NonResourceAttributes path:s verb:s
NonResourcePolicyRule verbs:[=]s! nonResourceURLs:[=]s!
ObjectFieldSelector@ apiVersion:s fieldPath:s!
ObjectMeta name:s generateName:s namespace:s selfLink:s uid:s resourceVersion:s generation:l
  creationTimestamp:*Time deletionTimestamp:*Time deletionGracePeriodSeconds:*l labels:{}s annotations:{}s
  ownerReferences:[uid]OwnerReference finalizers:[=]s managedFields:[]ManagedFieldsEntry
ObjectMetricSource describedObject:CrossVersionObjectReference target:MetricTarget metric:MetricIdentifier
ObjectReference@ kind:s namespace:s name:s uid:s apiVersion:s resourceVersion:s fieldPath:s
OpaqueDeviceConfiguration driver:s! parameters:JSON!
Overhead podFixed:{}Quantity
OwnerReference@ apiVersion:s! kind:s! name:s! uid:s! controller:*b blockOwnerDeletion:*b
ParamKind@ apiVersion:s kind:s
ParamRef@ name:s namespace:s selector:*LabelSelector parameterNotFoundAction:*s
ParentReference group:s resource:s namespace:s name:s
PersistentVolume apiVersion:s kind:s metadata:ObjectMeta spec:PersistentVolumeSpec status:JSON
PersistentVolumeClaim apiVersion:s kind:s metadata:ObjectMeta spec:PersistentVolumeClaimSpec
  status:PersistentVolumeClaimStatus
PersistentVolumeClaimCondition type:s! status:s! lastProbeTime:Time lastTransitionTime:Time reason:s message:s
PersistentVolumeClaimSpec accessModes:[]s selector:*LabelSelector resources:VolumeResourceRequirements
  volumeName:s storageClassName:*s volumeMode:*s dataSource:*TypedLocalObjectReference
  dataSourceRef:*TypedObjectReference volumeAttributesClassName:*s
PersistentVolumeClaimStatus phase:s accessModes:[]s capacity:{}Resource
  conditions:[type]PersistentVolumeClaimCondition allocatedResources:{}Resource allocatedResourceStatuses:{}s
  currentVolumeAttributesClassName:*s modifyVolumeStatus:*ModifyVolumeStatus
PersistentVolumeClaimTemplate metadata:ObjectMeta spec:PersistentVolumeClaimSpec
PersistentVolumeClaimVolumeSource claimName:s! readOnly:b
PersistentVolumeSpec capacity:{}Resource gcePersistentDisk:*GCEPersistentDiskVolumeSource
  awsElasticBlockStore:*AWSElasticBlockStoreVolumeSource hostPath:*HostPathVolumeSource
  glusterfs:*GlusterfsPersistentVolumeSource nfs:*NFSVolumeSource rbd:*RBDPersistentVolumeSource
  iscsi:*ISCSIPersistentVolumeSource cinder:*CinderPersistentVolumeSource cephfs:*CephFSPersistentVolumeSource
  fc:*FCVolumeSource flocker:*FlockerVolumeSource flexVolume:*FlexPersistentVolumeSource
  azureFile:*AzureFilePersistentVolumeSource vsphereVolume:*VsphereVirtualDiskVolumeSource
  quobyte:*QuobyteVolumeSource azureDisk:*AzureDiskVolumeSource
  photonPersistentDisk:*PhotonPersistentDiskVolumeSource portworxVolume:*PortworxVolumeSource
  scaleIO:*ScaleIOPersistentVolumeSource local:*LocalVolumeSource storageos:*StorageOSPersistentVolumeSource
  csi:*CSIPersistentVolumeSource accessModes:[]s claimRef:*ClaimReference persistentVolumeReclaimPolicy:s
  storageClassName:s mountOptions:[]s volumeMode:*s nodeAffinity:*VolumeNodeAffinity
  volumeAttributesClassName:*s
PhotonPersistentDiskVolumeSource pdID:s! fsType:s
Pod apiVersion:s kind:s metadata:ObjectMeta spec:PodSpec status:JSON
PodAffinity requiredDuringSchedulingIgnoredDuringExecution:[]PodAffinityTerm
  preferredDuringSchedulingIgnoredDuringExecution:[]WeightedPodAffinityTerm
PodAffinityTerm labelSelector:*LabelSelector namespaces:[]s topologyKey:s! namespaceSelector:*LabelSelector
  matchLabelKeys:[]s mismatchLabelKeys:[]s
PodAntiAffinity requiredDuringSchedulingIgnoredDuringExecution:[]PodAffinityTerm
  preferredDuringSchedulingIgnoredDuringExecution:[]WeightedPodAffinityTerm
PodCertificateProjection signerName:s keyType:s maxExpirationSeconds:*i credentialBundlePath:s keyPath:s
  certificateChainPath:s userAnnotations:{}s user:*l
PodCertificateRequest apiVersion:s kind:s metadata:ObjectMeta spec:PodCertificateRequestSpec status:JSON
PodCertificateRequestSpec signerName:s! podName:s! podUID:s! serviceAccountName:s! serviceAccountUID:s!
  nodeName:s! nodeUID:s! maxExpirationSeconds:*i stubPKCS10Request:Bytes! unverifiedUserAnnotations:{}s
PodDNSConfig nameservers:[]s searches:[]s options:[]PodDNSConfigOption
PodDNSConfigOption name:s value:*s
PodDisruptionBudget apiVersion:s kind:s metadata:ObjectMeta spec:PodDisruptionBudgetSpec status:JSON
PodDisruptionBudgetSpec minAvailable:*IntOrString selector:*LabelSelector maxUnavailable:*IntOrString
  unhealthyPodEvictionPolicy:*s
PodFailurePolicy rules:[]PodFailurePolicyRule!
PodFailurePolicyOnExitCodesRequirement containerName:*s operator:s! values:[=]i!
PodFailurePolicyOnPodConditionsPattern type:s! status:s!
PodFailurePolicyRule action:s! onExitCodes:*PodFailurePolicyOnExitCodesRequirement
  onPodConditions:[]PodFailurePolicyOnPodConditionsPattern
PodOS name:s!
PodReadinessGate conditionType:s!
PodResourceClaim name:s! resourceClaimName:*s resourceClaimTemplateName:*s source:*ClaimSource
PodSchedulingGate name:s!
PodSchedulingGroup podGroupName:*s
PodSecurityContext seLinuxOptions:*SELinuxOptions windowsOptions:*WindowsSecurityContextOptions runAsUser:*l
  runAsGroup:*l runAsNonRoot:*b supplementalGroups:[]l supplementalGroupsPolicy:*s fsGroup:*l sysctls:[]Sysctl
  fsGroupChangePolicy:*s seccompProfile:*SeccompProfile appArmorProfile:*AppArmorProfile
  seLinuxChangePolicy:*s
PodSpec volumes:[name]Volume initContainers:[name]Container containers:[name]Container!
  ephemeralContainers:[name]EphemeralContainer restartPolicy:s terminationGracePeriodSeconds:*l
  activeDeadlineSeconds:*l dnsPolicy:s nodeSelector:{@}s serviceAccountName:s serviceAccount:s
  automountServiceAccountToken:*b nodeName:s hostNetwork:b hostPID:b hostIPC:b shareProcessNamespace:*b
  securityContext:*PodSecurityContext imagePullSecrets:[name]LocalObjectReference hostname:s subdomain:s
  affinity:*Affinity schedulerName:s tolerations:[]Toleration hostAliases:[ip]HostAlias priorityClassName:s
  priority:*i dnsConfig:*PodDNSConfig readinessGates:[]PodReadinessGate runtimeClassName:*s
  enableServiceLinks:*b preemptionPolicy:*s overhead:{}Resource
  topologySpreadConstraints:[topologyKey,whenUnsatisfiable]TopologySpreadConstraint setHostnameAsFQDN:*b
  os:*PodOS hostUsers:*b schedulingGates:[name]PodSchedulingGate resourceClaims:[name]PodResourceClaim
  resources:*ResourceRequirements hostnameOverride:*s schedulingGroup:*PodSchedulingGroup
  evictionResponders:[name]EvictionResponder
PodTemplate apiVersion:s kind:s metadata:ObjectMeta template:PodTemplateSpec
PodTemplateSpec metadata:ObjectMeta spec:PodSpec
PodsMetricSource metric:MetricIdentifier target:MetricTarget
PolicyRule verbs:[]s! apiGroups:[]s resources:[]s resourceNames:[]s nonResourceURLs:[]s
PolicyRulesWithSubjects subjects:[]FlowSubject! resourceRules:[]ResourcePolicyRule
  nonResourceRules:[]NonResourcePolicyRule
PortworxVolumeSource volumeID:s! fsType:s readOnly:b
Preconditions uid:*s resourceVersion:*s
PreferredSchedulingTerm weight:i! preference:NodeSelectorTerm
PriorityClass apiVersion:s kind:s metadata:ObjectMeta value:i! globalDefault:b description:s
  preemptionPolicy:*s
PriorityLevelConfiguration apiVersion:s kind:s metadata:ObjectMeta spec:PriorityLevelConfigurationSpec
  status:JSON
PriorityLevelConfigurationReference name:s!
PriorityLevelConfigurationSpec type:s! limited:*LimitedPriorityLevelConfiguration
  exempt:*ExemptPriorityLevelConfiguration
Probe exec:*ExecAction httpGet:*HTTPGetAction tcpSocket:*TCPSocketAction grpc:*GRPCAction
  initialDelaySeconds:i timeoutSeconds:i periodSeconds:i successThreshold:i failureThreshold:i
  terminationGracePeriodSeconds:*l
ProjectedVolumeSource sources:[]VolumeProjection! defaultMode:*i defaultUser:*l
QueuingConfiguration queues:i! handSize:i! queueLengthLimit:i!
QuobyteVolumeSource registry:s! volume:s! readOnly:b user:s group:s tenant:s
RBDPersistentVolumeSource monitors:[]s! image:s! fsType:s pool:s user:s keyring:s secretRef:*SecretReference
  readOnly:b
RBDVolumeSource monitors:[]s! image:s! fsType:s pool:s user:s keyring:s secretRef:*LocalObjectReference
  readOnly:b
ReplicaSet apiVersion:s kind:s metadata:ObjectMeta spec:ReplicaSetSpec status:JSON
ReplicaSetSpec replicas:*i minReadySeconds:i selector:*LabelSelector! template:PodTemplateSpec
ReplicationController apiVersion:s kind:s metadata:ObjectMeta spec:ReplicationControllerSpec status:JSON
ReplicationControllerSpec replicas:*i minReadySeconds:i selector:{@}s template:*PodTemplateSpec
ResourceAttributes fieldSelector:*FieldSelectorAttributes group:s labelSelector:*LabelSelectorAttributes
  name:s namespace:s resource:s subresource:s verb:s version:s
ResourceClaim apiVersion:s kind:s metadata:ObjectMeta spec:ResourceClaimSpec status:JSON
ResourceClaimSpec devices:DeviceClaim
ResourceClaimTemplate apiVersion:s kind:s metadata:ObjectMeta spec:ResourceClaimTemplateSpec
ResourceClaimTemplateSpec metadata:ObjectMeta spec:ResourceClaimSpec
ResourceFieldSelector@ containerName:s resource:s! divisor:Quantity
ResourceMetricSource name:s! target:MetricTarget
ResourcePolicyRule verbs:[=]s! apiGroups:[=]s! resources:[=]s! clusterScope:b namespaces:[=]s!
ResourcePool generation:l! name:s! resourceSliceCount:l!
ResourceQuota apiVersion:s kind:s metadata:ObjectMeta spec:ResourceQuotaSpec status:JSON
ResourceQuotaSpec hard:{}Resource scopes:[]s scopeSelector:*ScopeSelector
ResourceRequirements limits:{}Resource requests:{}Resource claims:[name]ContainerResourceClaim
ResourceSlice apiVersion:s kind:s metadata:ObjectMeta spec:ResourceSliceSpec
ResourceSliceSpec allNodes:*b devices:[]Device! driver:s! nodeName:*s nodeSelector:*NodeSelector
  perDeviceNodeSelection:*b pool:ResourcePool sharedCounters:[]CounterSet partitionTypeAttribute:*s
  skipNodeOperations:[=]s
Role apiVersion:s kind:s metadata:ObjectMeta rules:[]PolicyRule!
RoleBinding apiVersion:s kind:s metadata:ObjectMeta subjects:[]Subject roleRef:RoleRef
RoleRef@ apiGroup:s! kind:s! name:s!
RollingUpdateDaemonSet maxUnavailable:*IntOrString maxSurge:*IntOrString
RollingUpdateDeployment maxUnavailable:*IntOrString maxSurge:*IntOrString
RollingUpdateStatefulSetStrategy partition:*i maxUnavailable:*IntOrString
RuleWithOperations operations:[]s apiGroups:[]s apiVersions:[]s resources:[]s scope:*s
RuntimeClass apiVersion:s kind:s metadata:ObjectMeta handler:s! overhead:*Overhead scheduling:*Scheduling
SELinuxOptions user:s role:s type:s level:s
ScaleIOPersistentVolumeSource gateway:s! system:s! secretRef:*SecretReference! sslEnabled:b protectionDomain:s
  storagePool:s storageMode:s volumeName:s fsType:s readOnly:b
ScaleIOVolumeSource gateway:s! system:s! secretRef:*LocalObjectReference! sslEnabled:b protectionDomain:s
  storagePool:s storageMode:s volumeName:s fsType:s readOnly:b
Scheduling nodeSelector:{@}s tolerations:[]Toleration
ScopeSelector@ matchExpressions:[]ScopedResourceSelectorRequirement
ScopedResourceSelectorRequirement scopeName:s! operator:s! values:[]s
SeccompProfile type:s! localhostProfile:*s
Secret apiVersion:s kind:s metadata:ObjectMeta immutable:*b data:{}Bytes stringData:{}s type:s
SecretEnvSource name:s optional:*b
SecretKeySelector@ name:s key:s! optional:*b
SecretProjection name:s items:[]KeyToPath optional:*b
SecretReference@ name:s namespace:s
SecretVolumeSource secretName:s items:[]KeyToPath defaultMode:*i optional:*b defaultUser:*l
SecurityContext capabilities:*Capabilities privileged:*b seLinuxOptions:*SELinuxOptions
  windowsOptions:*WindowsSecurityContextOptions runAsUser:*l runAsGroup:*l runAsNonRoot:*b
  readOnlyRootFilesystem:*b allowPrivilegeEscalation:*b procMount:*s seccompProfile:*SeccompProfile
  appArmorProfile:*AppArmorProfile
SelectableField jsonPath:s!
SelfSubjectAccessReview apiVersion:s kind:s metadata:ObjectMeta spec:SelfSubjectAccessReviewSpec status:JSON
SelfSubjectAccessReviewSpec nonResourceAttributes:*NonResourceAttributes
  resourceAttributes:*ResourceAttributes
SelfSubjectReview apiVersion:s kind:s metadata:ObjectMeta status:JSON
SelfSubjectRulesReview apiVersion:s kind:s metadata:ObjectMeta spec:SelfSubjectRulesReviewSpec status:JSON
SelfSubjectRulesReviewSpec namespace:s
Service apiVersion:s kind:s metadata:ObjectMeta spec:ServiceSpec status:JSON
ServiceAccount apiVersion:s kind:s metadata:ObjectMeta secrets:[name]ObjectReference
  imagePullSecrets:[]LocalObjectReference automountServiceAccountToken:*b
ServiceAccountSubject namespace:s! name:s!
ServiceAccountTokenProjection audience:s expirationSeconds:*l path:s! user:*l
ServiceBackendPort@ name:s number:i
ServiceCIDR apiVersion:s kind:s metadata:ObjectMeta spec:ServiceCIDRSpec status:JSON
ServiceCIDRSpec cidrs:[]s
ServicePort name:s protocol:s appProtocol:*s port:i! targetPort:IntOrString nodePort:i
ServiceReference namespace:s! name:s! path:*s port:*i
ServiceSpec ports:[port,protocol]ServicePort selector:{@}s clusterIP:s clusterIPs:[]s type:s externalIPs:[]s
  sessionAffinity:s loadBalancerIP:s loadBalancerSourceRanges:[]s externalName:s externalTrafficPolicy:s
  healthCheckNodePort:i publishNotReadyAddresses:b sessionAffinityConfig:*SessionAffinityConfig ipFamilies:[]s
  ipFamilyPolicy:*s allocateLoadBalancerNodePorts:*b loadBalancerClass:*s internalTrafficPolicy:*s
  trafficDistribution:*s
SessionAffinityConfig clientIP:*ClientIPConfig
SleepAction seconds:l!
SliceEndpointPort@ name:*s protocol:*s port:*i appProtocol:*s
StatefulSet apiVersion:s kind:s metadata:ObjectMeta spec:StatefulSetSpec status:JSON
StatefulSetOrdinals start:i!
StatefulSetPersistentVolumeClaimRetentionPolicy whenDeleted:s whenScaled:s
StatefulSetSpec replicas:*i selector:*LabelSelector! template:PodTemplateSpec
  volumeClaimTemplates:[]PersistentVolumeClaim serviceName:s! podManagementPolicy:s
  updateStrategy:StatefulSetUpdateStrategy revisionHistoryLimit:*i minReadySeconds:i
  persistentVolumeClaimRetentionPolicy:*StatefulSetPersistentVolumeClaimRetentionPolicy
  ordinals:*StatefulSetOrdinals
StatefulSetUpdateStrategy type:s rollingUpdate:*RollingUpdateStatefulSetStrategy
StorageClass apiVersion:s kind:s metadata:ObjectMeta provisioner:s! parameters:{}s reclaimPolicy:*s
  mountOptions:[]s allowVolumeExpansion:*b volumeBindingMode:*s allowedTopologies:[]TopologySelectorTerm
StorageOSPersistentVolumeSource volumeName:s volumeNamespace:s fsType:s readOnly:b secretRef:*ObjectReference
StorageOSVolumeSource volumeName:s volumeNamespace:s fsType:s readOnly:b secretRef:*LocalObjectReference
StorageVersionMigration apiVersion:s kind:s metadata:ObjectMeta spec:StorageVersionMigrationSpec status:JSON
StorageVersionMigrationSpec resource:GroupResource
Subject@ kind:s! apiGroup:s name:s! namespace:s
SubjectAccessReview apiVersion:s kind:s metadata:ObjectMeta spec:SubjectAccessReviewSpec status:JSON
SubjectAccessReviewSpec extra:{}[]s groups:[]s nonResourceAttributes:*NonResourceAttributes
  resourceAttributes:*ResourceAttributes uid:s user:s
SuccessPolicy rules:[]SuccessPolicyRule!
SuccessPolicyRule succeededIndexes:*s succeededCount:*i
Sysctl name:s! value:s!
TCPSocketAction port:IntOrString host:s
Taint key:s! value:s effect:s! timeAdded:*Time
TokenRequest audience:s! expirationSeconds:*l
TokenReview apiVersion:s kind:s metadata:ObjectMeta spec:TokenReviewSpec status:JSON
TokenReviewSpec audiences:[]s token:s
Toleration key:s operator:s value:s effect:s tolerationSeconds:*l
TopologySelectorLabelRequirement key:s! values:[]s!
TopologySelectorTerm@ matchLabelExpressions:[]TopologySelectorLabelRequirement
TopologySpreadConstraint maxSkew:i! topologyKey:s! whenUnsatisfiable:s! labelSelector:*LabelSelector
  minDomains:*i nodeAffinityPolicy:*s nodeTaintsPolicy:*s matchLabelKeys:[]s
TypedLocalObjectReference@ apiGroup:*s! kind:s! name:s!
TypedObjectReference apiGroup:*s! kind:s! name:s! namespace:*s
UserSubject name:s!
V1CrossVersionObjectReference@ kind:s! name:s! apiVersion:s
V1HorizontalPodAutoscaler apiVersion:s kind:s metadata:ObjectMeta spec:V1HorizontalPodAutoscalerSpec
  status:JSON
V1HorizontalPodAutoscalerSpec scaleTargetRef:V1CrossVersionObjectReference minReplicas:*i maxReplicas:i!
  targetCPUUtilizationPercentage:*i
ValidatingAdmissionPolicy apiVersion:s kind:s metadata:ObjectMeta spec:ValidatingAdmissionPolicySpec
  status:JSON
ValidatingAdmissionPolicyBinding apiVersion:s kind:s metadata:ObjectMeta
  spec:ValidatingAdmissionPolicyBindingSpec
ValidatingAdmissionPolicyBindingSpec policyName:s paramRef:*ParamRef matchResources:*MatchResources
  validationActions:[=]s
ValidatingAdmissionPolicySpec paramKind:*ParamKind matchConstraints:*MatchResources validations:[]Validation
  failurePolicy:*s auditAnnotations:[]AuditAnnotation matchConditions:[name]MatchCondition
  variables:[name]Variable
ValidatingWebhook name:s! clientConfig:WebhookClientConfig rules:[]RuleWithOperations failurePolicy:*s
  matchPolicy:*s namespaceSelector:*LabelSelector objectSelector:*LabelSelector sideEffects:*s!
  timeoutSeconds:*i admissionReviewVersions:[]s! matchConditions:[name]MatchCondition
ValidatingWebhookConfiguration apiVersion:s kind:s metadata:ObjectMeta webhooks:[name]ValidatingWebhook
Validation expression:s! message:s reason:*s messageExpression:s
ValidationRule rule:s! message:s messageExpression:s reason:*s fieldPath:s optionalOldSelf:*b
Variable@ name:s! expression:s!
Volume name:s! hostPath:*HostPathVolumeSource emptyDir:*EmptyDirVolumeSource
  gcePersistentDisk:*GCEPersistentDiskVolumeSource awsElasticBlockStore:*AWSElasticBlockStoreVolumeSource
  gitRepo:*GitRepoVolumeSource secret:*SecretVolumeSource nfs:*NFSVolumeSource iscsi:*ISCSIVolumeSource
  glusterfs:*GlusterfsVolumeSource persistentVolumeClaim:*PersistentVolumeClaimVolumeSource
  rbd:*RBDVolumeSource flexVolume:*FlexVolumeSource cinder:*CinderVolumeSource cephfs:*CephFSVolumeSource
  flocker:*FlockerVolumeSource downwardAPI:*DownwardAPIVolumeSource fc:*FCVolumeSource
  azureFile:*AzureFileVolumeSource configMap:*ConfigMapVolumeSource
  vsphereVolume:*VsphereVirtualDiskVolumeSource quobyte:*QuobyteVolumeSource azureDisk:*AzureDiskVolumeSource
  photonPersistentDisk:*PhotonPersistentDiskVolumeSource projected:*ProjectedVolumeSource
  portworxVolume:*PortworxVolumeSource scaleIO:*ScaleIOVolumeSource storageos:*StorageOSVolumeSource
  csi:*CSIVolumeSource ephemeral:*EphemeralVolumeSource image:*ImageVolumeSource
VolumeAttachment apiVersion:s kind:s metadata:ObjectMeta spec:VolumeAttachmentSpec status:JSON
VolumeAttachmentSource inlineVolumeSpec:*PersistentVolumeSpec persistentVolumeName:*s
VolumeAttachmentSpec attacher:s! nodeName:s! source:VolumeAttachmentSource
VolumeAttributesClass apiVersion:s kind:s metadata:ObjectMeta driverName:s! parameters:{}s
VolumeDevice name:s! devicePath:s!
VolumeMount name:s! readOnly:b recursiveReadOnly:*s mountPath:s! subPath:s mountPropagation:*s subPathExpr:s
  bindMountOptions:[=]s
VolumeNodeAffinity required:*NodeSelector
VolumeNodeResources count:*i
VolumeProjection secret:*SecretProjection downwardAPI:*DownwardAPIProjection configMap:*ConfigMapProjection
  serviceAccountToken:*ServiceAccountTokenProjection clusterTrustBundle:*ClusterTrustBundleProjection
  podCertificate:*PodCertificateProjection
VolumeResourceRequirements limits:{}Resource requests:{}Resource
VsphereVirtualDiskVolumeSource volumePath:s! fsType:s storagePolicyName:s storagePolicyID:s
WebhookClientConfig url:*s service:*ServiceReference caBundle:Bytes
WebhookConversion clientConfig:*ConversionWebhookClientConfig conversionReviewVersions:[]s!
WeightedPodAffinityTerm weight:i! podAffinityTerm:PodAffinityTerm
WindowsSecurityContextOptions gmsaCredentialSpecName:*s gmsaCredentialSpec:*s runAsUserName:*s hostProcess:*b
`;
