{{- /* The stand-ins that `constant_functions` in helm.yaml names. */}}

{{- define "lintkit.letters" }}{{ repeat . "x" }}{{ end }}

{{- define "lintkit.digest" }}{{ toJson . | sha256sum }}{{ end }}

{{- define "lintkit.certificate" }}{{ dict "Cert" (include "lintkit.digest" .) "Key" "key" | toJson }}{{ end }}
