# Unknown fields by client and server, and fields behind feature gates.
- id: types-unknown-dropped
  helm: "3"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: x}
    datas: {a: b}
  verdict: accepted
  findings:
    - warning unknown-field datas

- id: types-unknown-kubectl
  helm: "kubectl"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: x}
    datas: {a: b}
  verdict: rejected
  findings:
    - error unknown-field datas

- id: types-unknown-on-1-21
  kube: "1.21"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: x}
    datas: {a: b}
  verdict: rejected
  findings:
    - error unknown-field datas

- id: types-unknown-null-patched
  helm: "3"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: x}
    datas: null
  verdict: accepted

- id: types-unknown-null-kubectl
  helm: "kubectl"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: x}
    datas: null
  verdict: accepted

- id: types-unknown-null-applied
  helm: "4"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: x}
    datas: null
  verdict: rejected
  findings:
    - error unknown-field datas

- id: types-field-too-new
  kube: "1.25"
  helm: "4"
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      serviceName: x
      ordinals: {start: 1}
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: rejected
  findings:
    - error unknown-field spec.ordinals

- id: types-gated-field
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}], hostnameOverride: a}
  verdict: accepted
  findings:
    - note unknown-field spec.template.spec.hostnameOverride

- id: types-gated-image-volume
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", volumeMounts: [{name: v, mountPath: /v}]}], volumes: [{name: v, image: {reference: "i:1"}}]}
  verdict: accepted

- id: types-managed-fields-applied
  helm: "4"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: x, managedFields: [{manager: a, operation: Update}]}
  verdict: rejected
  findings:
    - error invalid-value metadata.managedFields
