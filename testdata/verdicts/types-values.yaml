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
  findings:
    - error wrong-type spec.template.spec.containers[0].env[0].value

- id: types-yes-in-config
  helm: "kubectl"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: x}
    data: {a: yes}
  verdict: rejected
  findings:
    - error wrong-type data.a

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
  findings:
    - error wrong-type spec.replicas

- id: types-replicas-too-large-h3
  helm: "3"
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
  findings:
    - error wrong-type spec.replicas

- id: types-replicas-too-large-h4
  helm: "4"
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
  findings:
    - error invalid-value spec.replicas
    - warning wrong-type spec.replicas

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
  findings:
    - error wrong-type spec.template.spec.containers[0].resources.limits.memory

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
  findings:
    - error wrong-type spec.template.spec.tolerations

- id: types-not-base64
  new: |
    apiVersion: v1
    kind: Secret
    metadata: {name: x}
    data: {a: hunter2}
  verdict: rejected
  findings:
    - error wrong-type data.a

- id: types-base64-over-lines
  new: |
    apiVersion: v1
    kind: Secret
    metadata: {name: x}
    data: {a: "YWJj\nZGVm\n"}
  verdict: accepted

- id: types-null-value
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: x}
    data: {a: null}
  verdict: accepted

- id: types-null-value-on-1-21
  kube: "1.21"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: x}
    data: {a: null}
  verdict: rejected
  findings:
    - error wrong-type data.a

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
  findings:
    - error missing-field spec.serviceName
- id: overflow-is-refused-by-a-create
  helm: "3"
  new: |
    {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: 2147483648}
  verdict: rejected
  findings:
    - error wrong-type value
- id: overflow-wraps-in-an-apply
  helm: "4"
  new: |
    {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: 2147483648}
  verdict: accepted
  findings:
    - warning wrong-type value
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
  findings:
    - warning wrong-type spec.replicas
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
  findings:
    - error invalid-value spec.replicas
    - warning wrong-type spec.replicas
