# Fields that are in the schema before their feature gate is on by default. Until then the server takes and drops them.
# Go type -> field -> the first version that keeps it; null if none in the table does.
#
# The dates here and in validation/ were seen on real servers where the conformance suite has one. For 1.19, 1.26 to 1.28
# and 1.35 to 1.37 they are those of Kubernetes' source: each gate's default in pkg/features/kube_features.go, as of 1.37.
PodSpec:
  {overhead: 18, topologySpreadConstraints: 18, preemptionPolicy: 19, setHostnameAsFQDN: 20, ephemeralContainers: 23,
   os: 24, schedulingGates: 27, hostUsers: 33, resourceClaims: 34, resources: 34, hostnameOverride: 35,
   workloadRef: null, schedulingGroup: null, evictionResponders: null}
Container: {startupProbe: 18, restartPolicy: 29, resizePolicy: 33, restartPolicyRules: 35}
ResourceRequirements: {claims: 34}
Probe: {terminationGracePeriodSeconds: 25}
Lifecycle: {stopSignal: null}
LifecycleHandler: {sleep: 30}
EnvVarSource: {fileKeyRef: 35}
PodSecurityContext: {fsGroupChangePolicy: 20, supplementalGroupsPolicy: 33, seLinuxChangePolicy: 33}
PodAffinityTerm: {namespaceSelector: 22, matchLabelKeys: 31, mismatchLabelKeys: 31}
TopologySpreadConstraint: {nodeAffinityPolicy: 26, nodeTaintsPolicy: 26, minDomains: 27, matchLabelKeys: 27}
HTTPGetAction: {protocol: null}
GRPCAction: {mode: null}
Volume: {ephemeral: 21}
VolumeMount: {recursiveReadOnly: 31, bindMountOptions: null}
EmptyDirVolumeSource: {mode: null}
ConfigMapVolumeSource: {defaultUser: null}
SecretVolumeSource: {defaultUser: null}
DownwardAPIVolumeSource: {defaultUser: null}
ProjectedVolumeSource: {defaultUser: null}
KeyToPath: {user: null}
DownwardAPIVolumeFile: {user: null}
ServiceAccountTokenProjection: {user: null}
ClusterTrustBundleProjection: {user: null}
PodCertificateProjection: {user: null}
VolumeProjection: {clusterTrustBundle: 37, podCertificate: 37}

StatefulSetSpec: {minReadySeconds: 23, persistentVolumeClaimRetentionPolicy: 27, ordinals: 27}
RollingUpdateStatefulSetStrategy: {maxUnavailable: 37}
RollingUpdateDaemonSet: {maxSurge: 22}
JobSpec:
  {ttlSecondsAfterFinished: 21, completionMode: 22, suspend: 22, podFailurePolicy: 26, backoffLimitPerIndex: 29,
   maxFailedIndexes: 29, podReplacementPolicy: 29, successPolicy: 31, managedBy: 32, scheduling: null}
CronJobSpec: {timeZone: 25}
HPAScalingRules: {tolerance: 35}
PodDisruptionBudgetSpec: {unhealthyPodEvictionPolicy: 27}
PriorityClass: {preemptionPolicy: 19}

ServiceSpec:
  {ipFamilies: 21, ipFamilyPolicy: 21, allocateLoadBalancerNodePorts: 22, internalTrafficPolicy: 22,
   loadBalancerClass: 22, trafficDistribution: 31, ipFamily: null, topologyKeys: null}
ServicePort: {appProtocol: 19}
EndpointConditions: {serving: 22, terminating: 22}
NetworkPolicyPort: {endPort: 22}
IngressClassParametersReference: {scope: 22, namespace: 22}

ConfigMap: {immutable: 19}
Secret: {immutable: 19}
PersistentVolumeSpec: {volumeAttributesClassName: 34}
CSIPersistentVolumeSource: {nodeExpandSecretRef: 27}
CSIDriverSpec:
  {fsGroupPolicy: 20, storageCapacity: 21, tokenRequests: 21, requiresRepublish: 21, seLinuxMount: 27,
   nodeAllocatableUpdatePeriodSeconds: 35, preventPodSchedulingIfMissing: 37}

ValidatingWebhook: {matchConditions: 28}
MutatingWebhook: {matchConditions: 28}
LeaseSpec: {strategy: null, preferredHolder: null}
ExactDeviceRequest: {capacity: 36, derivedAttributes: null}
DeviceSubRequest: {capacity: 36, derivedAttributes: null}
DeviceClassSpec: {extendedResourceName: 36}
