Namespace:
  fields: {spec: NamespaceSpec}
NamespaceSpec:
  fields:
    finalizers: {each: qualified-name, code: metadata.builtin_finalizers, create_only: true}
Node:
  fields: {spec: NodeSpec}
NodeSpec:
  fields: {taints: [Taint], podCIDRs: [cidr]}
Taint:
  required: [key, effect]
  fields:
    key: label-key
    value: label-value
    effect: {enum: [NoSchedule, PreferNoSchedule, NoExecute]}
PriorityClass:
  fields:
    preemptionPolicy: {enum: [PreemptLowerPriority, Never], since: 19}
  code: [control_plane.priority]
RuntimeClass:
  required: [handler]
  fields:
    handler: dns-label
    overhead: {is: Overhead, since: 18}
    scheduling: Scheduling
Overhead:
  fields:
    podFixed: {code: resources.amounts}
Scheduling:
  fields:
    nodeSelector: {code: metadata.labels}
    tolerations: {each: scheduling.Toleration, code: control_plane.distinct_tolerations}
Lease:
  fields: {spec: LeaseSpec}
LeaseSpec:
  fields:
    leaseDurationSeconds: {min: 1}
    leaseTransitions: {min: 0}
APIService:
  fields:
    spec: {is: APIServiceSpec, always: true}
  code: [control_plane.api_service]
APIServiceSpec:
  required: [version, groupPriorityMinimum, versionPriority]
  fields:
    group: dns-subdomain
    version: dns-1035-label
    groupPriorityMinimum: {min: 1, max: 20000}
    versionPriority: {min: 1, max: 1000}
    service: ServiceReference
ServiceReference:
  required: [namespace, name]
  fields:
    port: {code: common.port_number}
SigningRequest:
  fields:
    spec: {is: SigningSpec, always: true, create_only: true}
SigningSpec:
  required: [request]
  fields:
    signerName: domain-path
    expirationSeconds: {min: 600, since: 22}

system_priorities: {system-cluster-critical: 2000000000, system-node-critical: 2000001000}
