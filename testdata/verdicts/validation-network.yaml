# The server's own checks are the same for every client, so each case names one.
- id: service-no-ports
  helm: "4"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: []}
  verdict: rejected
  findings:
    - error missing-field spec.ports
- id: service-ports-unnamed
  helm: "3"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}, {port: 81}]}
  verdict: rejected
  findings:
    - error invalid-port spec.ports[0].name
- id: service-target-quoted
  helm: "4"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80, targetPort: "8080"}]}
  verdict: rejected
  findings:
    - error invalid-port spec.ports[0].targetPort
- id: service-node-port-on-cluster-ip
  helm: "3"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80, nodePort: 30080}]}
  verdict: rejected
  findings:
    - error invalid-port spec.ports[0].nodePort
- id: service-node-port-twice
  helm: "4"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{name: a, port: 80, nodePort: 30080}, {name: b, port: 81, nodePort: 30080}], type: NodePort}
  verdict: rejected
  findings:
    - error invalid-port spec.ports[1].nodePort
- id: service-headless-node-port
  helm: "3"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], type: NodePort, clusterIP: None}
  verdict: rejected
  findings:
    - error invalid-value spec.clusterIP
- id: service-headless-lower
  helm: "4"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], clusterIP: none}
  verdict: rejected
  findings:
    - error invalid-value spec.clusterIP
- id: service-ips-alone
  helm: "3"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], clusterIPs: [None]}
  verdict: rejected
  findings:
    - error missing-field spec.clusterIP
- id: service-ips-differ
  helm: "4"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], clusterIP: None, clusterIPs: ["10.96.0.9"]}
  verdict: rejected
  findings:
    - error invalid-value spec.clusterIPs
- id: service-policy-on-cluster-ip
  helm: "3"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], externalTrafficPolicy: Local}
  verdict: rejected
  findings:
    - error invalid-value spec.externalTrafficPolicy
- id: service-policy-cluster
  helm: "3"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], externalTrafficPolicy: Cluster}
  verdict: rejected
  findings:
    - error invalid-value spec.externalTrafficPolicy
- id: service-ranges-on-cluster-ip
  helm: "4"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], loadBalancerSourceRanges: ["192.0.2.0/24"]}
  verdict: rejected
  findings:
    - error invalid-value spec.loadBalancerSourceRanges
- id: service-range-no-mask
  helm: "3"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], type: LoadBalancer, loadBalancerSourceRanges: ["192.0.2.1"]}
  verdict: rejected
  findings:
    - error invalid-value spec.loadBalancerSourceRanges[0]
- id: service-class-on-cluster-ip
  helm: "4"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], loadBalancerClass: a}
  verdict: rejected
  findings:
    - error invalid-value spec.loadBalancerClass
- id: service-allocate-on-cluster-ip
  helm: "3"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], allocateLoadBalancerNodePorts: false}
  verdict: rejected
  findings:
    - error invalid-value spec.allocateLoadBalancerNodePorts
- id: service-external-url
  helm: "4"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], type: ExternalName, externalName: "https://example.test"}
  verdict: rejected
  findings:
    - error invalid-name spec.externalName
- id: service-external-with-ip
  helm: "3"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], type: ExternalName, externalName: a., clusterIP: None}
  verdict: rejected
  findings:
    - error invalid-value spec.clusterIP
- id: service-external-with-family
  helm: "4"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], type: ExternalName, externalName: a, ipFamilyPolicy: SingleStack}
  verdict: rejected
  findings:
    - error invalid-value spec.ipFamilyPolicy
- id: service-family-bad
  helm: "3"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], ipFamilies: [ipv4]}
  verdict: rejected
  findings:
    - error invalid-value spec.ipFamilies[0]
- id: service-internal-bad
  helm: "4"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], internalTrafficPolicy: a}
  verdict: rejected
  findings:
    - error invalid-value spec.internalTrafficPolicy
- id: service-distribution-bad
  helm: "4"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], trafficDistribution: a}
  verdict: rejected
  findings:
    - error invalid-value spec.trafficDistribution
- id: service-app-protocol
  helm: "3"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80, appProtocol: "a b"}]}
  verdict: rejected
  findings:
    - error invalid-name spec.ports[0].appProtocol
- id: service-health-on-node-port
  helm: "4"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], type: NodePort, externalTrafficPolicy: Local, healthCheckNodePort: 30080}
  verdict: rejected
  findings:
    - error invalid-port spec.healthCheckNodePort
- id: service-digit-first
  helm: "3"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: "1a"}
    spec: {ports: [{port: 80}]}
  verdict: rejected
  findings:
    - error invalid-name metadata.name
- id: service-ranges-annotation
  helm: "4"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a, annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "192.0.2.0/24"}}
    spec: {ports: [{port: 80}]}
  verdict: rejected
  findings:
    - error invalid-value metadata.annotations[service.beta.kubernetes.io/load-balancer-source-ranges]
- id: service-topology-differs
  helm: "3"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a, annotations: {service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: auto}}
    spec: {ports: [{port: 80}]}
  verdict: rejected
  findings:
    - error invalid-value metadata.annotations[service.kubernetes.io/topology-mode]
- id: ingress-empty
  helm: "4"
  new: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: a}
    spec: {ingressClassName: a}
  verdict: rejected
  findings:
    - error missing-field spec
- id: ingress-host-address
  helm: "3"
  new: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: a}
    spec: {rules: [{host: "192.0.2.1"}]}
  verdict: rejected
  findings:
    - error invalid-name spec.rules[0].host
- id: ingress-host-star
  helm: "4"
  new: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: a}
    spec: {rules: [{host: "*"}]}
  verdict: rejected
  findings:
    - error invalid-name spec.rules[0].host
- id: ingress-no-path-type
  helm: "3"
  new: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: a}
    spec: {rules: [{http: {paths: [{path: "/", backend: {service: {name: a, port: {number: 80}}}}]}}]}
  verdict: rejected
  findings:
    - error missing-field spec.rules[0].http.paths[0].pathType
- id: ingress-double-slash
  helm: "4"
  new: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: a}
    spec: {rules: [{http: {paths: [{path: "/a//b", pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]}
  verdict: rejected
  findings:
    - error invalid-value spec.rules[0].http.paths[0].path
- id: ingress-no-port
  helm: "3"
  new: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: a}
    spec: {defaultBackend: {service: {name: a}}}
  verdict: rejected
  findings:
    - error missing-field spec.defaultBackend.service.port
- id: ingress-tls-secret
  helm: "4"
  new: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: a}
    spec: {defaultBackend: {service: {name: a, port: {number: 80}}}, tls: [{secretName: "*.example.test"}]}
  verdict: rejected
  findings:
    - error invalid-name spec.tls[0].secretName
- id: ingress-tls-empty-host
  helm: "3"
  new: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: a}
    spec: {defaultBackend: {service: {name: a, port: {number: 80}}}, tls: [{hosts: [""]}]}
  verdict: rejected
  findings:
    - error invalid-name spec.tls[0].hosts[0]
- id: ingress-class-differs
  helm: "3"
  new: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: a, annotations: {kubernetes.io/ingress.class: b}}
    spec: {ingressClassName: a, defaultBackend: {service: {name: a, port: {number: 80}}}}
  verdict: rejected
  findings:
    - error invalid-value metadata.annotations[kubernetes.io/ingress.class]
- id: policy-except-outside
  helm: "4"
  new: |
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: a}
    spec: {podSelector: {}, egress: [{to: [{ipBlock: {cidr: "10.0.0.0/8", except: ["192.0.2.0/24"]}}]}]}
  verdict: rejected
  findings:
    - error invalid-value spec.egress[0].to[0].ipBlock.except[0]
- id: policy-except-whole
  helm: "3"
  new: |
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: a}
    spec: {podSelector: {}, egress: [{to: [{ipBlock: {cidr: "10.0.0.0/8", except: ["10.0.0.0/8"]}}]}]}
  verdict: rejected
  findings:
    - error invalid-value spec.egress[0].to[0].ipBlock.except[0]
- id: policy-empty-peer
  helm: "4"
  new: |
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: a}
    spec: {podSelector: {}, ingress: [{from: [{}]}]}
  verdict: rejected
  findings:
    - error missing-field spec.ingress[0].from[0]
- id: policy-range-backwards
  helm: "3"
  new: |
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: a}
    spec: {podSelector: {}, ingress: [{ports: [{port: 2, endPort: 1}]}]}
  verdict: rejected
  findings:
    - error invalid-port spec.ingress[0].ports[0].endPort
- id: endpoint-loopback
  helm: "4"
  new: |
    apiVersion: v1
    kind: Endpoints
    metadata: {name: a}
    subsets: [{addresses: [{ip: "127.0.0.1"}]}]
  verdict: rejected
  findings:
    - error invalid-value subsets[0].addresses[0].ip
- id: slice-wrong-family
  helm: "3"
  new: |
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata: {name: a}
    addressType: IPv6
    endpoints: [{addresses: ["192.0.2.1"]}]
  verdict: rejected
  findings:
    - error invalid-value endpoints[0].addresses[0]
- id: slice-loopback
  helm: "4"
  new: |
    apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata: {name: a}
    addressType: IPv4
    endpoints: [{addresses: ["127.0.0.1"]}]
  verdict: rejected
  findings:
    - error invalid-value endpoints[0].addresses[0]
- id: look-alikes
  helm: "3"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: service-mixed-protocols}
    spec: {ports: [{name: a, port: 80}, {name: b, port: 81, protocol: UDP}], type: LoadBalancer}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: service-kubelet-port}
    spec: {ports: [{port: 10250}], type: LoadBalancer}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: service-policy-with-external-ip}
    spec: {ports: [{port: 80}], externalTrafficPolicy: Local, externalIPs: ["192.0.2.1"]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: service-balancer-ip-on-cluster-ip}
    spec: {ports: [{port: 80}], loadBalancerIP: a}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: service-distribution-zone}
    spec: {ports: [{port: 80}], trafficDistribution: PreferSameZone}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: service-affinity-unused}
    spec: {ports: [{port: 80}], sessionAffinityConfig: {clientIP: {timeoutSeconds: 0}}}
    ---
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: ingress-regex}
    spec: {rules: [{http: {paths: [{path: "/a(/|$)(.*)", pathType: ImplementationSpecific, backend: {service: {name: a, port: {number: 80}}}}]}}]}
    ---
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: ingress-class-same, annotations: {kubernetes.io/ingress.class: a}}
    spec: {ingressClassName: a, defaultBackend: {service: {name: a, port: {number: 80}}}}
    ---
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: policy-host-bits}
    spec: {podSelector: {}, egress: [{to: [{ipBlock: {cidr: "10.0.0.1/8"}}]}]}
  verdict: accepted
