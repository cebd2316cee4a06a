- {apiVersion: v1, kind: ServiceAccount, metadata: {name: NAME}, automountServiceAccountToken: false, imagePullSecrets: [{name: a}], secrets: [{name: b}]}
- {apiVersion: v1, kind: Namespace, metadata: {name: NAME, labels: {team: shop}}}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: NAME}
  rules: [{apiGroups: [""], resources: [pods], resourceNames: [a], verbs: [get]}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: NAME}
  aggregationRule: {clusterRoleSelectors: [{matchLabels: {shop: "true"}}]}
  rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: NAME}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: shop}
  subjects: [{kind: ServiceAccount, name: shop}, {kind: User, name: me, apiGroup: rbac.authorization.k8s.io}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: NAME}
  roleRef: {apiGroup: "", kind: ClusterRole, name: view}
  subjects: [{kind: ServiceAccount, name: shop, namespace: shop}, {kind: Group, name: team}]
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: NAME}
  spec: {minAvailable: 50%, selector: {matchLabels: {app: shop}}, unhealthyPodEvictionPolicy: AlwaysAllow}
- {apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: NAME}, spec: {maxUnavailable: 1, selector: {matchLabels: {app: shop}}}}
- apiVersion: policy/v1beta1
  kind: PodSecurityPolicy
  metadata: {name: NAME}
  spec:
    runAsUser: {rule: MustRunAsNonRoot}
    seLinux: {rule: RunAsAny}
    fsGroup: {rule: MustRunAs, ranges: [{min: 1, max: 65535}]}
    supplementalGroups: {rule: RunAsAny}
    volumes: [configMap, secret]
    requiredDropCapabilities: [ALL]
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: NAME}
  spec: &autoscaler
    scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: shop}
    minReplicas: 2
    maxReplicas: 10
    metrics:
      - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
      - {type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: "10"}}}
      - {type: External, external: {metric: {name: queue, selector: {matchLabels: {a: b}}}, target: {type: Value, value: "30"}}}
      - {type: Object, object: {describedObject: {kind: Service, name: a}, metric: {name: hits}, target: {type: Value, value: 1k}}}
    behavior: {scaleDown: {stabilizationWindowSeconds: 300, selectPolicy: Min, policies: [{type: Percent, value: 10, periodSeconds: 60}]}}
- {apiVersion: autoscaling/v2beta2, kind: HorizontalPodAutoscaler, metadata: {name: NAME}, spec: *autoscaler}
- apiVersion: autoscaling/v2beta1
  kind: HorizontalPodAutoscaler
  metadata: {name: NAME}
  spec:
    scaleTargetRef: *target
    maxReplicas: 3
    metrics:
      - {type: Resource, resource: {name: cpu, targetAverageUtilization: 80}}
      - {type: Pods, pods: {metricName: requests, targetAverageValue: "10"}}
- {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: NAME}, spec: {scaleTargetRef: *target, maxReplicas: 3, targetCPUUtilizationPercentage: 80}}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: NAME}, value: 1000, preemptionPolicy: Never, description: High}
# These two live apart, so that they do not limit the other objects of a run.
- apiVersion: v1
  kind: ResourceQuota
  metadata: {name: NAME, namespace: kube-public}
  spec:
    hard: {pods: "10", requests.cpu: "4", count/jobs.batch: "2"}
    scopes: [NotTerminating]
    scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}
- apiVersion: v1
  kind: LimitRange
  metadata: {name: NAME, namespace: kube-public}
  spec:
    limits:
      - {type: Container, min: {cpu: 100m}, defaultRequest: {cpu: 200m}, default: {cpu: 500m}, max: {cpu: "2"}, maxLimitRequestRatio: {cpu: "4"}}
      - {type: PersistentVolumeClaim, max: {storage: 10Gi}}
