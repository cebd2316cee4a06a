Ingress:
  fields:
    spec: {is: Spec, always: true}
  code: [network.class_annotation]
Spec:
  some_of: [rules, defaultBackend]
  fields:
    ingressClassName: dns-subdomain
    defaultBackend: Backend
    rules: [Rule]
    tls: [TLS]
Rule:
  fields:
    host: {code: network.rule_host}
    http: HTTP
HTTP:
  required: [paths]
  fields: {paths: [Path]}
Path:
  required: [pathType]
  fields:
    pathType: &types {enum: [Exact, Prefix, ImplementationSpecific], since: 18}
    backend: {is: Backend, always: true}
  code: [network.url_path]
Backend:
  one_of: [service, resource]
  fields: {service: Service, resource: Resource}
Service:
  required: [name]
  fields:
    name: {all: [{is: dns-1035-label, until: 35}, {is: dns-label, since: 36}]}
    port: {is: Port, always: true}
Port:
  rule: invalid-port
  one_of: [name, number]
  fields:
    name: port-name
    number: {code: common.port_number}
Resource:
  required: [kind, name]
  fields: {apiGroup: dns-subdomain, kind: path-segment, name: path-segment}
TLS:
  fields:
    hosts: [{code: network.host}]
    secretName: {is: dns-subdomain, excuse: tls-secret}

BetaIngress:
  like: Ingress
  fields:
    spec: {is: BetaSpec, always: true}
BetaSpec:
  some_of: [rules, backend]
  fields:
    ingressClassName: {is: dns-subdomain, since: 18}
    backend: BetaBackend
    rules: [{code: network.beta_rule}]
    tls: [BetaTLS]
BetaHTTP:
  required: [paths]
  fields: {paths: [BetaPath]}
BetaPath:
  fields:
    pathType: *types
    backend: {is: BetaBackend, always: true}
  code: [network.url_path]
BetaBackend:
  one_of: [serviceName, resource]
  fields: {serviceName: dns-1035-label, resource: Resource}
  code: [network.beta_port]
BetaTLS:
  fields:
    hosts: [{code: network.host}]

IngressClass:
  fields:
    spec: {is: ClassSpec, always: true}
ClassSpec:
  required: [controller]
  fields:
    controller: {is: domain-path, longest: 250}
    parameters: Parameters
Parameters:
  like: Resource
  fields:
    scope: {enum: [Cluster, Namespace], since: 22}
    namespace: {is: dns-label, required_if: &local {scope: [Namespace]}, only_if: *local, since: 22}
