# The typed variables of a policy's expressions, as schemas. A field that is not here does not compile.
request:
  type: object
  properties:
    kind: &kind
      type: object
      properties: {group: &text {type: string}, version: *text, kind: *text}
    resource: &resource
      type: object
      properties: {group: *text, version: *text, resource: *text}
    subResource: *text
    requestKind: *kind
    requestResource: *resource
    requestSubResource: *text
    name: *text
    namespace: *text
    operation: *text
    userInfo:
      type: object
      properties:
        username: *text
        uid: *text
        groups: &texts {type: array, items: *text}
        extra: {type: object, additionalProperties: *texts}
    dryRun: {type: boolean}
    options: {x-kubernetes-int-or-string: true}  # dyn
namespaceObject:
  type: object
  properties:
    metadata:
      type: object
      properties:
        name: *text
        generateName: *text
        namespace: *text
        labels: &labels {type: object, additionalProperties: *text}
        annotations: *labels
        UID: *text
        creationTimestamp: &time {type: string, format: date-time}
        deletionGracePeriodSeconds: &number {type: integer}
        deletionTimestamp: *time
        generation: *number
        resourceVersion: *text
        finalizers: *texts
    spec:
      type: object
      properties: {finalizers: *texts}
    status:
      type: object
      properties:
        phase: *text
        conditions:
          type: array
          items:
            type: object
            properties: {status: *text, type: *text, lastTransitionTime: *time, message: *text, reason: *text}
