# Claims (taken to be bound), volumes and their classes.
- id: immutable-claim-shrinks
  old: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: fast}
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1G}}, storageClassName: fast}
  verdict: rejected
  findings:
    - error immutable-field spec.resources.requests.storage

- id: immutable-claim-grows
  old: |
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: {name: fast}
    provisioner: example.test/disk
    allowVolumeExpansion: true
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: fast}
  new: |
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: {name: fast}
    provisioner: example.test/disk
    allowVolumeExpansion: true
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}, storageClassName: fast}
  verdict: accepted

- id: immutable-claim-grows-in-fixed-class
  old: |
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: {name: fast}
    provisioner: example.test/disk
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: fast}
  new: |
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: {name: fast}
    provisioner: example.test/disk
    ---
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}, storageClassName: fast}
  verdict: rejected
  findings:
    - error immutable-field spec.resources.requests.storage

- id: immutable-claim-grows-without-class
  old: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: ""}
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}, storageClassName: ""}
  verdict: rejected
  findings:
    - error immutable-field spec.resources.requests.storage

- id: immutable-claim-class
  old: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: fast}
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: slow}
  verdict: rejected
  findings:
    - error immutable-field spec.storageClassName

- id: immutable-claim-first-class
  old: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: fast}
  verdict: accepted
  findings:
    - warning immutable-field spec.storageClassName

- id: immutable-claim-class-from-annotation
  old: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: x, annotations: {volume.beta.kubernetes.io/storage-class: fast}}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: fast}
  verdict: accepted

- id: immutable-claim-empty-volume-name
  old: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: fast, volumeName: ""}
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: x, labels: {a: b}}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: fast, volumeName: ""}
  verdict: rejected
  findings:
    - error immutable-field spec.volumeName

- id: immutable-claim-drops-ignored-source
  old: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: fast, dataSourceRef: {kind: PersistentVolumeClaim, name: a, namespace: b}}
  new: |
    apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: fast}
  verdict: accepted

- id: immutable-volume-source
  old: |
    apiVersion: v1
    kind: PersistentVolume
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /a}}
  new: |
    apiVersion: v1
    kind: PersistentVolume
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /b}}
  verdict: rejected
  findings:
    - error immutable-field spec.hostPath.path

- id: immutable-volume-capacity
  old: |
    apiVersion: v1
    kind: PersistentVolume
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /a}}
  new: |
    apiVersion: v1
    kind: PersistentVolume
    metadata: {name: x}
    spec: {accessModes: [ReadWriteOnce], capacity: {storage: 2Gi}, hostPath: {path: /a, type: ""}}
  verdict: accepted

- id: immutable-class-parameters
  old: |
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: {name: fast}
    provisioner: example.test/disk
    parameters: {type: a}
  new: |
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: {name: fast}
    provisioner: example.test/disk
    parameters: {type: b}
  verdict: rejected
  findings:
    - error immutable-field parameters.type

- id: immutable-class-gains-empty-parameters
  old: |
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: {name: fast}
    provisioner: example.test/disk
  new: |
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: {name: fast}
    provisioner: example.test/disk
    parameters: {}
  verdict: rejected
  findings:
    - error immutable-field parameters

- id: immutable-class-defaults-written
  old: |
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: {name: fast}
    provisioner: example.test/disk
  new: |
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: {name: fast}
    provisioner: example.test/disk
    reclaimPolicy: Delete
    volumeBindingMode: Immediate
    allowVolumeExpansion: true
  verdict: accepted

- id: immutable-driver-pod-info-before-1-30
  kube: "1.29"
  old: |
    apiVersion: storage.k8s.io/v1
    kind: CSIDriver
    metadata: {name: x}
    spec: {}
  new: |
    apiVersion: storage.k8s.io/v1
    kind: CSIDriver
    metadata: {name: x}
    spec: {podInfoOnMount: true}
  verdict: rejected
  findings:
    - error immutable-field spec.podInfoOnMount

- id: immutable-driver-pod-info
  old: |
    apiVersion: storage.k8s.io/v1
    kind: CSIDriver
    metadata: {name: x}
    spec: {}
  new: |
    apiVersion: storage.k8s.io/v1
    kind: CSIDriver
    metadata: {name: x}
    spec: {podInfoOnMount: true}
  verdict: accepted
