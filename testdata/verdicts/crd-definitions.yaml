- id: type-in-branch
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: string, anyOf: [{type: string}]}}}}}
  verdict: rejected
  findings:
    - error crd-non-structural spec.versions[0].schema.openAPIV3Schema.properties.spec.anyOf[0].type

- id: int-or-string-branch
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}}}}}
  verdict: accepted

- id: metadata-description
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {metadata: {type: object, description: x}}}}}
  verdict: rejected
  findings:
    - error crd-non-structural spec.versions[0].schema.openAPIV3Schema.properties.metadata.description

- id: lookahead
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: string, pattern: "a(?=b)"}}}}}
  verdict: rejected
  findings:
    - error crd-non-structural spec.versions[0].schema.openAPIV3Schema.properties.spec.pattern

- id: go-only-patterns
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: object, properties: {a: {type: string, pattern: '\pL{1000}\z'}, b: {type: string,
        pattern: '\p{Letter}'}}}}}}}
  verdict: accepted

- id: closed-branch-on-1.21
  kube: "1.21"
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: object, not: {additionalProperties: false}}}}}}
  verdict: rejected
  findings:
    - error crd-non-structural spec.versions[0].schema.openAPIV3Schema.properties.spec.not.additionalProperties

- id: closed-branch
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: object, not: {additionalProperties: false}}}}}}
  verdict: accepted

- id: null-in-enum-on-1.21
  kube: "1.21"
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: string, nullable: true, enum: [a, null]}}}}}
  verdict: rejected
  findings:
    - error crd-invalid spec.versions[0].schema.openAPIV3Schema.properties.spec.enum
    - error wrong-type spec.versions[0].schema.openAPIV3Schema.properties.spec.enum[1]

- id: untyped-in-beta
  kube: "1.21"
  new: |
    apiVersion: apiextensions.k8s.io/v1beta1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      version: v1
      validation: {openAPIV3Schema: {type: object, properties: {spec: {minimum: 1}}}}
  verdict: accepted
  findings:
    - warning crd-non-structural spec.preserveUnknownFields
    - warning crd-non-structural spec.validation.openAPIV3Schema.properties.spec.type

- id: default-in-beta
  kube: "1.21"
  new: |
    apiVersion: apiextensions.k8s.io/v1beta1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      version: v1
      preserveUnknownFields: false
      validation: {openAPIV3Schema: {type: object, properties: {spec: {type: integer, default: 1}}}}
  verdict: rejected
  findings:
    - error crd-invalid-default spec.validation.openAPIV3Schema.properties.spec.default

- id: default-with-unknown-field
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: object, properties: {a: {type: string}}, default: {b: x}}}}}}
  verdict: rejected
  findings:
    - error crd-invalid-default spec.versions[0].schema.openAPIV3Schema.properties.spec.default.b

- id: default-of-map-values-is-unchecked
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: object, additionalProperties: {type: string, default: 1}}}}}}
  verdict: accepted

- id: unknown-keyword-applied
  helm: "4"
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: string, const: a}}}}}
  verdict: rejected
  findings:
    - error unknown-field spec.versions[0].schema.openAPIV3Schema.properties.spec.const

- id: unknown-keyword-strict
  helm: "kubectl"
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: string, const: a}}}}}
  verdict: rejected
  findings:
    - error unknown-field spec.versions[0].schema.openAPIV3Schema.properties.spec.const

- id: unknown-keyword-under-items
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: array, items: {type: string, const: a}}}}}}
  verdict: accepted
  findings:
    - warning unknown-field spec.versions[0].schema.openAPIV3Schema.properties.spec.items.const

- id: protected-group
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.widgets.k8s.io}
    spec:
      group: widgets.k8s.io
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: object}}}}}
  verdict: rejected
  findings:
    - error crd-invalid metadata.annotations[api-approved.kubernetes.io]

- id: selectable-in-one-of-two-equal-versions
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, selectableFields: [{jsonPath: .spec.a}],
        schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object,
        properties: {a: {type: string}}}}}}}
      - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: object, properties: {a: {type: string}}}}}}}
  verdict: rejected
  findings:
    - error crd-invalid spec.versions[0].selectableFields

- id: empty-branch-at-root-with-status
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object,
        oneOf: []}}}
  verdict: rejected
  findings:
    - error crd-invalid spec.versions[0].schema.openAPIV3Schema.oneOf

- id: list-default-for-string-with-format
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: string, format: any, default: [a]}}}}}
  verdict: accepted

- id: null-property-dropped-by-kubectl
  helm: kubectl
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: null}}}}
  verdict: accepted
  findings:
    - warning crd-non-structural spec.versions[0].schema.openAPIV3Schema.properties.a.type

- id: null-property-applied-again
  helm: kubectl
  old: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: null}}}}
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: null}}}}
  verdict: rejected
  findings:
    - error crd-non-structural spec.versions[0].schema.openAPIV3Schema.properties.a.type
