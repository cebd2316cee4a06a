Volume:
  required: [name]
  at_most_one: [emptyDir, hostPath, secret, configMap, projected, downwardAPI, persistentVolumeClaim, ephemeral, csi, nfs,
    image, gitRepo, gcePersistentDisk, awsElasticBlockStore, iscsi, glusterfs, flocker, rbd, cinder, cephfs, quobyte, fc,
    flexVolume, azureFile, azureDisk, vsphereVolume, photonPersistentDisk, portworxVolume, storageos, scaleIO]
  fields:
    name: dns-label
    emptyDir: EmptyDir
    hostPath: HostPath
    secret: Secret
    configMap: ConfigMap
    projected: Projected
    downwardAPI: Downward
    persistentVolumeClaim: Claim
    ephemeral: {is: Ephemeral, since: 21}
    csi: CSI
    nfs: NFS
    image: {is: Image, since: 35}
    gitRepo: drivers.GitRepo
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
EmptyDir:
  fields:
    sizeLimit: {code: containers.size_limit}
HostPath:
  required: [path]
  fields:
    path: no-backsteps
    type: {enum: ["", DirectoryOrCreate, Directory, FileOrCreate, File, Socket, CharDevice, BlockDevice]}
ConfigMap:
  required: [name]
  fields:
    defaultMode: {code: containers.file_mode}
    items: [KeyToPath]
Secret:
  like: ConfigMap
  required: [secretName]
KeyToPath:
  required: [key, path]
  fields:
    path: file-path
    mode: {code: containers.file_mode}
Downward:
  fields:
    defaultMode: {code: containers.file_mode}
    items: [DownwardFile]
DownwardFile:
  required: [path]
  one_of: [fieldRef, resourceFieldRef]
  fields:
    path: file-path
    mode: {code: containers.file_mode}
    fieldRef: {code: containers.volume_field}
    resourceFieldRef: ContainerResource
ContainerResource:
  required: [containerName]
  code: [containers.resource_field]
Projected:
  fields:
    defaultMode: {code: containers.file_mode}
    sources: {each: Projection, code: containers.projected_paths}
Projection:
  at_most_one: [secret, configMap, downwardAPI, serviceAccountToken]
  fields: {secret: ConfigMap, configMap: ConfigMap, downwardAPI: Downward, serviceAccountToken: Token}
Token:
  required: [path]
  fields:
    path: {is: file-path, since: 30}
    expirationSeconds: {min: 600, max: 4294967296}
Claim:
  required: [claimName]
Ephemeral:
  required: [volumeClaimTemplate]
  fields: {volumeClaimTemplate: ClaimTemplate}
ClaimTemplate:
  fields:
    metadata: {is: common.Metadata, code: containers.only_labels_and_annotations}
    spec: {is: storage.ClaimSpec, always: true}
CSI:
  required: [driver]
  fields: {driver: driver-name, nodePublishSecretRef: CSISecret}
CSISecret:
  required: [name]
  fields: {name: dns-subdomain}
NFS:
  required: [server, path]
  fields: {path: absolute-path}
Image:
  fields:
    pullPolicy: {enum: [Always, IfNotPresent, Never]}
