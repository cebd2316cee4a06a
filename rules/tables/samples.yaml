# Valid values for the fields of Kubernetes and for the names that charts commonly give them; `explore` tries these.
# `at` is matched, ignoring case, against the end of the dotted field in which a value lands, or else of its own path.
# The first entry that matches counts. <n> is a number that no other value has, and <port> is a port made from it.
# With `repeats`, the sample is one entry of a list or map, and is tried with two.

# As long as Helm lets a release's name be.
long_name: &longName a-name-of-fifty-three-characters-the-most-helm-allows

structures:
  - {at: targetLabels, sample: [app, team]}
  - {at: 'match(Labels)|labels|nodeSelector', repeats: true, sample: {example.com/label-<n>: "true"}}
  - {at: annotations, repeats: true, sample: {example.com/note-<n>: "true"}}
  - {at: tolerations, repeats: true, sample: [{key: example-<n>, operator: Exists, effect: NoSchedule}]}
  - at: nodeAffinity
    sample: &nodeAffinity
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]}]
  - at: pod(Anti)?Affinity
    sample:
      requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: example}}}
  - {at: affinity, sample: {nodeAffinity: *nodeAffinity}}
  - at: topologySpreadConstraints
    repeats: true
    sample:
      - maxSkew: 1
        topologyKey: example.com/zone-<n>
        whenUnsatisfiable: ScheduleAnyway
        labelSelector: {matchLabels: {app: example}}
  - {at: 'limits|requests', sample: {cpu: 500m, memory: 512Mi}}
  - {at: '(?<!rules\.)resources', sample: {limits: {cpu: 500m, memory: 512Mi}, requests: {cpu: 500m, memory: 512Mi}}}
  - {at: securityContext, sample: {runAsNonRoot: true, runAsUser: 1000}}
  - {at: seLinuxOptions, sample: {level: "s0:c123,c456", type: container_t}}
  - {at: sysctls, sample: [{name: net.core.somaxconn, value: "1024"}]}
  - {at: supplementalGroups, sample: [1000, 2000]}
  - {at: pullSecrets, repeats: true, sample: [{name: example-<n>}]}
  - {at: envFrom, repeats: true, sample: [{secretRef: {name: example-<n>}}]}
  - {at: 'envs?|envVars', repeats: true, sample: [{name: EXAMPLE_<n>, value: "1"}]}
  - {at: 'mounts', repeats: true, sample: [{name: example-<n>, mountPath: /example-<n>}]}
  - {at: volumes, repeats: true, sample: [{name: example-<n>, emptyDir: {}}]}
  - at: volumeClaimTemplates
    sample: [{metadata: {name: example-<n>}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
  - {at: 'containers|sidecars', repeats: true, sample: [{name: example-<n>, image: "busybox:1.36"}]}
  - {at: 'containers\.ports|containerPorts', repeats: true, sample: [{name: example-<n>, containerPort: <port>}]}
  - {at: '(gress|from|to)\.ports', repeats: true, sample: [{port: <port>}]}
  - {at: ports, repeats: true, sample: [{name: example-<n>, port: <port>, targetPort: <port>}]}
  - {at: 'args|flags|arguments', repeats: true, sample: [--example-<n>=1]}
  - {at: command, sample: [sleep, infinity]}
  - {at: probe, sample: {exec: {command: ["true"]}, periodSeconds: 20}}
  - {at: 'lifecycle(Hooks)?', sample: {preStop: {exec: {command: [sleep, "5"]}}}}
  - {at: hostAliases, repeats: true, sample: [{ip: 10.0.0.1, hostnames: [host-<n>.example.com]}]}
  - {at: dnsConfig, sample: {nameservers: [10.0.0.10], options: [{name: ndots, value: "2"}]}}
  - {at: strategy, sample: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 1}}}
  - {at: 'sourceRanges|cidrs', sample: [10.1.0.0/24, 10.2.0.0/24]}
  - {at: externalIPs, sample: [192.0.2.1, 192.0.2.2]}
  - {at: ipFamilies, sample: [IPv4]}
  - {at: sessionAffinityConfig, sample: {clientIP: {timeoutSeconds: 300}}}
  - {at: accessModes, sample: [ReadWriteOnce, ReadOnlyMany]}
  - {at: 'dataSource(Ref)?', sample: {kind: PersistentVolumeClaim, name: example-<n>}}
  - {at: selector, sample: {matchLabels: {example.com/label-<n>: example}}}
  - {at: 'hosts|hostnames|dnsNames|domains', repeats: true, sample: [host-<n>.example.com]}
  - {at: 'spec\.tls|(ingress\.|extra)tls', repeats: true, sample: [{secretName: example-<n>, hosts: [host-<n>.example.com]}]}
  - at: 'http\.paths|extraPaths'
    repeats: true
    sample: [&path {path: /example-<n>, pathType: Prefix, backend: {service: {name: example, port: {number: 80}}}}]
  - {at: 'spec\.rules|ingress\.\w*rules', repeats: true, sample: [{host: host-<n>.example.com, http: {paths: [*path]}}]}
  - {at: '^rules|(rbac|role)[\w.]*rules', repeats: true, sample: [{apiGroups: [""], resources: [pods], verbs: [get]}]}
  - {at: egress, repeats: true, sample: [{to: [{ipBlock: {cidr: 10.1.0.0/24}}], ports: [{port: <port>}]}]}
  - {at: 'spec\.ingress|extraIngress', repeats: true, sample: [{ports: [{port: <port>}]}]}
  - {at: '\b(from|to)', repeats: true, sample: [{podSelector: {matchLabels: {app: example-<n>}}}]}
  - {at: 'relabell?ings|relabelConfigs', repeats: true, sample: [{sourceLabels: [job], targetLabel: example_<n>}]}
  - {at: tlsConfig, sample: {insecureSkipVerify: true, serverName: example.com}}
  - {at: behavior, sample: {scaleDown: {stabilizationWindowSeconds: 300}}}
  - {at: 'namespaces|matchNames', repeats: true, sample: [example-<n>]}
  - {at: 'disruptionBudget|pdb', sample: {maxUnavailable: 1}}
  - at: 'extra(Deploy|Objects|Manifests)'
    repeats: true
    sample: [{apiVersion: v1, kind: ConfigMap, metadata: {name: example-<n>}, data: {key: value}}]

# These land in many fields, and go by their own path alone.
names:
  - {at: fullnameOverride, sample: example-<n>, also: [*longName]}
  - {at: 'image\w*\.tag|imageTag', sample: 1.2.3, also: ["10"]}
  - {at: digest, sample: "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
  - {at: 'sha(256)?', sample: "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
  - {at: 'registry', sample: registry.example.com}
  - {at: 'image\w*\.repository', sample: example/image-<n>}
  - {at: 'nameOverride|namespace(Override)?|secretName|existing\w+|hostPrefix', sample: example-<n>}
  - {at: 'apiVersion\w*|kubeVersion\w*|kubeTarget\w*'}  # what is valid here depends on the cluster

# Where the user adds name-value pairs of their own, these fields take any string.
pairs:
  - {at: 'env\.value', sample: "1", also: ["1"]}
  - {at: '(labels|annotations)\.<any>', sample: example, also: ["1"]}

# The first sample is the ordinary one. `also` is tried even where the value has a default or an example of its own,
# unless it lands in other fields too.
scalars:
  - {at: 'metadata\.name(\.<part>)?', sample: example-<n>}
  - {at: 'service\w*\.type|serviceType', sample: ClusterIP, also: [NodePort, LoadBalancer]}
  - {at: 'strategy\.type|strategy', sample: RollingUpdate}
  - {at: 'rules\.host|tls\.hosts|ingress\w*\.host(name|s)?', sample: host-<n>.example.com, also: ["*.example.com"]}
  - {at: labelValue, sample: example, also: ["1"]}
  - {at: 'hosts?|hostname|domain|server', sample: host-<n>.example.com}
  - {at: 'nodePorts?(\.\w+)?', sample: <nodePort>}
  - {at: 'ports?|portNumber', sample: <port>}
  - {at: pathType, sample: Prefix}
  - {at: subPath, sample: example-<n>}
  - {at: 'paths?|dir|directory|(path|route|ur[il]|\b)prefix', sample: /example-<n>}
  - {at: 'url|uri|endpoint', sample: "https://host-<n>.example.com/path"}
  - {at: image, sample: "busybox:1.36"}
  - {at: pullPolicy, sample: Always}
  - {at: clusterIP, sample: 10.0.0.50}
  - {at: '(?-i:IPs?|\bip)', sample: 192.0.2.1}
  - {at: 'cidrs?|ranges', sample: 10.<n>.0.0/24}
  - {at: trafficPolicy, sample: Local}
  - {at: sessionAffinity, sample: ClientIP}
  - {at: ipFamilyPolicy, sample: PreferDualStack}
  - {at: dnsPolicy, sample: ClusterFirst}
  - {at: podManagementPolicy, sample: Parallel}
  - {at: restartPolicy, sample: OnFailure}
  - {at: protocol, sample: TCP}
  - {at: scheme, sample: https}
  - {at: 'accessModes?', sample: ReadWriteOnce}
  - {at: defaultMode, sample: 420}
  - {at: medium, sample: Memory}
  - {at: schedule, sample: "*/5 * * * *"}
  - {at: 'interval|timeout|duration|retention', sample: 30s}
  - {at: 'size|sizeLimit|storage|memory', sample: 1Gi}
  - {at: cpu, sample: 500m}
  - {at: 'minAvailable|maxUnavailable|maxSurge', sample: 1}
  - {at: 'replicas|count|seconds|limit|threshold|weight|priority', sample: 2}
  - {at: 'percentage|utilization|targetCPU|targetMemory', sample: 50}
  - {at: 'runAsUser|runAsGroup|fsGroup|\b[ug]id', sample: 1000}
  - {at: 'enabled?|create|readOnly|hostNetwork|\bopt(ional)', sample: true}
  - {at: 'apiVersion|\bkind'}
  - {at: 'version(Override)?', sample: 1.2.3}
