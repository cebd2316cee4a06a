# Rules that other servers than the newest apply, or do not apply yet.
- id: env-digit-first-on-1.31
  kube: "1.31"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, env: [{name: "1A", value: a}]}]}}
  verdict: rejected
  findings:
    - error invalid-name template.spec.containers[0].env[0].name
- id: env-host-ips-on-1.25
  kube: "1.25"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, env: [{name: A, valueFrom: {fieldRef: {fieldPath: status.hostIPs}}}]}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.containers[0].env[0].valueFrom.fieldRef.fieldPath
- id: env-huge-pages-on-1.22
  kube: "1.22"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.hugepages-2Mi}}}]}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.containers[0].env[0].valueFrom.resourceFieldRef.resource
- id: sleep-short-on-1.29
  kube: "1.29"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, lifecycle: {preStop: {sleep: {seconds: 5}}}}]}}
  verdict: rejected
  findings:
    - error invalid-probe template.spec.containers[0].lifecycle.preStop
- id: sleep-zero-on-1.32
  kube: "1.32"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, lifecycle: {preStop: {sleep: {seconds: 0}}}}]}}
  verdict: rejected
  findings:
    - error invalid-probe template.spec.containers[0].lifecycle.preStop.sleep.seconds
- id: container-restart-policy-on-1.33
  kube: "1.33"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, restartPolicy: Always}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.containers[0].restartPolicy
- id: sidecar-probe-on-1.25
  kube: "1.25"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], initContainers: [{name: b, image: a, restartPolicy: Always, readinessProbe: {tcpSocket: {port: 80}}}]}}
  verdict: rejected
  findings:
    - error invalid-probe template.spec.initContainers[0].readinessProbe
    - warning unknown-field template.spec.initContainers[0].restartPolicy
- id: init-restart-never-on-1.33
  kube: "1.33"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], initContainers: [{name: b, image: a, restartPolicy: Never}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.initContainers[0].restartPolicy
- id: host-network-port-shared-on-1.25
  kube: "1.25"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: b, image: a, ports: [{containerPort: 1}]}, {name: c, image: a, ports: [{containerPort: 1}]}], hostNetwork: true}}
  verdict: rejected
  findings:
    - error invalid-port template.spec.containers[1].ports[0].hostPort
- id: dns-seven-searches-on-1.25
  kube: "1.25"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], dnsConfig: {searches: [a, b, c, d, e, f, g]}}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.dnsConfig.searches
- id: dns-underscore-on-1.32
  kube: "1.32"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], dnsConfig: {searches: ["_a.b_c"]}}}
  verdict: rejected
  findings:
    - error invalid-name template.spec.dnsConfig.searches[0]
- id: dns-dot-on-1.32
  kube: "1.32"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], dnsConfig: {searches: ["."]}}}
  verdict: rejected
  findings:
    - error invalid-name template.spec.dnsConfig.searches[0]
- id: spread-key-in-selector-on-1.33
  kube: "1.33"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [a], labelSelector: {matchLabels: {a: b}}}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.topologySpreadConstraints[0].matchLabelKeys[0]
- id: sysctl-slash-on-1.24
  kube: "1.24"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], securityContext: {sysctls: [{name: net/ipv4/a, value: "1"}]}}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.securityContext.sysctls[0].name
- id: daemon-surge-alone-on-1.21
  kube: "1.21"
  helm: "3"
  new: |
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}
  verdict: rejected
  findings:
    - error invalid-value spec.updateStrategy.rollingUpdate.maxUnavailable
- id: cron-zone-prefix-on-1.21
  kube: "1.21"
  helm: "3"
  new: |
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "CRON_TZ=UTC 0 3 * * *", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
  verdict: rejected
  findings:
    - error invalid-schedule spec.schedule
- id: beta-cron-six-fields-on-1.24
  kube: "1.24"
  helm: "3"
  new: |
    apiVersion: batch/v1beta1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "0 0 3 * * *", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
  verdict: rejected
  findings:
    - error invalid-schedule spec.schedule
- id: beta-cron-sunday-seven-on-1.24
  kube: "1.24"
  helm: "3"
  new: |
    apiVersion: batch/v1beta1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "0 3 * * 7", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
  verdict: rejected
  findings:
    - error invalid-schedule spec.schedule
- id: beta-cron-backwards-on-1.24
  kube: "1.24"
  helm: "3"
  new: |
    apiVersion: batch/v1beta1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "0 3 * * fri-mon", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
  verdict: rejected
  findings:
    - error invalid-schedule spec.schedule
- id: beta-cron-zero-step-on-1.24
  kube: "1.24"
  helm: "3"
  new: |
    apiVersion: batch/v1beta1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "*/0 * * * *", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
  verdict: rejected
  findings:
    - error invalid-schedule spec.schedule
- id: beta-cron-every-days-on-1.24
  kube: "1.24"
  helm: "3"
  new: |
    apiVersion: batch/v1beta1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "@every 1d", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
  verdict: rejected
  findings:
    - error invalid-schedule spec.schedule
- id: beta-cron-reboot-on-1.24
  kube: "1.24"
  helm: "3"
  new: |
    apiVersion: batch/v1beta1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "@reboot", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
  verdict: rejected
  findings:
    - error invalid-schedule spec.schedule
- id: beta-cron-zone-prefix-on-1.21
  kube: "1.21"
  helm: "3"
  new: |
    apiVersion: batch/v1beta1
    kind: CronJob
    metadata: {name: a}
    spec: {schedule: "CRON_TZ=UTC 0 3 * * *", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
  verdict: rejected
  findings:
    - error invalid-schedule spec.schedule
- id: service-mixed-protocols-on-1.23
  kube: "1.23"
  helm: "3"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{name: a, port: 80}, {name: b, port: 81, protocol: UDP}], type: LoadBalancer}
  verdict: rejected
  findings:
    - error invalid-port spec.ports
- id: service-kubelet-port-on-1.32
  kube: "1.32"
  helm: "3"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 10250}], type: LoadBalancer}
  verdict: rejected
  findings:
    - error invalid-port spec.ports[0].port
- id: service-policy-with-external-ip-on-1.25
  kube: "1.25"
  helm: "3"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], externalTrafficPolicy: Local, externalIPs: ["192.0.2.1"]}
  verdict: rejected
  findings:
    - error invalid-value spec.externalTrafficPolicy
- id: service-distribution-zone-on-1.33
  kube: "1.33"
  helm: "3"
  new: |
    apiVersion: v1
    kind: Service
    metadata: {name: a}
    spec: {ports: [{port: 80}], trafficDistribution: PreferSameZone}
  verdict: rejected
  findings:
    - error invalid-value spec.trafficDistribution
- id: ingress-class-same-on-1.25
  kube: "1.25"
  helm: "3"
  new: |
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata: {name: a, annotations: {kubernetes.io/ingress.class: a}}
    spec: {ingressClassName: a, defaultBackend: {service: {name: a, port: {number: 80}}}}
  verdict: rejected
  findings:
    - error invalid-value metadata.annotations[kubernetes.io/ingress.class]
- id: beta-ingress-port-quoted-on-1.21
  kube: "1.21"
  helm: "3"
  new: |
    apiVersion: extensions/v1beta1
    kind: Ingress
    metadata: {name: a}
    spec: {backend: {serviceName: a, servicePort: "80"}}
  verdict: rejected
  findings:
    - error invalid-port spec.backend.servicePort
- id: beta-ingress-tls-host-on-1.21
  kube: "1.21"
  helm: "3"
  new: |
    apiVersion: extensions/v1beta1
    kind: Ingress
    metadata: {name: a}
    spec: {backend: {serviceName: a, servicePort: 80}, tls: [{hosts: [A]}]}
  verdict: rejected
  findings:
    - error invalid-name spec.tls[0].hosts[0]
- id: beta-ingress-relative-on-1.21
  kube: "1.21"
  helm: "3"
  new: |
    apiVersion: extensions/v1beta1
    kind: Ingress
    metadata: {name: a}
    spec: {rules: [{http: {paths: [{path: a, backend: {serviceName: a, servicePort: 80}}]}}]}
  verdict: rejected
  findings:
    - error invalid-value spec.rules[0].http.paths[0].path
- id: claim-single-pod-on-1.25
  kube: "1.25"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: a}
    spec: {accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1}}}
  verdict: rejected
  findings:
    - error invalid-value spec.accessModes[0]
- id: claim-source-other-namespace-on-1.25
  kube: "1.25"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: a}
    spec: {dataSourceRef: {kind: A, name: a, namespace: b}, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}
  verdict: rejected
  findings:
    - error missing-field spec.dataSource.apiGroup
    - warning unknown-field spec.dataSourceRef.namespace
- id: volume-secret-dotted-on-1.25
  kube: "1.25"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PersistentVolume
    metadata: {name: a}
    spec: {capacity: {storage: 1}, accessModes: [ReadWriteOnce], csi: {driver: a, volumeHandle: a, nodePublishSecretRef: {name: a.b, namespace: a}}}
  verdict: rejected
  findings:
    - error invalid-name spec.csi.nodePublishSecretRef.name
- id: beta-budget-bad-label-on-1.24
  kube: "1.24"
  helm: "3"
  new: |
    apiVersion: policy/v1beta1
    kind: PodDisruptionBudget
    metadata: {name: a}
    spec: {selector: {matchLabels: {a: "a b"}}}
  verdict: rejected
  findings:
    - error invalid-label spec.selector.matchLabels.a
- id: autoscaler-container-on-1.25
  kube: "1.25"
  helm: "3"
  new: |
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: a}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 1, metrics: [{type: ContainerResource, containerResource: {name: cpu, container: a, target: {type: Utilization, averageUtilization: 1}}}]}
  verdict: rejected
  findings:
    - error invalid-value spec.metrics[0].type
- id: autoscaler-beta-object-on-1.24
  kube: "1.24"
  helm: "3"
  new: |
    apiVersion: autoscaling/v2beta1
    kind: HorizontalPodAutoscaler
    metadata: {name: a}
    spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 1, metrics: [{type: Object, object: {target: {kind: a, name: a}, metricName: a, targetValue: 0, averageValue: 1}}]}
  verdict: rejected
  findings:
    - error invalid-value spec.metrics[0].object.targetValue
- id: beta-slice-loopback-on-1.24
  kube: "1.24"
  helm: "3"
  new: |
    apiVersion: discovery.k8s.io/v1beta1
    kind: EndpointSlice
    metadata: {name: a}
    addressType: IPv4
    endpoints: [{addresses: ["127.0.0.1"]}]
  verdict: rejected
  findings:
    - error invalid-value endpoints[0].addresses[0]
- id: beta-runtime-handler-on-1.24
  kube: "1.24"
  helm: "3"
  new: |
    apiVersion: node.k8s.io/v1beta1
    kind: RuntimeClass
    metadata: {name: a}
    handler: a
    overhead: {podFixed: {a: 1}}
  verdict: rejected
  findings:
    - error invalid-resources overhead.podFixed.a
- id: taken-by-1.21
  kube: "1.21"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: affinity-namespace-selector}
    template: {spec: {containers: [{name: a, image: a}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, namespaceSelector: {matchLabels: {a: "b c"}}}]}}}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: deletion-cost}
    template: {metadata: {annotations: {controller.kubernetes.io/pod-deletion-cost: high}}, spec: {containers: [{name: a, image: a}]}}
    ---
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: daemon-surge}
    spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, updateStrategy: {rollingUpdate: {maxSurge: 1}}}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: job-indexed-no-completions}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, completionMode: Indexed, parallelism: 2}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: a.b}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, completionMode: Indexed, completions: 2}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: service-class-on-cluster-ip}
    spec: {ports: [{port: 80}], loadBalancerClass: a}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: service-allocate-on-cluster-ip}
    spec: {ports: [{port: 80}], allocateLoadBalancerNodePorts: false}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: service-internal-bad}
    spec: {ports: [{port: 80}], internalTrafficPolicy: a}
    ---
    apiVersion: extensions/v1beta1
    kind: Ingress
    metadata: {name: beta-ingress-tls-secret}
    spec: {backend: {serviceName: a, servicePort: 80}, tls: [{secretName: A}]}
    ---
    apiVersion: extensions/v1beta1
    kind: Ingress
    metadata: {name: beta-ingress-wildcard-path}
    spec: {rules: [{host: "*.a", http: {paths: [{path: a, backend: {serviceName: a, servicePort: 80}}]}}]}
    ---
    apiVersion: extensions/v1beta1
    kind: Ingress
    metadata: {name: beta-ingress-use-annotation}
    spec: {backend: {serviceName: a, servicePort: use-annotation}}
    ---
    apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata: {name: policy-range-backwards}
    spec: {podSelector: {}, ingress: [{ports: [{port: 2, endPort: 1}]}]}
  verdict: accepted
- id: taken-by-1.22
  kube: "1.22"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: ephemeral-containers}
    template: {spec: {containers: [{name: a, image: a}], ephemeralContainers: [{name: b, image: a}]}}
    ---
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: stateful-ready-negative}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, minReadySeconds: -1}
  verdict: accepted
- id: taken-by-1.23
  kube: "1.23"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: windows-run-as}
    template: {spec: {containers: [{name: a, image: a}], os: {name: windows}, securityContext: {runAsUser: 1}}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: os-bad}
    template: {spec: {containers: [{name: a, image: a}], os: {name: a}}}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: claim-source-no-group}
    spec: {dataSourceRef: {kind: A, name: a}, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}
  verdict: accepted
- id: taken-by-1.24
  kube: "1.24"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: probe-grace-zero}
    template: {spec: {containers: [{name: a, image: a, livenessProbe: {tcpSocket: {port: 80}, terminationGracePeriodSeconds: 0}}]}}
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: cron-zone-twice}
    spec: {schedule: "TZ=UTC 0 3 * * *", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}, timeZone: UTC}
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: cron-zone-unknown}
    spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}, timeZone: Europe/Munich}
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: cron-zone-lower}
    spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}, timeZone: utc}
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: cron-zone-local}
    spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}, timeZone: Local}
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: cron-zone-empty}
    spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}, timeZone: ""}
    ---
    apiVersion: batch/v1beta1
    kind: CronJob
    metadata: {name: beta-cron-odd-but-valid}
    spec: {schedule: "5/10 *-3 ? JAN-mar,, sun", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
    ---
    apiVersion: batch/v1beta1
    kind: CronJob
    metadata: {name: beta-cron-every}
    spec: {schedule: "@every 1h30m", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
    ---
    apiVersion: batch/v1beta1
    kind: CronJob
    metadata: {name: beta-cron-zone-prefix}
    spec: {schedule: "CRON_TZ=UTC 0 3 * * *", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
    ---
    apiVersion: batch/v1beta1
    kind: CronJob
    metadata: {name: beta-cron-zone-twice}
    spec: {schedule: "TZ=UTC 0 3 * * *", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}, timeZone: UTC}
    ---
    apiVersion: batch/v1beta1
    kind: CronJob
    metadata: {name: beta-cron-zone-unknown}
    spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}, timeZone: Europe/Munich}
    ---
    apiVersion: batch/v1beta1
    kind: CronJob
    metadata: {name: beta-cron-zone-lower}
    spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}, timeZone: utc}
    ---
    apiVersion: batch/v1beta1
    kind: CronJob
    metadata: {name: beta-cron-zone-local}
    spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}, timeZone: Local}
    ---
    apiVersion: batch/v1beta1
    kind: CronJob
    metadata: {name: beta-cron-zone-empty}
    spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}, timeZone: ""}
    ---
    apiVersion: batch/v1beta1
    kind: CronJob
    metadata: {name: beta-cron-zone-link}
    spec: {schedule: "@daily", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}, timeZone: US/Eastern}
    ---
    apiVersion: policy/v1beta1
    kind: PodDisruptionBudget
    metadata: {name: beta-budget-bad-value}
    spec: {selector: {matchExpressions: [{key: a, operator: In, values: ["a b"]}]}}
  verdict: accepted
- id: taken-by-1.25
  kube: "1.25"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: container-restart-policy}
    template: {spec: {containers: [{name: a, image: a, restartPolicy: Always}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: init-restart-never}
    template: {spec: {containers: [{name: a, image: a}], initContainers: [{name: b, image: a, restartPolicy: Never}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: affinity-bad-value}
    template: {spec: {containers: [{name: a, image: a}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {matchExpressions: [{key: a, operator: In, values: ["a b"]}]}}]}}}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: spread-key-in-selector}
    template: {spec: {containers: [{name: a, image: a}], topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [a], labelSelector: {matchLabels: {a: b}}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: spread-keys-no-selector}
    template: {spec: {containers: [{name: a, image: a}], topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [a]}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: spread-bad-selector}
    template: {spec: {containers: [{name: a, image: a}], topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {a: "b c"}}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: spread-domains-anyway}
    template: {spec: {containers: [{name: a, image: a}], topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: ScheduleAnyway, minDomains: 2}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: gate-twice}
    template: {spec: {containers: [{name: a, image: a}], schedulingGates: [{name: a}, {name: a}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: sysctl-host-network}
    template: {spec: {containers: [{name: a, image: a}], hostNetwork: true, securityContext: {sysctls: [{name: net.core.a, value: "1"}]}}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: sysctl-host-ipc}
    template: {spec: {containers: [{name: a, image: a}], hostIPC: true, securityContext: {sysctls: [{name: kernel.shmmax, value: "1"}]}}}
    ---
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: stateful-retention-bad}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, persistentVolumeClaimRetentionPolicy: {whenDeleted: a}}
    ---
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: a.b}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: job-per-index-plain}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, backoffLimitPerIndex: 1}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: job-replacement-bad}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, podReplacementPolicy: a}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: job-exit-zero}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [0]}}]}}
    ---
    apiVersion: batch/v1
    kind: CronJob
    metadata: {name: cron-zone-prefix}
    spec: {schedule: "CRON_TZ=UTC 0 3 * * *", jobTemplate: {spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}}}}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: service-topology-differs, annotations: {service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: auto}}
    spec: {ports: [{port: 80}]}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: claim-source-bad-group}
    spec: {dataSourceRef: {apiGroup: A, kind: A, name: a}, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}
    ---
    apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: budget-bad-value}
    spec: {selector: {matchExpressions: [{key: a, operator: In, values: ["a b"]}]}}
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: webhook-bad-condition}
    webhooks: [{name: a.example.test, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}, matchConditions: [{name: a, expression: "1 +"}]}]
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: pod-gated-on-node}
    spec: {containers: [{name: a, image: a}], nodeName: a, schedulingGates: [{name: a}]}
  verdict: accepted
  findings:
    - warning selector-overlap spec.selector
    - warning unknown-field spec.backoffLimitPerIndex
    - warning unknown-field spec.podReplacementPolicy
    - warning unknown-field spec.schedulingGates
    - warning unknown-field template.spec.containers[0].restartPolicy
    - warning unknown-field template.spec.initContainers[0].restartPolicy
    - warning unknown-field template.spec.schedulingGates
    - warning unknown-field webhooks[0].matchConditions
- id: taken-by-1.29
  kube: "1.29"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: apparmor-bad}
    template: {spec: {containers: [{name: a, image: a, securityContext: {appArmorProfile: {type: a}}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: projected-token-absolute}
    template: {spec: {containers: [{name: a, image: a}], volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: "/a"}}]}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: apparmor-differs}
    template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: runtime/default}}, spec: {containers: [{name: a, image: a, securityContext: {appArmorProfile: {type: Unconfined}}}]}}
  verdict: accepted
  findings:
    - warning unknown-field template.spec.containers[0].securityContext.appArmorProfile
- id: taken-by-1.30
  kube: "1.30"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: recursive-writable}
    template: {spec: {containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: "/a", recursiveReadOnly: Enabled}]}], volumes: [{name: a}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: affinity-keys-no-selector}
    template: {spec: {containers: [{name: a, image: a}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, matchLabelKeys: [a]}]}}}}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: job-success-plain}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, successPolicy: {rules: [{succeededCount: 1}]}}
    ---
    apiVersion: batch/v1
    kind: Job
    metadata: {name: job-success-index}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, completionMode: Indexed, completions: 2, successPolicy: {rules: [{succeededIndexes: "0-2"}]}}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: service-distribution-zone}
    spec: {ports: [{port: 80}], trafficDistribution: PreferSameZone}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: service-distribution-bad}
    spec: {ports: [{port: 80}], trafficDistribution: a}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: pod-affinity-key-in-selector, labels: {a: b}}
    spec: {containers: [{name: a, image: a}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, matchLabelKeys: [a], labelSelector: {matchLabels: {a: b}}}]}}}
  verdict: accepted
- id: taken-by-1.31
  kube: "1.31"
  helm: "3"
  new: |
    apiVersion: batch/v1
    kind: Job
    metadata: {name: job-managed-by}
    spec: {template: {spec: {containers: [{name: a, image: a}], restartPolicy: Never}}, managedBy: a}
  verdict: accepted
- id: taken-by-1.32
  kube: "1.32"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: resize-bad}
    template: {spec: {containers: [{name: a, image: a, resizePolicy: [{resourceName: disk, restartPolicy: NotRequired}]}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: resize-no-policy}
    template: {spec: {containers: [{name: a, image: a, resizePolicy: [{resourceName: cpu}]}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: proc-unmasked}
    template: {spec: {containers: [{name: a, image: a, securityContext: {procMount: Unmasked}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: proc-bad}
    template: {spec: {containers: [{name: a, image: a, securityContext: {procMount: a}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: node-required-bad-value}
    template: {spec: {containers: [{name: a, image: a}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: ["a b"]}]}]}}}}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: groups-policy-bad}
    template: {spec: {containers: [{name: a, image: a}], securityContext: {supplementalGroupsPolicy: a}}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: selinux-mount-option}
    template: {spec: {containers: [{name: a, image: a}], securityContext: {seLinuxChangePolicy: MountOption}}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: user-namespace-host}
    template: {spec: {containers: [{name: a, image: a}], hostUsers: false, hostNetwork: true}}
    ---
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: stateful-service-dotted}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a.b, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}
  verdict: accepted
- id: taken-by-1.33
  kube: "1.33"
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: claim-undeclared}
    template: {spec: {containers: [{name: a, image: a, resources: {claims: [{name: a}]}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: pod-claim-no-source}
    template: {spec: {containers: [{name: a, image: a}], resourceClaims: [{name: a}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: pod-request-below}
    template: {spec: {containers: [{name: a, image: a, resources: {requests: {cpu: 2}}}], resources: {requests: {cpu: 1}}}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: pod-limit-below}
    template: {spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 2}}}], resources: {limits: {cpu: 1}}}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: pod-resource-storage}
    template: {spec: {containers: [{name: a, image: a}], resources: {limits: {ephemeral-storage: 1}}}}
    ---
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: stateful-claim-no-size}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce]}}]}
    ---
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: stateful-claim-no-name}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, volumeClaimTemplates: [{spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]}
    ---
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: stateful-claim-dotted}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}, volumeClaimTemplates: [{metadata: {name: a.b}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]}
    ---
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: stateful-mount-no-claim}
    spec: {selector: {matchLabels: {a: b}}, serviceName: a, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: "/a"}]}]}}}
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: claim-attributes-bad}
    spec: {volumeAttributesClassName: A, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}
    ---
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {name: autoscaler-no-version}
    spec: {scaleTargetRef: {kind: Deployment, name: a}, maxReplicas: 1}
  verdict: accepted
  findings:
    - warning invalid-name spec.volumeClaimTemplates[0].metadata.name
    - warning missing-field spec.volumeClaimTemplates[0].metadata.name
    - warning missing-field spec.volumeClaimTemplates[0].spec.resources.requests.storage
    - warning mount-without-volume spec.template.spec.containers[0].volumeMounts[0].name
    - warning selector-overlap spec.selector
