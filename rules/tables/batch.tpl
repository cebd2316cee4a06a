{{- /* The named templates behind the driver of lintkit/render/batch.py. */}}

{{- /* A helper is often given a map that holds the root context, and not the root context itself. */}}
{{- define "lintkit.mark" }}
  {{- $context := index . 0 }}{{ $mark := index . 1 }}
  {{- if not (kindIs "map" $context) }}
  {{- else if $context.lintkitMarks }}{{ $_ := set $context.lintkitMarks $mark true }}set
  {{- else }}
    {{- range $context }}
      {{- if typeIs "map[string]interface {}" . | or (typeOf . | hasSuffix ".Values") }}
        {{- with .lintkitMarks }}{{ $_ := set . $mark true }}set{{ end }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- define "lintkit.fail" }}
  {{- if not (include "lintkit.mark" (list (first .) "fail")) }}{{ fail (last .) }}{{ end }}
{{- end }}

{{- define "lintkit.merge" }}
  {{- $into := index . 0 }}
  {{- range $key, $value := index . 1 }}
    {{- if and (kindIs "map" $value) (kindIs "map" (index $into $key)) }}
      {{- template "lintkit.merge" (list (index $into $key) $value) }}
    {{- else }}{{ $_ := set $into $key $value }}
    {{- end }}
  {{- end }}
{{- end }}

{{- define "lintkit.unset" }}
  {{- $values := index . 0 }}{{ $path := index . 1 }}
  {{- if not (kindIs "map" $values) }}
  {{- else if rest $path }}{{ template "lintkit.unset" (list (index $values (first $path)) (rest $path)) }}
  {{- else }}{{ $_ := unset $values (first $path) }}
  {{- end }}
{{- end }}

{{- /* Each chart's .Values is filled in place, so that it keeps its type and methods. */}}
{{- define "lintkit.fill" }}
  {{- $context := index . 0 }}{{ $values := index . 1 }}
  {{- range $key, $_ := $context.Values }}{{ $_ := unset $context.Values $key }}{{ end }}
  {{- range $key, $value := $values }}{{ $_ := set $context.Values $key $value }}{{ end }}
  {{- range $name, $subchart := $context.Subcharts }}
    {{- $own := index $values $name }}
    {{- template "lintkit.fill" (list $subchart (kindIs "map" $own | ternary $own dict)) }}
  {{- end }}
{{- end }}

{{- define "lintkit.values" }}
  {{- $values := fromJson (index . 1) }}
  {{- range index . 3 }}{{ template "lintkit.unset" (list $values .) }}{{ end }}
  {{- template "lintkit.merge" (list $values (fromJson (index . 2))) }}
  {{- template "lintkit.fill" (list (index . 0) $values) }}
{{- end }}

{{- define "lintkit.render" }}
  {{- $context := index . 0 }}{{ $place := index . 1 }}{{ $folder := index $place 1 }}
  {{- range index $place 0 }}{{ $context = index $context.Subcharts . }}{{ end }}
  {{- $_ := set $context "lintkitMarks" (dict "" true) }}
  {{- $_ := set $context "Template" (dict "BasePath" $folder "Name" (print $folder (index $place 2))) }}
  {{- $text := include $context.Template.Name $context }}
# lintkit-result: {{ print (keys $context.lintkitMarks | join " ") "\n" $text | b64enc }}
{{ end }}

{{- define "lintkit.done" }}
  {{- $_ := set . "lintkitIsDone" true }}
  {{- range .Subcharts }}{{ template "lintkit.done" . }}{{ end }}
{{- end }}
