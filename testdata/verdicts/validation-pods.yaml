# The server's own checks are the same for every client, so each case names one.
- id: container-name-capital
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: Web, image: a}]}}
  verdict: rejected
  findings:
    - error invalid-name template.spec.containers[0].name
- id: container-no-image
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: ""}]}}
  verdict: rejected
  findings:
    - error missing-field template.spec.containers[0].image
- id: pull-policy-lower
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, imagePullPolicy: always}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.containers[0].imagePullPolicy
- id: port-name-long
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, ports: [{name: metrics-exporter, containerPort: 80}]}]}}
  verdict: rejected
  findings:
    - error invalid-port template.spec.containers[0].ports[0].name
- id: port-name-double-dash
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, ports: [{name: a--b, containerPort: 80}]}]}}
  verdict: rejected
  findings:
    - error invalid-port template.spec.containers[0].ports[0].name
- id: port-name-twice
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, ports: [{name: a, containerPort: 80}, {name: a, containerPort: 81}]}]}}
  verdict: rejected
  findings:
    - error invalid-port template.spec.containers[0].ports[1].name
- id: port-too-high
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, ports: [{containerPort: 65536}]}]}}
  verdict: rejected
  findings:
    - error invalid-port template.spec.containers[0].ports[0].containerPort
- id: host-port-twice
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, ports: [{containerPort: 80, hostPort: 80}, {containerPort: 81, hostPort: 80}]}]}}
  verdict: rejected
  findings:
    - error invalid-port template.spec.containers[0].ports[1].hostPort
- id: env-equals
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, env: [{name: "A=B"}]}]}}
  verdict: rejected
  findings:
    - error invalid-name template.spec.containers[0].env[0].name
- id: env-value-and-source
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, env: [{name: A, value: a, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.containers[0].env[0]
- id: env-label-double-quotes
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, env: [{name: A, valueFrom: {fieldRef: {fieldPath: "metadata.labels[\"a\"]"}}}]}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.containers[0].env[0].valueFrom.fieldRef.fieldPath
- id: env-divisor-odd
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: "100m"}}}]}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.containers[0].env[0].valueFrom.resourceFieldRef.divisor
- id: env-divisor-1024
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1024"}}}]}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.containers[0].env[0].valueFrom.resourceFieldRef.divisor
- id: env-file-key
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, env: [{name: A, valueFrom: {fileKeyRef: {volumeName: a, path: a, key: a}}}]}]}}
  verdict: rejected
  findings:
    - error missing-field template.spec.containers[0].env[0].valueFrom
- id: env-from-no-name
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, envFrom: [{secretRef: {}}]}]}}
  verdict: rejected
  findings:
    - error missing-field template.spec.containers[0].envFrom[0].secretRef.name
- id: mount-no-volume
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: "/a"}]}]}}
  verdict: rejected
  findings:
    - error mount-without-volume template.spec.containers[0].volumeMounts[0].name
- id: request-over-limit
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, resources: {requests: {cpu: "100"}, limits: {cpu: "500m"}}}]}}
  verdict: rejected
  findings:
    - error invalid-resources template.spec.containers[0].resources.requests.cpu
- id: resource-misspelt
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, resources: {limits: {mem: "1Gi"}}}]}}
  verdict: rejected
  findings:
    - error invalid-resources template.spec.containers[0].resources.limits.mem
- id: resource-storage
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, resources: {limits: {storage: "1Gi"}}}]}}
  verdict: rejected
  findings:
    - error invalid-resources template.spec.containers[0].resources.limits.storage
- id: gpu-request-alone
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, resources: {requests: {example.test/gpu: 1}}}]}}
  verdict: rejected
  findings:
    - error invalid-resources template.spec.containers[0].resources.requests[example.test/gpu]
- id: gpu-fraction
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, resources: {limits: {example.test/gpu: "500m"}}}]}}
  verdict: rejected
  findings:
    - error invalid-resources template.spec.containers[0].resources.limits[example.test/gpu]
- id: huge-pages-alone
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, resources: {limits: {hugepages-2Mi: "2Mi"}}}]}}
  verdict: rejected
  findings:
    - error invalid-resources template.spec.containers[0].resources
- id: huge-pages-part
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, resources: {limits: {hugepages-2Mi: "3Mi", cpu: 1}}}]}}
  verdict: rejected
  findings:
    - error invalid-resources template.spec.containers[0].resources.limits.hugepages-2Mi
- id: claim-undeclared
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, resources: {claims: [{name: a}]}}]}}
  verdict: rejected
  findings:
    - error invalid-resources template.spec.containers[0].resources.claims[0]
- id: probe-no-handler
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, livenessProbe: {periodSeconds: 5}}]}}
  verdict: rejected
  findings:
    - error invalid-probe template.spec.containers[0].livenessProbe
- id: probe-two-handlers
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, readinessProbe: {exec: {command: [a]}, tcpSocket: {port: 80}}}]}}
  verdict: rejected
  findings:
    - error invalid-probe template.spec.containers[0].readinessProbe
- id: probe-port-quoted
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, livenessProbe: {httpGet: {port: "8080"}}}]}}
  verdict: rejected
  findings:
    - error invalid-port template.spec.containers[0].livenessProbe.httpGet.port
- id: probe-success-two
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, livenessProbe: {tcpSocket: {port: 80}, successThreshold: 2}}]}}
  verdict: rejected
  findings:
    - error invalid-probe template.spec.containers[0].livenessProbe.successThreshold
- id: probe-grpc-zero
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, livenessProbe: {grpc: {port: 0}}}]}}
  verdict: rejected
  findings:
    - error invalid-port template.spec.containers[0].livenessProbe.grpc.port
- id: probe-startup-bad
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, startupProbe: {}}]}}
  verdict: rejected
  findings:
    - error invalid-probe template.spec.containers[0].startupProbe
- id: probe-grace-zero
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, livenessProbe: {tcpSocket: {port: 80}, terminationGracePeriodSeconds: 0}}]}}
  verdict: rejected
  findings:
    - error invalid-probe template.spec.containers[0].livenessProbe.terminationGracePeriodSeconds
- id: probe-grace-readiness
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, readinessProbe: {tcpSocket: {port: 80}, terminationGracePeriodSeconds: 5}}]}}
  verdict: rejected
  findings:
    - error invalid-probe template.spec.containers[0].readinessProbe.terminationGracePeriodSeconds
- id: sleep-over-grace
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, lifecycle: {preStop: {sleep: {seconds: 31}}}}]}}
  verdict: rejected
  findings:
    - error invalid-probe template.spec.containers[0].lifecycle.preStop.sleep.seconds
- id: resize-bad
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, resizePolicy: [{resourceName: disk, restartPolicy: NotRequired}]}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.containers[0].resizePolicy[0].resourceName
- id: resize-no-policy
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, resizePolicy: [{resourceName: cpu}]}]}}
  verdict: rejected
  findings:
    - error missing-field template.spec.containers[0].resizePolicy[0].restartPolicy
- id: privileged-no-escalation
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, securityContext: {privileged: true, allowPrivilegeEscalation: false}}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.containers[0].securityContext.allowPrivilegeEscalation
- id: proc-unmasked
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, securityContext: {procMount: Unmasked}}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.containers[0].securityContext.procMount
- id: proc-bad
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, securityContext: {procMount: a}}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.containers[0].securityContext.procMount
- id: seccomp-no-profile
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, securityContext: {seccompProfile: {type: Localhost}}}]}}
  verdict: rejected
  findings:
    - error missing-field template.spec.containers[0].securityContext.seccompProfile.localhostProfile
- id: apparmor-bad
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, securityContext: {appArmorProfile: {type: a}}}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.containers[0].securityContext.appArmorProfile.type
- id: host-process-no-network
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, securityContext: {windowsOptions: {hostProcess: true}}}]}}
  verdict: rejected
  findings:
    - error missing-field template.spec.hostNetwork
- id: init-name-shared
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], initContainers: [{name: a, image: a}]}}
  verdict: rejected
  findings:
    - error invalid-name template.spec.initContainers[0].name
- id: init-probe
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], initContainers: [{name: b, image: a, readinessProbe: {tcpSocket: {port: 80}}}]}}
  verdict: rejected
  findings:
    - error invalid-probe template.spec.initContainers[0].readinessProbe
- id: host-port-differs
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: b, image: a, ports: [{containerPort: 1, hostPort: 2}]}], hostNetwork: true}}
  verdict: rejected
  findings:
    - error invalid-port template.spec.containers[0].ports[0].hostPort
- id: ephemeral-containers
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], ephemeralContainers: [{name: b, image: a}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.ephemeralContainers
- id: volume-two-sources
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], volumes: [{name: a, emptyDir: {}, secret: {secretName: a}}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.volumes[0]
- id: volume-name-dotted
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], volumes: [{name: a.b}]}}
  verdict: rejected
  findings:
    - error invalid-name template.spec.volumes[0].name
- id: volume-mode-decimal
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], volumes: [{name: a, configMap: {name: a, defaultMode: 755}}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.volumes[0].configMap.defaultMode
- id: volume-item-backstep
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], volumes: [{name: a, secret: {secretName: a, items: [{key: a, path: "../a"}]}}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.volumes[0].secret.items[0].path
- id: volume-ephemeral-named
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], volumes: [{name: a, ephemeral: {volumeClaimTemplate: {metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}}}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.volumes[0].ephemeral.volumeClaimTemplate.metadata.name
- id: volume-csi-secret
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], volumes: [{name: a, csi: {driver: a, nodePublishSecretRef: {name: A}}}]}}
  verdict: rejected
  findings:
    - error invalid-name template.spec.volumes[0].csi.nodePublishSecretRef.name
- id: volume-size-negative
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], volumes: [{name: a, emptyDir: {sizeLimit: -1}}]}}
  verdict: rejected
  findings:
    - error invalid-resources template.spec.volumes[0].emptyDir.sizeLimit
- id: projected-path-twice
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], volumes: [{name: a, projected: {sources: [{secret: {name: a, items: [{key: a, path: a}]}}, {configMap: {name: a, items: [{key: a, path: a}]}}]}}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.volumes[0].projected.sources[1].configMap.items[0].path
- id: projected-token-short
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: a, expirationSeconds: 60}}]}}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.volumes[0].projected.sources[0].serviceAccountToken.expirationSeconds
- id: projected-token-absolute
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], volumes: [{name: a, projected: {sources: [{serviceAccountToken: {path: "/a"}}]}}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.volumes[0].projected.sources[0].serviceAccountToken.path
- id: recursive-writable
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: "/a", recursiveReadOnly: Enabled}]}], volumes: [{name: a}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.containers[0].volumeMounts[0].recursiveReadOnly
- id: mount-path-twice
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: "/a"}, {name: b, mountPath: "/a"}]}], volumes: [{name: a}, {name: b}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.containers[0].volumeMounts[1].mountPath
- id: sub-path-absolute
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: "/a", subPath: "/a"}]}], volumes: [{name: a}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.containers[0].volumeMounts[0].subPath
- id: dns-none
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], dnsPolicy: None}}
  verdict: rejected
  findings:
    - error missing-field template.spec.dnsConfig
- id: toleration-exists-value
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], tolerations: [{key: a, operator: Exists, value: b}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.tolerations[0].value
- id: toleration-empty
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], tolerations: [{}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.tolerations[0]
- id: toleration-seconds
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], tolerations: [{key: a, effect: NoSchedule, tolerationSeconds: 5}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.tolerations[0].tolerationSeconds
- id: node-required-bad-value
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: ["a b"]}]}]}}}}}
  verdict: rejected
  findings:
    - error invalid-label template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].values[0]
- id: node-no-terms
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: []}}}}}
  verdict: rejected
  findings:
    - error missing-field template.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
- id: affinity-bad-value
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {matchExpressions: [{key: a, operator: In, values: ["a b"]}]}}]}}}}
  verdict: rejected
  findings:
    - error invalid-label template.spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].labelSelector.matchExpressions[0].values[0]
- id: affinity-keys-no-selector
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, matchLabelKeys: [a]}]}}}}
  verdict: rejected
  findings:
    - error missing-field template.spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].labelSelector
- id: affinity-namespace-selector
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, namespaceSelector: {matchLabels: {a: "b c"}}}]}}}}
  verdict: rejected
  findings:
    - error invalid-label template.spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].namespaceSelector.matchLabels.a
- id: spread-keys-no-selector
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [a]}]}}
  verdict: rejected
  findings:
    - error missing-field template.spec.topologySpreadConstraints[0].labelSelector
- id: spread-bad-selector
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {a: "b c"}}}]}}
  verdict: rejected
  findings:
    - error invalid-label template.spec.topologySpreadConstraints[0].labelSelector.matchLabels.a
- id: spread-domains-anyway
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: ScheduleAnyway, minDomains: 2}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.topologySpreadConstraints[0].minDomains
- id: spread-skew-zero
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], topologySpreadConstraints: [{maxSkew: 0, topologyKey: a, whenUnsatisfiable: ScheduleAnyway}]}}
  verdict: rejected
  findings:
    - error missing-field template.spec.topologySpreadConstraints[0].maxSkew
- id: gate-twice
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], schedulingGates: [{name: a}, {name: a}]}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.schedulingGates[1].name
- id: share-pid
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], hostPID: true, shareProcessNamespace: true}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.shareProcessNamespace
- id: sysctl-host-network
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], hostNetwork: true, securityContext: {sysctls: [{name: net.core.a, value: "1"}]}}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.securityContext.sysctls[0]
- id: sysctl-host-ipc
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], hostIPC: true, securityContext: {sysctls: [{name: kernel.shmmax, value: "1"}]}}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.securityContext.sysctls[0]
- id: group-policy-bad
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], securityContext: {fsGroupChangePolicy: a}}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.securityContext.fsGroupChangePolicy
- id: groups-policy-bad
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], securityContext: {supplementalGroupsPolicy: a}}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.securityContext.supplementalGroupsPolicy
- id: selinux-mount-option
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], securityContext: {seLinuxChangePolicy: MountOption}}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.securityContext.seLinuxChangePolicy
- id: user-namespace-host
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], hostUsers: false, hostNetwork: true}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.hostNetwork
- id: windows-run-as
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], os: {name: windows}, securityContext: {runAsUser: 1}}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.securityContext.runAsUser
- id: os-bad
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], os: {name: a}}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.os.name
- id: overhead-bad
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], overhead: {a: 1}}}
  verdict: rejected
  findings:
    - error invalid-resources template.spec.overhead.a
- id: preemption-bad
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], preemptionPolicy: a}}
  verdict: rejected
  findings:
    - error invalid-value template.spec.preemptionPolicy
- id: pod-claim-no-source
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], resourceClaims: [{name: a}]}}
  verdict: rejected
  findings:
    - error missing-field template.spec.resourceClaims[0]
- id: pod-request-below
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, resources: {requests: {cpu: 2}}}], resources: {requests: {cpu: 1}}}}
  verdict: rejected
  findings:
    - error invalid-resources template.spec.resources.requests.cpu
- id: pod-limit-below
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 2}}}], resources: {limits: {cpu: 1}}}}
  verdict: rejected
  findings:
    - error invalid-resources template.spec.containers[0].resources.limits.cpu
- id: pod-resource-storage
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], resources: {limits: {ephemeral-storage: 1}}}}
  verdict: rejected
  findings:
    - error invalid-resources template.spec.resources.limits.ephemeral-storage
- id: account-capital
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], serviceAccountName: Runner}}
  verdict: rejected
  findings:
    - error invalid-name template.spec.serviceAccountName
- id: account-alias-capital
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {spec: {containers: [{name: a, image: a}], serviceAccount: Runner}}
  verdict: rejected
  findings:
    - error invalid-name template.spec.serviceAccountName
- id: apparmor-no-container
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/b: unconfined}}, spec: {containers: [{name: a, image: a}]}}
  verdict: rejected
  findings:
    - error invalid-value template.metadata.annotations[container.apparmor.security.beta.kubernetes.io/b]
- id: apparmor-bad-profile
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: a}}, spec: {containers: [{name: a, image: a}]}}
  verdict: rejected
  findings:
    - error invalid-value template.metadata.annotations[container.apparmor.security.beta.kubernetes.io/a]
- id: seccomp-annotation
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: a}}, spec: {containers: [{name: a, image: a}]}}
  verdict: rejected
  findings:
    - error invalid-value template.metadata.annotations[seccomp.security.alpha.kubernetes.io/pod]
- id: deletion-cost
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {metadata: {annotations: {controller.kubernetes.io/pod-deletion-cost: high}}, spec: {containers: [{name: a, image: a}]}}
  verdict: rejected
  findings:
    - error invalid-value template.metadata.annotations[controller.kubernetes.io/pod-deletion-cost]
- id: pod-label-plus
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {metadata: {labels: {chart: "shop-1.0.0+build"}}, spec: {containers: [{name: a, image: a}]}}
  verdict: rejected
  findings:
    - error invalid-label template.metadata.labels.chart
- id: pod-annotation-key
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {metadata: {annotations: {"build id": a}}, spec: {containers: [{name: a, image: a}]}}
  verdict: rejected
  findings:
    - error invalid-label template.metadata.annotations[build id]
- id: seccomp-differs
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: runtime/default}}, spec: {containers: [{name: a, image: a}], securityContext: {seccompProfile: {type: Unconfined}}}}
  verdict: rejected
  findings:
    - error invalid-value template.metadata.annotations[seccomp.security.alpha.kubernetes.io/pod]
- id: apparmor-differs
  helm: "4"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: a}
    template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: runtime/default}}, spec: {containers: [{name: a, image: a, securityContext: {appArmorProfile: {type: Unconfined}}}]}}
  verdict: rejected
  findings:
    - error invalid-value template.metadata.annotations[container.apparmor.security.beta.kubernetes.io/a]
- id: pod-image-space
  helm: "4"
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec: {containers: [{name: a, image: "a "}]}
  verdict: rejected
  findings:
    - error invalid-value spec.containers[0].image
- id: pod-affinity-key-in-selector
  helm: "3"
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: a, labels: {a: b}}
    spec: {containers: [{name: a, image: a}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, matchLabelKeys: [a], labelSelector: {matchLabels: {a: b}}}]}}}
  verdict: rejected
  findings:
    - error invalid-value spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].matchLabelKeys[0]
- id: pod-gated-on-node
  helm: "4"
  new: |
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec: {containers: [{name: a, image: a}], nodeName: a, schedulingGates: [{name: a}]}
  verdict: rejected
  findings:
    - error invalid-value spec.nodeName
- id: look-alikes
  helm: "3"
  new: |
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: host-port-two-protocols}
    template: {spec: {containers: [{name: a, image: a, ports: [{containerPort: 80, hostPort: 80}, {containerPort: 81, hostPort: 80, protocol: UDP}]}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: port-sctp}
    template: {spec: {containers: [{name: a, image: a, ports: [{containerPort: 80, protocol: SCTP}]}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: env-digit-first}
    template: {spec: {containers: [{name: a, image: a, env: [{name: "1A", value: a}]}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: env-host-ips}
    template: {spec: {containers: [{name: a, image: a, env: [{name: A, valueFrom: {fieldRef: {fieldPath: status.hostIPs}}}]}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: env-spec-host}
    template: {spec: {containers: [{name: a, image: a, env: [{name: A, valueFrom: {fieldRef: {fieldPath: spec.host}}}]}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: env-huge-pages}
    template: {spec: {containers: [{name: a, image: a, env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.hugepages-2Mi}}}]}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: env-divisor-1000m}
    template: {spec: {containers: [{name: a, image: a, env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: "1000m"}}}]}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: env-from-dash-last}
    template: {spec: {containers: [{name: a, image: a, envFrom: [{secretRef: {name: a-}}]}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: request-rounds-to-limit}
    template: {spec: {containers: [{name: a, image: a, resources: {requests: {cpu: "0.0009"}, limits: {cpu: "0.0001"}}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: resource-native-domain}
    template: {spec: {containers: [{name: a, image: a, resources: {requests: {kubernetes.io/a: "500m"}}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: huge-pages-two-sizes}
    template: {spec: {containers: [{name: a, image: a, resources: {limits: {hugepages-2Mi: "2Mi", hugepages-1Gi: "1Gi", cpu: 1}}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: probe-grpc}
    template: {spec: {containers: [{name: a, image: a, livenessProbe: {grpc: {port: 80}}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: sleep-short}
    template: {spec: {containers: [{name: a, image: a, lifecycle: {preStop: {sleep: {seconds: 5}}}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: sleep-zero}
    template: {spec: {containers: [{name: a, image: a, lifecycle: {preStop: {sleep: {seconds: 0}}}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: stop-signal}
    template: {spec: {containers: [{name: a, image: a, lifecycle: {stopSignal: x}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: container-restart-policy}
    template: {spec: {containers: [{name: a, image: a, restartPolicy: Always}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: sys-admin-no-escalation}
    template: {spec: {containers: [{name: a, image: a, securityContext: {capabilities: {add: [SYS_ADMIN]}, allowPrivilegeEscalation: false}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: seccomp-empty-profile}
    template: {spec: {containers: [{name: a, image: a, securityContext: {seccompProfile: {type: Localhost, localhostProfile: ""}}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: windows-user}
    template: {spec: {containers: [{name: a, image: a, securityContext: {windowsOptions: {runAsUserName: "NT AUTHORITY\\SYSTEM"}}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: sidecar-probe}
    template: {spec: {containers: [{name: a, image: a}], initContainers: [{name: b, image: a, restartPolicy: Always, readinessProbe: {tcpSocket: {port: 80}}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: init-restart-never}
    template: {spec: {containers: [{name: a, image: a}], initContainers: [{name: b, image: a, restartPolicy: Never}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: init-resize}
    template: {spec: {containers: [{name: a, image: a}], initContainers: [{name: b, image: a, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: init-host-port-differs}
    template: {spec: {containers: [{name: a, image: a}], hostNetwork: true, initContainers: [{name: b, image: a, ports: [{containerPort: 1, hostPort: 2}]}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: host-network-port-shared}
    template: {spec: {containers: [{name: b, image: a, ports: [{containerPort: 1}]}, {name: c, image: a, ports: [{containerPort: 1}]}], hostNetwork: true}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: volume-image}
    template: {spec: {containers: [{name: a, image: a}], volumes: [{name: a, image: {reference: a}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: volume-image-and-dir}
    template: {spec: {containers: [{name: a, image: a}], volumes: [{name: a, image: {reference: a}, emptyDir: {}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: volume-ephemeral}
    template: {spec: {containers: [{name: a, image: a}], volumes: [{name: a, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: volume-ephemeral-null-time}
    template: {spec: {containers: [{name: a, image: a}], volumes: [{name: a, ephemeral: {volumeClaimTemplate: {metadata: {creationTimestamp: null}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: projected-empty-source}
    template: {spec: {containers: [{name: a, image: a}], volumes: [{name: a, projected: {sources: [{}]}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: dns-seven-searches}
    template: {spec: {containers: [{name: a, image: a}], dnsConfig: {searches: [a, b, c, d, e, f, g]}}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: dns-underscore}
    template: {spec: {containers: [{name: a, image: a}], dnsConfig: {searches: ["_a.b_c"]}}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: dns-dot}
    template: {spec: {containers: [{name: a, image: a}], dnsConfig: {searches: ["."]}}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: dns-leading-zero}
    template: {spec: {containers: [{name: a, image: a}], dnsConfig: {nameservers: ["192.0.2.01"]}}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: node-preferred-bad-value}
    template: {spec: {containers: [{name: a, image: a}], affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: a, operator: In, values: ["a b"]}]}}]}}}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: affinity-key-in-selector}
    template: {spec: {containers: [{name: a, image: a}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, matchLabelKeys: [a], labelSelector: {matchLabels: {a: b}}}]}}}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: spread-key-in-selector}
    template: {spec: {containers: [{name: a, image: a}], topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [a], labelSelector: {matchLabels: {a: b}}}]}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: sysctl-slash}
    template: {spec: {containers: [{name: a, image: a}], securityContext: {sysctls: [{name: net/ipv4/a, value: "1"}]}}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: sysctl-host-ipc-other}
    template: {spec: {containers: [{name: a, image: a}], hostIPC: true, securityContext: {sysctls: [{name: kernel.sem_next_id, value: "1"}]}}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: grace-negative}
    template: {spec: {containers: [{name: a, image: a}], terminationGracePeriodSeconds: -1}}
    ---
    apiVersion: v1
    kind: PodTemplate
    metadata: {name: pod-annotation-capital-domain}
    template: {metadata: {annotations: {Example.test/a: a}}, spec: {containers: [{name: a, image: a}]}}
    ---
    apiVersion: v1
    kind: Pod
    metadata: {name: pod-apparmor-differs, annotations: {container.apparmor.security.beta.kubernetes.io/a: runtime/default}}
    spec: {containers: [{name: a, image: a}], securityContext: {appArmorProfile: {type: Unconfined}}}
  verdict: accepted
