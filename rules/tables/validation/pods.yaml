Pod:
  fields:
    spec: {is: Spec, always: true}
  code: [pod]
PodTemplate:
  fields:
    template: {is: Template, always: true}
Template:
  fields:
    metadata: common.Metadata
    spec: {is: Spec, always: true}
  code: [template]
Spec:
  required: [containers]
  fields:
    containers: [containers.Container]
    initContainers: [containers.InitContainer]
    ephemeralContainers: {forbidden: "in a manifest; `kubectl debug` adds these", since: 23, create_only: true}
    volumes: {each: volumes.Volume, unique: name}
    restartPolicy: {enum: [Always, OnFailure, Never]}
    activeDeadlineSeconds: {min: 1, max: 2147483647}
    dnsPolicy: {enum: [ClusterFirst, ClusterFirstWithHostNet, Default, None]}
    dnsConfig: {is: DNSConfig, required_if: {dnsPolicy: [None]}}
    nodeSelector: {code: metadata.labels}
    serviceAccountName: dns-subdomain
    nodeName: dns-subdomain
    hostname: dns-label
    subdomain: dns-label
    priorityClassName: dns-subdomain
    runtimeClassName: dns-subdomain
    preemptionPolicy: {enum: [PreemptLowerPriority, Never], since: 19}
    securityContext: security.PodContext
    affinity: scheduling.Affinity
    tolerations: [scheduling.Toleration]
    topologySpreadConstraints: {each: scheduling.Spread, code: spread_pairs, since: 18}
    schedulingGates: {each: SchedulingGate, unique: name, since: 27}
    readinessGates: [ReadinessGate]
    hostAliases: [HostAlias]
    overhead: {code: resources.amounts, since: 18}
    resources: {code: resources.pod_requirements, since: 34}
    resourceClaims: {each: ResourceClaim, unique: name, since: 34}
    os: {is: OS, since: 24}
  code: [spec]
DNSConfig:
  fields:
    nameservers: {each: ip, longest: 3}
    searches:
      each: {code: search_domain}
      all: [{longest: 6, until: 25}, {longest: 32, since: 26}]
    options: [common.Named]
SchedulingGate:
  required: [name]
  fields: {name: qualified-name}
ReadinessGate:
  required: [conditionType]
  fields: {conditionType: qualified-name}
HostAlias:
  required: [ip]
  fields: {ip: ip, hostnames: [dns-subdomain]}
ResourceClaim:
  required: [name]
  one_of: [resourceClaimName, resourceClaimTemplateName]
  fields: {name: dns-label, resourceClaimName: dns-subdomain, resourceClaimTemplateName: dns-subdomain}
OS:
  required: [name]
  fields:
    name: {enum: [linux, windows]}
