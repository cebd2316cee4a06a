# What the server fills in, by Go type: `package.Type`, or a bare `Type` for every API version that has no entry of its
# own. An entry is a map of field to default, or a list of steps, taken in order:
#   set      fields (dotted paths) and their defaults     when  only if these fields have these values
#   compute  a function in lintkit/kube/defaults.py       kube  only on these versions

# Pods
Pod:
  - set: {spec.enableServiceLinks: true}
  - compute: pod
PodSpec:
  - set: {dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler, terminationGracePeriodSeconds: 30}
  - set: {securityContext: {}}
  - compute: account-alias
  - {compute: host-ports, kube: "-27"}
  - {compute: no-restart-policy, kube: 34-34} # refused before, and behind a feature gate here
  - {compute: no-image-volumes, kube: 31-34} # behind a feature gate
Container: &container
  - set: {terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}
  - compute: pull-policy
EphemeralContainer: *container
SecurityContext: [{compute: default-proc-mount, kube: "-32"}] # other values are behind a feature gate
ContainerPort: {protocol: TCP}
Probe: {timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3}
HTTPGetAction: {path: /, scheme: HTTP}
GRPCAction: {service: ""}
ObjectFieldSelector: {apiVersion: v1}
FileKeySelector: {optional: false}

# Volumes
Volume: [{compute: empty-dir}]
ConfigMapVolumeSource: &mode {defaultMode: 420}
SecretVolumeSource: *mode
DownwardAPIVolumeSource: *mode
ProjectedVolumeSource: *mode
ServiceAccountTokenProjection: {expirationSeconds: 3600}
HostPathVolumeSource: {type: ""}
ImageVolumeSource: [{compute: image-volume-policy}]
ISCSIVolumeSource: &iscsi {iscsiInterface: default}
ISCSIPersistentVolumeSource: *iscsi
RBDVolumeSource: &rbd {pool: rbd, user: admin, keyring: /etc/ceph/keyring}
RBDPersistentVolumeSource: *rbd
ScaleIOVolumeSource: &scaleio {storageMode: ThinProvisioned, fsType: xfs}
ScaleIOPersistentVolumeSource: *scaleio
AzureDiskVolumeSource: {cachingMode: ReadWrite, kind: Shared, fsType: ext4, readOnly: false}
PersistentVolume: {spec.persistentVolumeReclaimPolicy: Retain, spec.volumeMode: Filesystem}
PersistentVolumeClaim: {status.phase: Pending}
PersistentVolumeClaimSpec: {volumeMode: Filesystem}
StorageClass: {reclaimPolicy: Delete, volumeBindingMode: Immediate}
CSIDriverSpec:
  attachRequired: true
  podInfoOnMount: false
  storageCapacity: false
  fsGroupPolicy: ReadWriteOnceWithFSType
  volumeLifecycleModes: [Persistent]
  requiresRepublish: false
  seLinuxMount: false

# Workloads
ReplicationControllerSpec: [{set: {replicas: 1}}, {compute: flat-selector}]
apps/v1.ReplicaSetSpec: {replicas: 1}
ReplicaSetSpec: &old-workload [{set: {replicas: 1}}, {compute: label-selector}]
apps/v1.DeploymentSpec: {replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600}
DeploymentSpec: *old-workload
DeploymentStrategy:
  - set: {type: RollingUpdate}
  - {when: {type: RollingUpdate}, set: {rollingUpdate.maxSurge: 25%, rollingUpdate.maxUnavailable: 25%}}
apps/v1.DaemonSetSpec: {revisionHistoryLimit: 10}
DaemonSetSpec: *old-workload
DaemonSetUpdateStrategy:
  - set: {type: RollingUpdate}
  - {when: {type: RollingUpdate}, set: {rollingUpdate.maxUnavailable: 1}}
  - {when: {type: RollingUpdate}, set: {rollingUpdate.maxSurge: 0}, kube: 21-}
apps/v1.StatefulSetSpec:
  - &stateful {set: {replicas: 1, revisionHistoryLimit: 10, podManagementPolicy: OrderedReady}}
  - set: {persistentVolumeClaimRetentionPolicy.whenDeleted: Retain, persistentVolumeClaimRetentionPolicy.whenScaled: Retain}
  - compute: claim-templates
StatefulSetSpec: [*stateful, {compute: label-selector}, {compute: claim-templates}]
StatefulSetUpdateStrategy:
  - {when: {type: null}, set: {type: RollingUpdate, rollingUpdate: {}}}
  - {when: {type: RollingUpdate, rollingUpdate: "*"}, set: {rollingUpdate.partition: 0}}
Job: # not the job template of a CronJob
  - {when: {spec.parallelism: null}, set: {spec.completions: 1, spec.parallelism: 1}}
  - {when: {spec.backoffLimitPerIndex: "*"}, set: {spec.backoffLimit: 2147483647}}
  - set: {spec.backoffLimit: 6}
  - {set: {spec.completionMode: NonIndexed, spec.suspend: false}, kube: 22-}
  - {when: {spec.podFailurePolicy: "*"}, set: {spec.podReplacementPolicy: Failed}, kube: 29-}
  - {set: {spec.podReplacementPolicy: TerminatingOrFailed, spec.manualSelector: false}, kube: 29-}
PodFailurePolicyOnPodConditionsPattern: {status: "True"}
CronJobSpec: {concurrencyPolicy: Allow, suspend: false, successfulJobsHistoryLimit: 3, failedJobsHistoryLimit: 1}
HorizontalPodAutoscalerSpec: {minReplicas: 1}
autoscaling/v2.HorizontalPodAutoscalerSpec: &autoscaler
  minReplicas: 1
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]
autoscaling/v2beta2.HorizontalPodAutoscalerSpec: *autoscaler
HorizontalPodAutoscalerBehavior:
  scaleUp.stabilizationWindowSeconds: 0
  scaleUp.selectPolicy: Max
  scaleUp.policies: [{type: Pods, value: 4, periodSeconds: 15}, {type: Percent, value: 100, periodSeconds: 15}]
  scaleDown.selectPolicy: Max
  scaleDown.policies: [{type: Percent, value: 100, periodSeconds: 15}]

# Networking
ServiceSpec:
  - set: {type: ClusterIP, sessionAffinity: None}
  - compute: session-affinity
  - {when: {sessionAffinity: ClientIP}, set: {sessionAffinityConfig.clientIP.timeoutSeconds: 10800}}
  - {when: {type: [NodePort, LoadBalancer]}, set: {externalTrafficPolicy: Cluster}}
  - {when: {type: ClusterIP, externalIPs: "*"}, set: {externalTrafficPolicy: Cluster}, kube: 29-}
  - {when: {type: [ClusterIP, NodePort, LoadBalancer]}, set: {internalTrafficPolicy: Cluster}}
  - {when: {type: LoadBalancer}, set: {allocateLoadBalancerNodePorts: true}}
ServicePort: [{set: {protocol: TCP}}, {compute: target-port}]
core/v1.EndpointPort: {protocol: TCP}
EndpointPort: {name: "", protocol: TCP}
NetworkPolicySpec: [{compute: policy-types}]
NetworkPolicyPort: {protocol: TCP}
networking/v1beta1.HTTPIngressPath: &path {pathType: ImplementationSpecific}
extensions/v1beta1.HTTPIngressPath: *path
IngressClassParametersReference: {scope: Cluster}

# Configuration and access
Secret: [{set: {type: Opaque}}, {compute: string-data}]
ServiceAccount: [{compute: secret-names}]
LimitRangeItem: [{compute: container-limits}]
PriorityClass: {preemptionPolicy: PreemptLowerPriority}
RoleRef: {apiGroup: rbac.authorization.k8s.io}
Subject: [{when: {kind: [User, Group]}, set: {apiGroup: rbac.authorization.k8s.io}}]
PodSecurityPolicySpec: {allowPrivilegeEscalation: true}
certificates/v1beta1.CertificateSigningRequestSpec:
  {usages: [digital signature, key encipherment], signerName: kubernetes.io/legacy-unknown}

# Admission and aggregation
ValidatingWebhook: &webhook
  {failurePolicy: Fail, matchPolicy: Equivalent, namespaceSelector: {}, objectSelector: {}, timeoutSeconds: 10, reinvocationPolicy: Never}
MutatingWebhook: *webhook
admissionregistration/v1beta1.ValidatingWebhook: &beta-webhook
  failurePolicy: Ignore
  matchPolicy: Exact
  namespaceSelector: {}
  objectSelector: {}
  timeoutSeconds: 30
  reinvocationPolicy: Never
  sideEffects: Unknown
  admissionReviewVersions: [v1beta1]
admissionregistration/v1beta1.MutatingWebhook: *beta-webhook
RuleWithOperations: &scope {scope: "*"}
NamedRuleWithOperations: *scope
ServiceReference: {port: 443}
ValidatingAdmissionPolicySpec: &policy {failurePolicy: Fail}
MutatingAdmissionPolicySpec: *policy
MatchResources: {matchPolicy: Equivalent, namespaceSelector: {}, objectSelector: {}}
FlowSchemaSpec: {matchingPrecedence: 1000}
LimitedPriorityLevelConfiguration: {nominalConcurrencyShares: 30, assuredConcurrencyShares: 30, lendablePercent: 0}
ExemptPriorityLevelConfiguration: {nominalConcurrencyShares: 0, lendablePercent: 0}
QueuingConfiguration: {handSize: 8, queues: 64, queueLengthLimit: 50}

# Devices
ExactDeviceRequest: &devices
  - set: {allocationMode: ExactCount}
  - {when: {allocationMode: ExactCount}, set: {count: 1}}
DeviceSubRequest: *devices
DeviceToleration: {operator: Equal}
