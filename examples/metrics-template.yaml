{{- if .Values.metrics.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-metrics
data:
  port: {{ .Values.metrics.port }}
{{- end }}
