# By kind, or by apiVersion and kind. A kind that is not here only needs a name that fits in a URL.
#   name           the form of metadata.name (default dns-subdomain); name_since gives later forms
#   cluster        it has no namespace, so the server ignores the one that is written
#   any_finalizer  its finalizers need no domain
Pod: {shape: pods.Pod}
PodTemplate: {shape: pods.PodTemplate}
Deployment: {shape: workloads.Deployment}
StatefulSet: {shape: workloads.StatefulSet, name_since: {"27": dns-label}}
DaemonSet: {shape: workloads.DaemonSet}
ReplicaSet: {shape: workloads.ReplicaSet}
ReplicationController: {shape: workloads.ReplicationController}
ControllerRevision: {shape: workloads.ControllerRevision}
Job: {shape: jobs.Job}
CronJob: {shape: jobs.CronJob}
Service: {shape: services.Service, name: dns-1035-label, name_since: {"36": dns-label}}
Endpoints: {shape: network.Endpoints}
EndpointSlice: {shape: network.EndpointSlice}
NetworkPolicy: {shape: network.NetworkPolicy}
ServiceCIDR: {shape: network.ServiceCIDR, cluster: true}
networking.k8s.io/v1/Ingress: {shape: ingress.Ingress}
Ingress: {shape: ingress.BetaIngress}
IngressClass: {shape: ingress.IngressClass, cluster: true}
ConfigMap: {shape: config.ConfigMap}
Secret: {shape: config.Secret}
ServiceAccount: {}
PersistentVolumeClaim: {shape: storage.Claim}
PersistentVolume: {shape: storage.Volume, cluster: true}
StorageClass: {shape: storage.StorageClass, cluster: true}
CSIDriver: {shape: storage.CSIDriver, cluster: true, name: path-segment, any_finalizer: true}
CSINode: {cluster: true}
CSIStorageCapacity: {shape: storage.CSIStorageCapacity}
VolumeAttachment: {shape: storage.VolumeAttachment, cluster: true}
VolumeAttributesClass: {shape: storage.VolumeAttributesClass, cluster: true}
Role: {shape: rbac.Role, name: path-segment}
ClusterRole: {shape: rbac.ClusterRole, name: path-segment, cluster: true}
RoleBinding: {shape: rbac.RoleBinding, name: path-segment}
ClusterRoleBinding: {shape: rbac.ClusterRoleBinding, name: path-segment, cluster: true}
autoscaling/v1/HorizontalPodAutoscaler: {shape: autoscaling.AutoscalerV1}
autoscaling/v2beta1/HorizontalPodAutoscaler: {shape: autoscaling.AutoscalerV2beta1}
HorizontalPodAutoscaler: {shape: autoscaling.Autoscaler}
PodDisruptionBudget: {shape: policy.DisruptionBudget, name: path-segment, any_finalizer: true}
PodSecurityPolicy: {shape: policy.SecurityPolicy, cluster: true}
ResourceQuota: {shape: quotas.ResourceQuota}
LimitRange: {shape: quotas.LimitRange}
Namespace: {shape: cluster.Namespace, name: dns-label, cluster: true}
Node: {shape: cluster.Node, cluster: true}
PriorityClass: {shape: cluster.PriorityClass, cluster: true}
RuntimeClass: {shape: cluster.RuntimeClass, cluster: true, any_finalizer: true}
Lease: {shape: cluster.Lease}
APIService: {shape: cluster.APIService, name: path-segment, cluster: true, any_finalizer: true}
CertificateSigningRequest: {shape: cluster.SigningRequest, name: path-segment, cluster: true}
admissionregistration.k8s.io/v1/MutatingWebhookConfiguration: {shape: admission.Webhooks, cluster: true, any_finalizer: true}
admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration: {shape: admission.Webhooks, cluster: true, any_finalizer: true}
MutatingWebhookConfiguration: {shape: admission.BetaWebhooks, cluster: true, any_finalizer: true}
ValidatingWebhookConfiguration: {shape: admission.BetaWebhooks, cluster: true, any_finalizer: true}
ValidatingAdmissionPolicy: {shape: admission.Policy, cluster: true, any_finalizer: true}
ValidatingAdmissionPolicyBinding: {shape: admission.PolicyBinding, cluster: true, any_finalizer: true}
FlowSchema: {shape: flowcontrol.FlowSchema, cluster: true}
PriorityLevelConfiguration: {shape: flowcontrol.PriorityLevel, cluster: true}
resource.k8s.io/v1/DeviceClass: {shape: devices.DeviceClass, cluster: true}
resource.k8s.io/v1/ResourceClaim: {shape: devices.Claim}
resource.k8s.io/v1/ResourceClaimTemplate: {shape: devices.ClaimTemplate}
