Webhooks:
  fields:
    webhooks: {each: Webhook, all: [{unique: name, excuse: webhook-names}]}
BetaWebhooks:
  fields: {webhooks: [BetaWebhook]}
Webhook:
  required: [name, sideEffects, admissionReviewVersions]
  fields:
    name: full-name
    clientConfig: {is: ClientConfig, always: true}
    rules: [Rule]
    failurePolicy: &failure {enum: [Fail, Ignore]}
    matchPolicy: &match {enum: [Exact, Equivalent]}
    sideEffects: {enum: [None, NoneOnDryRun], excuse: side-effects}
    timeoutSeconds: {min: 1, max: 30}
    reinvocationPolicy: {enum: [Never, IfNeeded]}
    namespaceSelector: common.Selector
    objectSelector: common.Selector
    admissionReviewVersions: {each: dns-1035-label, unique: true, code: control_plane.review_versions}
    matchConditions: &conditions {each: Condition, unique: name, longest: 64, since: 28}
BetaWebhook:
  like: Webhook
  required: [name]
  fields:
    sideEffects: {enum: [None, NoneOnDryRun, Some, Unknown]}
ClientConfig:
  one_of: [url, service]
  fields:
    url: {code: control_plane.webhook_url}
    service: Service
Service:
  required: [namespace, name]
  fields:
    port: {code: common.port_number}
    path: {code: control_plane.service_path}
Rule:
  required: [operations, apiGroups, apiVersions, resources]
  fields:
    operations: {each: {enum: ["*", CREATE, UPDATE, DELETE, CONNECT]}, code: control_plane.star_alone}
    apiGroups: {code: control_plane.star_alone}
    apiVersions: {each: not-empty, code: control_plane.star_alone}
    resources: {each: not-empty, code: control_plane.resource_stars}
    resourceNames: {each: path-segment, unique: true}
    scope: {enum: ["*", Cluster, Namespaced]}
Condition:
  required: [name, expression]
  fields:
    name: qualified-name
    expression: &expression {code: control_plane.cel_syntax}

Policy:
  fields:
    spec: {is: PolicySpec, always: true}
PolicySpec:
  required: [matchConstraints]
  some_of: [validations, auditAnnotations]
  fields:
    failurePolicy: *failure
    paramKind: ParamKind
    matchConstraints: Constraints
    matchConditions: *conditions
    variables: [Variable]
    validations: [Validation]
    auditAnnotations: {each: AuditAnnotation, unique: key, longest: 20}
ParamKind:
  required: [apiVersion, kind]
  fields:
    apiVersion: {code: control_plane.group_version}
    kind: {code: control_plane.kind_name}
Resources:
  fields:
    matchPolicy: *match
    namespaceSelector: common.Selector
    objectSelector: common.Selector
    resourceRules: [Rule]
    excludeResourceRules: [Rule]
Constraints: {like: Resources, required: [resourceRules]}
Variable:
  required: [name, expression]
  fields: {name: identifier, expression: *expression}
Validation:
  required: [expression]
  fields:
    expression: *expression
    messageExpression: *expression
    message: {code: control_plane.one_line}
    reason: {enum: [Forbidden, Invalid, RequestEntityTooLarge]}
AuditAnnotation:
  required: [key, valueExpression]
  fields: {key: label-value, valueExpression: *expression}
PolicyBinding:
  fields:
    spec: {is: BindingSpec, always: true}
BindingSpec:
  required: [policyName, validationActions]
  fields:
    policyName: dns-subdomain
    paramRef: ParamRef
    matchResources: Resources
    validationActions: {each: {enum: [Deny, Warn, Audit]}, unique: true, code: control_plane.deny_or_warn}
ParamRef:
  required: [parameterNotFoundAction]
  one_of: [name, selector]
  fields:
    name: path-segment
    selector: common.Selector
    parameterNotFoundAction: {enum: [Allow, Deny]}
