- apiVersion: v1
  kind: Service
  metadata: {name: NAME, labels: {app: shop}}
  spec:
    selector: {app: shop}
    sessionAffinity: ClientIP
    sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
    ports: [{name: http, port: 80, targetPort: http, appProtocol: http}, {name: dns, port: 53, protocol: UDP, targetPort: 5353}]
- apiVersion: v1
  kind: Service
  metadata: {name: NAME}
  spec: {type: ClusterIP, clusterIP: None, publishNotReadyAddresses: true, selector: {app: shop}, ports: [{port: 5432}]}
- apiVersion: v1
  kind: Service
  metadata: {name: NAME}
  spec:
    type: LoadBalancer
    externalTrafficPolicy: Local
    loadBalancerClass: example.test/lb
    loadBalancerSourceRanges: [192.0.2.0/24]
    ports: [{port: 443, protocol: TCP}]
- apiVersion: v1
  kind: Service
  metadata: {name: NAME}
  spec:
    type: NodePort
    externalIPs: [192.0.2.7]
    internalTrafficPolicy: Cluster
    ipFamilyPolicy: PreferDualStack
    ipFamilies: [IPv4]
    ports: [{port: 80}]
- {apiVersion: v1, kind: Service, metadata: {name: NAME}, spec: {type: ExternalName, externalName: db.example.test}}
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: NAME}
  spec:
    ingressClassName: nginx
    defaultBackend: {resource: {apiGroup: example.test, kind: Bucket, name: static}}
    tls: [{hosts: [shop.example.test], secretName: tls}]
    rules:
      - host: shop.example.test
        http: {paths: [{path: /api, pathType: Prefix, backend: {service: {name: api, port: {number: 80}}}}]}
      - host: "*.example.test"
        http: {paths: [{pathType: ImplementationSpecific, backend: {service: {name: web, port: {name: http}}}}]}
- apiVersion: networking.k8s.io/v1beta1
  kind: Ingress
  metadata: {name: NAME, annotations: {kubernetes.io/ingress.class: nginx}}
  spec: &beta
    backend: {serviceName: web, servicePort: http}
    tls: [{hosts: [shop.example.test], secretName: tls}]
    rules: [{host: shop.example.test, http: {paths: [{path: /, backend: {serviceName: api, servicePort: 80}}]}}]
- {apiVersion: extensions/v1beta1, kind: Ingress, metadata: {name: NAME}, spec: *beta}
- apiVersion: networking.k8s.io/v1
  kind: IngressClass
  metadata: {name: NAME}
  spec: {controller: example.test/ingress, parameters: {apiGroup: example.test, kind: Settings, name: a, scope: Namespace, namespace: shop}}
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: NAME}
  spec:
    podSelector: {matchLabels: {app: shop}}
    policyTypes: [Ingress, Egress]
    ingress: [{from: [{podSelector: {}, namespaceSelector: {matchExpressions: [{key: team, operator: Exists}]}}], ports: [{port: http}]}]
    egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}], ports: [{port: 1000, endPort: 2000, protocol: UDP}]}]
- apiVersion: v1
  kind: Endpoints
  metadata: {name: NAME}
  subsets: [{addresses: [{ip: 192.0.2.1, hostname: a}], ports: [{name: http, port: 80}, {name: dns, port: 53, protocol: UDP}]}]
- apiVersion: discovery.k8s.io/v1
  kind: EndpointSlice
  metadata: {name: NAME}
  addressType: IPv4
  endpoints: [{addresses: [192.0.2.1], hostname: a, conditions: {ready: true}}]
  ports: [{name: http, port: 80, protocol: TCP}]
