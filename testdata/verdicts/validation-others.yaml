# The server's own checks are the same for every client, so each case names one.
- id: name-capital
  helm: "3"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: Shop}
  verdict: rejected
  findings:
    - error invalid-name metadata.name
- id: label-long
  helm: "4"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a, labels: {a: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx}}
  verdict: rejected
  findings:
    - error invalid-label metadata.labels.a
- id: label-key-two-slashes
  helm: "3"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a, labels: {a/b/c: a}}
  verdict: rejected
  findings:
    - error invalid-label metadata.labels[a/b/c]
- id: finalizer-no-domain
  helm: "4"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a, finalizers: [a]}
  verdict: rejected
  findings:
    - error invalid-name metadata.finalizers[0]
- id: owner-no-uid
  helm: "3"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a, ownerReferences: [{apiVersion: v1, kind: Pod, name: a, uid: ""}]}
  verdict: rejected
  findings:
    - error missing-field metadata.ownerReferences[0].uid
- id: config-key-path
  helm: "4"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a}
    data: {a/b: c}
  verdict: rejected
  findings:
    - error invalid-name data[a/b]
- id: config-key-in-both
  helm: "3"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a}
    data: {a: b}
    binaryData: {a: "YQ=="}
  verdict: rejected
  findings:
    - error invalid-value binaryData.a
- id: secret-tls-no-key
  helm: "4"
  new: |
    apiVersion: v1
    kind: Secret
    metadata: {name: a}
    type: kubernetes.io/tls
    stringData: {tls.crt: ""}
  verdict: rejected
  findings:
    - error missing-field data[tls.key]
- id: secret-docker-not-json
  helm: "3"
  new: |
    apiVersion: v1
    kind: Secret
    metadata: {name: a}
    type: kubernetes.io/dockerconfigjson
    stringData: {".dockerconfigjson": "e30="}
  verdict: rejected
  findings:
    - error invalid-value stringData[.dockerconfigjson]
- id: secret-docker-empty
  helm: "4"
  new: |
    apiVersion: v1
    kind: Secret
    metadata: {name: a}
    type: kubernetes.io/dockerconfigjson
    stringData: {".dockerconfigjson": ""}
  verdict: rejected
  findings:
    - error invalid-value stringData[.dockerconfigjson]
- id: secret-token-no-account
  helm: "3"
  new: |
    apiVersion: v1
    kind: Secret
    metadata: {name: a}
    type: kubernetes.io/service-account-token
  verdict: rejected
  findings:
    - error missing-field metadata.annotations[kubernetes.io/service-account.name]
- id: claim-class-dash
  helm: "4"
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: a}
    spec: {storageClassName: "-", accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}
  verdict: rejected
  findings:
    - error invalid-name spec.storageClassName
- id: claim-source-no-group
  helm: "4"
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: a}
    spec: {dataSourceRef: {kind: A, name: a}, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}
  verdict: rejected
  findings:
    - error missing-field spec.dataSource.apiGroup
- id: claim-source-bad-group
  helm: "3"
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: a}
    spec: {dataSourceRef: {apiGroup: A, kind: A, name: a}, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}
  verdict: rejected
  findings:
    - error invalid-name spec.dataSource.apiGroup
- id: claim-attributes-bad
  helm: "3"
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: a}
    spec: {volumeAttributesClassName: A, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}
  verdict: rejected
  findings:
    - error invalid-name spec.volumeAttributesClassName
- id: volume-local-anywhere
  helm: "4"
  new: |
    apiVersion: v1
    kind: PersistentVolume
    metadata: {name: a}
    spec: {capacity: {storage: 1}, accessModes: [ReadWriteOnce], local: {path: "/a"}}
  verdict: rejected
  findings:
    - error missing-field spec.nodeAffinity
- id: volume-zero
  helm: "3"
  new: |
    apiVersion: v1
    kind: PersistentVolume
    metadata: {name: a}
    spec: {capacity: {storage: 0}, accessModes: [ReadWriteOnce], hostPath: {path: "/a"}}
  verdict: rejected
  findings:
    - error invalid-resources spec.capacity.storage
- id: class-reclaim-recycle
  helm: "3"
  new: |
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: {name: a}
    provisioner: a
    reclaimPolicy: Recycle
  verdict: rejected
  findings:
    - error invalid-value reclaimPolicy
- id: class-empty-topology
  helm: "4"
  new: |
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: {name: a}
    provisioner: a
    allowedTopologies: [{}]
  verdict: rejected
  findings:
    - error missing-field allowedTopologies[0].matchLabelExpressions
- id: driver-capital
  helm: "3"
  new: |
    apiVersion: storage.k8s.io/v1
    kind: CSIDriver
    metadata: {name: A}
    spec: {}
  verdict: rejected
  findings:
    - error invalid-name metadata.name
- id: driver-finalizer
  helm: "4"
  new: |
    apiVersion: storage.k8s.io/v1
    kind: CSIDriver
    metadata: {name: a, finalizers: [a]}
    spec: {}
  verdict: rejected
  findings:
    - error invalid-name metadata.finalizers[0]
- id: role-no-groups
  helm: "3"
  new: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: a}
    rules: [{resources: [pods], verbs: [get]}]
  verdict: rejected
  findings:
    - error missing-field rules[0].apiGroups
- id: role-urls
  helm: "4"
  new: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: a}
    rules: [{nonResourceURLs: ["/a"], verbs: [get]}]
  verdict: rejected
  findings:
    - error invalid-value rules[0].nonResourceURLs
- id: aggregation-bad-value
  helm: "3"
  new: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: a}
    aggregationRule: {clusterRoleSelectors: [{matchExpressions: [{key: a, operator: In, values: ["a b"]}]}]}
  verdict: rejected
  findings:
    - error invalid-label aggregationRule.clusterRoleSelectors[0].matchExpressions[0].values[0]
- id: binding-account-no-namespace
  helm: "4"
  new: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: a}
    roleRef: {apiGroup: "", kind: ClusterRole, name: a}
    subjects: [{kind: ServiceAccount, name: a}]
  verdict: rejected
  findings:
    - error missing-field subjects[0].namespace
- id: binding-account-group
  helm: "3"
  new: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: a}
    roleRef: {apiGroup: "", kind: Role, name: a}
    subjects: [{kind: ServiceAccount, name: a, apiGroup: rbac.authorization.k8s.io}]
  verdict: rejected
  findings:
    - error invalid-value subjects[0].apiGroup
- id: budget-both
  helm: "4"
  new: |
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: a}
    spec: {minAvailable: 0, maxUnavailable: 1}
  verdict: rejected
  findings:
    - error invalid-value spec
- id: budget-bad-value
  helm: "3"
  new: |
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: a}
    spec: {selector: {matchExpressions: [{key: a, operator: In, values: ["a b"]}]}}
  verdict: rejected
  findings:
    - error invalid-label spec.selector.matchExpressions[0].values[0]
- id: autoscaler-no-version
  helm: "3"
  new: |
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {name: a}
    spec: {scaleTargetRef: {kind: Deployment, name: a}, maxReplicas: 1}
  verdict: rejected
  findings:
    - error invalid-value spec.scaleTargetRef.apiVersion
- id: autoscaler-max-below-min
  helm: "4"
  new: |
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {name: a}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, minReplicas: 2, maxReplicas: 1}
  verdict: rejected
  findings:
    - error invalid-value spec.maxReplicas
- id: autoscaler-to-zero
  helm: "3"
  new: |
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {name: a}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, minReplicas: 0, maxReplicas: 1}
  verdict: rejected
  findings:
    - error invalid-value spec.minReplicas
- id: priority-reserved
  helm: "4"
  new: |
    apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: {name: system-shop}
    value: 1
  verdict: rejected
  findings:
    - error invalid-name metadata.name
- id: priority-too-high
  helm: "3"
  new: |
    apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: {name: a}
    value: 1000000001
  verdict: rejected
  findings:
    - error invalid-value value
- id: quota-misspelt
  helm: "4"
  new: |
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: a}
    spec: {hard: {deployments: 1}}
  verdict: rejected
  findings:
    - error invalid-resources spec.hard.deployments
- id: quota-scope-mismatch
  helm: "3"
  new: |
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: a}
    spec: {hard: {services: 1}, scopes: [Terminating]}
  verdict: rejected
  findings:
    - error invalid-value spec.scopes
- id: limits-default-over-max
  helm: "4"
  new: |
    apiVersion: v1
    kind: LimitRange
    metadata: {name: a}
    spec: {limits: [{type: Container, default: {cpu: 2}, max: {cpu: 1}}]}
  verdict: rejected
  findings:
    - error invalid-resources spec.limits[0].default.cpu
- id: webhook-short-name
  helm: "3"
  new: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: a}
    webhooks: [{name: shop.test, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}}]
  verdict: rejected
  findings:
    - error invalid-name webhooks[0].name
- id: webhook-some-effects
  helm: "4"
  new: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: a}
    webhooks: [{name: a.example.test, sideEffects: Some, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}}]
  verdict: rejected
  findings:
    - error invalid-value webhooks[0].sideEffects
- id: webhook-plain-http
  helm: "3"
  new: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: a}
    webhooks: [{name: a.example.test, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "http://example.test"}}]
  verdict: rejected
  findings:
    - error invalid-value webhooks[0].clientConfig.url
- id: webhook-star-first
  helm: "4"
  new: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: a}
    webhooks: [{name: a.example.test, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}, rules: [{operations: [CREATE], apiGroups: [a], apiVersions: [v1], resources: ["*", pods]}]}]
  verdict: rejected
  findings:
    - error invalid-value webhooks[0].rules[0].resources
- id: webhook-bad-condition
  helm: "3"
  new: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: a}
    webhooks: [{name: a.example.test, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}, matchConditions: [{name: a, expression: "1 +"}]}]
  verdict: rejected
  findings:
    - error invalid-value webhooks[0].matchConditions[0].expression
- id: api-service-misnamed
  helm: "4"
  new: |
    apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    metadata: {name: a}
    spec: {group: example.test, version: v1, groupPriorityMinimum: 1, versionPriority: 1}
  verdict: rejected
  findings:
    - error invalid-name metadata.name
- id: runtime-handler
  helm: "3"
  new: |
    apiVersion: node.k8s.io/v1
    kind: RuntimeClass
    metadata: {name: a}
    handler: a.b
  verdict: rejected
  findings:
    - error invalid-name handler
- id: namespace-dotted
  helm: "3"
  new: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: a.b}
  verdict: rejected
  findings:
    - error invalid-name metadata.name
- id: look-alikes
  helm: "3"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: label-longest, labels: {a: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx, b: ""}}
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: secret-tls-empty}
    type: kubernetes.io/tls
    stringData: {tls.crt: "", tls.key: ""}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: claim-class-empty}
    spec: {storageClassName: "", accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: claim-single-pod}
    spec: {accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1}}}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: claim-source-dropped}
    spec: {dataSource: {kind: A, name: ""}, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: claim-source-other-namespace}
    spec: {dataSourceRef: {kind: A, name: a, namespace: b}, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}
    ---
    apiVersion: v1
    kind: PersistentVolume
    metadata: {name: volume-secret-dotted}
    spec: {capacity: {storage: 1}, accessModes: [ReadWriteOnce], csi: {driver: a, volumeHandle: a, nodePublishSecretRef: {name: a.b, namespace: a}}}
    ---
    apiVersion: v1
    kind: PersistentVolume
    metadata: {name: volume-stage-secret}
    spec: {capacity: {storage: 1}, accessModes: [ReadWriteOnce], csi: {driver: a, volumeHandle: a, nodeStageSecretRef: {name: A}}}
    ---
    apiVersion: storage.k8s.io/v1
    kind: CSIDriver
    metadata: {name: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx}
    spec: {}
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: "Shop:reader"}
    ---
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: A_b}
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: autoscaler-container}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 1, metrics: [{type: ContainerResource, containerResource: {name: cpu, container: a, target: {type: Utilization, averageUtilization: 1}}}]}
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: webhook-star-last}
    webhooks: [{name: a.example.test, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}, rules: [{operations: [CREATE], apiGroups: [a], apiVersions: [v1], resources: [pods, "*"]}]}]
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: webhook-star-subresource}
    webhooks: [{name: a.example.test, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}, rules: [{operations: [CREATE], apiGroups: [a], apiVersions: [v1], resources: ["*", pods/exec]}]}]
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: webhook-optional-condition}
    webhooks: [{name: a.example.test, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}, matchConditions: [{name: a, expression: "object.?a.orValue(1) == 1"}]}]
  verdict: accepted
