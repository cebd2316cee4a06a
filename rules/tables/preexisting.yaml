# Objects that are there before any release is, on every server from 1.17 on. `by` is who makes them: a bare API
# server, or a controller that every working cluster runs.
Namespace: {group: "", by: server, names: [default, kube-system, kube-public, kube-node-lease]}
Service: {group: "", by: server, namespaced: true, namespace: default, names: [kubernetes]}
ServiceAccount: {group: "", by: controller, namespaced: true, names: [default]}
ConfigMap: {group: "", by: controller, namespaced: true, names: [kube-root-ca.crt]}
PriorityClass: {group: scheduling.k8s.io, by: server, names: [system-cluster-critical, system-node-critical]}
ClusterRole:
  group: rbac.authorization.k8s.io
  by: server
  names:
    [admin, cluster-admin, edit, "system:aggregate-to-admin", "system:aggregate-to-edit", "system:aggregate-to-view",
     "system:auth-delegator", "system:basic-user", "system:discovery", "system:heapster", "system:kube-aggregator",
     "system:kube-controller-manager", "system:kube-dns", "system:kube-scheduler", "system:kubelet-api-admin",
     "system:node", "system:node-bootstrapper", "system:node-problem-detector", "system:node-proxier",
     "system:persistent-volume-provisioner", "system:public-info-viewer", "system:volume-scheduler", view]
ClusterRoleBinding:
  group: rbac.authorization.k8s.io
  by: server
  names:
    [cluster-admin, "system:basic-user", "system:discovery", "system:kube-controller-manager", "system:kube-dns",
     "system:kube-scheduler", "system:node", "system:node-proxier", "system:public-info-viewer",
     "system:volume-scheduler"]
