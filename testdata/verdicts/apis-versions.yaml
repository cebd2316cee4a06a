# APIs that are gone, going, or not there.
- id: apis-removed-kubectl
  helm: "kubectl"
  new: |
    apiVersion: policy/v1beta1
    kind: PodDisruptionBudget
    metadata: {name: x}
    spec: {maxUnavailable: 1, selector: {matchLabels: {a: b}}}
  verdict: rejected
  findings:
    - error removed-api apiVersion

- id: apis-removed-that-version
  kube: "1.25"
  new: |
    apiVersion: policy/v1beta1
    kind: PodDisruptionBudget
    metadata: {name: x}
    spec: {maxUnavailable: 1, selector: {matchLabels: {a: b}}}
  verdict: rejected
  findings:
    - error removed-api apiVersion

- id: apis-deprecated
  kube: "1.21"
  new: |
    apiVersion: policy/v1beta1
    kind: PodDisruptionBudget
    metadata: {name: x}
    spec: {maxUnavailable: 1, selector: {matchLabels: {a: b}}}
  verdict: accepted
  findings:
    - note deprecated-api apiVersion

- id: apis-stable
  kube: "1.21"
  new: |
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: x}
    spec: {maxUnavailable: 1, selector: {matchLabels: {a: b}}}
  verdict: accepted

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
  findings:
    - error removed-api apiVersion

- id: apis-not-yet
  kube: "1.21"
  new: |
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: x}
    spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: x}}
  verdict: rejected
  findings:
    - error unavailable-api apiVersion

- id: apis-misspelt-kind
  new: |
    apiVersion: v1
    kind: Configmap
    metadata: {name: x}
  verdict: rejected
  findings:
    - error unavailable-api kind

- id: apis-core-group-named
  new: |
    apiVersion: core/v1
    kind: ConfigMap
    metadata: {name: x}
  verdict: rejected
  findings:
    - error unavailable-api apiVersion
