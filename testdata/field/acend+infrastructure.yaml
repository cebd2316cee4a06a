version: 1
clusters:
  training:
    labels: {flavor: k8s, type: training}
