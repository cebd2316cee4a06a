# What Helm itself does, as observed and as its source has it.

# What a bare major version means.
newest: {"3": 3.19.0, "4": 4.2.0}

# The newest server against which the conformance suite has run.
default_kubernetes: "1.34"

# On older servers Helm 4's server-side apply is not modelled, so by default only Helm 3 is assumed.
oldest_minor_for_helm_4: 21

# Before this version, Helm neither wrote ownership metadata nor adopted an object that had it.
adoption_since: 3.2.0
ownership:
  label: app.kubernetes.io/managed-by
  name: meta.helm.sh/release-name
  namespace: meta.helm.sh/release-namespace

# From this version on, an object that is new to the release may not have both a name and a generateName.
one_name_since: 4.1.3

# What, beside kind, name and namespace, makes an old object "the same" as a new one when leftovers are deleted.
identity:
  - {since: 3.0.0, compares: nothing}
  - {since: 3.17.1, compares: group}
  - {since: 4.0.0, compares: apiVersion}
  - {since: 4.1.1, compares: group}

hook_events:
  [pre-install, post-install, pre-upgrade, post-upgrade, pre-rollback, post-rollback, pre-delete, post-delete, test,
   test-success]

# The release record is a Secret of at most 1 MiB that holds base64 of gzipped JSON.
record_gzip_bytes: 786432

# From this version on, webhook configurations go before the other kinds that `install_order` does not list.
webhooks_before_custom_kinds_since: 4.0.0

# Kinds that are not listed go last, in alphabetical order.
install_order:
  [PriorityClass, Namespace, NetworkPolicy, ResourceQuota, LimitRange, PodSecurityPolicy, PodDisruptionBudget,
   ServiceAccount, Secret, ConfigMap, StorageClass, PersistentVolume, PersistentVolumeClaim, CustomResourceDefinition,
   ClusterRole, ClusterRoleBinding, Role, RoleBinding, Service, DaemonSet, Pod, ReplicationController, ReplicaSet,
   Deployment, HorizontalPodAutoscaler, StatefulSet, Job, CronJob, IngressClass, Ingress, APIService]

# The functions whose result differs in every render, or is slow to work out. Where renders must be repeatable,
# the first text replaces the function's name and the second follows its arguments.
constant_functions:
  randAlpha: &text [list, " | first | int | include `lintkit.letters`"]
  randAlphaNum: *text
  randAscii: *text
  randBytes: *text
  randNumeric: [list, " | first | int | include `lintkit.letters` | replace `x` `1`"]
  randInt: [min, ""]
  shuffle: [toString, ""]
  uuidv4: ['("00000000-0000-4000-8000-000000000000")', ""]
  now: ['(toDate "2006-01-02" "2026-01-01")', ""]
  bcrypt: &digest [list, " | include `lintkit.digest`"]
  htpasswd: *digest
  encryptAES: *digest
  genPrivateKey: *digest
  genCA: &certificate [list, " | include `lintkit.certificate` | fromJson"]
  genCAWithKey: *certificate
  genSelfSignedCert: *certificate
  genSelfSignedCertWithKey: *certificate
  genSignedCert: *certificate
  genSignedCertWithKey: *certificate
  buildCustomCert: *certificate

# The status that `lookup` finds on an object of a release. Any other kind with a spec has an empty one.
looked_up_status:
  Ingress: {loadBalancer: {}}
  Namespace: {phase: Active}
  PersistentVolumeClaim: {phase: Bound}
  Service: {loadBalancer: {}}
