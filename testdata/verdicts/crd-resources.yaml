- id: unknown-field-pruned
  helm: "3"
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: object, properties: {a: {type: integer}}}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: {b: 1}
  verdict: accepted
  findings:
    - warning unknown-field spec.b

- id: unknown-field-applied
  helm: "4"
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: object, properties: {a: {type: integer}}}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: {b: 1}
  verdict: rejected
  findings:
    - error unknown-field spec.b

- id: null-pruned
  helm: "3"
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: object, properties: {a: {type: integer}}}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: {a: null}
  verdict: accepted

- id: null-applied
  helm: "4"
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: object, properties: {a: {type: integer}}}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: {a: null}
  verdict: rejected
  findings:
    - error wrong-type spec.a

- id: applied-before-pruning
  helm: "4"
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: object, minProperties: 1}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: {a: 1}
  verdict: accepted
  findings:
    - warning unknown-field spec.a

- id: default-meets-required
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: object, properties: {a: {type: integer, default: 1}}, required: [a]}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: {}
  verdict: accepted

- id: default-breaks-one-of
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: object, properties: {a: {type: integer, default: 1}, b: {type: integer}},
          oneOf: [{required: [a]}, {required: [b]}]}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: {b: 1}
  verdict: rejected
  findings:
    - error resource-invalid spec

- id: dollar-is-the-very-end
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: string, pattern: ^a$}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: "a\n"
  verdict: rejected
  findings:
    - error resource-invalid spec

- id: lenient-formats
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: object, properties: {a: {type: string, format: duration}, b: {type: string,
          format: email}, c: {type: integer, format: int32}}}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: {a: 2 days, b: A <a@b>, c: 4294967296}
  verdict: accepted

- id: time-without-zone
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: string, format: date-time}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: "2024-01-01T00:00:00"
  verdict: rejected
  findings:
    - error resource-invalid spec

- id: repeat-in-set
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: array, maxItems: 9, items: {type: integer}, x-kubernetes-list-type: set}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: [1, 1]
  verdict: rejected
  findings:
    - error duplicate-key spec[1]

- id: embedded-without-kind
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: object, x-kubernetes-embedded-resource: true,
          x-kubernetes-preserve-unknown-fields: true}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: {apiVersion: v1}
  verdict: rejected
  findings:
    - error resource-invalid spec.kind

- id: rule-reads-absent-field
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: object, properties: {a: {type: integer}},
          x-kubernetes-validations: [{rule: "self.a > 0"}]}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: {}
  verdict: rejected
  findings:
    - error resource-rule-failed spec

- id: kubernetes-functions
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: object, properties: {wait: {type: string, format: duration}, size: {type: string,
          maxLength: 9}}, x-kubernetes-validations: [{rule: "self.wait == duration('48h')"},
          {rule: "quantity(self.size) == quantity('1024Mi')"}, {rule: "cidr('10.0.0.0/8').containsIP('10.1.2.3')"},
          {rule: "url('https://a.test:80/').getPort() == '80'"}, {rule: "[4, 5].all(i, v, v == i + 4)"},
          {rule: "'ab'.findAll('.', 9223372036854775807).size() == 2"}]}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: {wait: 2d, size: 1Gi}
  verdict: accepted

- id: thousandths-are-no-integer
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: string, x-kubernetes-validations: [{rule: "quantity(self).isInteger()"}]}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: 1000m
  verdict: rejected
  findings:
    - error resource-rule-failed spec

- id: immutable-set-reordered
  old:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: array, maxItems: 9, items: {type: integer}, x-kubernetes-list-type: set,
          x-kubernetes-validations: [{rule: "self == oldSelf"}]}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: [1, 2]
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: array, maxItems: 9, items: {type: integer}, x-kubernetes-list-type: set,
          x-kubernetes-validations: [{rule: "self == oldSelf"}]}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: [2, 1]
  verdict: accepted

- id: immutable-set-changed
  old:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: array, maxItems: 9, items: {type: integer}, x-kubernetes-list-type: set,
          x-kubernetes-validations: [{rule: "self == oldSelf"}]}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: [1, 2]
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: array, maxItems: 9, items: {type: integer}, x-kubernetes-list-type: set,
          x-kubernetes-validations: [{rule: "self == oldSelf"}]}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: [1, 3]
  verdict: rejected
  findings:
    - error immutable-field spec

- id: map-emptied-by-apply
  helm: "4"
  old:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: object, additionalProperties: {type: integer}}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: {a: 1}
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: object, additionalProperties: {type: integer}}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: {}
  verdict: rejected
  findings:
    - error wrong-type spec

- id: map-emptied-by-patch
  helm: "3"
  old:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: object, additionalProperties: {type: integer}}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: {a: 1}
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: object, additionalProperties: {type: integer}}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: {}
  verdict: accepted

- id: merge-patch-rounds-a-huge-integer
  helm: "3"
  old:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: array, items: {type: integer, multipleOf: 2}}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: [2]
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: array, items: {type: integer, multipleOf: 2}}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: [9007199254740993]
  verdict: accepted
  findings:
    - warning resource-invalid spec[0]

- id: apply-keeps-a-huge-integer
  helm: "4"
  old:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: array, items: {type: integer, multipleOf: 2}}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: [2]
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: array, items: {type: integer, multipleOf: 2}}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: [9007199254740993]
  verdict: rejected
  findings:
    - error resource-invalid spec[0]

- id: long-ipv6-group-on-1-31
  kube: "1.31"
  helm: "3"
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: string, format: ipv6}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: "00001::"
  verdict: accepted

- id: long-ipv6-group
  kube: "1.34"
  helm: "3"
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: string, format: ipv6}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: "00001::"
  verdict: rejected
  findings:
    - error resource-invalid spec

- id: email-at-an-address-on-1-31
  kube: "1.31"
  helm: "3"
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: string, format: email}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: "a@[1.2.3.4]"
  verdict: rejected
  findings:
    - error resource-invalid spec

- id: email-at-an-address
  kube: "1.34"
  helm: "3"
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {plural: widgets, kind: Widget}
        versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
          properties: {spec: {type: string, format: email}}}}}
    templates/example.yaml: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: first}
      spec: "a@[1.2.3.4]"
  verdict: accepted
- id: kind-in-another-case
  new:
    crds/widget.yaml: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec:
        group: example.test
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    templates/all.yaml: |
      apiVersion: example.test/v1
      kind: WIDget
      metadata: {name: a}
  verdict: rejected
  findings:
    - error kind-not-served kind
