NetworkPolicy:
  fields: {spec: PolicySpec}
PolicySpec:
  fields:
    podSelector: common.Selector
    ingress: [PolicyRule]
    egress: [PolicyRule]
    policyTypes: {each: {enum: [Ingress, Egress]}, longest: 2}
PolicyRule:
  fields: {ports: [PolicyPort], from: [Peer], to: [Peer]}
PolicyPort:
  rule: invalid-port
  fields:
    protocol: &protocol {enum: [TCP, UDP, SCTP]}
    port: {code: common.port}
    endPort: {code: common.port_number, since: 22}
  code: [port_range]
Peer:
  some_of: [podSelector, namespaceSelector, ipBlock]
  fields: {podSelector: common.Selector, namespaceSelector: common.Selector, ipBlock: Block}
  code: [block_alone]
Block:
  required: [cidr]
  fields: {cidr: cidr, except: [cidr]}
  code: [exceptions]

Endpoints:
  fields: {subsets: [Subset]}
Subset:
  some_of: [addresses, notReadyAddresses]
  fields:
    addresses: [Address]
    notReadyAddresses: [Address]
    ports: {each: Port, code: named_ports}
Address:
  required: [ip]
  fields:
    ip: {code: common.reachable_ip}
    hostname: dns-label
    nodeName: dns-subdomain
Port:
  rule: invalid-port
  fields:
    name: dns-label
    port: {code: common.port_number, required: true, rule: invalid-port}
    protocol: *protocol
    appProtocol: {is: qualified-name, since: 19}

EndpointSlice:
  required: [addressType]
  fields:
    addressType: {enum: [IPv4, IPv6, FQDN]}
    endpoints: {each: Endpoint, longest: 1000}
    ports: {each: SlicePort, all: [{unique: name, rule: invalid-port}]}
Endpoint:
  required: [addresses]
  fields:
    addresses: {each: {code: slice_address}, longest: 100}
    hostname: dns-label
    nodeName: {is: dns-subdomain, since: 21}
    topology: {code: metadata.labels, longest: 16}
    hints: {is: Hints, since: 24}
Hints:
  fields:
    forZones: {each: Zone, unique: name, longest: 8}
    forNodes: {each: NodeHint, unique: name, longest: 8, since: 34}
Zone:
  fields: {name: label-value}
NodeHint:
  required: [name]
  fields: {name: dns-subdomain}
SlicePort:
  rule: invalid-port
  fields:
    name: {code: optional_label}
    protocol: *protocol
    appProtocol: qualified-name

ServiceCIDR:
  fields:
    spec: {is: Ranges, always: true}
Ranges:
  required: [cidrs]
  fields:
    cidrs: {each: cidr, unique: true, longest: 2}
