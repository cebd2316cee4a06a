DisruptionBudget:
  fields: {spec: BudgetSpec}
BudgetSpec:
  at_most_one: [minAvailable, maxUnavailable]
  fields:
    minAvailable: {code: common.share}
    maxUnavailable: {code: common.share}
    selector: common.Selector
    unhealthyPodEvictionPolicy: {enum: [IfHealthyBudget, AlwaysAllow], since: 27}

SecurityPolicy:
  fields:
    spec: {is: SecuritySpec, always: true}
SecuritySpec:
  fields:
    runAsUser: {is: UserRule, always: true}
    runAsGroup: GroupRule
    seLinux: {is: SELinuxRule, always: true}
    supplementalGroups: {is: GroupRule, always: true}
    fsGroup: {is: GroupRule, always: true}
    volumes:
      each:
        enum: ["*", awsElasticBlockStore, azureDisk, azureFile, cephFS, cinder, configMap, csi, downwardAPI, emptyDir,
          fc, flexVolume, flocker, gcePersistentDisk, gitRepo, glusterfs, hostPath, iscsi, nfs, persistentVolumeClaim,
          photonPersistentDisk, portworxVolume, projected, quobyte, rbd, scaleIO, secret, storageos, vsphereVolume]
        enum_since: {ephemeral: 19}
    allowedHostPaths: [HostPath]
  code: [security.capabilities]
UserRule:
  required: [rule]
  fields:
    rule: {enum: [MustRunAs, MustRunAsNonRoot, RunAsAny]}
    ranges: [Range]
GroupRule:
  like: UserRule
  fields:
    rule: {enum: [MustRunAs, MayRunAs, RunAsAny]}
SELinuxRule:
  required: [rule]
  fields:
    rule: {enum: [MustRunAs, RunAsAny]}
Range:
  fields:
    min: {min: 0}
    max: {min: 0}
  code: [security.rising]
HostPath:
  required: [pathPrefix]
  fields: {pathPrefix: no-backsteps}
