replicas: 1

metrics:
  enabled: false
  port: 9090

podAnnotations: {}
  # example.test/owner: marketing
