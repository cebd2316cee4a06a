# What to tell someone who deploys from git. Each deployer has a text for the rules whose usual advice does not fit.
# `recreate` follows a refusal that deleting the object cures, and `keep` a deletion of something that holds data.
# `patch` follows a refusal that comes only from replacing an object in place of patching it, and `job` a Job
# that changes.

flux-kustomization:
  recreate: >-
    Set `spec.force: true` on the Kustomization, or annotate the object `kustomize.toolkit.fluxcd.io/force: enabled`,
    and Flux deletes it and makes it again.
  keep: "To keep it, first merge a change that annotates it `kustomize.toolkit.fluxcd.io/prune: disabled`."
  uninstall: >-
    To keep it, first merge a change that sets `deletionPolicy: Orphan` on the Kustomization, or that annotates the
    object `kustomize.toolkit.fluxcd.io/prune: disabled`.
  replaced: Undo the change to the immutable field, or back the data up and restore it afterwards.

flux-resource-set:
  recreate: >-
    Annotate the object or the ResourceSet `fluxcd.controlplane.io/force: enabled`, and the operator deletes the object
    and makes it again.
  keep: "To keep it, first merge a change that annotates it `fluxcd.controlplane.io/prune: disabled`."
  uninstall: "To keep it, first merge a change that annotates it `fluxcd.controlplane.io/prune: disabled`."
  replaced: Undo the change to the immutable field, or back the data up and restore it afterwards.

flux-helm-release:
  recreate: >-
    Suspend the HelmRelease, delete the object, merge, and resume; `lintkit plan --against REF` prints the commands.
  uninstall: >-
    To keep it, first merge a change that annotates it `helm.sh/resource-policy: keep`, through the chart's values or a
    postRenderer. A HelmRelease that is suspended when it is deleted leaves all its objects.
  patch: Remove `spec.upgrade.force` from the HelmRelease, so that Helm patches the object.
  crd-not-upgraded: Set `spec.upgrade.crds` to `CreateReplace` in the HelmRelease.

argocd:
  recreate: >-
    Delete the object before the sync (`lintkit plan --against REF` prints the commands), or annotate it
    `argocd.argoproj.io/sync-options: Force=true,Replace=true`, which makes it again on every sync.
  keep: "To keep it, first merge a change that annotates it `argocd.argoproj.io/sync-options: Prune=false`."
  uninstall: >-
    To keep it, first merge a change that annotates it `argocd.argoproj.io/sync-options: Delete=false`, or that takes the
    resources finalizer off the Application (`preserveResourcesOnDeletion` in an ApplicationSet).
  replaced: Take `Force=true` or the hook annotation off the object.
  patch: >-
    Take `Replace=true` out of the sync options, and annotate only the objects that need it
    `argocd.argoproj.io/sync-options: Replace=true`.
  job: >-
    Annotate the Job `argocd.argoproj.io/hook: Sync`, so that Argo CD makes it again on each sync, or give it a new name
    whenever it changes.
  secret-regenerated: >-
    Argo CD renders without a cluster, so `lookup` finds nothing. Give the chart a Secret that exists already, or list the
    Secret's `/data` under the Application's `ignoreDifferences` and add `RespectIgnoreDifferences=true` to its sync options.
  object-too-large: Add `ServerSideApply=true` to the Application's `syncPolicy.syncOptions`, which keeps no such copy.
