# Fields that name another object. In a path, * is every item of a list. `to: "*"` takes the kind from beside the name,
# and a kind after the star is the default.
named:
  - relation: routes to
    group: networking.k8s.io
    kinds: [Ingress]
    to: Service
    names:
      - spec.defaultBackend.service.name
      - spec.rules.*.http.paths.*.backend.service.name
      - spec.backend.serviceName
      - spec.rules.*.http.paths.*.backend.serviceName
  - relation: routes to
    group: gateway.networking.k8s.io
    kinds: [HTTPRoute, GRPCRoute, TCPRoute, TLSRoute, UDPRoute]
    to: "*Service"
    names: [spec.rules.*.backendRefs.*.name, spec.rules.*.filters.*.requestMirror.backendRef.name]
  - relation: attaches to
    group: gateway.networking.k8s.io
    kinds: [HTTPRoute, GRPCRoute, TCPRoute, TLSRoute, UDPRoute]
    to: "*Gateway"
    names: [spec.parentRefs.*.name]
  - relation: routes to
    group: route.openshift.io
    kinds: [Route]
    to: "*Service"
    names: [spec.to.name, spec.alternateBackends.*.name]
  - relation: routes to
    group: traefik.io
    kinds: [IngressRoute, IngressRouteTCP, IngressRouteUDP]
    to: "*Service"
    names: [spec.routes.*.services.*.name]
  - {relation: scales, group: keda.sh, kinds: [ScaledObject], to: "*Deployment", names: [spec.scaleTargetRef.name]}
  - {relation: scales, group: autoscaling, kinds: [HorizontalPodAutoscaler], to: "*", names: [spec.scaleTargetRef.name]}
  - {relation: is named by, group: apps, kinds: [StatefulSet], to: Service, names: [spec.serviceName]}
  - relation: calls
    group: admissionregistration.k8s.io
    kinds: [ValidatingWebhookConfiguration, MutatingWebhookConfiguration]
    to: Service
    names: [webhooks.*.clientConfig.service.name]
  - {relation: calls, group: apiregistration.k8s.io, kinds: [APIService], to: Service, names: [spec.service.name]}
  - relation: calls
    group: apiextensions.k8s.io
    kinds: [CustomResourceDefinition]
    to: Service
    names: [spec.conversion.webhook.clientConfig.service.name, spec.conversion.webhookClientConfig.service.name]
  - relation: binds
    group: rbac.authorization.k8s.io
    kinds: [RoleBinding, ClusterRoleBinding]
    to: "*"
    names: [roleRef.name, subjects.*.name]

# The group of a kind that a reference names with no group, or with an old one.
groups: {Deployment: apps, ReplicaSet: apps, DaemonSet: apps, StatefulSet: apps, Job: batch, CronJob: batch, Pod: "",
         ReplicationController: "", Service: "", Role: rbac.authorization.k8s.io, ClusterRole: rbac.authorization.k8s.io}

# Within a pod's spec.
pod_needs:
  ServiceAccount: [serviceAccountName]
  PersistentVolumeClaim: [volumes.*.persistentVolumeClaim.claimName]
  ConfigMap:
    - volumes.*.configMap.name
    - volumes.*.projected.sources.*.configMap.name
    - containers.*.envFrom.*.configMapRef.name
    - containers.*.env.*.valueFrom.configMapKeyRef.name
    - initContainers.*.envFrom.*.configMapRef.name
    - initContainers.*.env.*.valueFrom.configMapKeyRef.name
  Secret:
    - volumes.*.secret.secretName
    - volumes.*.projected.sources.*.secret.name
    - containers.*.envFrom.*.secretRef.name
    - containers.*.env.*.valueFrom.secretKeyRef.name
    - initContainers.*.envFrom.*.secretRef.name
    - initContainers.*.env.*.valueFrom.secretKeyRef.name
