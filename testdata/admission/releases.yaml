# Releases on a cluster that holds something. `cluster` leaves out the default namespace and the old side's objects.

- id: namespace-absent-for-two
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a, namespace: jobs}
    data: {mode: a}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: b, namespace: jobs}
    data: {mode: a}
  verdict: rejected
  findings:
    - error namespace-missing metadata.namespace

- id: namespace-of-the-server
  helm: "3"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a, namespace: kube-public}
    data: {mode: a}
  verdict: accepted

- id: priority-two-defaults
  helm: "3"
  cluster: |
    apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: {name: first}
    value: 100
    globalDefault: true
  new: |
    apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: {name: second}
    value: 100
    globalDefault: true
  verdict: rejected
  findings:
    - error pod-class globalDefault

- id: priority-preemption-without-class
  helm: "4"
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      preemptionPolicy: Never
      containers: [{name: main, image: "web:1"}]
  verdict: rejected
  findings:
    - error pod-class spec.preemptionPolicy

- id: priority-number-of-default-class
  helm: "3"
  cluster: |
    apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: {name: first}
    value: 100
    globalDefault: true
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      priority: 100
      containers: [{name: main, image: "web:1"}]
  verdict: accepted

- id: runtime-class-comes-after-pod
  helm: "3"
  new: |
    apiVersion: node.k8s.io/v1
    kind: RuntimeClass
    metadata: {name: sandbox}
    handler: sandbox
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      runtimeClassName: sandbox
      containers: [{name: main, image: "web:1"}]
  verdict: rejected
  findings:
    - error pod-class spec.runtimeClassName

- id: runtime-class-absent-for-workload
  helm: "4"
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 1
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          runtimeClassName: sandbox
          containers: [{name: main, image: "web:1"}]
  verdict: accepted
  findings:
    - warning pods-refused spec.template.spec.runtimeClassName

- id: runtime-class-other-nodes
  helm: "3"
  cluster: |
    apiVersion: node.k8s.io/v1
    kind: RuntimeClass
    metadata: {name: sandbox}
    handler: sandbox
    scheduling: {nodeSelector: {pool: a}}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      runtimeClassName: sandbox
      nodeSelector: {pool: b}
      containers: [{name: main, image: "web:1"}]
  verdict: rejected
  findings:
    - error pod-class spec.nodeSelector.pool

- id: runtime-overhead-counts
  helm: "4"
  cluster: |
    apiVersion: node.k8s.io/v1
    kind: RuntimeClass
    metadata: {name: sandbox}
    handler: sandbox
    overhead: {podFixed: {cpu: 200m}}
    ---
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: budget, namespace: default}
    spec: {hard: {cpu: "1"}}
    status: {hard: {cpu: "1"}, used: {cpu: "0"}}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      runtimeClassName: sandbox
      containers: [{name: main, image: "web:1", resources: {requests: {cpu: 900m}}}]
  verdict: rejected
  findings:
    - error quota-exceeded spec.containers[0].resources.requests.cpu

- id: range-default-satisfies-quota
  helm: "3"
  cluster: |
    apiVersion: v1
    kind: LimitRange
    metadata: {name: bounds, namespace: default}
    spec:
      limits: [{type: Container, defaultRequest: {cpu: 500m}}]
    ---
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: budget, namespace: default}
    spec: {hard: {cpu: "1"}}
    status: {hard: {cpu: "1"}, used: {cpu: "0"}}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
  verdict: accepted

- id: range-default-fills-quota
  helm: "4"
  cluster: |
    apiVersion: v1
    kind: LimitRange
    metadata: {name: bounds, namespace: default}
    spec:
      limits: [{type: Container, defaultRequest: {cpu: 500m}}]
    ---
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: budget, namespace: default}
    spec: {hard: {cpu: "1"}}
    status: {hard: {cpu: "1"}, used: {cpu: "0"}}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 3
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
  verdict: accepted
  findings:
    - warning pods-refused spec.template.spec.containers[0].resources.requests.cpu

- id: range-pod-needs-a-limit
  helm: "3"
  cluster: |
    apiVersion: v1
    kind: LimitRange
    metadata: {name: bounds, namespace: default}
    spec:
      limits: [{type: Pod, max: {cpu: "1"}}]
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers: [{name: main, image: "web:1"}]
  verdict: rejected
  findings:
    - error limit-range spec.containers[0].resources.limits.cpu

- id: range-comes-before-pod-security
  helm: "3"
  cluster: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: guarded, labels: {pod-security.kubernetes.io/enforce: baseline}}
    ---
    apiVersion: v1
    kind: LimitRange
    metadata: {name: bounds, namespace: guarded}
    spec:
      limits: [{type: Container, max: {cpu: "1"}}]
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: web, namespace: guarded}
    spec:
      hostPID: true
      containers: [{name: main, image: "web:1", resources: {limits: {cpu: 2}}}]
  verdict: rejected
  findings:
    - error limit-range spec.containers[0].resources.limits.cpu

- id: range-claim-template
  helm: "3"
  cluster: |
    apiVersion: v1
    kind: LimitRange
    metadata: {name: bounds, namespace: default}
    spec:
      limits: [{type: PersistentVolumeClaim, max: {storage: 1Gi}}]
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: web}
    spec:
      replicas: 1
      podManagementPolicy: Parallel
      volumeClaimTemplates:
        - metadata: {name: data}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
  verdict: accepted
  findings:
    - warning pods-refused spec.volumeClaimTemplates[0].spec.resources.requests.storage

- id: security-label-misspelt
  helm: "3"
  new: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: guarded, labels: {pod-security.kubernetes.io/enforce: strict}}
  verdict: rejected
  findings:
    - error pod-security metadata.labels[pod-security.kubernetes.io/enforce]

- id: security-label-unknown
  helm: "4"
  new: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: guarded, labels: {pod-security.kubernetes.io/enforced: baseline}}
  verdict: accepted

- id: security-pin-without-v
  helm: "3"
  new: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: guarded, labels: {pod-security.kubernetes.io/enforce-version: "1.30"}}
  verdict: rejected
  findings:
    - error pod-security metadata.labels[pod-security.kubernetes.io/enforce-version]

- id: security-no-replicas
  helm: "3"
  cluster: |
    apiVersion: v1
    kind: Namespace
    metadata: {name: guarded, labels: {pod-security.kubernetes.io/enforce: baseline}}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: guarded}
    spec:
      replicas: 0
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          hostPID: true
          containers: [{name: main, image: "web:1"}]
  verdict: accepted

- id: quota-without-status
  helm: "3"
  cluster: |
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: budget, namespace: default}
    spec: {hard: {configmaps: "0"}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: a}
  verdict: accepted

- id: quota-not-yet-counted
  helm: "3"
  cluster: |
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: budget, namespace: default}
    spec: {hard: {configmaps: "5"}}
    status: {hard: {configmaps: "5"}, used: {}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: a}
  verdict: rejected
  findings:
    - error quota-exceeded

- id: quota-rename-needs-both
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a}
    data: {mode: a}
  cluster: |
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: budget, namespace: default}
    spec: {hard: {configmaps: "1"}}
    status: {hard: {configmaps: "1"}, used: {configmaps: "1"}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: b}
    data: {mode: a}
  verdict: rejected
  findings:
    - error quota-exceeded

- id: quota-update-adds-nothing
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: a}
  cluster: |
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: budget, namespace: default}
    spec: {hard: {configmaps: "0"}}
    status: {hard: {configmaps: "0"}, used: {configmaps: "1"}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: b}
  verdict: accepted

- id: quota-counts-any-kind
  helm: "4"
  cluster: |
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: budget, namespace: default}
    spec: {hard: {count/deployments.apps: "0"}}
    status: {hard: {count/deployments.apps: "0"}, used: {count/deployments.apps: "0"}}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 1
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
  verdict: rejected
  findings:
    - error quota-exceeded

- id: quota-scope-misses
  helm: "3"
  cluster: |
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: budget, namespace: default}
    spec: {hard: {pods: "0"}, scopes: [BestEffort]}
    status: {hard: {pods: "0"}, used: {pods: "0"}}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers: [{name: main, image: "web:1", resources: {requests: {cpu: 1}}}]
  verdict: accepted

- id: quota-scope-matches
  helm: "3"
  cluster: |
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: budget, namespace: default}
    spec: {hard: {pods: "0"}, scopes: [BestEffort]}
    status: {hard: {pods: "0"}, used: {pods: "0"}}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers: [{name: main, image: "web:1"}]
  verdict: rejected
  findings:
    - error quota-exceeded

- id: quota-limit-stands-for-request
  helm: "4"
  cluster: |
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: budget, namespace: default}
    spec: {hard: {cpu: "1"}}
    status: {hard: {cpu: "1"}, used: {cpu: "0"}}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: web}
    spec:
      containers: [{name: main, image: "web:1", resources: {limits: {cpu: 1}}}]
  verdict: accepted

- id: quota-more-replicas
  helm: "3"
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1", resources: {requests: {cpu: 500m}}}]
  cluster: |
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: budget, namespace: default}
    spec: {hard: {cpu: "1"}}
    status: {hard: {cpu: "1"}, used: {cpu: "1"}}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 3
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1", resources: {requests: {cpu: 500m}}}]
  verdict: accepted
  findings:
    - warning pods-refused spec.template.spec.containers[0].resources.requests.cpu

- id: quota-no-room-to-surge
  helm: "4"
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1", resources: {requests: {cpu: 500m}}}]
  cluster: |
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: budget, namespace: default}
    spec: {hard: {cpu: "1"}}
    status: {hard: {cpu: "1"}, used: {cpu: "1"}}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:2", resources: {requests: {cpu: 500m}}}]
  verdict: accepted
  findings:
    - warning pods-refused spec.template.spec.containers[0].resources.requests.cpu

- id: quota-room-to-surge
  helm: "3"
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1", resources: {requests: {cpu: 500m}}}]
  cluster: |
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: budget, namespace: default}
    spec: {hard: {cpu: 1500m}}
    status: {hard: {cpu: 1500m}, used: {cpu: "1"}}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:2", resources: {requests: {cpu: 500m}}}]
  verdict: accepted

- id: quota-full-and-unchanged
  helm: "4"
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1", resources: {requests: {cpu: 500m}}}]
  cluster: |
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: budget, namespace: default}
    spec: {hard: {cpu: "1"}}
    status: {hard: {cpu: "1"}, used: {cpu: "1"}}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1", resources: {requests: {cpu: 500m}}}]
  verdict: accepted

- id: policy-on-pods
  helm: "3"
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [pods]}]
      validations:
        - expression: "'team' in object.metadata.labels"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 1
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
  verdict: accepted
  findings:
    - warning pods-refused spec.template.metadata.labels.team

- id: policy-on-replica-sets
  helm: "4"
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [apps], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [replicasets]}]
      validations:
        - expression: "object.spec.replicas > 1"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 1
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
  verdict: accepted
  findings:
    - warning pods-refused spec.replicas

- id: policy-sees-the-owner
  helm: "3"
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [pods]}]
      validations:
        - expression: "object.metadata.ownerReferences[0].kind == 'ReplicaSet'"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 1
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
  verdict: accepted

- id: policy-warns
  helm: "3"
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [configmaps]}]
      validations:
        - expression: "object.data.mode == 'b'"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Warn]
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: a}
  verdict: accepted
  findings:
    - warning policy-violated data.mode

- id: policy-audits
  helm: "4"
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [configmaps]}]
      validations:
        - expression: "object.data.mode == 'b'"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Audit]
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: a}
  verdict: accepted
  findings:
    - note policy-violated data.mode

- id: policy-hook-lacks-the-label
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [configmaps]}]
      validations:
        - expression: "has(object.metadata.labels)"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings, annotations: {helm.sh/hook: pre-install}}
    data: {mode: a}
  verdict: rejected
  findings:
    - error policy-violated metadata.labels

- id: policy-sees-last-applied
  helm: "kubectl"
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [configmaps]}]
      validations:
        - expression: "size(object.metadata.annotations) == 1"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: a}
  verdict: accepted

- id: policy-unchanged-kubectl
  helm: "kubectl"
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: a}
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [configmaps]}]
      validations:
        - expression: "false"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: a}
  verdict: accepted

- id: policy-unchanged-helm-3
  helm: "3"
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: a}
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [configmaps]}]
      validations:
        - expression: "false"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: a}
  verdict: accepted

- id: policy-unchanged-helm-4
  helm: "4"
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: a}
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [configmaps]}]
      validations:
        - expression: "false"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: a}
  verdict: rejected
  findings:
    - error policy-violated

- id: policy-old-object
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: a}
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: [UPDATE], resources: [configmaps]}]
      validations:
        - expression: "object.data.mode == oldObject.data.mode"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: b}
  verdict: rejected
  findings:
    - error policy-violated data.mode

- id: policy-deletion-helm-3
  helm: "3"
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a}
    data: {mode: a}
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: [DELETE], resources: [configmaps]}]
      validations:
        - expression: "oldObject.data.mode != 'a'"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: b}
    data: {mode: a}
  verdict: accepted
  findings:
    - note policy-violated

- id: policy-deletion-helm-4
  helm: "4"
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a}
    data: {mode: a}
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: [DELETE], resources: [configmaps]}]
      validations:
        - expression: "oldObject.data.mode != 'a'"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: b}
    data: {mode: a}
  verdict: rejected
  findings:
    - error policy-violated

- id: policy-release-record
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [secrets]}]
      validations:
        - expression: "object.type == 'Opaque'"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: a}
  verdict: rejected
  findings:
    - error policy-violated

- id: policy-release-record-labels
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [secrets]}]
      validations:
        - expression: "object.metadata.labels.owner == 'helm' && object.metadata.labels.version == '1'"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: a}
  verdict: accepted

- id: policy-release-record-update
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: [UPDATE], resources: [secrets]}]
      validations:
        - expression: "false"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: a}
  verdict: accepted

- id: policy-sees-an-address
  helm: "3"
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [services]}]
      validations:
        - expression: "!has(object.spec.clusterIP)"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: mail}
    spec: {type: NodePort, ports: [{port: 25}]}
  verdict: rejected
  findings:
    - error policy-violated spec.clusterIP

- id: policy-sees-its-own-version
  helm: "3"
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [autoscaling], apiVersions: [v2], operations: [CREATE, UPDATE], resources: [horizontalpodautoscalers]}]
      validations:
        - expression: "object.spec.metrics[0].resource.target.averageUtilization == 60"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {maxReplicas: 3, targetCPUUtilizationPercentage: 60, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
  verdict: accepted

- id: policy-sees-the-default-class
  helm: "4"
  cluster: |
    apiVersion: networking.k8s.io/v1
    kind: IngressClass
    metadata: {name: edge, annotations: {ingressclass.kubernetes.io/is-default-class: "true"}}
    spec: {controller: example.test/edge}
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [networking.k8s.io], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [ingresses]}]
      validations:
        - expression: "object.spec.ingressClassName == 'edge'"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
  new: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: web}
    spec: {rules: [{host: web.example.test}]}
  verdict: accepted

- id: policy-param-in-the-objects-namespace
  helm: "3"
  cluster: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: limits, namespace: default}
    data: {max: "2"}
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      paramKind: {apiVersion: v1, kind: ConfigMap}
      matchConstraints:
        resourceRules: [{apiGroups: [apps], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [deployments]}]
      validations:
        - expression: "object.spec.replicas <= int(params.data.max)"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
      paramRef: {name: limits, parameterNotFoundAction: Deny}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 3
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
  verdict: rejected
  findings:
    - error policy-violated spec.replicas

- id: policy-param-for-a-cluster-wide-object
  helm: "4"
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      paramKind: {apiVersion: v1, kind: ConfigMap}
      matchConstraints:
        resourceRules: [{apiGroups: [scheduling.k8s.io], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [priorityclasses]}]
      validations:
        - expression: "true"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
      paramRef: {name: limits, parameterNotFoundAction: Allow}
  new: |
    apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: {name: first}
    value: 100
  verdict: rejected
  findings:
    - error policy-violated

- id: policy-param-kind-not-served
  helm: "3"
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      paramKind: {apiVersion: example.test/v1, kind: Limit}
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [configmaps]}]
      validations:
        - expression: "true"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
      paramRef: {name: limits, parameterNotFoundAction: Allow}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: a}
  verdict: rejected
  findings:
    - error policy-violated

- id: policy-on-the-created-namespace
  args: [-n, shop, --create-namespace]
  cluster: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: [CREATE], resources: [namespaces]}]
      validations:
        - expression: "'team' in object.metadata.labels"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: a}
  verdict: rejected
  findings:
    - error policy-violated

- id: policy-brought-by-the-release
  helm: "3"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: a}
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: rule}
    spec:
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [configmaps]}]
      validations:
        - expression: "false"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: rule}
    spec:
      policyName: rule
      validationActions: [Deny]
  verdict: accepted
  findings:
    - warning policy-violated
