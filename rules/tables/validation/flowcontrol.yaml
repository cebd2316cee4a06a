FlowSchema:
  code: [control_plane.flow_schema]
  fields:
    spec: {is: SchemaSpec, always: true}
SchemaSpec:
  fields:
    matchingPrecedence: {min: 1, max: 10000}
    distinguisherMethod: Distinguisher
    priorityLevelConfiguration: {is: Level, always: true}
    rules: [Rule]
Distinguisher:
  required: [type]
  fields:
    type: {enum: [ByUser, ByNamespace]}
Level:
  required: [name]
  fields: {name: dns-subdomain}
Rule:
  required: [subjects]
  some_of: [resourceRules, nonResourceRules]
  fields: {subjects: [Subject], resourceRules: [ResourceRule], nonResourceRules: [URLRule]}
Subject:
  required: [kind]
  fields:
    kind: {enum: [ServiceAccount, User, Group]}
    serviceAccount: {is: Account, required_if: &account {kind: [ServiceAccount]}, only_if: *account}
    user: {is: common.Named, required_if: &user {kind: [User]}, only_if: *user}
    group: {is: common.Named, required_if: &group {kind: [Group]}, only_if: *group}
Account:
  required: [name, namespace]
  fields:
    name: {code: control_plane.account_name}
    namespace: dns-label
ResourceRule:
  required: [verbs, apiGroups, resources]
  some_of: [namespaces, clusterScope]
  fields:
    verbs: &verbs
      each: {enum: ["*", get, list, create, update, delete, deletecollection, patch, watch, proxy]}
      code: control_plane.star_alone
    apiGroups: {code: control_plane.star_alone}
    resources: {code: control_plane.star_alone}
    namespaces: {each: {code: control_plane.subject_namespace}, code: control_plane.star_alone}
URLRule:
  required: [verbs, nonResourceURLs]
  fields:
    verbs: *verbs
    nonResourceURLs: {each: {code: control_plane.url_pattern}, code: control_plane.star_alone}

PriorityLevel:
  code: [control_plane.priority_level]
  fields:
    spec: {is: LevelSpec, always: true}
LevelSpec:
  required: [type]
  fields:
    type: {enum: [Limited, Exempt]}
    limited: {is: Limited, required_if: {type: [Limited]}}
    exempt: {only_if: {type: [Exempt]}}
Limited:
  fields:
    nominalConcurrencyShares: {min: 0}
    assuredConcurrencyShares: {min: 0}
    lendablePercent: {min: 0, max: 100}
    borrowingLimitPercent: {min: 0}
    limitResponse: {is: Response, always: true}
Response:
  required: [type]
  fields:
    type: {enum: [Queue, Reject]}
    queuing: {is: Queuing, required_if: &queue {type: [Queue]}, only_if: *queue}
Queuing:
  fields:
    queues: {min: 1, max: 10000000}
    handSize: {min: 1}
    queueLengthLimit: {min: 1}
  code: [control_plane.hand_size]
