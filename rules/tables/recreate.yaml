# What it costs to delete an object so that an upgrade can make it again.

# These hold data, so no plan deletes them.
never: [PersistentVolumeClaim, PersistentVolume, CustomResourceDefinition, Namespace, VolumeAttachment]

costs:
  Service: >-
    Its clients cannot reach it until the upgrade has made it again. It gets a new cluster IP, and a new node port or
    load balancer address unless the chart fixes them.
  Job: A run that is still going stops, its logs go, and the new Job runs from the start.
  Pod: The pod stops until the upgrade has made it again.
  RoleBinding: Its subjects lose these rights until the upgrade has made it again.
  ClusterRoleBinding: Its subjects lose these rights until the upgrade has made it again.
  Secret: Keys that were added by hand are lost, and pods that need it cannot start until the upgrade has made it again.
  ConfigMap: Pods that need it cannot start until the upgrade has made it again.
  StorageClass: Existing volumes are not touched. New claims wait until the upgrade has made it again.
  other: It is missing until the upgrade has made it again.

# The annotation that keeps an object from being deleted, by the deployer's tool, and the options of `kubectl annotate`.
keep:
  helm: [helm.sh/resource-policy=keep]
  # Flux takes out what kubectl's own field manager has written.
  flux: [kustomize.toolkit.fluxcd.io/prune=disabled, --field-manager=flux-client-side-apply]
  argocd: ["argocd.argoproj.io/sync-options=Prune=false,Delete=false"]
