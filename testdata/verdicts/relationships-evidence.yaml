# Each piece of evidence that the selector rules weigh, with and without it. The warnings are model-labelled.
- id: pod-name-beyond-the-replicas
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      serviceName: db
      replicas: 2
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec: {containers: [{name: main, image: "web:1"}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: db-2}
    spec: {selector: {statefulset.kubernetes.io/pod-name: db-2}, ports: [{port: 80}]}
  verdict: accepted
  findings:
    - warning selector-no-match spec.selector
- id: pod-name-of-the-last-replica
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      serviceName: db
      replicas: 2
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec: {containers: [{name: main, image: "web:1"}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: db-1}
    spec: {selector: {statefulset.kubernetes.io/pod-name: db-1}, ports: [{port: 80}]}
  verdict: accepted
- id: pod-name-of-another-statefulset
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      serviceName: db
      replicas: 2
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec: {containers: [{name: main, image: "web:1"}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: primary}
    spec: {selector: {app: db, statefulset.kubernetes.io/pod-name: database-0}, ports: [{port: 80}]}
  verdict: accepted
  findings:
    - warning selector-no-match spec.selector
- id: pod-name-below-the-first-ordinal
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      serviceName: db
      replicas: 2
      ordinals: {start: 1}
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec: {containers: [{name: main, image: "web:1"}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: db-0}
    spec: {selector: {statefulset.kubernetes.io/pod-name: db-0}, ports: [{port: 80}]}
  verdict: accepted
  findings:
    - warning selector-no-match spec.selector
- id: pod-index-beyond-the-replicas
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      serviceName: db
      replicas: 1
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec: {containers: [{name: main, image: "web:1"}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: second}
    spec: {selector: {app: db, apps.kubernetes.io/pod-index: "1"}, ports: [{port: 80}]}
  verdict: accepted
  findings:
    - warning selector-no-match spec.selector
- id: pod-name-that-an-autoscaler-may-bring
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      serviceName: db
      replicas: 2
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec: {containers: [{name: main, image: "web:1"}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: db-2}
    spec: {selector: {statefulset.kubernetes.io/pod-name: db-2}, ports: [{port: 80}]}
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: db}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: db}, maxReplicas: 5}
  verdict: accepted
  findings:
    - warning replicas-autoscaled spec.replicas
- id: near-miss
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: shop, part: web}}
      template:
        metadata: {labels: {app: shop, part: web}}
        spec: {containers: [{name: main, image: "web:1"}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: front}
    spec: {selector: {app: shop, part: front}, ports: [{port: 80}]}
  verdict: accepted
  findings:
    - warning selector-no-match spec.selector
- id: near-miss-beside-a-role-that-makes-workloads
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: shop, part: web}}
      template:
        metadata: {labels: {app: shop, part: web}}
        spec: {containers: [{name: main, image: "web:1"}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: front}
    spec: {selector: {app: shop, part: front}, ports: [{port: 80}]}
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: operator}
    rules: [{apiGroups: [apps], resources: [deployments], verbs: [create]}]
  verdict: accepted
- id: two-labels-off
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: shop, part: web, tier: a}}
      template:
        metadata: {labels: {app: shop, part: web, tier: a}}
        spec: {containers: [{name: main, image: "web:1"}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: front}
    spec: {selector: {app: shop, part: front, tier: b}, ports: [{port: 80}]}
  verdict: accepted
- id: two-programs-on-one-port
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: shop, part: web}}
      template:
        metadata: {labels: {app: shop, part: web}}
        spec: {containers: [{name: main, image: "web:1", ports: [{containerPort: 80}]}]}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: api}
    spec:
      selector: {matchLabels: {app: shop, part: api}}
      template:
        metadata: {labels: {app: shop, part: api}}
        spec: {containers: [{name: main, image: "api:1", ports: [{containerPort: 80}]}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: metrics}
    spec: {selector: {app: shop}, ports: [{port: 80}]}
  verdict: accepted
- id: two-programs-and-the-service-is-named-for-one
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: shop, part: web}}
      template:
        metadata: {labels: {app: shop, part: web}}
        spec: {containers: [{name: main, image: "web:1", ports: [{containerPort: 80}]}]}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: api}
    spec:
      selector: {matchLabels: {app: shop, part: api}}
      template:
        metadata: {labels: {app: shop, part: api}}
        spec: {containers: [{name: main, image: "api:1", ports: [{containerPort: 80}]}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec: {selector: {app: shop}, ports: [{port: 80}]}
  verdict: accepted
  findings:
    - warning selector-overlap spec.selector
- id: one-program-twice-and-the-service-is-named-for-one
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: shop, part: web}}
      template:
        metadata: {labels: {app: shop, part: web}}
        spec: {containers: [{name: main, image: "web:1", ports: [{containerPort: 80}]}]}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: next}
    spec:
      selector: {matchLabels: {app: shop, part: next}}
      template:
        metadata: {labels: {app: shop, part: next}}
        spec: {containers: [{name: main, image: "web:2", ports: [{containerPort: 80}]}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec: {selector: {app: shop}, ports: [{port: 80}]}
  verdict: accepted
- id: test-pod-with-the-labels
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: main, image: "web:1"}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec: {selector: {app: web}, ports: [{port: 80}]}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: check, labels: {app: web}, annotations: {helm.sh/hook: "test, post-upgrade"}}
    spec: {restartPolicy: Never, containers: [{name: main, image: "check:1"}]}
  verdict: accepted
- id: hook-pod-with-the-labels
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: main, image: "web:1"}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec: {selector: {app: web}, ports: [{port: 80}]}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: check, labels: {app: web}, annotations: {helm.sh/hook: post-upgrade}}
    spec: {restartPolicy: Never, containers: [{name: main, image: "check:1"}]}
  verdict: accepted
  findings:
    - warning selector-overlap spec.selector
- id: action-of-a-load-balancer
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: main, image: "web:1"}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec: {selector: {app: web}, ports: [{port: 80}]}
    ---
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: web}
    spec: {defaultBackend: {service: {name: web, port: {name: use-annotation}}}}
  verdict: accepted
- id: port-name-that-the-service-lacks
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: main, image: "web:1"}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec: {selector: {app: web}, ports: [{port: 80}]}
    ---
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: web}
    spec: {defaultBackend: {service: {name: web, port: {name: http}}}}
  verdict: accepted
  findings:
    - warning dangling-reference spec.defaultBackend.service.name
