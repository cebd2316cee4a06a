# What else must change with the apiVersion, by "Kind from to".
changes:
  Ingress v1beta1 v1: >-
    each path then needs a pathType, serviceName and servicePort become service.name and service.port.number or
    service.port.name, and spec.backend becomes spec.defaultBackend
  Deployment v1beta1 v1: &selector spec.selector is then required
  Deployment v1beta2 v1: *selector
  DaemonSet v1beta1 v1: *selector
  ReplicaSet v1beta1 v1: *selector
  StatefulSet v1beta1 v1: *selector
  HorizontalPodAutoscaler v2beta1 v2: each metric's target then goes in a `target` map with a type
  PodDisruptionBudget v1beta1 v1: an empty selector then matches every pod instead of none
  CustomResourceDefinition v1beta1 v1: each entry of spec.versions then needs its own structural schema
  MutatingWebhookConfiguration v1beta1 v1: &webhook each webhook then needs sideEffects and admissionReviewVersions
  ValidatingWebhookConfiguration v1beta1 v1: *webhook
  CertificateSigningRequest v1beta1 v1: spec.signerName and spec.usages are then required

# Kinds that have no successor.
gone:
  PodSecurityPolicy: drop the object, and label the namespace for Pod Security admission instead
  PodPreset: drop the object, and write its settings into the pod templates
  AuditSink: drop the object, and configure an audit webhook on the API server instead
