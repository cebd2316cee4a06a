Service:
  fields:
    spec: {is: Spec, always: true}
  code: [annotations]
Spec:
  fields:
    type: {enum: [ClusterIP, NodePort, LoadBalancer, ExternalName]}
    ports: {each: Port, all: [{unique: name, rule: invalid-port}], code: ports}
    selector: {code: metadata.labels}
    sessionAffinity: {enum: [None, ClientIP]}
    sessionAffinityConfig: Affinity
    externalIPs: [{code: common.reachable_ip}]
    externalName: {required_if: {type: [ExternalName]}}
    externalTrafficPolicy: {enum: [Cluster, Local]}
    internalTrafficPolicy: {enum: [Cluster, Local], since: 22}
    healthCheckNodePort: {code: common.port_number}
    loadBalancerSourceRanges: {each: {code: source_range}, only_if: &balancer {type: [LoadBalancer]}}
    allocateLoadBalancerNodePorts: {only_if: *balancer, since: 22}
    loadBalancerClass: {is: qualified-name, only_if: *balancer, since: 22}
    ipFamilies: {each: {enum: [IPv4, IPv6]}, unique: true, only_if: &in-cluster {type: [ClusterIP, NodePort, LoadBalancer]}, since: 21}
    ipFamilyPolicy: {enum: [SingleStack, PreferDualStack, RequireDualStack], only_if: *in-cluster, since: 21}
    trafficDistribution: {enum: [PreferClose], enum_since: {PreferSameZone: 34, PreferSameNode: 34}, since: 31}
  code: [spec]
Port:
  rule: invalid-port
  fields:
    name: {is: dns-label}
    port: {code: common.port_number, required: true, rule: invalid-port}
    targetPort: {code: common.port}
    nodePort: {code: common.port_number}
    protocol: {enum: [TCP, UDP], enum_since: {SCTP: 19}}
    appProtocol: {is: qualified-name, since: 19}
Affinity:
  fields: {clientIP: ClientIP}
ClientIP:
  fields:
    timeoutSeconds: {min: 1, max: 86400}
