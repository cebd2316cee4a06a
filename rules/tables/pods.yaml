# Where each kind keeps its pod template, and which labels its controller adds to the pods.
workloads:
  Deployment: {group: apps, template: [spec, template], adds: [pod-template-hash]}
  ReplicaSet: {group: apps, template: [spec, template], adds: []}
  DaemonSet: {group: apps, template: [spec, template], adds: [controller-revision-hash, pod-template-generation]}
  StatefulSet:
    group: apps
    template: [spec, template]
    adds: [controller-revision-hash, statefulset.kubernetes.io/pod-name, apps.kubernetes.io/pod-index]
  ReplicationController: {group: "", template: [spec, template], adds: []}
  Pod: {group: "", template: [], adds: []}
  Job:
    group: batch
    template: [spec, template]
    adds: &job [job-name, controller-uid, batch.kubernetes.io/job-name, batch.kubernetes.io/controller-uid,
                batch.kubernetes.io/job-completion-index]
  CronJob: {group: batch, template: [spec, jobTemplate, spec, template], adds: *job}

# A custom resource with pod labels at this place is taken for a workload: an Argo Rollout, a DeploymentConfig.
custom: {template: [spec, template], adds: [rollouts-pod-template-hash, pod-template-hash, deploymentconfig, deployment]}

# Custom kinds that are known to bring no pods. Any other may, with labels that lintkit cannot know.
podless_kinds:
  [ServiceMonitor, PodMonitor, PrometheusRule, Probe, AlertmanagerConfig, Certificate, Issuer, ClusterIssuer,
   HTTPRoute, GRPCRoute, TCPRoute, TLSRoute, UDPRoute, ReferenceGrant, Route, IngressRoute, IngressRouteTCP, Middleware,
   VirtualService, DestinationRule, PeerAuthentication, AuthorizationPolicy, ExternalSecret, SealedSecret,
   VerticalPodAutoscaler, ScaledObject, BackendConfig, FrontendConfig, CiliumNetworkPolicy, SecurityContextConstraints]

# A selector label with one of these words in its key or value marks a role that pods take on at run time.
role_words: [master, primary, leader, active, standby, replica, slave, follower]
