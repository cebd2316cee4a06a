# Values that the server derived from the old manifest and that outlive it, where that does harm: an upgrade then ends
# with something other than what a fresh install gives. By Go type and field.
ServiceSpec.clusterIP:
  message: no longer says None, but the Service stays headless
  help: give the Service a new name, or delete it before upgrading
PodSpec.serviceAccountName:
  message: is gone from the manifest, but the pods keep the old account {kept}, which the server had copied to serviceAccount
  help: name the account to use, if need be `default`
NetworkPolicySpec.policyTypes:
  message: stays {kept}, as derived from the old rules, where a fresh install would get {fresh}
  help: write policyTypes out
ContainerPort.hostPort:
  message: stays {kept}, as derived from the old hostNetwork, so the pods still take that port on their node
  help: "write `hostPort: 0`"
