# What a Service keeps, and what comes and goes with its type.
- id: immutable-service-becomes-headless
  old: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {ports: [{port: 80}]}
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {clusterIP: None, ports: [{port: 80}]}
  verdict: rejected
  findings:
    - error immutable-field spec.clusterIP

- id: immutable-service-address
  old: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {clusterIP: 10.96.7.7, ports: [{port: 80}]}
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {clusterIP: 10.96.7.8, ports: [{port: 80}]}
  verdict: rejected
  findings:
    - error immutable-field spec.clusterIP

- id: immutable-service-address-left-out
  old: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {clusterIP: 10.96.7.7, ports: [{port: 80}]}
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {ports: [{port: 80}]}
  verdict: accepted

- id: immutable-service-empty-address-on-1-21
  kube: "1.21"
  old: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {clusterIP: "", ports: [{port: 80}]}
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {clusterIP: "", ports: [{port: 81}]}
  verdict: rejected
  findings:
    - error immutable-field spec.clusterIP

- id: immutable-service-empty-address
  old: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {clusterIP: "", ports: [{port: 80}]}
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {clusterIP: "", ports: [{port: 81}]}
  verdict: accepted

- id: immutable-service-leaves-balancer
  old: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]}
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {ports: [{port: 80}]}
  verdict: accepted

- id: immutable-service-to-external-name
  old: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {ports: [{port: 80}]}
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {type: ExternalName, externalName: db.example.test}
  verdict: accepted

- id: immutable-balancer-class
  old: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {type: LoadBalancer, ports: [{port: 80}]}
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {type: LoadBalancer, loadBalancerClass: example.test/lb, ports: [{port: 80}]}
  verdict: rejected
  findings:
    - error immutable-field spec.loadBalancerClass

- id: immutable-balancer-class-with-type
  old: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {ports: [{port: 80}]}
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {type: LoadBalancer, loadBalancerClass: example.test/lb, ports: [{port: 80}]}
  verdict: accepted
