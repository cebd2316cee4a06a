# Which objects Helm takes for the same, and which it owns.
- id: identity-hpa-version
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}}
    ---
    apiVersion: autoscaling/v1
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
- id: identity-ingress-version
  kube: "1.21"
  old: |
    apiVersion: networking.k8s.io/v1beta1
    kind: Ingress
    metadata: {name: web}
    spec: {backend: {serviceName: web, servicePort: 80}}
  new: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: web}
    spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}
  verdict: accepted
  findings:
    - warning needs-adoption apiVersion
- id: identity-ingress-group
  kube: "1.21"
  old: |
    apiVersion: extensions/v1beta1
    kind: Ingress
    metadata: {name: web}
    spec: {backend: {serviceName: web, servicePort: 80}}
  new: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: web}
    spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}
  verdict: accepted
  findings:
    - warning data-loss apiVersion
    - warning needs-adoption apiVersion
- id: identity-ingress-group-keep
  kube: "1.21"
  old: |
    apiVersion: extensions/v1beta1
    kind: Ingress
    metadata: {name: web}
    spec: {backend: {serviceName: web, servicePort: 80}}
  new: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: web, annotations: {helm.sh/resource-policy: keep}}
    spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}
  verdict: accepted
  findings:
    - warning needs-adoption apiVersion
- id: identity-version-and-roleref
  kube: "1.21"
  old: |
    apiVersion: rbac.authorization.k8s.io/v1beta1
    kind: ClusterRoleBinding
    metadata: {name: reader}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
    subjects: [{kind: ServiceAccount, name: runner, namespace: default}]
  new: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: reader}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
    subjects: [{kind: ServiceAccount, name: runner, namespace: default}]
  verdict: rejected
  findings:
    - error immutable-field roleRef.name
    - warning needs-adoption apiVersion
- id: identity-cr-group
  old:
    crds/crds.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.next.example.test}
      spec: {group: next.example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
    templates/all.yaml: |
      apiVersion: example.test/v1
      kind: Widget
      metadata: {name: first}
      spec: {size: 1}
  new:
    crds/crds.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.next.example.test}
      spec: {group: next.example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
    templates/all.yaml: |
      apiVersion: next.example.test/v1
      kind: Widget
      metadata: {name: first}
      spec: {size: 1}
  verdict: accepted
- id: identity-kind-change
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}}
  new: |
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: web}
    spec: {selector: {matchLabels: {app: web, tier: front}}, template: {metadata: {labels: {app: web, tier: front}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}}
  verdict: accepted
- id: identity-rename
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web-v2}
    spec: {selector: {matchLabels: {app: web, tier: front}}, template: {metadata: {labels: {app: web, tier: front}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}}
  verdict: accepted
- id: identity-namespace-change
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: kube-public}
    spec: {selector: {matchLabels: {app: web, tier: front}}, template: {metadata: {labels: {app: web, tier: front}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}}
  verdict: accepted
- id: identity-namespace-spelled-out
  old: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web, namespace: default}
    spec: {selector: {matchLabels: {app: web, tier: front}}, template: {metadata: {labels: {app: web, tier: front}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}}
  verdict: rejected
  findings:
    - error immutable-field spec.selector.matchLabels.tier
- id: identity-claim-namespace-spelled-out
  args: ["--namespace", "apps"]
  old: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, namespace: apps}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  verdict: accepted
- id: identity-cluster-scoped-namespace
  old: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: reader, namespace: one}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
    subjects: [{kind: ServiceAccount, name: runner, namespace: default}]
  new: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: {name: reader, namespace: two}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
    subjects: [{kind: ServiceAccount, name: runner, namespace: default}]
  verdict: rejected
  findings:
    - error immutable-field roleRef.name
- id: adopt-all-three
  old:
    crds/crds.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test, labels: {app.kubernetes.io/managed-by: Helm}, annotations: {meta.helm.sh/release-name: rel, meta.helm.sh/release-namespace: default}}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
  new:
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
  verdict: accepted
- id: adopt-label-only
  old:
    crds/crds.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test, labels: {app.kubernetes.io/managed-by: Helm}}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
  new:
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
  verdict: rejected
  findings:
    - error needs-adoption metadata.name
- id: adopt-other-release-name
  args: ["--release-name", "shop"]
  old:
    crds/crds.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test, labels: {app.kubernetes.io/managed-by: Helm}, annotations: {meta.helm.sh/release-name: rel, meta.helm.sh/release-namespace: default}}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
  new:
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
  verdict: rejected
  findings:
    - error needs-adoption metadata.name
- id: adopt-metadata-too-late
  old:
    crds/crds.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
  new:
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test, labels: {app.kubernetes.io/managed-by: Helm}, annotations: {meta.helm.sh/release-name: rel, meta.helm.sh/release-namespace: default}}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
  verdict: rejected
  findings:
    - error needs-adoption metadata.name
- id: adopt-hook-to-plain
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: token, annotations: {helm.sh/hook: pre-install}}
    stringData: {key: example}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: token}
    stringData: {key: example}
  verdict: rejected
  findings:
    - error needs-adoption metadata.name
- id: adopt-hook-was-deleted
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: runner, annotations: {helm.sh/hook: 'pre-install,pre-upgrade', helm.sh/hook-delete-policy: hook-succeeded}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: runner}
  verdict: accepted
- id: adopt-hook-never-ran
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: runner, annotations: {helm.sh/hook: pre-delete}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: runner}
  verdict: accepted
- id: adopt-release-namespace
  args: ["--namespace", "apps"]
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: v1
    kind: Namespace
    metadata: {name: apps}
  verdict: rejected
  findings:
    - error needs-adoption metadata.name
- id: adopt-built-in-role
  new: |
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: {name: view}
    rules: []
  verdict: rejected
  findings:
    - error needs-adoption metadata.name
- id: adopt-own-managed-by-label
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings, labels: {app.kubernetes.io/managed-by: Tiller}}
    data: {key: a}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings, labels: {app.kubernetes.io/managed-by: kustomize}}
    data: {key: a}
  verdict: accepted
- id: move-templates-to-crds
  old:
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
  new:
    crds/crds.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
  verdict: accepted
  findings:
    - warning data-loss metadata.name
- id: move-templates-to-crds-keep
  old:
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test, annotations: {helm.sh/resource-policy: keep}}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
  new:
    crds/crds.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test, annotations: {helm.sh/resource-policy: keep}}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
  verdict: accepted
- id: move-into-subchart
  old:
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
      ---
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
  new:
    charts/part/Chart.yaml: |
      apiVersion: v2
      name: part
      version: 1.0.0
    charts/part/templates/all.yaml: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
  verdict: accepted
- id: move-plain-to-pre-upgrade-hook
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: runner}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: runner, annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}}
  verdict: accepted
  findings:
    - warning data-loss metadata.name
- id: move-job-to-post-upgrade-hook
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate}
    spec: {template: {spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}], restartPolicy: Never}}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate, annotations: {helm.sh/hook: 'post-install,post-upgrade'}}
    spec: {template: {spec: {containers: [{name: app, image: 'app:2', ports: [{name: http, containerPort: 8080}]}], restartPolicy: Never}}}
  verdict: accepted
- id: crds-added
  old:
    crds/crds.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
  new:
    crds/crds.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: gadgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Gadget, plural: gadgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
  verdict: accepted
  findings:
    - warning crd-not-upgraded spec
- id: crds-removed
  old:
    crds/crds.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
  new:
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
  verdict: accepted
- id: crds-drops-stored-version
  old:
    crds/crds.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
  new:
    crds/crds.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
  verdict: accepted
  findings:
    - warning crd-not-upgraded spec
- id: crds-are-not-templates
  new:
    crds/crds.yaml: |
      {{- if .Values.install }}
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: widgets.example.test
      spec:
        group: example.test
        scope: Namespaced
        names:
          kind: Widget
          plural: widgets
        versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    size:
                      type: integer
      {{- end }}
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
  verdict: rejected
  findings:
    - error invalid-yaml
