- {apiVersion: v1, kind: ConfigMap, metadata: {name: NAME}, data: {shop.conf: "a = 1", mode: fast}, binaryData: {logo: YQ==}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: NAME}, immutable: true, data: {mode: fast}}
- {apiVersion: v1, kind: Secret, metadata: {name: NAME}, type: Opaque, data: {word: YQ==}, stringData: {user: me}}
- {apiVersion: v1, kind: Secret, metadata: {name: NAME}, type: kubernetes.io/tls, data: {tls.crt: YQ==, tls.key: YQ==}}
- {apiVersion: v1, kind: Secret, metadata: {name: NAME}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '{"auths": {}}'}}
- {apiVersion: v1, kind: Secret, metadata: {name: NAME}, type: kubernetes.io/basic-auth, immutable: true, stringData: {username: me}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: NAME}
  spec:
    accessModes: [ReadWriteOnce]
    storageClassName: fast
    volumeMode: Filesystem
    resources: {requests: {storage: 1Gi}}
    selector: {matchLabels: {disk: ssd}}
    dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: NAME}
  spec:
    capacity: {storage: 1Gi}
    accessModes: [ReadWriteMany, ReadOnlyMany]
    persistentVolumeReclaimPolicy: Retain
    mountOptions: [hard]
    csi: {driver: disk.example.test, volumeHandle: disk-1, nodePublishSecretRef: {name: a, namespace: shop}}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: NAME}
  spec:
    capacity: {storage: 1Gi}
    accessModes: [ReadWriteOnce]
    storageClassName: local
    volumeMode: Block
    local: {path: /mnt/disk}
    nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: host, operator: In, values: [a]}]}]}}
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: NAME}
  provisioner: disk.example.test
  parameters: {type: ssd}
  reclaimPolicy: Retain
  volumeBindingMode: WaitForFirstConsumer
  allowVolumeExpansion: true
  allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a, b]}]}]
- apiVersion: storage.k8s.io/v1
  kind: CSIDriver
  metadata: {name: NAME.example.test}
  spec: {attachRequired: false, fsGroupPolicy: File, volumeLifecycleModes: [Ephemeral], tokenRequests: [{audience: a, expirationSeconds: 600}]}
- {apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, metadata: {name: NAME}, driverName: disk.example.test, parameters: {iops: "500"}}
