# Objects that are there before any release is, on every server from 1.17 on. `by` is who makes them: a bare API
# server, or a controller that every working cluster runs. `holds` is what a template that looks one up can count on;
# a value that differs between clusters is an example.
Namespace:
  group: ""
  by: server
  names: [default, kube-system, kube-public, kube-node-lease]
  holds: {spec: {finalizers: [kubernetes]}}
Service:
  group: ""
  by: server
  namespaced: true
  namespace: default
  names: [kubernetes]
  holds:
    metadata: {labels: {component: apiserver, provider: kubernetes}}
    spec:
      type: ClusterIP
      clusterIP: 10.96.0.1
      clusterIPs: [10.96.0.1]
      internalTrafficPolicy: Cluster
      ipFamilies: [IPv4]
      ipFamilyPolicy: SingleStack
      ports: [{name: https, port: 443, protocol: TCP, targetPort: 6443}]
      sessionAffinity: None
ServiceAccount: {group: "", by: controller, namespaced: true, names: [default]}
ConfigMap:
  group: ""
  by: controller
  namespaced: true
  names: [kube-root-ca.crt]
  holds: {data: {ca.crt: "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n"}}
PriorityClass:
  group: scheduling.k8s.io
  by: server
  names: [system-cluster-critical, system-node-critical]
  holds: {value: 2000000000, preemptionPolicy: PreemptLowerPriority}
ClusterRole:
  group: rbac.authorization.k8s.io
  by: server
  holds: {metadata: {labels: {kubernetes.io/bootstrapping: rbac-defaults}}, rules: []}
  names:
    [admin, cluster-admin, edit, "system:aggregate-to-admin", "system:aggregate-to-edit", "system:aggregate-to-view",
     "system:auth-delegator", "system:basic-user", "system:discovery", "system:heapster", "system:kube-aggregator",
     "system:kube-controller-manager", "system:kube-dns", "system:kube-scheduler", "system:kubelet-api-admin",
     "system:node", "system:node-bootstrapper", "system:node-problem-detector", "system:node-proxier",
     "system:persistent-volume-provisioner", "system:public-info-viewer", "system:volume-scheduler", view]
ClusterRoleBinding:
  group: rbac.authorization.k8s.io
  by: server
  holds:
    metadata: {labels: {kubernetes.io/bootstrapping: rbac-defaults}}
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
    subjects: []
  names:
    [cluster-admin, "system:basic-user", "system:discovery", "system:kube-controller-manager", "system:kube-dns",
     "system:kube-scheduler", "system:node", "system:node-proxier", "system:public-info-viewer",
     "system:volume-scheduler"]
