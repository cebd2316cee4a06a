# List entries that share a merge key, or lack one.
- id: merge-udp-twin-lost-3
  helm: "3"
  old: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {ports: [{name: tcp, port: 53, protocol: TCP}]}
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {ports: [{name: tcp, port: 53, protocol: TCP}, {name: udp, port: 53, protocol: UDP}]}
  verdict: accepted
  findings:
    - warning merge-surprise spec.ports[1]

- id: merge-udp-twin-lost-kubectl
  helm: "kubectl"
  old: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {ports: [{name: tcp, port: 53, protocol: TCP}]}
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {ports: [{name: tcp, port: 53, protocol: TCP}, {name: udp, port: 53, protocol: UDP}]}
  verdict: accepted
  findings:
    - warning merge-surprise spec.ports[1]

- id: merge-udp-twin-applied
  helm: "4"
  old: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {ports: [{name: tcp, port: 53, protocol: TCP}]}
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {ports: [{name: tcp, port: 53, protocol: TCP}, {name: udp, port: 53, protocol: UDP}]}
  verdict: accepted

- id: merge-twins-kept
  old: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {ports: [{name: tcp, port: 53, protocol: TCP}, {name: udp, port: 53, protocol: UDP}]}
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {sessionAffinity: ClientIP, ports: [{name: tcp, port: 53, protocol: TCP}, {name: udp, port: 53, protocol: UDP}]}
  verdict: accepted

- id: merge-twin-removal-empties-ports
  helm: "3"
  old: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {ports: [{name: tcp, port: 53, protocol: TCP}, {name: udp, port: 53, protocol: UDP}]}
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {ports: [{name: tcp, port: 53, protocol: TCP}]}
  verdict: rejected
  findings:
    - error merge-refused spec.ports

- id: merge-env-twice-installs
  helm: "3"
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", env: [{name: A, value: a}, {name: A, value: b}]}]}
  verdict: accepted
  findings:
    - note duplicate-key spec.template.spec.containers[0].env[1]

- id: merge-env-twice-applied
  helm: "4"
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", env: [{name: A, value: a}, {name: A, value: b}]}]}
  verdict: rejected
  findings:
    - error duplicate-key spec.template.spec.containers[0].env[1]

- id: merge-env-out-of-order
  helm: "3"
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", env: [{name: A, value: a}, {name: B, value: b}, {name: A, value: c}]}]}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", env: [{name: A, value: d}, {name: B, value: e}, {name: A, value: f}]}]}
  verdict: rejected
  findings:
    - error merge-refused spec.template.spec.containers[0].env

- id: merge-env-out-of-order-beside-deletion
  helm: "3"
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", env: [{name: A, value: a}, {name: B, value: b}, {name: A, value: c}, {name: C, value: c}]}]}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", env: [{name: A, value: d}, {name: B, value: e}, {name: A, value: f}]}]}
  verdict: rejected
  findings:
    - error merge-refused spec.template.spec.containers[0].env

- id: merge-env-repeat-removed
  helm: "3"
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", env: [{name: A, value: a}, {name: A, value: b}, {name: B, value: b}]}]}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", env: [{name: A, value: b}, {name: B, value: b}]}]}
  verdict: accepted
  findings:
    - warning merge-surprise spec.template.spec.containers[0].env[0]

- id: merge-env-folded-invalid
  helm: "3"
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", env: [{name: A, value: a}]}]}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", env: [{name: A, value: a}, {name: A, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]}]}
  verdict: rejected
  findings:
    - error merge-refused spec.template.spec.containers[0].env[0]

- id: merge-env-value-to-reference
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", env: [{name: A, value: a}]}]}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", env: [{name: A, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]}]}
  verdict: accepted

- id: merge-reordered-entries
  old: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      template:
        spec: {containers: [{name: c, image: "i:1", env: [{name: A}, {name: B}]}], restartPolicy: Never}
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      template:
        spec: {containers: [{name: c, image: "i:1", env: [{name: B}, {name: A}]}], restartPolicy: Never}
  verdict: rejected
  findings:
    - error immutable-field spec.template.spec.containers[0].env

- id: merge-reordered-entries-applied-on-1-25
  kube: "1.25"
  helm: "4"
  old: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      template:
        spec: {containers: [{name: c, image: "i:1", env: [{name: A}, {name: B}]}], restartPolicy: Never}
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: x}
    spec:
      template:
        spec: {containers: [{name: c, image: "i:1", env: [{name: B}, {name: A}]}], restartPolicy: Never}
  verdict: accepted

- id: merge-env-kinds-swapped
  helm: "3"
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", env: [{name: A, value: a}, {name: A, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]}]}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", env: [{name: A, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}, {name: A, value: a}]}]}
  verdict: accepted
  findings:
    - warning merge-surprise spec.template.spec.containers[0].env[1].valueFrom.fieldRef.fieldPath

- id: merge-nameless-pull-secret
  helm: "3"
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}], imagePullSecrets: [{name: ""}]}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      replicas: 2
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}], imagePullSecrets: [{name: ""}]}
  verdict: rejected
  findings:
    - error merge-refused spec.template.spec.imagePullSecrets

- id: merge-nameless-pull-secret-dropped
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}], imagePullSecrets: [{name: ""}]}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: accepted

- id: merge-nameless-account-secret
  old: |
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: x}
    secrets: [{name: a}, {name: ""}]
  new: |
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: x}
    secrets: [{name: a}]
  verdict: rejected
  findings:
    - error merge-refused secrets

- id: merge-unknown-map-changes
  helm: "3"
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}], extras: {a: b}}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}], extras: {a: c}}
  verdict: rejected
  findings:
    - error merge-refused spec.template.spec.extras
    - warning unknown-field spec.template.spec.extras

- id: keyless-entry-with-a-zero-key
  kube: "1.29"
  helm: "4"
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a, env: [{value: a}], volumeMounts: [{name: a}]}]}}}
  verdict: accepted
  findings:
    - warning missing-field spec.template.spec.containers[0].env[0].name
    - warning mount-without-volume spec.template.spec.containers[0].volumeMounts[0].name

- id: keyless-host-alias-before-1-30
  kube: "1.29"
  helm: "4"
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}], hostAliases: [{hostnames: [a]}]}}}
  verdict: rejected
  findings:
    - error missing-field spec.template.spec.hostAliases[0].ip
    - warning missing-field spec.template.spec.hostAliases[0].ip

- id: keyless-host-alias-from-1-30
  kube: "1.30"
  helm: "4"
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}], hostAliases: [{hostnames: [a]}]}}}
  verdict: accepted
  findings:
    - warning missing-field spec.template.spec.hostAliases[0].ip
