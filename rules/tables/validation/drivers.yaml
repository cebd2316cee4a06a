# The volume sources that belong to one storage product.
GitRepo:
  required: [repository]
  fields: {directory: relative-path}
GCEDisk:
  required: [pdName]
  fields:
    partition: &byte {min: 0, max: 255}
AWSDisk:
  required: [volumeID]
  fields: {partition: *byte}
ISCSI:
  required: [targetPortal, iqn]
  fields:
    lun: *byte
    iqn: {code: containers.iscsi_name}
    initiatorName: {code: containers.iscsi_name}
    secretRef: {required_if: {chapAuthSession: [true]}}
Glusterfs: {required: [endpoints, path]}
Flocker: {one_of: [datasetName, datasetUUID]}
RBD: {required: [monitors, image]}
Cinder:
  required: [volumeID]
  fields: {secretRef: common.Named}
CephFS: {required: [monitors]}
Quobyte: {required: [registry, volume]}
FibreChannel:
  one_of: [targetWWNs, wwids]
Flex: {required: [driver]}
AzureFile: {required: [secretName, shareName]}
AzureDisk:
  required: [diskName, diskURI]
  fields:
    cachingMode: {enum: [None, ReadOnly, ReadWrite]}
    kind: {enum: [Shared, Dedicated, Managed]}
VSphere: {required: [volumePath]}
Photon: {required: [pdID]}
Portworx: {required: [volumeID]}
StorageOS:
  required: [volumeName]
  fields: {volumeName: dns-label, volumeNamespace: dns-label, secretRef: common.Named}
ScaleIO: {required: [gateway, system, volumeName]}
