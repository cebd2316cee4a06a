- id: flag-carried-without-default
  kube: "1.21"
  old: |
    apiVersion: apiextensions.k8s.io/v1beta1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      version: v1
      validation: {openAPIV3Schema: {type: object, properties: {spec: {type: integer}}}}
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
        properties: {spec: {type: integer}}}}}
  verdict: accepted
  findings:
    - warning crd-defaults-unpruned spec.preserveUnknownFields
    - warning crd-non-structural spec.preserveUnknownFields
    - warning needs-adoption apiVersion

- id: written-flag-dropped-by-patch
  helm: "3"
  kube: "1.21"
  old: |
    apiVersion: apiextensions.k8s.io/v1beta1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      version: v1
      preserveUnknownFields: true
      validation: {openAPIV3Schema: {type: object, properties: {spec: {type: integer}}}}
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
        properties: {spec: {type: integer, default: 1}}}}}
  verdict: accepted
  findings:
    - warning needs-adoption apiVersion

- id: written-flag-kept-by-apply
  helm: "4"
  kube: "1.21"
  old: |
    apiVersion: apiextensions.k8s.io/v1beta1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      version: v1
      preserveUnknownFields: true
      validation: {openAPIV3Schema: {type: object, properties: {spec: {type: integer}}}}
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
        properties: {spec: {type: integer, default: 1}}}}}
  verdict: rejected
  findings:
    - error crd-defaults-unpruned spec.versions[0].schema.openAPIV3Schema.properties.spec.default
    - warning needs-adoption apiVersion

- id: flag-carried-by-kubectl
  helm: "kubectl"
  kube: "1.21"
  old: |
    apiVersion: apiextensions.k8s.io/v1beta1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      version: v1
      validation: {openAPIV3Schema: {type: object, properties: {spec: {type: integer}}}}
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
        properties: {spec: {type: integer, default: 1}}}}}
  verdict: rejected
  findings:
    - error crd-defaults-unpruned spec.versions[0].schema.openAPIV3Schema.properties.spec.default

- id: flag-repaired-by-kubectl
  helm: "kubectl"
  kube: "1.21"
  old: |
    apiVersion: apiextensions.k8s.io/v1beta1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      version: v1
      validation: {openAPIV3Schema: {type: object, properties: {spec: {type: integer}}}}
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      preserveUnknownFields: false
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: integer, default: 1}}}}}
  verdict: accepted

- id: port-not-defaulted-across-versions
  helm: "4"
  kube: "1.21"
  old: |
    apiVersion: apiextensions.k8s.io/v1beta1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      version: v1
      preserveUnknownFields: false
      validation: {openAPIV3Schema: {type: object, properties: {spec: {type: integer}}}}
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: a,
        namespace: b}}}}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: integer}}}}}
  verdict: rejected
  findings:
    - error crd-invalid spec.conversion.webhook.clientConfig.service.port
    - warning needs-adoption apiVersion

- id: beta-properties-kept-by-apply
  helm: "4"
  kube: "1.21"
  old: |
    apiVersion: apiextensions.k8s.io/v1beta1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      version: v1
      validation: {openAPIV3Schema: {type: object, properties: {spec: {type: object,
        properties: {a: {type: integer}}}}}}
  new: |
    apiVersion: apiextensions.k8s.io/v1beta1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      version: v1
      validation: {openAPIV3Schema: {type: object, properties: {spec: {type: object, additionalProperties: false}}}}
  verdict: rejected
  findings:
    - error crd-invalid spec.validation.openAPIV3Schema.properties.spec.additionalProperties
    - warning crd-non-structural spec.preserveUnknownFields

- id: beta-properties-removed-by-patch
  helm: "3"
  kube: "1.21"
  old: |
    apiVersion: apiextensions.k8s.io/v1beta1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      version: v1
      validation: {openAPIV3Schema: {type: object, properties: {spec: {type: object,
        properties: {a: {type: integer}}}}}}
  new: |
    apiVersion: apiextensions.k8s.io/v1beta1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      version: v1
      validation: {openAPIV3Schema: {type: object, properties: {spec: {type: object, additionalProperties: false}}}}
  verdict: accepted
  findings:
    - warning crd-non-structural spec.preserveUnknownFields

- id: beta-webhook-removed-by-apply
  helm: "4"
  kube: "1.21"
  old: |
    apiVersion: apiextensions.k8s.io/v1beta1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      version: v1
      preserveUnknownFields: false
      conversion: {strategy: Webhook, webhookClientConfig: {url: "https://a.test"}}
      validation: {openAPIV3Schema: {type: object, properties: {spec: {type: integer}}}}
  new: |
    apiVersion: apiextensions.k8s.io/v1beta1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      version: v1
      preserveUnknownFields: true
      validation: {openAPIV3Schema: {type: object, properties: {spec: {type: integer}}}}
  verdict: accepted
  findings:
    - warning crd-non-structural spec.preserveUnknownFields

- id: beta-url-to-v1-service
  helm: "4"
  kube: "1.21"
  old: |
    apiVersion: apiextensions.k8s.io/v1beta1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      version: v1
      preserveUnknownFields: false
      conversion: {strategy: Webhook, webhookClientConfig: {url: "https://a.test"}}
      validation: {openAPIV3Schema: {type: object, properties: {spec: {type: integer}}}}
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: a,
        namespace: b, port: 443}}}}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: integer}}}}}
  verdict: accepted
  findings:
    - warning needs-adoption apiVersion

- id: scope-changed
  old: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: object}}}}}
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Cluster
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: object}}}}}
  verdict: rejected
  findings:
    - error immutable-field spec.scope

- id: version-unserved
  old: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: object}}}}}
  new: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: false, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: object}}}}}
  verdict: accepted
  findings:
    - warning crd-breaking-change spec.versions[0].served

- id: type-changed
  old: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: integer}}}}}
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
        properties: {spec: {type: string}}}}}
  verdict: accepted
  findings:
    - warning crd-breaking-change spec.versions[0].schema.openAPIV3Schema.properties.spec.type

- id: newly-required
  old: |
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
        properties: {spec: {type: object, properties: {a: {type: integer}}, required: [a]}}}}}
  verdict: accepted
  findings:
    - warning crd-breaking-change spec.versions[0].schema.openAPIV3Schema.properties.spec.required[0]

- id: enum-narrowed
  old: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: string, enum: [a, b]}}}}}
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
        properties: {spec: {type: string, enum: [a]}}}}}
  verdict: accepted
  findings:
    - warning crd-breaking-change spec.versions[0].schema.openAPIV3Schema.properties.spec.enum

- id: bound-narrowed
  old: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: integer, maximum: 5}}}}}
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
        properties: {spec: {type: integer, maximum: 5, exclusiveMaximum: true}}}}}
  verdict: accepted
  findings:
    - warning crd-breaking-change spec.versions[0].schema.openAPIV3Schema.properties.spec.maximum

- id: default-changed
  old: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: integer, default: 1}}}}}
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
        properties: {spec: {type: integer, default: 2}}}}}
  verdict: accepted
  findings:
    - warning crd-breaking-change spec.versions[0].schema.openAPIV3Schema.properties.spec.default

- id: widened
  old: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions:
      - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: object, properties: {a: {type: integer, maximum: 5}, b: {type: string,
        enum: [a]}}, required: [a]}}}}}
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
        properties: {spec: {type: object, properties: {a: {type: number, description: x}, b: {type: string,
        enum: [a, b], maxLength: 1}, c: {type: integer, default: 1}}, required: [c]}}}}}
  verdict: accepted
