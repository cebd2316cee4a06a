# Hooks, duplicates and Lists.
- id: hook-job-changes
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate, annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}}
    spec: {template: {spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}], restartPolicy: Never}}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate, annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}}
    spec: {template: {spec: {containers: [{name: app, image: 'app:2', ports: [{name: http, containerPort: 8080}]}], restartPolicy: Never}}}
  verdict: accepted
- id: hook-plain-job-changes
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
    metadata: {name: migrate}
    spec: {template: {spec: {containers: [{name: app, image: 'app:2', ports: [{name: http, containerPort: 8080}]}], restartPolicy: Never}}}
  verdict: rejected
  findings:
    - error immutable-field spec.template.spec.containers[0].image
- id: hook-failed-policy-h3
  helm: "3"
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate, annotations: {helm.sh/hook: 'pre-install,pre-upgrade', helm.sh/hook-delete-policy: hook-failed}}
    spec: {template: {spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}], restartPolicy: Never}}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate, annotations: {helm.sh/hook: 'pre-install,pre-upgrade', helm.sh/hook-delete-policy: hook-failed}}
    spec: {template: {spec: {containers: [{name: app, image: 'app:2', ports: [{name: http, containerPort: 8080}]}], restartPolicy: Never}}}
  verdict: rejected
  findings:
    - error duplicate-object metadata.name
- id: hook-failed-policy-h4
  helm: "4"
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate, annotations: {helm.sh/hook: 'pre-install,pre-upgrade', helm.sh/hook-delete-policy: hook-failed}}
    spec: {template: {spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}], restartPolicy: Never}}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate, annotations: {helm.sh/hook: 'pre-install,pre-upgrade', helm.sh/hook-delete-policy: hook-failed}}
    spec: {template: {spec: {containers: [{name: app, image: 'app:2', ports: [{name: http, containerPort: 8080}]}], restartPolicy: Never}}}
  verdict: rejected
  findings:
    - error immutable-field spec.template.spec.containers[0].image
- id: hook-failed-policy-unchanged-h3
  helm: "3"
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: token, annotations: {helm.sh/hook: 'pre-install,pre-upgrade', helm.sh/hook-delete-policy: hook-failed}}
    stringData: {key: example}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: b}
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: token, annotations: {helm.sh/hook: 'pre-install,pre-upgrade', helm.sh/hook-delete-policy: hook-failed}}
    stringData: {key: example}
  verdict: rejected
  findings:
    - error duplicate-object metadata.name
- id: hook-failed-policy-unchanged-h4
  helm: "4"
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: token, annotations: {helm.sh/hook: 'pre-install,pre-upgrade', helm.sh/hook-delete-policy: hook-failed}}
    stringData: {key: example}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: b}
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: token, annotations: {helm.sh/hook: 'pre-install,pre-upgrade', helm.sh/hook-delete-policy: hook-failed}}
    stringData: {key: example}
  verdict: accepted
- id: hook-claim-recreated
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: b}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  verdict: accepted
  findings:
    - warning data-loss metadata.annotations
- id: hook-claim-keep-ignored
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, annotations: {helm.sh/hook: 'pre-install,pre-upgrade', helm.sh/resource-policy: keep}}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: b}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data, annotations: {helm.sh/hook: 'pre-install,pre-upgrade', helm.sh/resource-policy: keep}}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  verdict: accepted
  findings:
    - warning data-loss metadata.annotations
- id: hook-install-only-changes
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate, annotations: {helm.sh/hook: post-install}}
    spec: {template: {spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}], restartPolicy: Never}}}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate, annotations: {helm.sh/hook: post-install}}
    spec: {template: {spec: {containers: [{name: app, image: 'app:2', ports: [{name: http, containerPort: 8080}]}], restartPolicy: Never}}}
  verdict: accepted
- id: hook-crd-on-upgrade-h3
  helm: "3"
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.test, annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}}
    spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.test, annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}}
    spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}, colour: {type: string}}}}}}}]}
  verdict: rejected
  findings:
    - error duplicate-object metadata.name
- id: hook-crd-on-upgrade-h4
  helm: "4"
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.test, annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}}
    spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.test, annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}}
    spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}, colour: {type: string}}}}}}}]}
  verdict: accepted
- id: hook-invalid-post-install
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate, annotations: {helm.sh/hook: post-install}}
    spec: {template: {spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}], restartPolicy: Always}}}
  verdict: rejected
  findings:
    - error invalid-value spec.template.spec.restartPolicy
- id: hook-and-plain-same-name-h3
  helm: "3"
  new: |
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: runner, annotations: {helm.sh/hook: pre-install}}
    ---
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: runner}
  verdict: rejected
  findings:
    - error duplicate-object metadata.name
- id: hook-and-plain-same-name-h4
  helm: "4"
  new: |
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: runner, annotations: {helm.sh/hook: pre-install}}
    ---
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: runner}
  verdict: accepted
- id: duplicate-install-h4
  helm: "4"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
  verdict: accepted
- id: duplicate-other-version-h3
  helm: "3"
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}}
    ---
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3}
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3}
  verdict: rejected
  findings:
    - error duplicate-object metadata.name
- id: duplicate-other-version-h4
  helm: "4"
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}}
    ---
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3}
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3}
  verdict: accepted
  findings:
    - warning duplicate-object metadata.name
- id: duplicate-other-selector-h3
  helm: "3"
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec: {selector: {matchLabels: {app: web, tier: front}}, template: {metadata: {labels: {app: web, tier: front}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}}
  verdict: rejected
  findings:
    - error duplicate-object metadata.name
    - error immutable-field spec.selector.matchLabels.tier
- id: duplicate-other-selector-h4
  helm: "4"
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec: {selector: {matchLabels: {app: web, tier: front}}, template: {metadata: {labels: {app: web, tier: front}}, spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}]}}}
  verdict: rejected
  findings:
    - error immutable-field spec.selector.matchLabels.tier
    - warning duplicate-object metadata.name
- id: duplicate-of-existing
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
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: b}
  verdict: accepted
  findings:
    - warning duplicate-object metadata.name
- id: duplicate-of-new-h3
  helm: "3"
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
    kind: Secret
    metadata: {name: token}
    stringData: {key: example}
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: token}
    stringData: {key: example}
  verdict: rejected
  findings:
    - error duplicate-object metadata.name
- id: duplicate-of-new-h4
  helm: "4"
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
    kind: Secret
    metadata: {name: token}
    stringData: {key: example}
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: token}
    stringData: {key: example}
  verdict: accepted
- id: duplicate-crds-and-templates
  new:
    crds/crds.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
    templates/all.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
  verdict: rejected
  findings:
    - error needs-adoption metadata.name
- id: duplicate-not-really
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app}
    data: {key: a}
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: app}
    stringData: {key: example}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: app, namespace: kube-public}
    data: {key: a}
  verdict: accepted
- id: list-plain
  new: |
    apiVersion: v1
    kind: List
    items: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {key: a}}, {apiVersion: v1, kind: Secret, metadata: {name: token}, stringData: {key: example}}]
  verdict: accepted
- id: list-invalid-item
  new: |
    apiVersion: v1
    kind: List
    items: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {key: a}}, {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{name: http, port: 70000, targetPort: 8080}]}}]
  verdict: rejected
  findings:
    - error invalid-port spec.ports[0].port
- id: list-nested
  new: |
    apiVersion: v1
    kind: List
    items: [{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {key: a}}]}, {apiVersion: v1, kind: Secret, metadata: {name: token}, stringData: {key: example}}]
  verdict: rejected
  findings:
    - error not-an-object
- id: list-unwrapped
  old: |
    apiVersion: v1
    kind: List
    items: [{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}, {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {key: a}}]
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {key: a}
  verdict: accepted
- id: list-item-is-no-hook
  old: |
    apiVersion: v1
    kind: List
    items: [{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}}, spec: {template: {spec: {containers: [{name: app, image: 'app:1', ports: [{name: http, containerPort: 8080}]}], restartPolicy: Never}}}}]
  new: |
    apiVersion: v1
    kind: List
    items: [{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, annotations: {helm.sh/hook: 'pre-install,pre-upgrade'}}, spec: {template: {spec: {containers: [{name: app, image: 'app:2', ports: [{name: http, containerPort: 8080}]}], restartPolicy: Never}}}}]
  verdict: rejected
  findings:
    - error immutable-field spec.template.spec.containers[0].image
- id: hook-needs-later-account
  new: |
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: runner}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate, annotations: {helm.sh/hook: pre-install}}
    spec:
      template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'migrate:1'}], serviceAccountName: runner}}
  verdict: accepted
  findings:
    - warning hook-too-early spec.template.spec.serviceAccountName
- id: hook-needs-earlier-hook
  new: |
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: runner, annotations: {helm.sh/hook: pre-install, helm.sh/hook-weight: '-1'}}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate, annotations: {helm.sh/hook: pre-install}}
    spec:
      template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'migrate:1'}], serviceAccountName: runner}}
  verdict: accepted
- id: hook-needs-optional-config
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: fast}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate, annotations: {helm.sh/hook: pre-install}}
    spec:
      template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'migrate:1'}], volumes: [{name: c, configMap: {name: settings, optional: true}}]}}
  verdict: accepted
- id: upgrade-hook-needs-installed-account
  old: |
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: runner}
  new: |
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: runner}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate, annotations: {helm.sh/hook: pre-upgrade}}
    spec:
      template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'migrate:1'}], serviceAccountName: runner}}
  verdict: accepted
- id: upgrade-hook-needs-new-account
  old: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: fast}
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: fast}
    ---
    apiVersion: v1
    kind: ServiceAccount
    metadata: {name: runner}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: migrate, annotations: {helm.sh/hook: pre-upgrade}}
    spec:
      template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'migrate:1'}], serviceAccountName: runner}}
  verdict: accepted
  findings:
    - warning hook-too-early spec.template.spec.serviceAccountName
- id: invalid-delete-hook
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: fast}
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: Bad_Name, annotations: {helm.sh/hook: pre-delete}}
    data: {mode: fast}
  verdict: accepted
  findings:
    - warning invalid-name metadata.name
- id: generated-name
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {generateName: a-}
  verdict: rejected
  findings:
    - error missing-field metadata.generateName
- id: generated-name-in-lasting-hook
  helm: "3"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      generateName: a-
      annotations: {helm.sh/hook: pre-install, helm.sh/hook-delete-policy: hook-failed}
  verdict: accepted
- id: empty-list
  new: |
    apiVersion: v1
    kind: List
    items: []
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: fast}
  verdict: accepted
- id: empty-map-document
  new: |
    {}
  verdict: rejected
  findings:
    - error missing-field apiVersion
- id: empty-file-in-crds
  new:
    crds/none.yaml: |
      # nothing
    templates/a.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {mode: fast}
  verdict: rejected
  findings:
    - error not-an-object
- id: both-names-h3
  helm: "3"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings, generateName: a-}
    data: {mode: fast}
  verdict: accepted
- id: both-names-h4
  helm: "4"
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings, generateName: a-}
    data: {mode: fast}
  verdict: rejected
  findings:
    - error invalid-name metadata.generateName
- id: crd-install-hook-and-its-resource
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.test, annotations: {helm.sh/hook: crd-install}}
    spec:
      group: example.test
      scope: Namespaced
      names: {kind: Widget, plural: widgets}
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    ---
    apiVersion: example.test/v1
    kind: Widget
    metadata: {name: a}
  verdict: rejected
  findings:
    - error kind-not-served apiVersion
    - warning hook-ignored metadata.annotations[helm.sh/hook]
- id: crd-install-hook-beside-crds
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec:
        group: example.test
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    templates/all.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test, annotations: {helm.sh/hook: crd-install}}
      spec:
        group: example.test
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
      ---
      apiVersion: example.test/v1
      kind: Widget
      metadata: {name: a}
  verdict: accepted
