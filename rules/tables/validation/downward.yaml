# What a container may ask the downward API for.
env_fields: [metadata.name, metadata.namespace, metadata.uid, spec.nodeName, spec.host, spec.serviceAccountName,
  status.hostIP, status.podIP, status.podIPs]
volume_fields: [metadata.name, metadata.namespace, metadata.uid, metadata.labels, metadata.annotations]
resources: [limits.cpu, limits.memory, limits.ephemeral-storage, requests.cpu, requests.memory,
  requests.ephemeral-storage]
cpu_divisors: [1m, "1"]
size_divisors: ["1", 1k, 1M, 1G, 1T, 1P, 1E, 1Ki, 1Mi, 1Gi, 1Ti, 1Pi, 1Ei]
