Container:
  required: [name, image]
  fields:
    name: dns-label
    imagePullPolicy: {enum: [Always, IfNotPresent, Never]}
    terminationMessagePolicy: {enum: [File, FallbackToLogsOnError]}
    ports: {each: Port, unique: name, rule: invalid-port}
    env: [Env]
    envFrom: [EnvFrom]
    volumeMounts: {each: Mount, unique: mountPath}
    volumeDevices: {each: Device, all: [{unique: name}, {unique: devicePath}]}
    resources: {code: resources.requirements}
    livenessProbe: RestartingProbe
    startupProbe: {is: RestartingProbe, since: 18}
    readinessProbe: ReadinessProbe
    lifecycle: Lifecycle
    securityContext: security.ContainerContext
    resizePolicy: {each: ResizePolicy, unique: resourceName, since: 33}
    restartPolicy:
      all:
        - {forbidden: on a container that is no init container, since: 29, until: 34}
        - {enum: [Always, OnFailure, Never], since: 35}
  code: [propagation]
InitContainer:
  like: Container
  fields:
    restartPolicy: {all: [{enum: [Always], since: 29, until: 33}, {enum: [Always, OnFailure, Never], since: 35}]}
  code: [propagation, init_container]
Port:
  rule: invalid-port
  fields:
    name: port-name
    containerPort: {code: common.port_number, required: true, rule: invalid-port}
    hostPort: {code: common.port_number}
    protocol: {enum: [TCP, UDP], enum_since: {SCTP: 19}}
Env:
  required: [name]
  at_most_one: [value, valueFrom]
  fields:
    name: &variable {all: [{is: strict-env-name, until: 31}, {is: env-name, since: 32}]}
    valueFrom: EnvSource
EnvSource:
  one_of: [fieldRef, resourceFieldRef, configMapKeyRef, secretKeyRef, fileKeyRef]
  fields:
    fieldRef: {code: env_field}
    resourceFieldRef: {code: resource_field}
    configMapKeyRef: KeyRef
    secretKeyRef: KeyRef
    fileKeyRef: {since: 35}
KeyRef:
  required: [name, key]
  fields: {name: dns-subdomain, key: data-key}
EnvFrom:
  one_of: [configMapRef, secretRef]
  fields: {prefix: *variable, configMapRef: EnvFromRef, secretRef: EnvFromRef}
EnvFromRef:
  required: [name]
  fields:
    name: {code: common.name_prefix}
Mount:
  required: [name, mountPath]
  at_most_one: [subPath, subPathExpr]
  fields:
    subPath: relative-path
    subPathExpr: relative-path
    mountPropagation: {enum: [None, HostToContainer, Bidirectional]}
    recursiveReadOnly: {enum: [Disabled, IfPossible, Enabled], since: 31}
Device:
  required: [name, devicePath]
  fields: {devicePath: no-backsteps}
ResizePolicy:
  required: [resourceName, restartPolicy]
  fields:
    resourceName: {enum: [cpu, memory]}
    restartPolicy: {enum: [NotRequired, RestartContainer]}
RestartingProbe:
  rule: invalid-probe
  one_of: [exec, httpGet, tcpSocket, grpc]
  fields:
    exec: Exec
    httpGet: HTTPGet
    tcpSocket: TCPSocket
    grpc: {is: TCPSocket, since: 23}
    initialDelaySeconds: {min: 0}
    timeoutSeconds: {min: 0}
    periodSeconds: {min: 0}
    failureThreshold: {min: 0}
    successThreshold: {enum: [1]}
    terminationGracePeriodSeconds: {min: 1, since: 25}
ReadinessProbe:
  like: RestartingProbe
  fields:
    successThreshold: {min: 0}
    terminationGracePeriodSeconds: {forbidden: on a readiness probe, since: 21}
Lifecycle:
  fields: {postStart: Handler, preStop: Handler}
Handler:
  rule: invalid-probe
  one_of: [exec, httpGet, tcpSocket, sleep]
  fields:
    exec: Exec
    httpGet: HTTPGet
    tcpSocket: TCPSocket
    sleep: {since: 30}
Exec:
  fields:
    command: {required: true, rule: invalid-probe}
TCPSocket:
  rule: invalid-probe
  fields:
    port: {code: common.port, required: true, rule: invalid-port}
HTTPGet:
  like: TCPSocket
  fields:
    scheme: {enum: [HTTP, HTTPS]}
    httpHeaders: [Header]
Header:
  rule: invalid-probe
  required: [name]
  fields: {name: header-name}
