# Values of the wrong type, and odd spellings of the right one.
- id: types-env-number
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", env: [{name: A, value: 80}]}]}
  verdict: rejected
  rules: [wrong-type]

- id: types-yes-in-config
  helm: "kubectl"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: x}
    data: {a: yes}
  verdict: rejected
  rules: [wrong-type]

- id: types-replicas-quoted
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      replicas: "2"
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: rejected
  rules: [wrong-type]

- id: types-replicas-too-large
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      replicas: 3000000000
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: rejected
  rules: [wrong-type]

- id: types-whole-float
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      replicas: 2.0
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", resources: {limits: {cpu: 0.5, memory: 1e9}}}]}
  verdict: accepted
  quiet: true

- id: types-quantity-in-megabytes
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", resources: {limits: {memory: 512MB}}}]}
  verdict: rejected
  rules: [wrong-type]

- id: types-map-for-list
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}], tolerations: {}}
  verdict: rejected
  rules: [wrong-type]

- id: types-not-base64
  new: |
    apiVersion: v1
    kind: Secret
    metadata: {name: x}
    data: {a: hunter2}
  verdict: rejected
  rules: [wrong-type]

- id: types-base64-over-lines
  new: |
    apiVersion: v1
    kind: Secret
    metadata: {name: x}
    data: {a: "YWJj\nZGVm\n"}
  verdict: accepted
  quiet: true

- id: types-null-value
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: x}
    data: {a: null}
  verdict: accepted
  quiet: true

- id: types-null-value-on-1-21
  kube: "1.21"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: x}
    data: {a: null}
  verdict: rejected
  rules: [wrong-type]

- id: types-schema-requires-on-1-21
  kube: "1.21"
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: rejected
  rules: [missing-field]
- id: overflow-is-refused-by-a-create
  helm: "3"
  new: |
    {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: 2147483648}
  verdict: rejected
  rules: [wrong-type]
- id: overflow-wraps-in-an-apply
  helm: "4"
  new: |
    {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: 2147483648}
  verdict: accepted
  rules: [wrong-type]
- id: overflow-wraps-in-a-patch
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 4294967297
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
  verdict: accepted
  rules: [wrong-type]
- id: overflow-wraps-below-zero
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 3000000000
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
  verdict: rejected
  rules: [wrong-type]
