# Custom kinds whose controller makes pods from the template as it is written. Others may patch theirs first.
whole_templates:
  - {group: argoproj.io, kind: Rollout, template: [spec, template]}
  - {group: apps.openshift.io, kind: DeploymentConfig, template: [spec, template]}
  - {group: apps.kruise.io, kind: CloneSet, template: [spec, template]}
  - {group: keda.sh, kind: ScaledJob, template: [spec, jobTargetRef, template]}

# Where a container may name a port, and what happens if it does not declare that name. The kubelet throws away the
# result of a probe that it cannot run.
named_ports:
  startupProbe: the container never counts as started
  readinessProbe: the pod never becomes ready
  livenessProbe: the probe never runs
  lifecycle.postStart: the hook fails and the container is killed
  lifecycle.preStop: the hook never runs

# The hexadecimal digits of each digest that the kubelet can parse.
digests: {sha256: 64, sha384: 96, sha512: 128}

# The fields that bound each autoscaler, and their defaults.
autoscalers:
  HorizontalPodAutoscaler: {minReplicas: 1, maxReplicas: null}
  ScaledObject: {minReplicaCount: 0, maxReplicaCount: 100}

# A label or an annotation with one of these words in its key asks a controller to fill in or copy the object.
controller_words: [kubed, inject, generat, replicat, reflect, sealedsecrets, service-account.name, secret-sync, vault]

# The server asks for these resources in groups that do not serve them, so a rule for another group may be right.
checked_in_other_groups: [podsecuritypolicies]

# Custom kinds that deploy a release, and those that only read the objects which they name.
deploying_kinds: [HelmRelease, Kustomization, Application, OCIRepository, HelmRepository, GitRepository]
reading_kinds: [ServiceMonitor, PodMonitor, PrometheusRule, HTTPRoute, GRPCRoute, TCPRoute, TLSRoute, UDPRoute, Route,
                IngressRoute, VirtualService, DestinationRule, ScaledObject, ScaledJob, VerticalPodAutoscaler, Rollout,
                DeploymentConfig, CloneSet]

# Values, as key=value in lower case, by which users say that they bring an object under the chart's own name for it.
switches:
  ConfigMap: existingconfig(map)?=true$
  Secret: existingsecrets?=true$|secret.*=false$
