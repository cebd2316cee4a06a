# Stored defaults that outlive the manifest that caused them.
- id: merge-recreate-patched
  helm: "3"
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      strategy: {type: Recreate}
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: accepted

- id: merge-recreate-kubectl
  helm: "kubectl"
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      strategy: {type: Recreate}
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: accepted

- id: merge-recreate-applied
  helm: "4"
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      strategy: {type: Recreate}
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: rejected
  findings:
    - error merge-refused spec.strategy.rollingUpdate

- id: merge-recreate-over-written-values
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 1}}
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      strategy: {type: Recreate, rollingUpdate: null}
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: accepted

- id: merge-recreate-over-empty-on-1-21
  kube: "1.21"
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      strategy: {}
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      strategy: {type: Recreate}
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: accepted

- id: merge-on-delete-null-patched
  helm: "3"
  old: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      serviceName: x
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      serviceName: x
      updateStrategy: {type: OnDelete, rollingUpdate: null}
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: accepted

- id: merge-on-delete-null-applied
  helm: "4"
  old: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      serviceName: x
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      serviceName: x
      updateStrategy: {type: OnDelete, rollingUpdate: null}
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: rejected
  findings:
    - error merge-refused spec.updateStrategy.rollingUpdate

- id: merge-on-delete-kubectl
  helm: "kubectl"
  old: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      serviceName: x
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: x}
    spec:
      serviceName: x
      updateStrategy: {type: OnDelete}
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: rejected
  findings:
    - error merge-refused spec.updateStrategy.rollingUpdate

- id: merge-probe-handler-swapped
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", livenessProbe: {httpGet: {port: 80}}}]}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", livenessProbe: {tcpSocket: {port: 80}}}]}
  verdict: accepted

- id: merge-probe-null-applied
  helm: "4"
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", livenessProbe: {tcpSocket: {port: 80}}}]}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", livenessProbe: null}]}
  verdict: rejected
  findings:
    - error merge-refused spec.template.spec.containers[0].livenessProbe

- id: merge-volume-gains-source-applied
  helm: "4"
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}], volumes: [{name: v}]}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}], volumes: [{name: v, hostPath: {path: /a}}]}
  verdict: rejected
  findings:
    - error merge-refused spec.template.spec.volumes[0]

- id: merge-headless-to-node-port
  old: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {clusterIP: None, ports: [{port: 80}]}
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: x}
    spec: {type: NodePort, ports: [{port: 80}]}
  verdict: rejected
  findings:
    - error merge-refused spec.clusterIP

- id: merge-account-stays
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}], serviceAccountName: old}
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
  findings:
    - warning merge-surprise spec.template.spec.serviceAccountName

- id: merge-account-replaced
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}], serviceAccountName: old}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}], serviceAccountName: default}
  verdict: accepted

- id: merge-policy-types-stay
  old: |
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: x}
    spec: {podSelector: {}}
  new: |
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: x}
    spec: {podSelector: {}, egress: [{ports: [{port: 53}]}]}
  verdict: accepted
  findings:
    - warning merge-surprise spec.policyTypes

- id: merge-policy-types-written
  old: |
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: x}
    spec: {podSelector: {}}
  new: |
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: x}
    spec: {podSelector: {}, policyTypes: [Ingress, Egress], egress: [{ports: [{port: 53}]}]}
  verdict: accepted

- id: merge-host-port-stays
  kube: "1.25"
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", ports: [{containerPort: 80}]}], hostNetwork: true}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1", ports: [{containerPort: 80}]}]}
  verdict: accepted
  findings:
    - warning merge-surprise spec.template.spec.containers[0].ports[0].hostPort
