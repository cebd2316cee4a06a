- id: type-in-junctor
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
  rules: [crd-non-structural]

- id: int-or-string-junctor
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
  quiet: true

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
  rules: [crd-non-structural]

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
  rules: [crd-non-structural]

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
  quiet: true

- id: closed-junctor-on-1.21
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
  rules: [crd-non-structural]

- id: closed-junctor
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
  quiet: true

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
  rules: [crd-invalid]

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
  rules: [crd-non-structural]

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
  rules: [crd-invalid-default]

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
  rules: [crd-invalid-default]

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
  quiet: true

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
  rules: [unknown-field]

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
  rules: [unknown-field]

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
  rules: [unknown-field]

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
  rules: [crd-invalid]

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
  rules: [crd-invalid]

- id: empty-junctor-at-root-with-status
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
  rules: [crd-invalid]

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
  quiet: true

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
  rules: [crd-non-structural]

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
  rules: [crd-non-structural]
