Selector:
  fields:
    matchLabels: {code: metadata.labels}
    matchExpressions: [Expression]
Expression:
  rule: invalid-label
  required: [key, operator]
  fields:
    key: label-key
    operator: {enum: [In, NotIn, Exists, DoesNotExist]}
    values:
      required_if: {operator: [In, NotIn]}
      only_if: {operator: [In, NotIn]}
      all: [{each: label-value, since: 27, excuse: selector-value}]
Metadata:
  fields:
    labels: {code: metadata.labels}
    annotations: {code: metadata.annotations}
Named:
  required: [name]
