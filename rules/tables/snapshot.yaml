# What `lintkit snapshot` keeps. Kinds are written GROUP/Kind, and * stands for anything.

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

# A text is kept only if one of the lists below has its field. Any other becomes a fingerprint. So a check that
# reads another field of a live object needs that field here.

# In built-in kinds, by the field's name: what names an object, selects some, or is one of a fixed set of words.
built_in_fields:
  ['*CIDR', '*CIDRs', '*Class', '*IP', '*IPs', '*Key', '*Keys', '*Mode', '*Modes', '*Name', '*Names', '*Namespace',
   '*Path', '*Policy', '*Type', '*Types', '*Version', '*Versions', action, add, addresses, apiGroup, apiGroups,
   appProtocol, cidr, cidrs, controller, driver, drop, effect, except, fieldsV1, finalizers, group, handler, host,
   hostname, hosts, image, ip, ipFamilies, key, kind, labels, loadBalancerSourceRanges, managedBy, manager,
   matchLabels, medium, mode, mountPropagation, name, namespace, nodeSelector, nonResourceURLs, operation,
   operations, operator, phase, procMount, protocol, provisioner, resource, resources, schedule, scheme, scope,
   scopes, selector, serviceAccount, sessionAffinity, sideEffects, status, subdomain, subresource, timeZone,
   trafficDistribution, type, uid, values, verbs, whenDeleted, whenScaled, whenUnsatisfiable]

# In custom resources, by the name of a field that the CRD declares.
custom_fields: ['*Name', apiGroup, apiVersion, group, image, kind, labels, matchLabels, name, namespace, protocol]
# Also a field whose schema has an enum, an int-or-string or one of these formats.
custom_formats: [cidr, date, date-time, duration, ipv4, ipv6]

# By path, with all that is below it.
paths:
  admissionregistration.k8s.io/MutatingAdmissionPolicy: [spec]
  admissionregistration.k8s.io/MutatingAdmissionPolicyBinding: [spec]
  admissionregistration.k8s.io/ValidatingAdmissionPolicy: [spec]
  admissionregistration.k8s.io/ValidatingAdmissionPolicyBinding: [spec]
  apiextensions.k8s.io/CustomResourceDefinition: [spec, status.storedVersions]
  apiregistration.k8s.io/APIService: [spec]
  argoproj.io/Application: [spec.source.path]
  kustomize.toolkit.fluxcd.io/Kustomization: [spec.path]

# Outside Secrets, also an annotation that an admission policy names.
annotations:
  - '*.kubernetes.io/is-default-class'
  - argocd.argoproj.io/hook
  - argocd.argoproj.io/sync-options
  - argocd.argoproj.io/tracking-id
  - container.apparmor.security.beta.kubernetes.io/*
  - container.seccomp.security.alpha.kubernetes.io/*
  - helm.sh/hook
  - helm.sh/hook-delete-policy
  - helm.sh/hook-weight
  - helm.sh/resource-policy
  - kubernetes.io/ingress.class
  - kubernetes.io/service-account.name
  - kustomize.toolkit.fluxcd.io/prune
  - kustomize.toolkit.fluxcd.io/reconcile
  - kustomize.toolkit.fluxcd.io/ssa
  - meta.helm.sh/release-name
  - meta.helm.sh/release-namespace
  - seccomp.security.alpha.kubernetes.io/pod
  - service.beta.kubernetes.io/load-balancer-source-ranges
  - service.kubernetes.io/topology-*
  - volume.beta.kubernetes.io/storage-class

# With --with-values: in these kinds, a field of one of these names, which holds a release's values.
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
