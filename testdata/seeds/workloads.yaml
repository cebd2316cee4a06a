# Valid objects for `python -m conformance mutate`. NAME becomes a name that is unique in the run.
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: NAME, labels: {app.kubernetes.io/name: shop}, annotations: {example.test/owner: me}}
  spec:
    replicas: 2
    minReadySeconds: 5
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
    selector: {matchLabels: {app: shop}}
    template:
      metadata: {labels: {app: shop, tier: web}, annotations: {checksum/config: abc}}
      spec:
        serviceAccountName: shop
        imagePullSecrets: [{name: registry}]
        containers:
          - name: web
            image: example.test/shop:1.0
            imagePullPolicy: IfNotPresent
            args: [--verbose]
            ports: [{name: http, containerPort: 8080}, {name: dns, containerPort: 53, protocol: UDP}]
            resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {cpu: "1", memory: 128Mi}}
            livenessProbe: {httpGet: {path: /live, port: http, scheme: HTTPS, httpHeaders: [{name: X-Probe, value: a}]}, periodSeconds: 5}
            readinessProbe: {tcpSocket: {port: 8080}, successThreshold: 2}
            startupProbe: {exec: {command: [ls]}, failureThreshold: 30}
            lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: NAME}
  spec:
    strategy: {type: Recreate}
    selector: {matchExpressions: [{key: app, operator: In, values: [shop]}]}
    template:
      metadata: {labels: {app: shop}}
      spec:
        containers:
          - name: web
            image: shop
            env:
              - {name: MODE, value: fast}
              - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
              - {name: APP, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: "metadata.labels['app']"}}}
              - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
              - {name: WORD, valueFrom: {secretKeyRef: {name: db, key: word, optional: true}}}
              - {name: HOST, valueFrom: {configMapKeyRef: {name: db, key: host}}}
            envFrom: [{prefix: DB_, configMapRef: {name: db}}, {secretRef: {name: db}}]
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: NAME}
  spec:
    selector: &selector {matchLabels: {app: shop}}
    template:
      metadata: &labels {labels: {app: shop}}
      spec:
        containers:
          - name: web
            image: shop
            volumeMounts:
              - {name: config, mountPath: /etc/shop.conf, subPath: shop.conf, readOnly: true}
              - {name: tmp, mountPath: /tmp, mountPropagation: HostToContainer}
            volumeDevices: [{name: data, devicePath: /dev/data}]
        volumes:
          - {name: config, configMap: {name: shop, defaultMode: 420, items: [{key: a, path: shop.conf, mode: 256}]}}
          - {name: tmp, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
          - {name: data, persistentVolumeClaim: {claimName: data}}
          - {name: tls, secret: {secretName: tls}}
          - {name: share, nfs: {server: nfs.example.test, path: /share}}
          - {name: vault, csi: {driver: vault.example.test, nodePublishSecretRef: {name: vault}}}
          - name: all
            projected:
              sources:
                - serviceAccountToken: {path: token, expirationSeconds: 3600}
                - configMap: {name: ca, items: [{key: ca, path: ca.crt}]}
                - downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}
          - {name: self, downwardAPI: {items: [{path: memory, resourceFieldRef: {containerName: web, resource: limits.memory}}]}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: NAME}
  spec:
    selector: *selector
    template:
      metadata: *labels
      spec:
        containers: &containers [{name: web, image: shop}]
        nodeSelector: {kubernetes.io/os: linux}
        priorityClassName: high
        tolerations:
          - {key: spot, operator: Equal, value: "true", effect: NoSchedule}
          - {operator: Exists, effect: NoExecute, tolerationSeconds: 60}
        topologySpreadConstraints:
          - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: *selector, minDomains: 2, matchLabelKeys: [tier]}
          - {maxSkew: 2, topologyKey: host, whenUnsatisfiable: ScheduleAnyway, nodeTaintsPolicy: Honor}
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - matchExpressions: [{key: arch, operator: NotIn, values: [arm]}, {key: cores, operator: Gt, values: ["2"]}]
                - matchFields: [{key: metadata.name, operator: In, values: [node-1]}]
            preferredDuringSchedulingIgnoredDuringExecution:
              - {weight: 1, preference: {matchExpressions: [{key: ssd, operator: DoesNotExist}]}}
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: kubernetes.io/hostname, labelSelector: *selector, matchLabelKeys: [tier]}
            preferredDuringSchedulingIgnoredDuringExecution:
              - {weight: 100, podAffinityTerm: {topologyKey: zone, namespaces: [shop]}}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: NAME}
  spec:
    selector: *selector
    updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 10%}}
    template:
      metadata:
        labels: {app: shop}
        annotations: {container.apparmor.security.beta.kubernetes.io/agent: unconfined}
      spec:
        hostNetwork: true
        hostPID: true
        dnsPolicy: None
        dnsConfig: {nameservers: [192.0.2.1], searches: [example.test], options: [{name: ndots, value: "2"}]}
        hostAliases: [{ip: 192.0.2.2, hostnames: [db.example.test]}]
        containers:
          - name: agent
            image: agent
            ports: [{containerPort: 9100, hostPort: 9100}]
            securityContext: {privileged: true, runAsUser: 0}
            resources: {limits: {example.test/gpu: 1, hugepages-2Mi: 4Mi, memory: 1Gi}, requests: {example.test/gpu: 1}}
            volumeMounts: [{name: root, mountPath: /host, mountPropagation: Bidirectional}]
        volumes: [{name: root, hostPath: {path: /var, type: Directory}}]
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: NAME}
  spec:
    serviceName: db
    replicas: 3
    podManagementPolicy: Parallel
    updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
    persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
    selector: *selector
    template:
      metadata: *labels
      spec:
        terminationGracePeriodSeconds: 60
        securityContext:
          runAsNonRoot: true
          fsGroup: 1000
          fsGroupChangePolicy: OnRootMismatch
          supplementalGroups: [5]
          sysctls: [{name: net.core.somaxconn, value: "1024"}]
          seccompProfile: {type: RuntimeDefault}
        initContainers: [{name: init, image: init, command: [chown]}]
        containers:
          - name: db
            image: db:1
            volumeMounts: [{name: data, mountPath: /data}]
            securityContext:
              allowPrivilegeEscalation: false
              capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}
              seccompProfile: {type: Localhost, localhostProfile: db.json}
    volumeClaimTemplates:
      - metadata: {name: data, labels: {app: shop}}
        spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 1Gi}}}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: NAME}
  spec:
    serviceName: db
    updateStrategy: {type: OnDelete}
    selector: *selector
    template: &template {metadata: *labels, spec: {containers: *containers}}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata: {name: NAME}
  spec:
    selector: *selector
    template:
      metadata: *labels
      spec:
        os: {name: linux}
        hostname: web
        subdomain: shop
        readinessGates: [{conditionType: example.test/ready}]
        initContainers: [{name: proxy, image: proxy, restartPolicy: Always}]
        containers:
          - name: web
            image: shop
            terminationMessagePolicy: FallbackToLogsOnError
            resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
            securityContext: {appArmorProfile: {type: Unconfined}}
        volumes:
          - name: scratch
            ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
- {apiVersion: v1, kind: ReplicationController, metadata: {name: NAME}, spec: {selector: {app: shop}, template: *template}}
- apiVersion: v1
  kind: Pod
  metadata: {name: NAME, labels: {app: shop}}
  spec:
    restartPolicy: OnFailure
    activeDeadlineSeconds: 100
    tolerations: [{key: spot, operator: Exists}]
    containers: [{name: web, image: "shop:1", resources: {limits: {cpu: 500m}}, ports: [{containerPort: 80}]}]
- apiVersion: batch/v1
  kind: Job
  metadata: {name: NAME}
  spec:
    backoffLimit: 3
    ttlSecondsAfterFinished: 60
    template: &once {metadata: *labels, spec: {restartPolicy: Never, containers: *containers}}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: NAME}
  spec:
    completionMode: Indexed
    completions: 4
    parallelism: 4
    suspend: true
    backoffLimitPerIndex: 1
    maxFailedIndexes: 2
    successPolicy: {rules: [{succeededIndexes: "0,2-3", succeededCount: 2}]}
    podFailurePolicy:
      rules:
        - {action: FailJob, onExitCodes: {containerName: web, operator: In, values: [1, 42]}}
        - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
    template: *once
- apiVersion: batch/v1
  kind: CronJob
  metadata: {name: NAME}
  spec:
    schedule: "*/5 1-3 * jan,feb 0"
    timeZone: Europe/Paris
    concurrencyPolicy: Forbid
    successfulJobsHistoryLimit: 1
    jobTemplate: {spec: {activeDeadlineSeconds: 60, template: *once}}
- {apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: NAME}, spec: {schedule: "@daily", jobTemplate: {spec: {template: *once}}}}
