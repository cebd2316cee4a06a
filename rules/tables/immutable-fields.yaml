# What an update may not change, by group/Kind. Each row has:
#   fields   dotted paths, each frozen and reported by itself
#   remedy   a key of `remedies`
#   kube     only on these versions
#   when     only if these paths under `old` and `new` have these values (null: absent, "*": present, a list: one of)
#   unless   not if they do
#   except   parts that may change all the same: rows of `fields` (`*` is any list position), `kube` and `when`
#   judge    a function in lintkit/kube/immutable.py that knows which changes are allowed
#   doubt    `when` the object may be gone by the time of the upgrade; the refusal is then a warning that adds `unless`
#   empty    adding `{}` counts as a change, since the server compares it with the nothing that it stored
remedies:
  selector: >-
    keep the old selector, and put new labels on the pod template only. Or delete the object before upgrading: with
    `kubectl delete --cascade=orphan` its pods keep running, and those that the new selector misses must be removed later
  statefulset: >-
    keep the old value, or run `kubectl delete statefulset NAME --cascade=orphan` before upgrading: its pods and
    claims stay, and the new StatefulSet adopts them
  claim-templates: >-
    keep the old templates, or run `kubectl delete statefulset NAME --cascade=orphan` before upgrading. Existing claims
    stay as they are, so resize or relabel them yourself
  job: >-
    give the Job a new name whenever it changes (for example with the release revision), make it a Helm hook, or delete
    it before upgrading
  pod: delete the Pod before upgrading, or run it under a Deployment, which replaces its pods
  service: keep the old value, or give the Service a new name, or delete it before upgrading (it gets a new address)
  claim: >-
    keep the old value. To change it, create a claim with a new name and copy the data over; deleting this one may
    delete its volume
  volume: >-
    keep the old value, or create a volume with a new name; before deleting this one, check that its reclaim policy
    is Retain
  sealed: give the object a new name whenever its content changes, or delete it before upgrading
  recreate: keep the old value, or give the object a new name, or delete it before upgrading
  binding: give the binding a new name, or delete it before upgrading (its subjects lose the role until then)

kinds:
  apps/Deployment: &workload [{fields: [spec.selector], remedy: selector}]
  apps/DaemonSet: *workload
  apps/ReplicaSet: *workload
  apps/StatefulSet:
    - {fields: [spec.selector], remedy: selector}
    - {fields: [spec.serviceName, spec.podManagementPolicy], remedy: statefulset}
    - {fields: [spec.volumeClaimTemplates], remedy: claim-templates}
    - {fields: [spec.revisionHistoryLimit], kube: "-32", remedy: statefulset}
  apps/ControllerRevision: [{fields: [data], remedy: recreate}]

  batch/Job:
    - fields: [spec.template]
      remedy: job
      doubt: &expired
        when: {old.spec.ttlSecondsAfterFinished: "*"}
        unless: ttlSecondsAfterFinished has removed the old Job by then
      except:
        - when: &suspended {old.spec.suspend: true}
          kube: 23-
          fields:
            [metadata.labels, metadata.annotations, spec.nodeSelector, spec.tolerations, spec.affinity.nodeAffinity,
             spec.schedulingGates]
        - {when: *suspended, kube: 36-, fields: [spec.containers.*.resources, spec.initContainers.*.resources]}
    - fields:
        [spec.selector, spec.completionMode, spec.podFailurePolicy, spec.successPolicy, spec.backoffLimitPerIndex,
         spec.managedBy]
      doubt: *expired
      remedy: job
    - {fields: [spec.completions], judge: indexed-completions, doubt: *expired, remedy: job}

  /Pod:
    - fields: [spec]
      remedy: pod
      except:
        - fields: [containers.*.image, initContainers.*.image, activeDeadlineSeconds, tolerations, schedulingGates]
        - {when: &gated {old.spec.schedulingGates: "*"}, fields: [nodeSelector, affinity.nodeAffinity]}
        - fields: [serviceAccount] # mirrors serviceAccountName
        # The ServiceAccount admission plugin has filled it in.
        - {when: {old.spec.serviceAccountName: null, new.spec.serviceAccountName: default}, fields: [serviceAccountName]}
    - {fields: [spec.activeDeadlineSeconds], judge: shorter-deadline, remedy: pod}
    - {fields: [spec.tolerations], judge: more-tolerations, remedy: pod}
    - {fields: [spec.schedulingGates], judge: fewer-entries, remedy: pod}
    - {fields: [spec.nodeSelector], when: *gated, judge: more-keys, remedy: pod}
    - fields: [spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms]
      when: *gated
      judge: narrower-terms
      remedy: pod

  /Service:
    - fields: [spec.clusterIP]
      when: &addressed {old.spec.type: &types [ClusterIP, NodePort, LoadBalancer], new.spec.type: *types}
      remedy: service
    - {fields: [spec.clusterIPs], when: *addressed, judge: same-addresses, remedy: service}
    - {fields: [spec.ipFamilies], when: *addressed, unless: {old.spec.clusterIP: None}, judge: same-first, remedy: service}
    - fields: [spec.loadBalancerClass]
      when: {old.spec.type: LoadBalancer, new.spec.type: LoadBalancer}
      remedy: service
    - fields: [spec.healthCheckNodePort]
      when: {old.spec.healthCheckNodePort: "*", new.spec.type: LoadBalancer, new.spec.externalTrafficPolicy: Local}
      remedy: service

  /PersistentVolumeClaim:
    - {fields: [spec.accessModes, spec.selector, spec.volumeMode, spec.dataSource, spec.dataSourceRef], remedy: claim}
    - {fields: [spec.volumeName], when: {old.spec.volumeName: "*"}, remedy: claim}
    - {fields: [spec.volumeAttributesClassName], when: {old.status.phase: [Pending, Lost]}, remedy: claim}
    - {fields: [spec.resources], except: [{fields: [requests.storage]}], remedy: claim}
    - {fields: [spec.resources.requests.storage], judge: claim-size, remedy: claim}
    - {fields: [spec.storageClassName], judge: claim-class, remedy: claim}
    - {fields: [[metadata, annotations, volume.beta.kubernetes.io/storage-class]], judge: class-annotation, remedy: claim}
  /PersistentVolume:
    - fields: [spec]
      remedy: volume
      except:
        - fields:
            [accessModes, capacity, claimRef, mountOptions, nodeAffinity, persistentVolumeReclaimPolicy,
             storageClassName, volumeAttributesClassName]
        - {when: {old.spec.csi.controllerExpandSecretRef: null}, fields: [csi.controllerExpandSecretRef]}
    - {fields: [spec.nodeAffinity], when: {old.spec.nodeAffinity: "*"}, judge: stable-labels, remedy: volume}
    - {fields: [spec.volumeAttributesClassName], when: {new.spec.volumeAttributesClassName: null}, remedy: volume}

  /ConfigMap:
    - {fields: [immutable, data], when: &sealed {old.immutable: true}, remedy: sealed}
    - {fields: [binaryData], when: *sealed, empty: true, remedy: sealed}
  /Secret:
    - {fields: [type], remedy: recreate}
    - {fields: [immutable, data], when: *sealed, empty: true, remedy: sealed}
  /ResourceQuota: [{fields: [spec.scopes], judge: same-set, remedy: recreate}]
  /Node:
    - {fields: [spec.podCIDR], when: {old.spec.podCIDR: "*"}, remedy: recreate}
    - {fields: [spec.podCIDRs], when: {old.spec.podCIDRs: "*"}, remedy: recreate}
    - {fields: [spec.providerID], when: {old.spec.providerID: "*"}, remedy: recreate}

  rbac.authorization.k8s.io/RoleBinding: &binding [{fields: [roleRef], remedy: binding}]
  rbac.authorization.k8s.io/ClusterRoleBinding: *binding

  storage.k8s.io/StorageClass:
    - {fields: [provisioner, parameters, reclaimPolicy, volumeBindingMode], empty: true, remedy: recreate}
  storage.k8s.io/CSIDriver:
    - {fields: [spec.attachRequired, spec.volumeLifecycleModes], remedy: recreate}
    - {fields: [spec.podInfoOnMount, spec.fsGroupPolicy], kube: "-29", remedy: recreate}
    - {fields: [spec.storageCapacity], kube: "-22", remedy: recreate}
    - {fields: [spec.tokenRequests, spec.requiresRepublish], kube: "-20", remedy: recreate}
  storage.k8s.io/CSIStorageCapacity: [{fields: [nodeTopology, storageClassName], remedy: recreate}]
  storage.k8s.io/VolumeAttachment: &spec [{fields: [spec], remedy: recreate}]
  storage.k8s.io/VolumeAttributesClass: [{fields: [driverName, parameters], remedy: recreate}]

  scheduling.k8s.io/PriorityClass: [{fields: [value, preemptionPolicy], remedy: recreate}]
  node.k8s.io/RuntimeClass: [{fields: [handler], remedy: recreate}]
  networking.k8s.io/IngressClass: [{fields: [spec.controller], remedy: recreate}]
  networking.k8s.io/IPAddress: [{fields: [spec.parentRef], remedy: recreate}]
  networking.k8s.io/ServiceCIDR: [{fields: [spec.cidrs], judge: only-appended, remedy: recreate}]
  discovery.k8s.io/EndpointSlice: [{fields: [addressType], remedy: recreate}]
  certificates.k8s.io/ClusterTrustBundle: [{fields: [spec.signerName], remedy: recreate}]
  coordination.k8s.io/LeaseCandidate: [{fields: [spec.leaseName], remedy: recreate}]
  storagemigration.k8s.io/StorageVersionMigration: *spec
  resource.k8s.io/ResourceClaim: *spec
  resource.k8s.io/ResourceClaimTemplate: *spec
  resource.k8s.io/ResourceSlice: [{fields: [spec.driver, spec.nodeName, spec.pool.name], remedy: recreate}]

# Frozen fields that the cluster fills in `once` something has happened, which is taken to be so by the next upgrade.
# A patch leaves them alone, but a replacement (PUT) that does not name them is refused.
filled:
  /PersistentVolumeClaim: {field: spec.volumeName, once: the claim is bound}
  /Pod: {field: spec.nodeName, once: the Pod is scheduled}
  batch/Job: {field: spec.selector, once: the server has generated it, doubt: *expired}
