# The fields of a CustomResourceDefinition, and of any object's metadata.
# `[T]` is a list and `{T}` a map. A leading `!` marks what clients require when they validate by themselves, and a
# leading `*` a field that differs from an absent one even when false, zero or empty. One number after the type is
# the first server that knows the field; a second is the first that keeps it.
Definition: {apiVersion: string, kind: string, metadata: Metadata, spec: "!Spec", status: Status}
BetaDefinition: {apiVersion: string, kind: string, metadata: Metadata, spec: "!BetaSpec", status: Status}
Spec:
  group: "!string"
  names: "!Names"
  scope: "!string"
  versions: "![Version]"
  conversion: Conversion
  preserveUnknownFields: boolean
BetaSpec:
  group: "!string"
  names: "!Names"
  scope: "!string"
  version: string
  versions: "[BetaVersion]"
  validation: Validation
  subresources: Subresources
  additionalPrinterColumns: "[BetaColumn]"
  conversion: BetaConversion
  preserveUnknownFields: "*boolean"
Names: {plural: "!string", kind: "!string", singular: string, listKind: string, shortNames: "[string]", categories: "[string]"}
Version:
  name: "!string"
  served: "!boolean"
  storage: "!boolean"
  deprecated: boolean 19
  deprecationWarning: "*string 19"
  schema: Validation
  subresources: Subresources
  additionalPrinterColumns: "[Column]"
  selectableFields: "[Selectable] 30 31"
BetaVersion:
  name: "!string"
  served: "!boolean"
  storage: "!boolean"
  deprecated: boolean 19
  deprecationWarning: "*string 19"
  schema: Validation
  subresources: Subresources
  additionalPrinterColumns: "[BetaColumn]"
  selectableFields: "[Selectable] 30 31"
Validation: {openAPIV3Schema: RootSchema}
Subresources: {status: Empty, scale: Scale}
Empty: {}
Scale: {specReplicasPath: "!string", statusReplicasPath: "!string", labelSelectorPath: string}
Column: {name: "!string", type: "!string", jsonPath: "!string", format: string, description: string, priority: int32}
BetaColumn: {name: "!string", type: "!string", JSONPath: "!string", format: string, description: string, priority: int32}
Selectable: {jsonPath: "!string"}
Conversion: {strategy: "!string", webhook: Webhook}
Webhook: {clientConfig: ClientConfig, conversionReviewVersions: "![string]"}
BetaConversion: {strategy: "!string", webhookClientConfig: ClientConfig, conversionReviewVersions: "[string]"}
ClientConfig: {url: "*string", service: Service, caBundle: base64}
Service: {namespace: "!string", name: "!string", path: string, port: "*int32"}
Status: {conditions: "[Condition]", acceptedNames: Names, storedVersions: "[string]", observedGeneration: integer 35}
Condition:
  type: "!string"
  status: "!string"
  lastTransitionTime: time
  reason: string
  message: string
  observedGeneration: integer 35
Schema:
  type: string
  format: string
  title: string
  description: string
  default: "*any"
  example: "*any"
  externalDocs: Documentation
  nullable: boolean
  enum: "[any]"
  maximum: "*number"
  minimum: "*number"
  exclusiveMaximum: boolean
  exclusiveMinimum: boolean
  multipleOf: "*number"
  maxLength: "*integer"
  minLength: "*integer"
  pattern: string
  maxItems: "*integer"
  minItems: "*integer"
  uniqueItems: boolean
  items: "*SchemaOrList"
  maxProperties: "*integer"
  minProperties: "*integer"
  required: "[string]"
  properties: "{Schema}"
  additionalProperties: "*SchemaOrBoolean"
  allOf: "[Schema]"
  anyOf: "[Schema]"
  oneOf: "[Schema]"
  not: Schema
  id: string
  $schema: string
  $ref: "*string"
  definitions: "{Schema}"
  patternProperties: "{Schema}"
  dependencies: "*{any}"
  additionalItems: "*SchemaOrBoolean"
  x-kubernetes-preserve-unknown-fields: "*boolean"
  x-kubernetes-embedded-resource: boolean
  x-kubernetes-int-or-string: boolean
  x-kubernetes-list-type: "*string"
  x-kubernetes-list-map-keys: "[string]"
  x-kubernetes-map-type: "*string"
  x-kubernetes-validations: "[Rule] 23 25"
Documentation: {description: string, url: string}
Rule:
  rule: "!string"
  message: string
  messageExpression: string 27
  reason: "*string 28"
  fieldPath: string 28
  optionalOldSelf: "*boolean 29 30"
Metadata:
  name: string
  generateName: string
  namespace: string
  labels: "{string}"
  annotations: "{string}"
  finalizers: "[string]"
  ownerReferences: "[Owner]"
  managedFields: "[any]"
  uid: string
  selfLink: string
  resourceVersion: string
  generation: integer
  creationTimestamp: time
  deletionTimestamp: time
  deletionGracePeriodSeconds: integer
Owner: {apiVersion: "!string", kind: "!string", name: "!string", uid: "!string", controller: boolean, blockOwnerDeletion: boolean}
