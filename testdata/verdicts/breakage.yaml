# What is accepted and cannot work, and node ports. The warnings are model-labelled.
- id: node-port-for-another-protocol
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {type: NodePort, ports: [{port: 80, nodePort: 30511}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: b}
    spec: {type: NodePort, ports: [{port: 80, nodePort: 30511, protocol: UDP}]}
  verdict: rejected
  findings:
    - error duplicate-node-port spec.ports[0].nodePort
- id: node-port-for-both-protocols-of-one-port
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec:
      type: NodePort
      ports:
        - {name: a, port: 53, nodePort: 30512}
        - {name: b, port: 53, nodePort: 30512, protocol: UDP}
  verdict: accepted
- id: node-port-for-two-ports-of-a-new-service
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec:
      type: NodePort
      ports:
        - {name: a, port: 53, nodePort: 30513}
        - {name: b, port: 54, nodePort: 30513, protocol: UDP}
  verdict: rejected
  findings:
    - error duplicate-node-port spec.ports[1].nodePort
- id: node-port-for-two-ports-of-a-stored-service
  helm: "4"
  old: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec:
      type: NodePort
      ports:
        - {name: a, port: 53, nodePort: 30514}
        - {name: b, port: 53, nodePort: 30514, protocol: UDP}
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec:
      type: NodePort
      ports:
        - {name: a, port: 53, nodePort: 30514}
        - {name: b, port: 54, nodePort: 30514, protocol: UDP}
  verdict: accepted
  findings:
    - warning duplicate-node-port spec.ports[1].nodePort
- id: node-port-as-another-health-port
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {type: NodePort, ports: [{port: 80, nodePort: 30515}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: b}
    spec:
      type: LoadBalancer
      externalTrafficPolicy: Local
      healthCheckNodePort: 30515
      ports: [{port: 80, nodePort: 30516}]
  verdict: rejected
  findings:
    - error duplicate-node-port spec.healthCheckNodePort
- id: node-port-as-its-own-health-port
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec:
      type: LoadBalancer
      externalTrafficPolicy: Local
      healthCheckNodePort: 30517
      ports: [{port: 80, nodePort: 30517}]
  verdict: rejected
  findings:
    - error duplicate-node-port spec.healthCheckNodePort
- id: node-port-zero-twice
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {type: NodePort, ports: [{port: 80, nodePort: 0}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: b}
    spec: {type: NodePort, ports: [{port: 80, nodePort: 0}]}
  verdict: accepted
- id: key-that-the-upgrade-drops
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: conf}
    data: {mode: fast}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: main
              image: "web:1"
              env: [{name: MODE, valueFrom: {configMapKeyRef: {name: conf, key: mode}}}]
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: conf}
    data: {speed: fast}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: main
              image: "web:1"
              env: [{name: MODE, valueFrom: {configMapKeyRef: {name: conf, key: mode}}}]
  verdict: accepted
  findings:
    - warning key-not-found spec.template.spec.containers[0].env[0].valueFrom.configMapKeyRef.key
- id: key-in-binary-data
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: conf}
    binaryData: {mode: AAAA}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: main
              image: "web:1"
              env: [{name: MODE, valueFrom: {configMapKeyRef: {name: conf, key: mode}}}]
  verdict: accepted
  findings:
    - warning key-not-found spec.template.spec.containers[0].env[0].valueFrom.configMapKeyRef.key
- id: config-map-that-the-upgrade-deletes
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: conf}
    data: {mode: fast}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: main
              image: "web:1"
              env: [{name: MODE, valueFrom: {configMapKeyRef: {name: conf, key: mode}}}]
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: main
              image: "web:1"
              env: [{name: MODE, valueFrom: {configMapKeyRef: {name: conf, key: mode}}}]
  verdict: accepted
  findings:
    - warning dangling-reference spec.template.spec.containers[0].env[0].valueFrom.configMapKeyRef.name
- id: config-map-that-the-upgrade-keeps
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: conf, annotations: {helm.sh/resource-policy: keep}}
    data: {mode: fast}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: main
              image: "web:1"
              env: [{name: MODE, valueFrom: {configMapKeyRef: {name: conf, key: mode}}}]
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: main
              image: "web:1"
              env: [{name: MODE, valueFrom: {configMapKeyRef: {name: conf, key: mode}}}]
  verdict: accepted
- id: config-map-from-elsewhere
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: main
              image: "web:1"
              env: [{name: MODE, valueFrom: {configMapKeyRef: {name: conf, key: mode}}}]
  verdict: accepted
