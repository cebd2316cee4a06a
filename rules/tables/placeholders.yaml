# Signs that a `{{ }}` in a manifest is read by a program in the cluster, and not by a tool that makes the manifest.
groups: [monitoring.coreos.com, operator.victoriametrics.com, argoproj.io, external-secrets.io, kyverno.io]
words: [$labels, $value, $externalLabels, .CommonLabels, .CommonAnnotations, .GroupLabels]
