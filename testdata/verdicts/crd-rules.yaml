- id: misspelt-field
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
        properties: {spec: {type: object, properties: {size: {type: integer}},
        x-kubernetes-validations: [{rule: "self.sise > 0"}]}}}}}
  verdict: rejected
  findings:
    - error crd-invalid-rule spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].rule

- id: int-against-double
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
        properties: {spec: {type: object, properties: {size: {type: integer}},
        x-kubernetes-validations: [{rule: "self.size == 1.0"}]}}}}}
  verdict: rejected
  findings:
    - error crd-invalid-rule spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].rule

- id: escaped-names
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
        properties: {spec: {type: object, properties: {a-b: {type: integer}, namespace: {type: string}},
        x-kubernetes-validations: [{rule: "self.a__dash__b < 1.5 || self.namespace == ''"}]}}}}}
  verdict: accepted

- id: constant-out-of-range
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
        properties: {spec: {type: integer, x-kubernetes-validations: [{rule: "uint(self) > uint(-1)"}]}}}}}
  verdict: rejected
  findings:
    - error crd-invalid-rule spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].rule

- id: function-too-new
  kube: "1.29"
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
        properties: {spec: {type: string, x-kubernetes-validations: [{rule: "isIP(self)"}]}}}}}
  verdict: rejected
  findings:
    - error crd-invalid-rule spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].rule

- id: function-in-time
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
        properties: {spec: {type: string, x-kubernetes-validations: [{rule: "isIP(self)"}]}}}}}
  verdict: accepted

- id: cost-at-the-budget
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
        properties: {spec: {type: array, maxItems: 1999999, items: {type: integer},
        x-kubernetes-validations: [{rule: "self.all(v, v > 0)"}]}}}}}
  verdict: accepted

- id: cost-over-the-budget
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
        properties: {spec: {type: array, maxItems: 2000000, items: {type: integer},
        x-kubernetes-validations: [{rule: "self.all(v, v > 0)"}]}}}}}
  verdict: rejected
  findings:
    - error crd-invalid-rule spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].rule

- id: mapped-list-has-no-size-on-1.29
  kube: "1.29"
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
        properties: {spec: {type: array, maxItems: 5, items: {type: integer},
        x-kubernetes-validations: [{rule: "self.map(v, v).all(v, v > 0)"}]}}}}}
  verdict: rejected
  findings:
    - error crd-invalid-rule spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].rule

- id: has-is-free-on-1.25
  kube: "1.25"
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
        properties: {spec: {type: array, maxItems: 20000000, items: {type: object, properties: {a: {type: integer}},
        x-kubernetes-validations: [{rule: "has(self.a)"}]}}}}}}
  verdict: accepted

- id: repeated-rule-applied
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
        properties: {spec: {type: integer, x-kubernetes-validations: [{rule: "self > 0"}, {rule: "self > 0"}]}}}}}
  verdict: rejected
  findings:
    - error duplicate-key spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[1]

- id: old-self-in-plain-list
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
        properties: {spec: {type: array, maxItems: 5, items: {type: integer,
        x-kubernetes-validations: [{rule: "self == oldSelf"}]}}}}}}
  verdict: rejected
  findings:
    - error crd-invalid-rule spec.versions[0].schema.openAPIV3Schema.properties.spec.items.x-kubernetes-validations[0].rule
