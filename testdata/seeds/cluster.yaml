- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: NAME}
  webhooks:
    - name: check.example.test
      admissionReviewVersions: [v1]
      sideEffects: None
      failurePolicy: Ignore
      timeoutSeconds: 5
      clientConfig: {service: {name: hook, namespace: shop, path: /check, port: 443}, caBundle: YQ==}
      namespaceSelector: {matchLabels: {team: shop}}
      matchConditions: [{name: always, expression: "true"}]
      rules: &rules [{operations: [CREATE, UPDATE], apiGroups: [example.test], apiVersions: [v1], resources: [widgets, widgets/status], scope: Namespaced}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  metadata: {name: NAME}
  webhooks:
    - {name: fill.example.test, admissionReviewVersions: [v1, v1beta1], sideEffects: NoneOnDryRun, reinvocationPolicy: IfNeeded, clientConfig: {url: "https://hook.example.test/fill"}}
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingWebhookConfiguration
  metadata: {name: NAME}
  webhooks: [{name: fill.example.test, clientConfig: {service: {name: hook, namespace: shop}}, rules: *rules}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: NAME}
  spec:
    failurePolicy: Fail
    paramKind: {apiVersion: v1, kind: ConfigMap}
    matchConstraints: {resourceRules: *rules}
    validations: [{expression: object.spec.size < 5, message: too big, reason: Invalid}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: NAME}
  spec: {policyName: sizes, validationActions: [Deny, Audit], paramRef: {name: sizes, parameterNotFoundAction: Allow}}
- apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  metadata: {name: v1.NAME.example.test}
  spec: {group: NAME.example.test, version: v1, groupPriorityMinimum: 100, versionPriority: 100, insecureSkipTLSVerify: true, service: {name: api, namespace: shop}}
- apiVersion: node.k8s.io/v1
  kind: RuntimeClass
  metadata: {name: NAME}
  handler: runsc
  overhead: {podFixed: {cpu: 100m}}
  scheduling: {nodeSelector: {sandbox: "true"}, tolerations: [{key: sandbox, operator: Exists}]}
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: NAME}, spec: {holderIdentity: a, leaseDurationSeconds: 15}}
- apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: FlowSchema
  metadata: {name: NAME}
  spec:
    matchingPrecedence: 500
    priorityLevelConfiguration: {name: workload-low}
    distinguisherMethod: {type: ByUser}
    rules:
      - subjects: [{kind: ServiceAccount, serviceAccount: {name: shop, namespace: shop}}]
        resourceRules: [{verbs: [list], apiGroups: [""], resources: [pods], namespaces: ["*"]}]
        nonResourceRules: [{verbs: [get], nonResourceURLs: [/healthz]}]
- apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: PriorityLevelConfiguration
  metadata: {name: NAME}
  spec: {type: Limited, limited: {nominalConcurrencyShares: 10, limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4, queueLengthLimit: 50}}}}
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaimTemplate
  metadata: {name: NAME}
  spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.test, allocationMode: ExactCount, count: 2}}]}}}
