# APIs that are gone, going, or not there.
- id: apis-removed-kubectl
  helm: "kubectl"
  new: |
    apiVersion: policy/v1beta1
    kind: PodDisruptionBudget
    metadata: {name: x}
    spec: {maxUnavailable: 1, selector: {matchLabels: {a: b}}}
  verdict: rejected
  rules: [removed-api]

- id: apis-removed-that-version
  kube: "1.25"
  new: |
    apiVersion: policy/v1beta1
    kind: PodDisruptionBudget
    metadata: {name: x}
    spec: {maxUnavailable: 1, selector: {matchLabels: {a: b}}}
  verdict: rejected
  rules: [removed-api]

- id: apis-deprecated
  kube: "1.21"
  new: |
    apiVersion: policy/v1beta1
    kind: PodDisruptionBudget
    metadata: {name: x}
    spec: {maxUnavailable: 1, selector: {matchLabels: {a: b}}}
  verdict: accepted
  rules: [deprecated-api]
  quiet: true

- id: apis-stable
  kube: "1.21"
  new: |
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: x}
    spec: {maxUnavailable: 1, selector: {matchLabels: {a: b}}}
  verdict: accepted
  quiet: true

- id: apis-removed-long-ago
  new: |
    apiVersion: extensions/v1beta1
    kind: Deployment
    metadata: {name: x}
    spec:
      selector: {matchLabels: {a: b}}
      template:
        metadata: {labels: {a: b}}
        spec: {containers: [{name: c, image: "i:1"}]}
  verdict: rejected
  rules: [removed-api]

- id: apis-not-yet
  kube: "1.21"
  new: |
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: x}
    spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: x}}
  verdict: rejected
  rules: [unavailable-api]

- id: apis-misspelt-kind
  new: |
    apiVersion: v1
    kind: Configmap
    metadata: {name: x}
  verdict: rejected
  rules: [unavailable-api]

- id: apis-core-group-named
  new: |
    apiVersion: core/v1
    kind: ConfigMap
    metadata: {name: x}
  verdict: rejected
  rules: [unavailable-api]
