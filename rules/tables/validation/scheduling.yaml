Affinity:
  fields: {nodeAffinity: NodeAffinity, podAffinity: PodAffinity, podAntiAffinity: PodAffinity}
NodeAffinity:
  fields:
    requiredDuringSchedulingIgnoredDuringExecution: NodeSelector
    preferredDuringSchedulingIgnoredDuringExecution: [PreferredNode]
NodeSelector:
  required: [nodeSelectorTerms]
  fields: {nodeSelectorTerms: [NodeTerm]}
PreferredNode:
  required: [weight]
  fields:
    weight: {min: 1, max: 100}
    preference: PreferredNodeTerm
PreferredNodeTerm:
  fields: {matchExpressions: [PreferredNodeLabel], matchFields: [NodeField]}
NodeTerm:
  fields: {matchExpressions: [NodeLabel], matchFields: [NodeField]}
PreferredNodeLabel:
  rule: invalid-label
  required: [key, operator]
  fields:
    key: label-key
    operator: {enum: [In, NotIn, Exists, DoesNotExist, Gt, Lt]}
    values: {required_if: &compares {operator: [In, NotIn, Gt, Lt]}, only_if: *compares}
  code: [pods.one_bound]
NodeLabel:
  like: PreferredNodeLabel
  fields:
    values:
      required_if: *compares
      only_if: *compares
      all: [{each: label-value, since: 33, excuse: node-label-value}]
NodeField:
  required: [key, operator, values]
  fields:
    key: {enum: [metadata.name]}
    operator: {enum: [In, NotIn]}
    values: {each: dns-subdomain, longest: 1}
PodAffinity:
  fields:
    requiredDuringSchedulingIgnoredDuringExecution: [PodTerm]
    preferredDuringSchedulingIgnoredDuringExecution: [PreferredPod]
PreferredPod:
  required: [weight]
  fields:
    weight: {min: 1, max: 100}
    podAffinityTerm: {is: PodTerm, always: true}
PodTerm:
  required: [topologyKey]
  fields:
    topologyKey: label-key
    labelSelector: common.Selector
    namespaceSelector: {is: common.Selector, since: 22}
    namespaces: [dns-label]
    matchLabelKeys: {each: label-key, since: 31}
    mismatchLabelKeys: {each: label-key, since: 31}
  code: [pods.affinity_label_keys]
Spread:
  required: [maxSkew, topologyKey, whenUnsatisfiable]
  fields:
    maxSkew: {min: 1}
    whenUnsatisfiable: {enum: [DoNotSchedule, ScheduleAnyway]}
    minDomains: {min: 1, only_if: {whenUnsatisfiable: [DoNotSchedule]}, since: 27}
    nodeAffinityPolicy: {enum: [Honor, Ignore], since: 26}
    nodeTaintsPolicy: {enum: [Honor, Ignore], since: 26}
    labelSelector: {is: common.Selector, since: 27, excuse: spread-selector}
    matchLabelKeys: {each: label-key, since: 27}
  code: [pods.spread_label_keys]
Toleration:
  fields:
    key: label-key
    operator: {enum: [Equal, Exists]}
    effect: {enum: [NoSchedule, PreferNoSchedule, NoExecute]}
    tolerationSeconds: {only_if: {effect: [NoExecute]}}
  code: [pods.toleration]
