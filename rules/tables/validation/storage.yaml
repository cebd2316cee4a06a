Claim:
  fields:
    spec: {is: ClaimSpec, always: true}
ClaimSpec:
  required: [accessModes]
  fields:
    accessModes: &modes
      each: {enum: [ReadWriteOnce, ReadOnlyMany, ReadWriteMany], enum_since: {ReadWriteOncePod: 27}}
      code: single_pod_alone
    selector: common.Selector
    storageClassName: {code: class_name}
    volumeAttributesClassName: {code: class_name, since: 34}
    volumeMode: &volume-mode {enum: [Filesystem, Block]}
  code: [claim_size, data_sources]
DataSource:
  required: [kind, name]
  fields:
    apiGroup: {code: class_name, since: 29, excuse: source-group}

Volume:
  fields:
    spec: {is: VolumeSpec, always: true}
VolumeSpec:
  required: [accessModes, capacity]
  one_of: [csi, hostPath, local, nfs, gcePersistentDisk, awsElasticBlockStore, iscsi, glusterfs, flocker, rbd, cinder,
    cephfs, quobyte, fc, flexVolume, azureFile, azureDisk, vsphereVolume, photonPersistentDisk, portworxVolume,
    storageos, scaleIO]
  fields:
    accessModes: *modes
    capacity: {keys: {enum: [storage]}, values: {code: positive_size}}
    persistentVolumeReclaimPolicy: {enum: [Retain, Delete, Recycle]}
    storageClassName: dns-subdomain
    volumeAttributesClassName: {is: dns-subdomain, since: 34}
    volumeMode: *volume-mode
    nodeAffinity: VolumeAffinity
    csi: CSI
    hostPath: volumes.HostPath
    local: Local
    nfs: volumes.NFS
    gcePersistentDisk: drivers.GCEDisk
    awsElasticBlockStore: drivers.AWSDisk
    iscsi: drivers.ISCSI
    glusterfs: drivers.Glusterfs
    flocker: drivers.Flocker
    rbd: drivers.RBD
    cinder: drivers.Cinder
    cephfs: drivers.CephFS
    quobyte: drivers.Quobyte
    fc: drivers.FibreChannel
    flexVolume: drivers.Flex
    azureFile: drivers.AzureFile
    azureDisk: drivers.AzureDisk
    vsphereVolume: drivers.VSphere
    photonPersistentDisk: drivers.Photon
    portworxVolume: drivers.Portworx
    storageos: drivers.StorageOS
    scaleIO: drivers.ScaleIO
  code: [volume_spec]
VolumeAffinity:
  required: [required]
  fields: {required: scheduling.NodeSelector}
Local:
  required: [path]
  fields: {path: no-backsteps}
CSI:
  required: [driver, volumeHandle]
  fields:
    driver: driver-name
    controllerPublishSecretRef: SecretRef
    controllerExpandSecretRef: SecretRef
    nodePublishSecretRef: SecretRef
    nodeExpandSecretRef: {is: SecretRef, since: 27}
SecretRef:
  required: [name, namespace]
  fields:
    name: {all: [{is: dns-label, until: 25}, {is: dns-subdomain, since: 26}]}
    namespace: dns-label

StorageClass:
  required: [provisioner]
  fields:
    provisioner: any-case-name
    parameters: {keys: not-empty, longest: 512}
    reclaimPolicy: {enum: ["", Delete, Retain]}
    volumeBindingMode: {enum: [Immediate, WaitForFirstConsumer]}
    allowedTopologies: {each: Topology, code: distinct_topologies}
Topology:
  fields:
    matchLabelExpressions: {each: TopologyLabel, unique: key}
TopologyLabel:
  required: [key, values]
  fields:
    key: label-key
    values: {unique: true}
CSIDriver:
  fields: {spec: DriverSpec}
  code: [driver_metadata]
DriverSpec:
  fields:
    volumeLifecycleModes: [{enum: [Persistent, Ephemeral]}]
    fsGroupPolicy: {enum: [ReadWriteOnceWithFSType, File, None], since: 20}
    tokenRequests: {each: TokenRequest, code: distinct_audiences, since: 21}
    nodeAllocatableUpdatePeriodSeconds: {min: 10, since: 35}
TokenRequest:
  fields:
    expirationSeconds: {min: 600, max: 4294967296}
CSIStorageCapacity:
  required: [storageClassName]
  fields:
    storageClassName: dns-subdomain
    nodeTopology: common.Selector
    capacity: {code: containers.size_limit}
VolumeAttachment:
  fields:
    spec: {is: AttachmentSpec, always: true}
AttachmentSpec:
  required: [attacher, nodeName]
  fields:
    attacher: driver-name
    nodeName: dns-subdomain
    source: {is: AttachmentSource, always: true}
AttachmentSource:
  one_of: [persistentVolumeName, inlineVolumeSpec]
  fields: {persistentVolumeName: dns-subdomain}
VolumeAttributesClass:
  required: [driverName, parameters]
  fields:
    driverName: any-case-name
    parameters: {keys: not-empty, longest: 512}
