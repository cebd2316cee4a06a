# The first servers on which these plugins are on by default.
pod_security_since: 23
policies_since: 30

system_priorities: {system-cluster-critical: 2000000000, system-node-critical: 2000001000}
default_class:
  [storageclass.kubernetes.io/is-default-class, storageclass.beta.kubernetes.io/is-default-class,
   ingressclass.kubernetes.io/is-default-class]
ingress_class_annotation: kubernetes.io/ingress.class
storage_class_annotation: volume.beta.kubernetes.io/storage-class

# What the ServiceAccount plugin gives a pod. The server picks the end of the name.
token:
  mount: {name: kube-api-access-xxxxx, readOnly: true, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}
  volume:
    name: kube-api-access-xxxxx
    projected:
      defaultMode: 420
      sources:
        - serviceAccountToken: {expirationSeconds: 3607, path: token}
        - configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: ca.crt}]}
        - downwardAPI: {items: [{path: namespace, fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}}]}

# The service account in kube-system as which each kind's controller makes objects.
controllers:
  Deployment: deployment-controller
  ReplicaSet: replicaset-controller
  ReplicationController: replication-controller
  StatefulSet: statefulset-controller
  DaemonSet: daemon-set-controller
  Job: job-controller
  CronJob: cronjob-controller

# The labels and annotations that a deployer adds to what it sends, by its field manager. Helm's own are in helm.yaml.
marks:
  kustomize-controller: {labels: [kustomize.toolkit.fluxcd.io/name, kustomize.toolkit.fluxcd.io/namespace]}
  helm-controller: {labels: [helm.toolkit.fluxcd.io/name, helm.toolkit.fluxcd.io/namespace]}
  argocd-controller: {annotations: [argocd.argoproj.io/tracking-id]}

# How many records of a release Helm keeps by default.
helm_history: 10

quota:
  # Kinds that are counted under their plural as well as under `count/`.
  counted: [configmaps, persistentvolumeclaims, pods, replicationcontrollers, resourcequotas, secrets, services]
  # A quota on one of these makes each container say how much it needs.
  mandatory: [cpu, memory, requests.cpu, requests.memory, limits.cpu, limits.memory]
  # Resources that have `limits.` in a quota. Their requests, and those of huge pages, need no `requests.`.
  compute: [cpu, memory, ephemeral-storage]

# No policy is applied to these, so that a bad one can always be mended.
exempt_from_policies:
  [ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding, MutatingAdmissionPolicy, MutatingAdmissionPolicyBinding]

# The status that the server gives a new object.
first_status:
  Pod: {phase: Pending}
  PersistentVolumeClaim: {phase: Pending}
  PersistentVolume: {phase: Pending}
  Namespace: {phase: Active}

# Built-in kinds that have a metadata.generation, and the first server on which they do.
generations:
  {Deployment: 0, ReplicaSet: 0, StatefulSet: 0, DaemonSet: 0, ReplicationController: 0, Job: 0, CronJob: 0, Pod: 33,
   PodTemplate: 0, Ingress: 0, IngressClass: 0, NetworkPolicy: 0, PodDisruptionBudget: 0, PriorityClass: 0,
   EndpointSlice: 0, ValidatingWebhookConfiguration: 0, MutatingWebhookConfiguration: 0, FlowSchema: 0,
   PriorityLevelConfiguration: 0}

# Policies that a user may well put among the house rules, and that lintkit does not run.
other_policies:
  kinds: [MutatingAdmissionPolicy, ValidatingWebhookConfiguration, MutatingWebhookConfiguration]
  groups: [.kyverno.io, .gatekeeper.sh, .policies.kubewarden.io]
