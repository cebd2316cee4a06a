# What `--cluster` decides about owners, addresses, claims and CRDs, and Helm's options.

- id: name-taken
  cluster: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: default}}
  new: &settings |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
  verdict: rejected
  findings: [error needs-adoption metadata.name]

- id: name-taken-elsewhere
  cluster: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: kube-system}}
  new: *settings
  verdict: accepted

- id: name-taken-over
  args: [--take-ownership]
  cluster: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: default}}
  new: *settings
  verdict: accepted

- id: own-object-without-marks
  old: *settings
  cluster: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: default}}
  new: *settings
  verdict: accepted

- id: own-namespace-created-helm-3
  helm: 3
  args: [--namespace=shop, --create-namespace]
  cluster: &empty |
    {apiVersion: v1, kind: Namespace, metadata: {name: default}}
  new: &namespace |
    apiVersion: v1
    kind: Namespace
    metadata: {name: shop}
  verdict: rejected
  findings: [error duplicate-object metadata.name]

- id: own-namespace-created-helm-4
  helm: 4
  args: [--namespace=shop, --create-namespace]
  cluster: *empty
  new: *namespace
  verdict: accepted

- id: crd-absent
  cluster: *empty
  new: &widget |
    apiVersion: example.test/v1
    kind: Widget
    metadata: {name: first}
  verdict: rejected
  findings: [error kind-not-served apiVersion]

- id: crd-skipped
  args: [--skip-crds]
  cluster: *empty
  new: &with-crd
    templates/widget.yaml: *widget
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec:
        group: example.test
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  verdict: rejected
  findings: [error kind-not-served apiVersion]

- id: crds-folder-passed-over
  helm: 3
  cluster: &others-crd |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: widgets.example.test
      managedFields:
        - {manager: operator, operation: Update, apiVersion: apiextensions.k8s.io/v1, fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:versions": {}}}}
    spec:
      group: example.test
      scope: Namespaced
      names: {kind: Widget, plural: widgets}
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, description: Theirs}}}]
  new: *with-crd
  verdict: accepted

- id: crds-folder-applied-over
  helm: 4
  cluster: *others-crd
  new: *with-crd
  verdict: rejected
  findings: [error field-conflict spec.versions]

- id: crds-folder-forced
  helm: 4
  args: [--force-conflicts]
  cluster: *others-crd
  new: *with-crd
  verdict: accepted

- id: earlier-version-still-stored
  cluster: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: widgets.example.test
      labels: {app.kubernetes.io/managed-by: Helm}
      annotations: {meta.helm.sh/release-name: rel, meta.helm.sh/release-namespace: default}
    spec:
      group: example.test
      scope: Namespaced
      names: {kind: Widget, plural: widgets}
      versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
        - {name: v1alpha1, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
    status: {storedVersions: [v1alpha1, v1]}
  old: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.test}
    spec:
      group: example.test
      scope: Namespaced
      names: {kind: Widget, plural: widgets}
      versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
        - {name: v1alpha1, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.test}
    spec:
      group: example.test
      scope: Namespaced
      names: {kind: Widget, plural: widgets}
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  helm: 3
  verdict: rejected
  findings: [error crd-version-dropped spec.versions]

- id: renamed-service-keeps-its-node-port
  old: &node-port |
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec: {type: NodePort, ports: [{port: 80, nodePort: 30080}]}
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: site}
    spec: {type: NodePort, ports: [{port: 80, nodePort: 30080}]}
  verdict: rejected
  findings: ["error address-taken spec.ports[0].nodePort"]

- id: node-port-freed-first
  old: *node-port
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec: {type: NodePort, ports: [{port: 80, nodePort: 30081}]}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: site}
    spec: {type: NodePort, ports: [{port: 80, nodePort: 30080}]}
  verdict: accepted

- id: cluster-ip-taken
  cluster: |
    {apiVersion: v1, kind: Service, metadata: {name: dns, namespace: kube-system}, spec: {clusterIP: 10.96.0.10, ports: [{port: 53}]}}
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec: {clusterIP: 10.96.0.10, ports: [{port: 80}]}
  verdict: rejected
  findings: [error address-taken spec.clusterIP]

- id: claim-grown-by-hand
  helm: 3
  old: &claim |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  cluster: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, namespace: default}
    spec: {accessModes: [ReadWriteOnce], volumeName: disk, resources: {requests: {storage: 5Gi}}}
    status: {phase: Bound, capacity: {storage: 5Gi}}
  new: *claim
  verdict: rejected
  findings: [error immutable-field spec.resources.requests.storage]

- id: claim-takes-back-growth
  helm: 3
  old: *claim
  cluster: &growing |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, namespace: default}
    spec: {accessModes: [ReadWriteOnce], volumeName: disk, resources: {requests: {storage: 5Gi}}}
    status: {phase: Bound, capacity: {storage: 1Gi}}
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
  verdict: accepted

- id: claim-without-class-grows
  helm: 3
  old: *claim
  cluster: *growing
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 9Gi}}}
  verdict: rejected
  findings: [error immutable-field spec.resources.requests.storage]

- id: pending-claim-names-its-volume
  helm: 3
  old: *claim
  cluster: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, namespace: default}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    status: {phase: Pending}
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], volumeName: disk, resources: {requests: {storage: 1Gi}}}
  verdict: accepted

- id: hook-replaces-a-namesake
  cluster: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: default}}
  new: &hook |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings, annotations: {helm.sh/hook: pre-install}}
  verdict: accepted
  findings: [warning data-loss metadata.name]

- id: hook-replaces-itself
  cluster: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: default, annotations: {helm.sh/hook: pre-install}}}
  new: *hook
  verdict: accepted

- id: narrower-crd-without-resources
  helm: 3
  cluster: &sized |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: widgets.example.test
      labels: {app.kubernetes.io/managed-by: Helm}
      annotations: {meta.helm.sh/release-name: rel, meta.helm.sh/release-namespace: default}
    spec:
      group: example.test
      scope: Namespaced
      names: {kind: Widget, plural: widgets}
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}}]
  old: *sized
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.test}
    spec:
      group: example.test
      scope: Namespaced
      names: {kind: Widget, plural: widgets}
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  verdict: accepted
