# The changes that the update of a Pod allows, and their look-alikes.

- id: pod-untagged-image-gains-tag
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: i}]}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}]}
  verdict: accepted

- id: pod-image-becomes-latest
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:latest"}]}
  verdict: accepted

- id: pod-init-image
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], initContainers: [{name: d, image: "i:1"}]}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], initContainers: [{name: d, image: "i:2"}]}
  verdict: accepted

- id: pod-toleration-seconds
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], tolerations: [{key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], tolerations: [{key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 50}]}
  verdict: accepted

- id: pod-second-toleration
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], tolerations: [{key: a, operator: Exists}]}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], tolerations: [{key: b, operator: Exists}, {key: a, operator: Exists}]}
  verdict: accepted

- id: pod-tolerates-everything
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], tolerations: [{operator: Exists}]}
  verdict: rejected
  findings:
    - error immutable-field spec.tolerations

- id: pod-negative-grace-period
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], terminationGracePeriodSeconds: -5}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], terminationGracePeriodSeconds: 1}
  verdict: accepted

- id: pod-other-negative-grace-period
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], terminationGracePeriodSeconds: -5}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], terminationGracePeriodSeconds: -7}
  verdict: accepted

- id: pod-gains-deadline
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], activeDeadlineSeconds: 5}
  verdict: accepted

- id: gated-pod-gains-affinity
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], schedulingGates: [{name: a}]}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], schedulingGates: [{name: a}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}}}
  verdict: accepted

- id: gated-pod-gains-preference
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], schedulingGates: [{name: a}]}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: a, operator: Exists}]}}]}}}
  verdict: accepted

- id: pod-drops-its-default-account
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], serviceAccountName: default}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}]}
  verdict: accepted

- id: pod-spells-out-defaults
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}]}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1"}], priority: 0, enableServiceLinks: true, preemptionPolicy: PreemptLowerPriority}
  verdict: accepted

- id: pod-spells-out-requests
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1", resources: {limits: {cpu: 1}}}]}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1", resources: {limits: {cpu: 1}, requests: {cpu: 1000m}}}]}
  verdict: accepted

- id: pod-resized
  old: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1", resources: {limits: {cpu: 1}}}]}
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: x}
    spec: {containers: [{name: c, image: "i:1", resources: {limits: {cpu: 2}}}]}
  verdict: rejected
  findings:
    - error immutable-field spec.containers[0].resources.limits.cpu
