# Feature gates. For versions that have no server in the conformance suite, the verdict follows Kubernetes' source.
- id: zero-replicas-before-the-gate
  new: |
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: a}
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
      minReplicas: 0
      maxReplicas: 2
      metrics: [{type: External, external: {metric: {name: jobs}, target: {type: Value, value: "1"}}}]
  verdict: rejected
  findings:
    - error invalid-value spec.minReplicas
- id: zero-replicas-with-an-external-metric
  kube: "1.37"
  new: |
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: a}
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
      minReplicas: 0
      maxReplicas: 2
      metrics: [{type: External, external: {metric: {name: jobs}, target: {type: Value, value: "1"}}}]
  verdict: accepted
- id: zero-replicas-with-cpu-alone
  kube: "1.37"
  new: |
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: a}
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
      minReplicas: 0
      maxReplicas: 2
      metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]
  verdict: rejected
  findings:
    - error invalid-value spec.minReplicas
- id: host-bits-before-strict-addresses
  new: |
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: a}
    spec: {podSelector: {}, ingress: [{from: [{ipBlock: {cidr: "10.0.0.1/8"}}]}]}
  verdict: accepted
- id: host-bits
  kube: "1.36"
  new: |
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: a}
    spec: {podSelector: {}, ingress: [{from: [{ipBlock: {cidr: "10.0.0.1/8"}}]}]}
  verdict: rejected
  findings:
    - error invalid-value spec.ingress[0].from[0].ipBlock.cidr
- id: leading-zeros-in-a-mask
  kube: "1.36"
  new: |
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: a}
    spec: {podSelector: {}, ingress: [{from: [{ipBlock: {cidr: "10.0.0.0/08"}}]}]}
  verdict: rejected
  findings:
    - error invalid-value spec.ingress[0].from[0].ipBlock.cidr
- id: leading-zeros
  kube: "1.36"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], externalIPs: ["192.0.02.1"]}
  verdict: rejected
  findings:
    - error invalid-value spec.externalIPs[0]
- id: mapped-address
  kube: "1.36"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], externalIPs: ["::ffff:192.0.2.1"]}
  verdict: rejected
  findings:
    - error invalid-value spec.externalIPs[0]
- id: zeros-that-lead-nothing
  kube: "1.36"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], externalIPs: ["100.0.10.1"]}
    ---
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: a}
    spec: {podSelector: {}, ingress: [{from: [{ipBlock: {cidr: "2001:0db8::/32"}}]}]}
  verdict: accepted
- id: traffic-policy-of-external-ips-on-1.28
  kube: "1.28"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], externalIPs: ["192.0.2.1"], externalTrafficPolicy: Local}
  verdict: rejected
  findings:
    - error invalid-value spec.externalTrafficPolicy
- id: traffic-policy-of-external-ips-on-1.29
  kube: "1.29"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], externalIPs: ["192.0.2.1"], externalTrafficPolicy: Local}
  verdict: accepted
- id: toleration-that-compares
  kube: "1.37"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], tolerations: [{key: a, operator: Gt, value: "1"}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.tolerations[0].operator
- id: selinux-mount-option-on-1.36
  kube: "1.36"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], securityContext: {seLinuxChangePolicy: MountOption}}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.securityContext.seLinuxChangePolicy
- id: selinux-mount-option-on-1.37
  kube: "1.37"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], securityContext: {seLinuxChangePolicy: MountOption}}}
  verdict: accepted
- id: alpha-field-is-dropped
  kube: "1.37"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], volumes: [{name: a, emptyDir: {mode: 448}}]}}
  verdict: accepted
  findings:
    - note unknown-field template.spec.volumes[0].emptyDir.mode
- id: max-unavailable-is-dropped
  kube: "1.36"
  new: |
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      serviceName: db
      updateStrategy: {rollingUpdate: {maxUnavailable: 2}}
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec: {containers: [{name: main, image: "web:1"}]}
  verdict: accepted
  findings:
    - note unknown-field spec.updateStrategy.rollingUpdate.maxUnavailable
