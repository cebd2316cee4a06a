# Dynamic resource allocation, as of resource.k8s.io/v1.
DeviceClass:
  fields: {spec: ClassSpec}
ClassSpec:
  fields:
    selectors: &selectors {each: Selector, longest: 32}
    config: &config {each: Config, longest: 32}
Selector:
  required: [cel]
  fields: {cel: Expression}
Expression:
  required: [expression]
  fields:
    expression: {code: control_plane.cel_syntax, longest: 10240}
Config:
  required: [opaque]
  fields: {opaque: Opaque}
Opaque:
  required: [driver, parameters]
  fields: {driver: driver-name}
Claim:
  fields: {spec: ClaimSpec}
ClaimTemplate:
  fields: {spec: TemplateSpec}
TemplateSpec:
  fields: {metadata: common.Metadata, spec: ClaimSpec}
ClaimSpec:
  fields: {devices: Devices}
Devices:
  fields:
    requests: {each: Request, unique: name, longest: 32}
    config: *config
Request:
  required: [name]
  one_of: [exactly, firstAvailable]
  fields:
    name: dns-label
    exactly: Exact
    firstAvailable: {each: Alternative, unique: name, longest: 8}
Exact:
  required: [deviceClassName]
  fields:
    deviceClassName: dns-subdomain
    selectors: *selectors
    allocationMode: {enum: [ExactCount, All]}
    count: {min: 1, only_if: {allocationMode: [ExactCount]}}
Alternative:
  like: Exact
  required: [name, deviceClassName]
  fields: {name: dns-label}
