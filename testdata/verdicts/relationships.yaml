# Selectors and references. The server accepts them all; which deserve a warning is model-labelled.
- id: label-only-on-workload
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, labels: {tier: front}}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: front}
    spec:
      selector: {tier: front}
      ports: [{port: 80}]
  verdict: accepted
  findings:
    - warning selector-no-match spec.selector
- id: pods-in-other-namespace
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: kube-public}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports: [{port: 80}]
  verdict: accepted
  findings:
    - warning selector-no-match spec.selector
- id: one-label-off
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: shop, part: web}}
      template:
        metadata: {labels: {app: shop, part: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: shop}
    spec:
      selector: {app: shop, part: frontend}
      ports: [{port: 80}]
  verdict: accepted
  findings:
    - warning selector-no-match spec.selector
- id: namespace-written-on-one
  args: ["--namespace", "apps"]
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: apps}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports: [{port: 80}]
  verdict: accepted
- id: no-selector-and-external-name
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {}
      ports: [{port: 80}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec: {type: ExternalName, externalName: db.example.test, selector: {app: db}}
  verdict: accepted
- id: pod-name-label
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      serviceName: db
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec: {containers: [{name: main, image: 'db:1'}]}
      volumeClaimTemplates:
        - metadata: {name: data}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec:
      selector: {app: db, statefulset.kubernetes.io/pod-name: db-0}
      ports: [{port: 80}]
  verdict: accepted
- id: pod-name-of-another-set
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      serviceName: db
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec: {containers: [{name: main, image: 'db:1'}]}
      volumeClaimTemplates:
        - metadata: {name: data}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec:
      selector: {app: db, statefulset.kubernetes.io/pod-name: cache-0}
      ports: [{port: 80}]
  verdict: accepted
  findings:
    - warning selector-no-match spec.selector
- id: label-set-at-run-time
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      serviceName: db
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec: {containers: [{name: main, image: 'db:1'}]}
      volumeClaimTemplates:
        - metadata: {name: data}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: leader}
    rules: [{apiGroups: [''], resources: [pods], verbs: [patch]}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec:
      selector: {app: db, shard: a}
      ports: [{port: 80}]
  verdict: accepted
- id: label-that-nobody-can-set
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      serviceName: db
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec: {containers: [{name: main, image: 'db:1'}]}
      volumeClaimTemplates:
        - metadata: {name: data}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: leader}
    rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec:
      selector: {app: db, shard: a}
      ports: [{port: 80}]
  verdict: accepted
  findings:
    - warning selector-no-match spec.selector
- id: pods-from-elsewhere
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports: [{port: 80}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: scheduler}
    spec:
      selector: {component: kube-scheduler}
      ports: [{port: 80}]
  verdict: accepted
- id: pods-of-a-rollout
  new:
    crds/rollout.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: rollouts.example.test}
      spec:
        group: example.test
        scope: Namespaced
        names: {kind: Rollout, plural: rollouts}
        versions:
          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
    templates/all.yaml: |
      apiVersion: example.test/v1
      kind: Rollout
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: main, image: "web:1"}]
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports: [{port: 80}]
  verdict: accepted
- id: pods-of-an-operator
  new:
    crds/database.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: databases.example.test}
      spec:
        group: example.test
        scope: Namespaced
        names: {kind: Database, plural: databases}
        versions:
          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
    templates/all.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: shop, part: web}}
        template:
          metadata: {labels: {app: shop, part: web}}
          spec:
            containers: [{name: main, image: "web:1"}]
      ---
      apiVersion: example.test/v1
      kind: Database
      metadata: {name: db}
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: db}
      spec:
        selector: {app: shop, part: db}
        ports: [{port: 80}]
  verdict: accepted
- id: not-new-in-a-diff
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: website}
      ports: [{port: 80}]
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:2"}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: website}
      ports: [{port: 80}]
  verdict: accepted
  findings:
    - note selector-no-match spec.selector
- id: service-reaches-a-job
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1", ports: [{name: http, containerPort: 80}]}]
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate}
    spec:
      template: {metadata: {labels: {app: web}}, spec: {restartPolicy: Never, containers: [{name: main, image: 'migrate:1'}]}}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports: [{port: 80}]
  verdict: accepted
  findings:
    - note selector-overlap spec.selector
    - warning selector-overlap spec.selector
- id: one-selector-covers-another
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: api}
    spec:
      selector: {matchLabels: {app: web, part: api}}
      template:
        metadata: {labels: {app: web, part: api}}
        spec:
          containers: [{name: main, image: "web:1"}]
  verdict: accepted
  findings:
    - warning selector-overlap spec.selector
- id: primary-and-replicas
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: primary}
    spec:
      selector: {matchLabels: {app: db, role: primary}}
      template:
        metadata: {labels: {app: db, role: primary}}
        spec:
          containers: [{name: main, image: "web:1", ports: [{name: http, containerPort: 80}]}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: replica}
    spec:
      selector: {matchLabels: {app: db, role: replica}}
      template:
        metadata: {labels: {app: db, role: replica}}
        spec:
          containers: [{name: main, image: "web:1", ports: [{name: http, containerPort: 80}]}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec:
      selector: {app: db}
      ports: [{port: 80}]
  verdict: accepted
- id: named-port-keeps-workers-out
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: shop, part: web}}
      template:
        metadata: {labels: {app: shop, part: web}}
        spec:
          containers: [{name: main, image: "web:1", ports: [{name: http, containerPort: 80}]}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: worker}
    spec:
      selector: {matchLabels: {app: shop, part: worker}}
      template:
        metadata: {labels: {app: shop, part: worker}}
        spec:
          containers: [{name: main, image: "worker:1"}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: shop}
      ports: [{port: 80, targetPort: http}]
  verdict: accepted
- id: named-port-of-another-protocol
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1", ports: [{name: http, containerPort: 80}]}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports: [{port: 80, targetPort: http, protocol: UDP}]
  verdict: accepted
  findings:
    - warning port-not-declared spec.ports[0].targetPort
- id: named-port-of-an-injected-sidecar
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web, sidecar.istio.io/inject: 'true'}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports: [{port: 80, targetPort: envoy}]
  verdict: accepted
- id: ingress-misses-own-service
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: rel-web}
    spec:
      selector: {app: web}
      ports: [{port: 80}]
    ---
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: web}
    spec:
      rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: rel-website, port: {number: 80}}}}]}}]
  verdict: accepted
  findings:
    - warning dangling-reference spec.rules[0].http.paths[0].backend.service.name
- id: ingress-to-another-release
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports: [{port: 80}]
    ---
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: web}
    spec:
      rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: oauth2-proxy, port: {number: 80}}}}]}}]
  verdict: accepted
- id: autoscaler-of-wrong-kind
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: web}}
  verdict: accepted
  findings:
    - warning dangling-reference spec.scaleTargetRef.name
- id: autoscaler-fits
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
  verdict: accepted
- id: budget-protects-nothing
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: web}
    spec: {minAvailable: 1, selector: {matchLabels: {app: website}}}
  verdict: accepted
  findings:
    - warning dangling-reference spec.selector
- id: budget-fits
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: web}
    spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}
  verdict: accepted
- id: monitor-misses-service
  new:
    crds/monitor.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: servicemonitors.monitoring.coreos.com}
      spec:
        group: monitoring.coreos.com
        scope: Namespaced
        names: {kind: ServiceMonitor, plural: servicemonitors}
        versions:
          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
    templates/all.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web, labels: {app: web}}
      spec:
        selector: {app: web}
        ports: [{name: http, port: 80}]
      ---
      apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata: {name: web}
      spec: {selector: {matchLabels: {app: website}}, endpoints: [{port: http}]}
  verdict: accepted
  findings:
    - warning dangling-reference spec.selector
- id: monitor-misses-port
  new:
    crds/monitor.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: servicemonitors.monitoring.coreos.com}
      spec:
        group: monitoring.coreos.com
        scope: Namespaced
        names: {kind: ServiceMonitor, plural: servicemonitors}
        versions:
          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
    templates/all.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web, labels: {app: web}}
      spec:
        selector: {app: web}
        ports: [{name: http, port: 80}]
      ---
      apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata: {name: web}
      spec: {selector: {matchLabels: {app: web}}, endpoints: [{port: metrics}]}
  verdict: accepted
  findings:
    - warning dangling-reference spec.endpoints[0].port
- id: monitor-fits
  new:
    crds/monitor.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: servicemonitors.monitoring.coreos.com}
      spec:
        group: monitoring.coreos.com
        scope: Namespaced
        names: {kind: ServiceMonitor, plural: servicemonitors}
        versions:
          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
    templates/all.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web, labels: {app: web}}
      spec:
        selector: {app: web}
        ports: [{name: http, port: 80}]
      ---
      apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata: {name: web}
      spec: {selector: {matchLabels: {app: web}}, endpoints: [{port: http}]}
  verdict: accepted
- id: statefulset-misnames-its-service
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      serviceName: db
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec: {containers: [{name: main, image: 'db:1'}]}
      volumeClaimTemplates:
        - metadata: {name: data}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: db-headless}
    spec:
      clusterIP: None
      selector: {app: db}
      ports: [{port: 80}]
  verdict: accepted
  findings:
    - warning dangling-reference spec.serviceName
- id: statefulset-needs-no-service
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      serviceName: db
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec: {containers: [{name: main, image: 'db:1'}]}
      volumeClaimTemplates:
        - metadata: {name: data}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  verdict: accepted
- id: controller-leaves-its-pods
  old: |
    apiVersion: v1
    kind: ReplicationController
    metadata: {name: web}
    spec:
      selector: {app: web}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: main, image: 'web:1'}]}
  new: |
    apiVersion: v1
    kind: ReplicationController
    metadata: {name: web}
    spec:
      selector: {app: site}
      template:
        metadata: {labels: {app: site}}
        spec: {containers: [{name: main, image: 'web:1'}]}
  verdict: accepted
  findings:
    - warning selector-drops-pods spec.selector
- id: service-selects-a-label-that-pods-have
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web, tier: front}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports: [{port: 80}]
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web, tier: front}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {tier: front}
      ports: [{port: 80}]
  verdict: accepted
- id: role-that-pods-take-on
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web, role: primary}
      ports: [{port: 80}]
  verdict: accepted
- id: pods-lose-the-selected-label
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web, role: primary}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: front}
    spec:
      selector: {role: primary}
      ports: [{port: 80}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports: [{port: 80}]
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: front}
    spec:
      selector: {role: primary}
      ports: [{port: 80}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports: [{port: 80}]
  verdict: accepted
  findings:
    - note selector-no-match spec.selector
    - warning selector-no-match spec.selector
- id: headless-service-for-all-parts
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: shop, part: web}}
      template:
        metadata: {labels: {app: shop, part: web}}
        spec:
          containers: [{name: main, image: "web:1", ports: [{containerPort: 80}]}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: worker}
    spec:
      selector: {matchLabels: {app: shop, part: worker}}
      template:
        metadata: {labels: {app: shop, part: worker}}
        spec:
          containers: [{name: main, image: "worker:1"}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      clusterIP: None
      selector: {app: shop}
      ports: [{name: a, port: 80}, {name: b, port: 81, targetPort: peers}]
  verdict: accepted
- id: budget-for-a-part-that-is-switched-off
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: shop, part: web}}
      template:
        metadata: {labels: {app: shop, part: web}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: web}
    spec: {minAvailable: 1, selector: {matchLabels: {app: shop, part: web}}}
    ---
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: worker}
    spec: {minAvailable: 1, selector: {matchLabels: {app: shop, part: worker}}}
  verdict: accepted
