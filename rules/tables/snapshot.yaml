# What `lintkit snapshot` leaves out. Kinds are written GROUP/Kind, and * stands for any kind of the group.

# There are very many of these, or they hold credentials, and charts do not make them.
never_listed:
  - /ComponentStatus
  - /Event
  - apps/ControllerRevision
  - certificates.k8s.io/CertificateSigningRequest
  - cilium.io/CiliumEndpoint
  - cilium.io/CiliumIdentity
  - coordination.k8s.io/Lease
  - events.k8s.io/Event
  - openreports.io/*
  - reports.kyverno.io/*
  - wgpolicyk8s.io/*

# Tools keep a copy of the whole object in an annotation, so a Secret keeps the values of only these.
secret_annotations:
  - argocd.argoproj.io/hook
  - argocd.argoproj.io/sync-options
  - argocd.argoproj.io/tracking-id
  - helm.sh/hook
  - helm.sh/hook-delete-policy
  - helm.sh/hook-weight
  - helm.sh/resource-policy
  - kubernetes.io/service-account.name
  - kustomize.toolkit.fluxcd.io/prune
  - kustomize.toolkit.fluxcd.io/reconcile
  - kustomize.toolkit.fluxcd.io/ssa
  - meta.helm.sh/release-name
  - meta.helm.sh/release-namespace

# In these kinds, a field of one of these names holds a release's values, at any depth.
release_values:
  argoproj.io/Application: &argocd [values, valuesObject, parameters]
  argoproj.io/ApplicationSet: *argocd
  helm.cattle.io/HelmChart: [valuesContent, values, set]
  helm.cattle.io/HelmChartConfig: [valuesContent, values]
  helm.toolkit.fluxcd.io/HelmRelease: [values]

# A verdict on any release depends on these, so a report says if its snapshot does not list them.
deciding:
  - /LimitRange
  - /Namespace
  - /ResourceQuota
  - admissionregistration.k8s.io/ValidatingAdmissionPolicy
  - admissionregistration.k8s.io/ValidatingAdmissionPolicyBinding
