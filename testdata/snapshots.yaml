# Releases for `python -m conformance snapshot`. Each is installed by `helm` in a namespace of its own, with the value
# `password`, and then `edit` is run with kubectl. `upgrade` is the Helm that upgrades it, if that is another.
# `status` is written into its record, as an interrupted Helm would leave it.

- id: untouched
  helm: 4
  old: &app |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: app, image: "app:1", env: [{name: URL, value: "db://app:{{ .Values.password }}@db"}]}]}
    ---
    apiVersion: v1
    kind: Secret
    metadata: {name: login}
    immutable: true
    stringData: {password: "{{ .Values.password }}"}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: "migrate-{{ .Release.Revision }}"}
    spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: "app:{{ .Release.Revision }}"}]}}}
  new: *app
  verdict: accepted

- id: scaled-by-hand
  helm: 4
  old: *app
  edit: [scale, deployment/web, --replicas=5]
  new: *app
  verdict: rejected

- id: scaled-after-helm-3
  helm: 3
  upgrade: 4
  old: *app
  edit: [scale, deployment/web, --replicas=5]
  new: *app
  verdict: accepted

- id: name-taken
  helm: 3
  old: *app
  edit: [create, configmap, settings, --save-config]
  new: |
    {{- if lookup "v1" "ConfigMap" .Release.Namespace "settings" }}
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    {{- end }}
  verdict: rejected

- id: interrupted
  helm: 3
  old: *app
  status: pending-upgrade
  new: *app
  verdict: rejected
