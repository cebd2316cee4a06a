Deployment:
  fields:
    spec: {is: DeploymentSpec, always: true}
StatefulSet:
  fields:
    spec: {is: StatefulSetSpec, always: true}
DaemonSet:
  fields:
    spec: {is: DaemonSetSpec, always: true}
ReplicaSet:
  fields:
    spec: {is: ReplicaSetSpec, always: true}
ReplicationController:
  fields:
    spec: {is: ControllerSpec, always: true}
ControllerRevision:
  required: [data]
  fields:
    revision: {min: 0}

ReplicaSetSpec:
  fields:
    replicas: {min: 0}
    minReadySeconds: {min: 0}
    revisionHistoryLimit: {min: 0}
    selector: common.CompiledSelector
    template: {is: pods.Template, always: true}
  code: [selects_own_pods, runs_for_ever]
ControllerSpec:
  like: ReplicaSetSpec
  fields: {selector: {}}
  code: [controller_selects_own_pods, runs_for_ever]
DeploymentSpec:
  like: ReplicaSetSpec
  fields: {strategy: DeploymentStrategy}
  code: [selects_own_pods, runs_for_ever, progress_deadline]
DeploymentStrategy:
  fields:
    type: {enum: [RollingUpdate, Recreate]}
    rollingUpdate: {is: RollingUpdate, only_if: {type: [RollingUpdate]}}
RollingUpdate:
  fields:
    maxUnavailable: {code: common.share}
    maxSurge: {code: common.count_or_percent}
  code: [makes_progress]
DaemonSetSpec:
  like: ReplicaSetSpec
  fields: {updateStrategy: DaemonSetStrategy}
DaemonSetStrategy:
  fields:
    type: {enum: [RollingUpdate, OnDelete]}
  code: [daemon_rollout]
StatefulSetSpec:
  fields:
    replicas: {min: 0}
    minReadySeconds: {min: 0, since: 23}
    selector: common.CompiledSelector
    serviceName: {is: dns-label, since: 33, create_only: true}
    podManagementPolicy: {enum: [OrderedReady, Parallel]}
    updateStrategy: StatefulSetStrategy
    persistentVolumeClaimRetentionPolicy: {is: Retention, since: 27}
    ordinals: {is: Ordinals, since: 27}
  code: [selects_own_pods, runs_for_ever, stateful_pods]
StatefulSetStrategy:
  fields:
    type: {enum: [RollingUpdate, OnDelete]}
    rollingUpdate: {is: Partition, only_if: {type: [RollingUpdate]}}
Partition:
  fields:
    partition: {min: 0}
Retention:
  fields:
    whenDeleted: {enum: [Retain, Delete]}
    whenScaled: {enum: [Retain, Delete]}
Ordinals:
  fields:
    start: {min: 0}
