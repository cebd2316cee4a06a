ResourceQuota:
  fields: {spec: QuotaSpec}
QuotaSpec:
  fields:
    hard: {code: resources.hard_limits}
    scopes:
      each: &scope
        enum: [Terminating, NotTerminating, BestEffort, NotBestEffort, PriorityClass]
        enum_since: {CrossNamespacePodAffinity: 22, VolumeAttributesClass: 33}
    scopeSelector: ScopeSelector
  code: [resources.scopes]
ScopeSelector:
  fields: {matchExpressions: [ScopeExpression]}
ScopeExpression:
  required: [scopeName, operator]
  fields:
    scopeName: *scope
    operator: {enum: [In, NotIn, Exists, DoesNotExist]}
    values: {required_if: &lists {operator: [In, NotIn]}, only_if: *lists}
LimitRange:
  fields: {spec: RangeSpec}
RangeSpec:
  fields:
    limits: {each: Limit, unique: type}
Limit:
  required: [type]
  code: [resources.limit]

# The resources that a quota may name without a domain, besides huge pages.
counted: [pods, services, replicationcontrollers, resourcequotas, secrets, configmaps, persistentvolumeclaims,
  services.nodeports, services.loadbalancers]
compute: [cpu, memory, requests.cpu, requests.memory, limits.cpu, limits.memory]
storage: [ephemeral-storage, requests.ephemeral-storage, limits.ephemeral-storage, requests.storage]
# Pairs of scopes that no pod can be in at once. They take no operator but Exists.
opposites: [[BestEffort, NotBestEffort], [Terminating, NotTerminating]]
