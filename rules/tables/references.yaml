# Fields that name another object. In a path, * is every item of a list. `to: "*"` takes the kind from beside the name.
named:
  - relation: routes to
    group: networking.k8s.io
    kind: Ingress
    to: Service
    names:
      - spec.defaultBackend.service.name
      - spec.rules.*.http.paths.*.backend.service.name
      - spec.backend.serviceName
      - spec.rules.*.http.paths.*.backend.serviceName
  - {relation: scales, group: autoscaling, kind: HorizontalPodAutoscaler, to: "*", names: [spec.scaleTargetRef.name]}
  - {relation: is named by, group: apps, kind: StatefulSet, to: Service, names: [spec.serviceName]}
  - relation: calls
    group: admissionregistration.k8s.io
    kind: ValidatingWebhookConfiguration
    to: Service
    names: [webhooks.*.clientConfig.service.name]
  - relation: calls
    group: admissionregistration.k8s.io
    kind: MutatingWebhookConfiguration
    to: Service
    names: [webhooks.*.clientConfig.service.name]
  - {relation: calls, group: apiregistration.k8s.io, kind: APIService, to: Service, names: [spec.service.name]}
  - relation: calls
    group: apiextensions.k8s.io
    kind: CustomResourceDefinition
    to: Service
    names: [spec.conversion.webhook.clientConfig.service.name, spec.conversion.webhookClientConfig.service.name]
  - {relation: binds, group: rbac.authorization.k8s.io, kind: RoleBinding, to: "*", names: [roleRef.name, subjects.*.name]}
  - relation: binds
    group: rbac.authorization.k8s.io
    kind: ClusterRoleBinding
    to: "*"
    names: [roleRef.name, subjects.*.name]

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
