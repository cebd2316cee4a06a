# What an upgrade deletes, and removed APIs in the old release.
- id: keep-claim-removed
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, annotations: {helm.sh/resource-policy: keep}}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
  verdict: accepted
- id: keep-capitalised
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, annotations: {helm.sh/resource-policy: Keep}}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
  verdict: accepted
  findings:
    - warning data-loss metadata.name
- id: keep-still-patched
  old: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, annotations: {helm.sh/resource-policy: keep}}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, annotations: {helm.sh/resource-policy: keep}}
    spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}
  verdict: rejected
  findings:
    - error immutable-field spec.accessModes[0]
- id: keep-claim-in-removed-namespace
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: v1
    kind: Namespace
    metadata: {name: jobs}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, namespace: jobs, annotations: {helm.sh/resource-policy: keep}}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
  verdict: accepted
  findings:
    - warning data-loss metadata.name
- id: loss-claim-removed
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
  verdict: accepted
  findings:
    - warning data-loss metadata.name
- id: loss-namespace-removed
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: v1
    kind: Namespace
    metadata: {name: jobs}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
  verdict: accepted
  findings:
    - warning data-loss metadata.name
- id: loss-crd-removed
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.test}
    spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
  verdict: accepted
  findings:
    - warning data-loss metadata.name
- id: loss-statefulset-renamed
  old: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec: {selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}, serviceName: db, replicas: 1, podManagementPolicy: Parallel, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: database}
    spec: {selector: {matchLabels: {app: database}}, template: {metadata: {labels: {app: database}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}, serviceName: database, replicas: 1, podManagementPolicy: Parallel, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}
  verdict: accepted
  findings:
    - warning data-loss metadata.name
- id: loss-none-stateless-renamed
  old: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: redis}
    spec: {selector: {matchLabels: {app: redis}}, template: {metadata: {labels: {app: redis}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}, serviceName: redis, replicas: 1, podManagementPolicy: Parallel}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: redis}
    spec: {selector: {app: redis}, ports: [{name: http, port: 80, targetPort: 8080}], clusterIP: None}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: redis}
    data: {key: a}
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: cache}
    spec: {selector: {matchLabels: {app: cache}}, template: {metadata: {labels: {app: cache}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}, serviceName: cache, replicas: 1, podManagementPolicy: Parallel}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: cache}
    spec: {selector: {app: cache}, ports: [{name: http, port: 80, targetPort: 8080}], clusterIP: None}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: cache}
    data: {key: a}
  verdict: accepted
- id: loss-subchart-switched-off
  old:
    Chart.yaml: |
      apiVersion: v2
      name: demo
      version: 1.0.0
      dependencies:
      - name: part
        version: 1.0.0
        condition: part.enabled
    charts/part/Chart.yaml: |
      apiVersion: v2
      name: part
      version: 1.0.0
    charts/part/templates/all.yaml: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
    values.yaml: |
      part:
        enabled: true
  new:
    Chart.yaml: |
      apiVersion: v2
      name: demo
      version: 1.0.0
      dependencies:
      - name: part
        version: 1.0.0
        condition: part.enabled
    charts/part/Chart.yaml: |
      apiVersion: v2
      name: part
      version: 1.0.0
    charts/part/templates/all.yaml: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
    values.yaml: |
      part:
        enabled: false
  verdict: accepted
  findings:
    - warning data-loss metadata.name
- id: removed-old-psp
  kube: "1.25"
  old_kube: "1.21"
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: policy/v1beta1
    kind: PodSecurityPolicy
    metadata: {name: restricted}
    spec: {seLinux: {rule: RunAsAny}, runAsUser: {rule: RunAsAny}, supplementalGroups: {rule: RunAsAny}, fsGroup: {rule: RunAsAny}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
  verdict: rejected
  findings:
    - error removed-api apiVersion
- id: removed-old-cronjob
  kube: "1.25"
  old_kube: "1.21"
  old: |
    apiVersion: batch/v1beta1
    kind: CronJob
    metadata: {name: backup}
    spec: {schedule: 0 3 * * *, jobTemplate: {spec: {template: {spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}], restartPolicy: Never}}}}}
  new: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: backup}
    spec: {schedule: 0 3 * * *, jobTemplate: {spec: {template: {spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}], restartPolicy: Never}}}}}
  verdict: rejected
  findings:
    - error removed-api apiVersion
    - warning needs-adoption apiVersion
- id: removed-old-hook
  kube: "1.25"
  old_kube: "1.21"
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: policy/v1beta1
    kind: PodSecurityPolicy
    metadata: {name: restricted, annotations: {helm.sh/hook: pre-install}}
    spec: {seLinux: {rule: RunAsAny}, runAsUser: {rule: RunAsAny}, supplementalGroups: {rule: RunAsAny}, fsGroup: {rule: RunAsAny}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: b}
  verdict: accepted
- id: removed-old-crds
  kube: "1.25"
  old_kube: "1.21"
  old:
    crds/crds.yaml: |
      apiVersion: apiextensions.k8s.io/v1beta1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, version: v1, names: {kind: Widget, plural: widgets}}
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
  new:
    crds/crds.yaml: |
      apiVersion: apiextensions.k8s.io/v1beta1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, version: v1, names: {kind: Widget, plural: widgets}}
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: b}
  verdict: accepted
  findings:
    - warning missing-field spec.scope
    - warning removed-api apiVersion
- id: removed-not-yet
  kube: "1.25"
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}}
    ---
    apiVersion: autoscaling/v2beta2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}}
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3}
  verdict: accepted
  findings:
    - warning needs-adoption apiVersion
