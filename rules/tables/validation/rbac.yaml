Role:
  fields: {rules: [Rule]}
ClusterRole:
  fields: {rules: [Rule], aggregationRule: Aggregation}
Rule:
  required: [verbs]
  code: [control_plane.role_rule]
Aggregation:
  required: [clusterRoleSelectors]
  fields: {clusterRoleSelectors: [common.CompiledSelector]}
RoleBinding:
  fields:
    roleRef: {is: RoleRef, always: true}
    subjects: [Subject]
ClusterRoleBinding:
  like: RoleBinding
  fields:
    roleRef: {is: ClusterRoleRef, always: true}
RoleRef:
  required: [kind, name]
  fields:
    apiGroup: {enum: [rbac.authorization.k8s.io]}
    kind: {enum: [Role, ClusterRole]}
    name: path-segment
ClusterRoleRef:
  like: RoleRef
  fields:
    kind: {enum: [ClusterRole]}
Subject:
  required: [kind, name]
  fields:
    kind: {enum: [ServiceAccount, User, Group]}
  code: [control_plane.subject]
