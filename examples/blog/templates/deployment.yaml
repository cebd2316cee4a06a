apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-blog
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      app: blog
  template:
    metadata:
      labels:
        app: blog
      annotations:
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
        {{- if .Values.metrics.enabled }}
        prometheus.io/port: {{ .Values.metrics.port }}
        {{- end }}
    spec:
      containers:
        - name: blog
          image: example.test/blog:{{ .Chart.AppVersion }}
