# Rendering, kinds and the YAML dialect.
- id: revision-in-job-name
  old:
    templates/all.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: migrate-{{ .Release.Revision }}
      spec:
        template:
          spec:
            containers:
            - name: app
              image: app:1
              ports:
              - name: http
                containerPort: 8080
            restartPolicy: Never
  new:
    templates/all.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: migrate-{{ .Release.Revision }}
      spec:
        template:
          spec:
            containers:
            - name: app
              image: app:2
              ports:
              - name: http
                containerPort: 8080
            restartPolicy: Never
  verdict: accepted
- id: random-in-job-name
  old:
    templates/all.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: migrate-{{ randAlphaNum 6 | lower }}
      spec:
        template:
          spec:
            containers:
            - name: app
              image: app:1
              ports:
              - name: http
                containerPort: 8080
            restartPolicy: Never
  new:
    templates/all.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: migrate-{{ randAlphaNum 6 | lower }}
      spec:
        template:
          spec:
            containers:
            - name: app
              image: app:2
              ports:
              - name: http
                containerPort: 8080
            restartPolicy: Never
  verdict: accepted
- id: random-in-job-pods
  old:
    templates/all.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: migrate
      spec:
        template:
          metadata:
            labels:
              run: r{{ randAlphaNum 8 }}
          spec:
            containers:
            - name: app
              image: app:1
              ports:
              - name: http
                containerPort: 8080
            restartPolicy: Never
  new:
    templates/all.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: migrate
      spec:
        template:
          metadata:
            labels:
              run: r{{ randAlphaNum 8 }}
          spec:
            containers:
            - name: app
              image: app:1
              ports:
              - name: http
                containerPort: 8080
            restartPolicy: Never
  verdict: rejected
  findings:
    - error immutable-field spec.template.metadata.labels.run
- id: cr-pre-install-hook
  new:
    templates/all.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
      ---
      apiVersion: example.test/v1
      kind: Widget
      metadata: {name: first, annotations: {helm.sh/hook: pre-install}}
      spec: {size: 1}
  verdict: rejected
  findings:
    - error kind-not-served apiVersion
- id: cr-crd-pre-install-hook
  new:
    templates/all.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test, annotations: {helm.sh/hook: pre-install}}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
      ---
      apiVersion: example.test/v1
      kind: Widget
      metadata: {name: first}
      spec: {size: 1}
  verdict: rejected
  findings:
    - error kind-not-served apiVersion
- id: cr-added-with-crd
  old:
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
      ---
      apiVersion: example.test/v1
      kind: Widget
      metadata: {name: first}
      spec: {size: 1}
  verdict: rejected
  findings:
    - error kind-not-served apiVersion
- id: cr-added-with-crd-in-crds
  old:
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
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
      ---
      apiVersion: example.test/v1
      kind: Widget
      metadata: {name: first}
      spec: {size: 1}
  verdict: rejected
  findings:
    - error kind-not-served apiVersion
    - warning crd-not-upgraded spec
- id: cr-added-after-crd
  old:
    templates/all.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
  new:
    templates/all.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
      ---
      apiVersion: example.test/v1
      kind: Widget
      metadata: {name: first}
      spec: {size: 1}
  verdict: accepted
  findings:
    - warning kind-not-served apiVersion
- id: cr-new-field-in-crds-h3
  helm: "3"
  old:
    crds/crds.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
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
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}, colour: {type: string}}}}}}}]}
    templates/all.yaml: |
      apiVersion: example.test/v1
      kind: Widget
      metadata: {name: first}
      spec: {size: 1, colour: red}
  verdict: accepted
  findings:
    - warning crd-not-upgraded spec
    - warning unknown-field spec.colour
- id: cr-new-field-in-crds-h4
  helm: "4"
  old:
    crds/crds.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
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
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}, colour: {type: string}}}}}}}]}
    templates/all.yaml: |
      apiVersion: example.test/v1
      kind: Widget
      metadata: {name: first}
      spec: {size: 1, colour: red}
  verdict: rejected
  findings:
    - error unknown-field spec.colour
    - warning crd-not-upgraded spec
- id: cr-new-field-in-templates
  old:
    templates/all.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
  new:
    templates/all.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}, colour: {type: string}}}}}}}]}
      ---
      apiVersion: example.test/v1
      kind: Widget
      metadata: {name: first}
      spec: {size: 1, colour: red}
  verdict: accepted
  findings:
    - warning kind-not-served apiVersion
- id: cr-new-type-in-crds
  old:
    crds/crds.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}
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
      spec: {group: example.test, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: string}}}}}}}]}
    templates/all.yaml: |
      apiVersion: example.test/v1
      kind: Widget
      metadata: {name: first}
      spec: {size: large}
  verdict: rejected
  findings:
    - error wrong-type spec.size
    - warning crd-not-upgraded spec
- id: cr-guarded-crd-in-templates
  new:
    templates/all.yaml: |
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
      ---
      {{- if .Capabilities.APIVersions.Has "example.test/v1" }}
      apiVersion: example.test/v1
      kind: Widget
      metadata:
        name: first
      spec:
        size: 1
      {{- end }}
  verdict: accepted
- id: kubeversion-too-old
  kube: "1.25"
  new:
    Chart.yaml: |
      apiVersion: v2
      name: demo
      version: 1.0.0
      kubeVersion: '>=1.26.0-0'
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
  verdict: rejected
  findings:
    - error kube-version-unsupported
- id: kubeversion-fits
  kube: "1.25"
  new:
    Chart.yaml: |
      apiVersion: v2
      name: demo
      version: 1.0.0
      kubeVersion: '>=1.21.0-0 <1.26.0-0'
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
  verdict: accepted
- id: kubeversion-of-subchart
  new:
    charts/part/Chart.yaml: |
      apiVersion: v2
      name: part
      version: 1.0.0
      kubeVersion: <1.20.0
    charts/part/templates/all.yaml: |
      apiVersion: v1
      kind: Secret
      metadata: {name: token}
      stringData: {key: example}
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
  verdict: accepted
- id: schema-fits
  args: ["--set", "replicas=3"]
  new:
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: {{ quote .Values.replicas }}}
    values.schema.json: |
      {"type": "object", "required": ["replicas"], "properties": {"replicas": {"type": "integer", "minimum": 1}}}
    values.yaml: |
      replicas: 1
  verdict: accepted
- id: schema-wrong-type
  args: ["--set", "replicas=many"]
  new:
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: {{ quote .Values.replicas }}}
    values.schema.json: |
      {"type": "object", "required": ["replicas"], "properties": {"replicas": {"type": "integer", "minimum": 1}}}
    values.yaml: |
      replicas: 1
  verdict: rejected
  findings:
    - error values-invalid
- id: render-library
  new:
    Chart.yaml: |
      apiVersion: v2
      name: demo
      version: 1.0.0
      type: library
    templates/_names.tpl: |
      {{- define "x" }}x{{ end }}
  verdict: rejected
  findings:
    - error render-failed
- id: render-fails-on-upgrade
  old:
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {key: a}
  new:
    templates/all.yaml: |
      {{- if .Release.IsUpgrade }}
      {{ fail "reinstall instead" }}
      {{- end }}
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        key: a
  verdict: rejected
  findings:
    - error render-failed
- id: lookup-keeps-password
  old:
    templates/all.yaml: |
      {{- $old := lookup "v1" "Secret" .Release.Namespace "login" }}
      {{- if and .Release.IsUpgrade (not $old) }}{{ fail "give the current password when upgrading" }}{{ end }}
      apiVersion: v1
      kind: Secret
      metadata:
        name: login
      immutable: true
      data:
        password: {{ if $old }}{{ $old.data.password }}{{ else }}{{ randAlphaNum 16 | b64enc }}{{ end }}
  new:
    templates/all.yaml: |
      {{- $old := lookup "v1" "Secret" .Release.Namespace "login" }}
      {{- if and .Release.IsUpgrade (not $old) }}{{ fail "give the current password when upgrading" }}{{ end }}
      apiVersion: v1
      kind: Secret
      metadata:
        name: login
      immutable: true
      data:
        password: {{ if $old }}{{ $old.data.password }}{{ else }}{{ randAlphaNum 16 | b64enc }}{{ end }}
  verdict: accepted
- id: capabilities-removed-group
  new:
    templates/all.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
      data:
        key: a
      ---
      {{- if .Capabilities.APIVersions.Has "policy/v1beta1" }}
      apiVersion: policy/v1beta1
      kind: PodSecurityPolicy
      metadata:
        name: restricted
      spec:
        seLinux:
          rule: RunAsAny
        runAsUser:
          rule: RunAsAny
        supplementalGroups:
          rule: RunAsAny
        fsGroup:
          rule: RunAsAny
      {{- end }}
  verdict: accepted
- id: capabilities-kind-entry
  new:
    templates/all.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - name: app
              image: app:1
              ports:
              - name: http
                containerPort: 8080
      ---
      {{- if .Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget" }}
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata:
        name: web
      spec:
        maxUnavailable: 1
        selector:
          matchLabels:
            app: web
      {{- else }}
      apiVersion: policy/v1beta1
      kind: PodDisruptionBudget
      metadata:
        name: web
      spec:
        maxUnavailable: 1
        selector:
          matchLabels:
            app: web
      {{- end }}
  verdict: accepted
- id: capabilities-not-yet-served
  kube: "1.21"
  new:
    templates/all.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        selector:
          matchLabels:
            app: web
        template:
          metadata:
            labels:
              app: web
          spec:
            containers:
            - name: app
              image: app:1
              ports:
              - name: http
                containerPort: 8080
      ---
      {{- if .Capabilities.APIVersions.Has "autoscaling/v2" }}
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata:
        name: web
      spec:
        scaleTargetRef:
          apiVersion: apps/v1
          kind: Deployment
          name: web
        maxReplicas: 3
      {{- else }}
      apiVersion: autoscaling/v1
      kind: HorizontalPodAutoscaler
      metadata:
        name: web
      spec:
        scaleTargetRef:
          apiVersion: apps/v1
          kind: Deployment
          name: web
        maxReplicas: 3
      {{- end }}
  verdict: accepted
- id: yaml-repeated-key
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
    data:
      key: 1
      key: b
  verdict: accepted
- id: yaml-merge-key
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
      labels: &common
        app: web
    data:
      <<: *common
      more: x
  verdict: accepted
- id: yaml-empty-documents
  new: |
    # nothing
    ---
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
    ---
    # nothing
  verdict: accepted
- id: yaml-tab
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
    data:
    	key: a
  verdict: rejected
  findings:
    - error invalid-yaml
- id: yaml-no-api-version
  new: |
    kind: ConfigMap
    metadata:
      name: settings
  verdict: rejected
  findings:
    - error missing-field apiVersion
- id: time-in-job-name
  old: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: 'old-{{ now | date "20060102150405" }}'}
    spec:
      template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'migrate:1'}]}}
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: 'migrate-{{ now | date "20060102150405" }}'}
    spec:
      template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'migrate:1'}], priorityClassName: b}}
  verdict: accepted
- id: guard-finds-its-key
  old: |
    {{- $old := lookup "v1" "Secret" .Release.Namespace "db" }}
    {{- if and .Release.IsUpgrade (not (dig "data" "password" "" $old)) }}{{ fail "give the password when upgrading" }}{{ end }}
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
    stringData: {password: fixed-value}
  new: |
    {{- $old := lookup "v1" "Secret" .Release.Namespace "db" }}
    {{- if and .Release.IsUpgrade (not (dig "data" "password" "" $old)) }}{{ fail "give the password when upgrading" }}{{ end }}
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
    stringData: {password: fixed-value}
  verdict: accepted
- id: guard-misses-its-key
  old: |
    {{- $old := lookup "v1" "Secret" .Release.Namespace "db" }}
    {{- if and .Release.IsUpgrade (not (dig "data" "password" "" $old)) }}{{ fail "give the password when upgrading" }}{{ end }}
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
    stringData: {password: fixed-value}
  new: |
    {{- $old := lookup "v1" "Secret" .Release.Namespace "db" }}
    {{- if and .Release.IsUpgrade (not (dig "data" "root-password" "" $old)) }}{{ fail "give the password when upgrading" }}{{ end }}
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
    stringData: {root-password: fixed-value}
  verdict: rejected
  findings:
    - error render-failed
- id: lookup-of-release-namespace
  args: ["--namespace", "apps"]
  new: |
    {{- if not (lookup "v1" "Namespace" "" .Release.Namespace) }}
    apiVersion: v1
    kind: Namespace
    metadata:
      name: {{ .Release.Namespace }}
    ---
    {{- end }}
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: fast}
  verdict: accepted
- id: lookup-lists-a-kind
  old: |
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
  new: |
    {{- $found := len (dig "items" list (lookup "v1" "Secret" .Release.Namespace "")) }}
    {{- if and .Release.IsUpgrade (not $found) }}{{ fail "none" }}{{ end }}
    apiVersion: v1
    kind: Secret
    metadata: {name: db}
  verdict: accepted
- id: version-in-claim-template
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
        - metadata: {name: data, labels: {chart: "{{ .Chart.Version }}"}}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  verdict: accepted
  findings:
    - warning next-upgrade-fails spec.volumeClaimTemplates[0].metadata.labels.chart
- id: app-version-in-plain-job
  new:
    Chart.yaml: |
      apiVersion: v2
      name: demo
      version: 1.0.0
      appVersion: "2.1"
    templates/job.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'migrate:{{ .Chart.AppVersion }}'}]}}
  verdict: accepted
  findings:
    - warning next-upgrade-fails spec.template.spec.containers[0].image
- id: random-in-selector
  new: |
    {{- $id := randNumeric 12 | print "r" }}
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {id: "{{ $id }}"}}
      template:
        metadata: {labels: {id: "{{ $id }}"}}
        spec:
          containers: [{name: main, image: "web:1"}]
  verdict: accepted
  findings:
    - warning next-upgrade-fails spec.selector.matchLabels.id
- id: version-only-by-chance
  new: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web, tier: "1.0.0"}}
      template:
        metadata: {labels: {app: web, tier: "1.0.0"}}
        spec:
          containers: [{name: main, image: "web:1"}]
  verdict: accepted
- id: regenerated-certificate
  new: |
    apiVersion: v1
    kind: Secret
    metadata: {name: ca}
    data:
      ca.crt: {{ randAlphaNum 16 | b64enc }}
  verdict: accepted
- id: yaml-tagged-merge-key
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
      labels: &labels {app: web}
    data:
      !!merge <<: *labels
  verdict: accepted
- id: yaml-quoted-merge-key
  new: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
      labels: &labels {app: web}
    data:
      '<<': *labels
  verdict: rejected
  findings:
    - error wrong-type data[<<]
- id: htpasswd-of-a-fixed-password
  new: |
    apiVersion: v1
    kind: Secret
    metadata: {name: auth}
    data: {htpasswd: {{ htpasswd "admin" "fixed-word" | b64enc }}}
  verdict: accepted
