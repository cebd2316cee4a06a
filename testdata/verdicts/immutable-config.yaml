# Sealed ConfigMaps and Secrets, role bindings and classes.
- id: immutable-sealed-config-map
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: x}
    immutable: true
    data: {a: b}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: x}
    immutable: true
    data: {a: c}
  verdict: rejected
  findings:
    - error immutable-field data.a

- id: immutable-config-map-being-sealed
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: x}
    data: {a: b}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: x}
    immutable: true
    data: {a: c}
  verdict: accepted

- id: immutable-sealed-secret
  old: |
    apiVersion: v1
    kind: Secret
    metadata: {name: x}
    immutable: true
    stringData: {a: b}
  new: |
    apiVersion: v1
    kind: Secret
    metadata: {name: x}
    immutable: true
    stringData: {a: c}
  verdict: rejected
  findings:
    - error immutable-field stringData.a

- id: immutable-sealed-secret-respelt
  old: |
    apiVersion: v1
    kind: Secret
    metadata: {name: x}
    immutable: true
    data: {a: Yg==}
  new: |
    apiVersion: v1
    kind: Secret
    metadata: {name: x}
    immutable: true
    type: Opaque
    stringData: {a: b}
  verdict: accepted

- id: immutable-sealed-secret-loses-key-on-1-21
  kube: "1.21"
  helm: "3"
  old: |
    apiVersion: v1
    kind: Secret
    metadata: {name: x}
    immutable: true
    stringData: {a: b, c: d}
  new: |
    apiVersion: v1
    kind: Secret
    metadata: {name: x}
    immutable: true
    stringData: {a: b}
  verdict: rejected
  findings:
    - error immutable-field data.c

- id: immutable-deletion-timestamp
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: x}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: x, deletionTimestamp: "2024-01-01T00:00:00Z"}
  verdict: rejected
  findings:
    - error immutable-field metadata.deletionTimestamp

- id: immutable-secret-type
  old: |
    apiVersion: v1
    kind: Secret
    metadata: {name: x}
  new: |
    apiVersion: v1
    kind: Secret
    metadata: {name: x}
    type: example.test/token
  verdict: rejected
  findings:
    - error immutable-field type

- id: immutable-role-ref
  old: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: x}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: a}
  new: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: x}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: b}
  verdict: rejected
  findings:
    - error immutable-field roleRef.name

- id: immutable-role-ref-across-versions
  kube: "1.21"
  old: |
    apiVersion: rbac.authorization.k8s.io/v1beta1
    kind: RoleBinding
    metadata: {name: x}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: a}
  new: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: x}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: b}
  verdict: rejected
  findings:
    - error immutable-field roleRef.name
    - warning needs-adoption apiVersion

- id: immutable-binding-to-stable-version
  kube: "1.21"
  old: |
    apiVersion: rbac.authorization.k8s.io/v1beta1
    kind: RoleBinding
    metadata: {name: x}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: a}
  new: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: x}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: a}
  verdict: accepted
  findings:
    - warning needs-adoption apiVersion

- id: immutable-priority-value
  old: |
    apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: {name: x}
    value: 1
  new: |
    apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: {name: x}
    value: 2
  verdict: rejected
  findings:
    - error immutable-field value

- id: immutable-ingress-class-controller
  old: |
    apiVersion: networking.k8s.io/v1
    kind: IngressClass
    metadata: {name: x}
    spec: {controller: example.test/a}
  new: |
    apiVersion: networking.k8s.io/v1
    kind: IngressClass
    metadata: {name: x}
    spec: {controller: example.test/b}
  verdict: rejected
  findings:
    - error immutable-field spec.controller

- id: immutable-quota-scopes-reordered
  old: |
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: x}
    spec: {scopes: [BestEffort, Terminating]}
  new: |
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: x}
    spec: {scopes: [Terminating, BestEffort]}
  verdict: accepted
