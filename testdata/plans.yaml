# Upgrades that `lintkit plan` must get through with every claim, Ingress and CRD still there.
# `verdict` is that of the bare upgrade.
- id: selector-that-takes-over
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
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {tier: front}}
      template:
        metadata: {labels: {app: web, tier: front}}
        spec:
          containers: [{name: main, image: "web:1"}]
  verdict: rejected
- id: selector-that-does-not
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
      selector: {app: web}
      ports: [{port: 80}]
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: guard}
    webhooks:
      - {name: guard.example.test, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: web, namespace: default}}}
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: site}}
      template:
        metadata: {labels: {app: site}}
        spec:
          containers: [{name: main, image: "web:1"}]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: site}
      ports: [{port: 80}]
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: guard}
    webhooks:
      - {name: guard.example.test, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: web, namespace: default}}}
  verdict: rejected
- id: claim-template-grows
  old: |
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
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
  verdict: rejected
- id: claims-that-would-go-with-the-set
  old: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      serviceName: db
      persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec: {containers: [{name: main, image: 'db:1'}]}
      volumeClaimTemplates:
        - metadata: {name: data}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      serviceName: db
      persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
      selector: {matchLabels: {app: database}}
      template:
        metadata: {labels: {app: database}}
        spec: {containers: [{name: main, image: 'db:1'}]}
      volumeClaimTemplates:
        - metadata: {name: data}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  verdict: rejected
- id: job-service-and-binding
  old: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate}
    spec:
      template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'migrate:1'}]}}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec:
      selector: {app: db}
      ports: [{port: 80}]
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: reader}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate}
    spec:
      template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'migrate:1'}], hostname: b}}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: db}
    spec:
      clusterIP: None
      selector: {app: db}
      ports: [{port: 80}]
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: reader}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
  verdict: rejected
- id: crd-leaves-crds
  old:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: widgets.example.test
      spec:
        group: example.test
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema: {type: object, properties: {size: {type: integer}}}
    templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {mode: fast}
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: widgets.example.test
    spec:
      group: example.test
      scope: Namespaced
      names: {kind: Widget, plural: widgets}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema: {type: object, properties: {size: {type: integer, default: 1}}}
  verdict: rejected
- id: crd-enters-crds
  old: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: widgets.example.test
    spec:
      group: example.test
      scope: Namespaced
      names: {kind: Widget, plural: widgets}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema: {type: object, properties: {size: {type: integer}}}
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: widgets.example.test
      spec:
        group: example.test
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema: {type: object, properties: {size: {type: integer, default: 1}}}
    templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {mode: fast}
  verdict: accepted
- id: resource-with-a-new-crd-in-crds
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: fast}
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: widgets.example.test
      spec:
        group: example.test
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema: {type: object, properties: {size: {type: integer}}}
    templates/a.yaml: |
      apiVersion: example.test/v1
      kind: Widget
      metadata: {name: first}
      size: 1
  verdict: rejected
- id: resource-with-a-new-crd-in-templates
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: fast}
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: widgets.example.test
    spec:
      group: example.test
      scope: Namespaced
      names: {kind: Widget, plural: widgets}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema: {type: object, properties: {size: {type: integer}}}
    ---
    apiVersion: example.test/v1
    kind: Widget
    metadata: {name: first}
    size: 1
  verdict: rejected
- id: hook-becomes-ordinary
  old: |
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: runner}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings, annotations: {helm.sh/hook: pre-install}}
    data: {mode: fast}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: fast}
  verdict: rejected
- id: claim-is-renamed
  old: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 1Gi}}
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: web-data}
    spec:
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 1Gi}}
  verdict: accepted
- id: stored-flag-with-a-structural-schema
  kube: "1.21"
  old: |
    apiVersion: apiextensions.k8s.io/v1beta1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.test}
    spec:
      group: example.test
      version: v1
      scope: Namespaced
      names: {kind: Widget, plural: widgets}
      validation: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: widgets.example.test
    spec:
      group: example.test
      scope: Namespaced
      names: {kind: Widget, plural: widgets}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema: {type: object, properties: {size: {type: integer, default: 1}}}
  verdict: rejected
- id: stored-flag-with-no-schema
  kube: "1.21"
  old: |
    apiVersion: apiextensions.k8s.io/v1beta1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.test}
    spec:
      group: example.test
      version: v1
      scope: Namespaced
      names: {kind: Widget, plural: widgets}
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: widgets.example.test
    spec:
      group: example.test
      scope: Namespaced
      names: {kind: Widget, plural: widgets}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema: {type: object, properties: {size: {type: integer, default: 1}}}
  verdict: rejected
- id: job-that-may-be-gone
  old: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate}
    spec:
      ttlSecondsAfterFinished: 3600
      template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'migrate:1'}]}}
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate}
    spec:
      ttlSecondsAfterFinished: 3600
      template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'migrate:2'}]}}
  verdict: rejected
- id: ingress-changes-its-group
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
- id: set-with-claims-is-dropped
  old: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      serviceName: db
      persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec: {containers: [{name: main, image: 'db:1'}]}
      volumeClaimTemplates:
        - metadata: {name: data}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
  verdict: accepted
- id: claim-beside-a-set-that-grows
  old: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: uploads}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    ---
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
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: uploads}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    ---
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
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
  verdict: rejected
